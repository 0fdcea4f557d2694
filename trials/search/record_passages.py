"""Groups a trial's lines into passages that are read together, such as one table row for all its arms."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from mgnet_ctr.trials.recent_trials import kept_for_recent_trials
from mgnet_ctr.trials.search.wording import concept_tokens, concepts
from mgnet_ctr.trials.trial import ADVERSE_EVENTS, ELIGIBILITY, INTERVENTION, RESULTS, Line, Trial

ARMS, LIMITS = "arms", "limits"
LONGEST_TEXT = 3000


@dataclass(frozen=True, eq=False)
class Passage:
    lines: tuple[Line, ...]
    topic: str
    """The heading of its outcome, table or list."""
    place: int
    """Its index among the passages of the same topic and kind."""
    kind: str
    """`ARMS`, `LIMITS`, "row", "title" (of an outcome), or the label that the line begins with, such as "Design"."""

    @property
    def section(self) -> str:
        return self.lines[0].section

    @cached_property
    def label(self) -> str:
        """A row's name without its values, such as "Nausea". For other passages, the whole text."""
        if self.kind != "row":
            return " ".join(line.text for line in self.lines)[:LONGEST_TEXT]
        return self.lines[0].text.partition("; ")[0].rpartition(": ")[0]

    @cached_property
    def tokens(self) -> list[str]:
        return concept_tokens(self.label)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self.tokens)

    @cached_property
    def word_pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self.tokens))

    @cached_property
    def topic_words(self) -> frozenset[str]:
        return concepts(self.topic.partition(": ")[2] or self.topic)

    @cached_property
    def other_words(self) -> frozenset[str]:
        """The stems of its values, units, time frame and arms that are not in its label."""
        texts = (" ".join((*line.headings[1:], line.text[:LONGEST_TEXT])) for line in self.lines[:6])
        return concepts(" ".join(texts)) - self.words


class Passages:
    def __init__(self, trial: Trial) -> None:
        groups: dict[object, list[Line]] = {}
        tables = trial.tables
        limits = {limit.line for limit in (tables.minimum_age, tables.maximum_age, tables.sex) if limit}
        titles = {outcome.line for outcome in tables.outcomes}
        keys = []
        for line in trial.lines():
            key: object = (line.section, "line", line.index)
            if line.row is not None:
                key = (line.section, "row", line.row)
            elif line.section == ELIGIBILITY and line.index in limits:
                key = LIMITS
            elif line.section == INTERVENTION and line.text.startswith("Arm: "):
                key = ARMS
            groups.setdefault(key, []).append(line)
            keys.append(key)

        self.all: list[Passage] = []
        self.counts: Counter[tuple[str, str]] = Counter()
        """How many passages each topic has of each kind."""
        for key, lines in groups.items():
            first = lines[0]
            topic = first.headings[0] if first.headings else ""
            if key in (ARMS, LIMITS):
                topic, kind = "", str(key)
            elif first.row is not None:
                kind = "row"
            elif first.section == RESULTS and first.index in titles:
                topic, kind = first.text.partition(" (time frame: ")[0], "title"
            else:
                kind = first.text.partition(":")[0].partition(" of ")[0] if ":" in first.text[:400] else ""
            self.all.append(Passage(tuple(lines), topic, self.counts[topic, kind], kind))
            self.counts[topic, kind] += 1
        numbers = {key: number for number, key in enumerate(groups)}
        self.of_lines = np.array([numbers[key] for key in keys], dtype=np.int64)
        """For each of `trial.lines()`, the number of its passage."""
        self.topics = {topic: place for place, topic in enumerate(dict.fromkeys(each.topic for each in self.all))}
        self.overview = [number for number, each in enumerate(self.all) if self._is_overview(each)]
        """The indexes of the passages that statements often mean without using their words, such as the design."""

    def _is_overview(self, passage: Passage) -> bool:
        if passage.topic.startswith("Primary outcome"):
            return passage.place < 2 and passage.kind in ("title", "row", "Analysis")
        if passage.section == ADVERSE_EVENTS:
            return passage.place == 0
        if passage.topic.startswith(("Participant flow", "Baseline characteristic")):
            return passage.place < (3 if "flow" in passage.topic else 1) and passage.kind != "title"
        is_field = passage.topic in ("", "About the study") and passage.kind != ""
        return passage.place == 0 and (is_field or passage.section == INTERVENTION)

    def size(self, passage: Passage) -> float:
        """Returns the log of the number of passages with this passage's topic and kind."""
        return math.log(self.counts[passage.topic, passage.kind])


@kept_for_recent_trials
def passages_of(trial: Trial) -> Passages:
    return Passages(trial)
