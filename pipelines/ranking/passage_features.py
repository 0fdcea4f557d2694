"""Chooses a record's candidate passages for a clause, and computes their features for the passage ranker."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from mgnet_ctr.arithmetic.linking.link_model import Link
from mgnet_ctr.statements.claims.context import read_context, sentences_before
from mgnet_ctr.statements.claims.figure import VERBAL, Part
from mgnet_ctr.statements.query import Query, Role
from mgnet_ctr.trials.search.line_search import line_index
from mgnet_ctr.trials.search.record_passages import Passage, passages_of
from mgnet_ctr.trials.search.wording import concept_tokens, concepts
from mgnet_ctr.trials.trial import SECTIONS

BY_WORDS, FROM_ONE_TOPIC, FROM_EACH_SECTION, MOST_OF_OVERVIEW = 50, 14, 5, 45
DOUBT_IN_TEXT = 0.75
"""A number in running text is often about something else, so it takes a stronger doubt than a table's."""
SAME_START = 5
"""Words that share this many first letters, as "diabetes" and "diabetic" do, count as a partial match."""


def marks_of(passage: Passage) -> list[str]:
    """Returns a passage's categorical features, such as its section and kind. The ranker uses only the common ones."""
    head = passage.topic.partition(":")[0].lower()
    marks = [passage.section, f"kind {passage.kind}", f"under {head}", f"{passage.kind} under {head}"]
    marks += [f"under {heading}" for heading in passage.lines[0].headings[1:2]]
    if passage.kind == "row":
        marks += [f"row {passage.label.lower()[:22]}", f"table {passage.topic.lower()[:30]}"]
    return marks


class PassageFeatures:
    """The ranker's features for one clause and trial. `query.statement` is the clause, and `original` its statement."""

    def __init__(self, query: Query, role: Role, links: Sequence[Link], original: str) -> None:
        self.query, trial = query, query.trials[role]
        self.tokens = concept_tokens(query.statement)
        self.words, self._pairs = frozenset(self.tokens), frozenset(pairwise(self.tokens))
        self._starts = {word[:SAME_START] for word in self.words}
        self._links, self._all = links, passages_of(trial)
        index = line_index(trial)
        self.line_scores = index.scores(self.tokens)
        self._scores = np.zeros(len(self._all.all))
        np.maximum.at(self._scores, self._all.of_lines, self.line_scores)
        self._linked: dict[Passage, list[Link]] = {}
        for link in links:
            for key in link.best.cell.lines if link.best else ():
                if key.trial == role:
                    number = self._all.of_lines[index.starts[key.section] + key.position]
                    self._linked.setdefault(self._all.all[number], []).append(link)
        self.passages = self._candidates()
        self._earlier = concepts(" ".join([original, *sentences_before(original, query.context)[:1]])) - self.words
        self._holders = Counter(word for each in self.passages for word in each.words | each.topic_words)

    def _candidates(self) -> dict[Passage, float]:
        """Returns the passages to rank, with their BM25 scores, in reading order."""
        passages = self._all.all
        allowed = [self.query.section in (None, each.section) for each in passages]
        chosen = set(self._all.overview[:MOST_OF_OVERVIEW])
        topics: Counter[tuple[str, str]] = Counter()
        sections: Counter[str] = Counter()
        for number in np.argsort(-self._scores, kind="stable").tolist():
            each = passages[number]
            has_room = sections.total() < BY_WORDS and topics[each.section, each.topic] < FROM_ONE_TOPIC
            if allowed[number] and (has_room or sections[each.section] < FROM_EACH_SECTION):
                chosen.add(number)
                topics[each.section, each.topic] += 1
                sections[each.section] += 1
        return {
            each: float(self._scores[number])
            for number, each in enumerate(passages)
            if allowed[number] and (number in chosen or each in self._linked)
        }

    def doubt_in(self, passage: Passage) -> float:
        """Returns the probability that a passage belies one of the clause's figures, or 0 if that is unlikely.

        Such a passage must be read, since the arithmetic's note on the figure is shown only beside it.
        """
        links = self._linked.get(passage, [])
        bar = 0.5 if passage.kind in ("row", "Analysis", "Enrolment") else DOUBT_IN_TEXT
        return max((link.wrong for link in links if link.wrong > bar and link.figure.part not in VERBAL), default=0)

    def _weight(self, words: Iterable[str]) -> float:
        """Returns the summed weight of the words. A word that few candidates have weighs more."""
        return math.fsum(1 / math.sqrt(self._holders[word] or 1) for word in words)

    def _share(self, words: frozenset[str], said: frozenset[str]) -> float:
        shared = words & said
        return self._weight(shared) / max(self._weight(words), 0.1) if shared else 0.0

    def matrix(self) -> np.ndarray:
        """Returns the features, as (passages, features).

        Each match score is also given relative to the best overall, in its section and in its topic.
        """
        matches = np.array([self._matches(each, score) for each, score in self.passages.items()])
        sections = np.array([SECTIONS.index(each.section) for each in self.passages])
        topics = np.array([self._all.topics[each.topic] for each in self.passages])
        relative = [matches / np.maximum(matches.max(axis=0), 0.1)]
        for groups in (sections, topics):
            best = np.zeros((groups.max() + 1, matches.shape[1]))
            np.maximum.at(best, groups, matches)
            relative.append(matches / np.maximum(best[groups], 0.1))
        of_topic = best[topics] / np.maximum(matches.max(axis=0), 0.1)
        own = np.array([self._own_features(each) for each in self.passages])
        clause = np.tile(self._clause_features(), (len(own), 1))
        return np.hstack([np.log1p(matches), *relative, of_topic, own, clause]).astype(np.float32)

    def _matches(self, passage: Passage, score: float) -> list[float]:
        said, name = self.words, passage.words | passage.topic_words
        numbers = [word for word in said & (passage.words | passage.other_words) if word[0].isdigit()]
        links = self._linked.get(passage, [])
        return [
            score,
            self._weight(passage.words & said),
            self._weight(passage.topic_words & said) * (0.4 + self._share(passage.topic_words, said)),
            self._weight(name & said) * (0.4 + self._share(name, said)),
            len(passage.word_pairs & self._pairs),
            math.fsum(min(len(number), 4) / 4 for number in numbers),
            math.fsum(link.right + link.wrong for link in set(links) if link.figure.part not in VERBAL),
        ]

    def _own_features(self, passage: Passage) -> list[float]:
        said, links = self.words, self._linked.get(passage, [])
        name = passage.words | passage.topic_words
        alike = [word for word in name - said if len(word) >= SAME_START and word[:SAME_START] in self._starts]
        return [
            self._share(passage.words, said),
            bool(passage.words) and passage.words <= said,
            self._share(passage.topic_words, said),
            self._share(said, name),
            self._share(said, name | passage.other_words),
            math.log1p(math.fsum(self._holders[word] ** -1.5 for word in name & said)),
            math.log1p(self._weight(alike)),
            self._share(name, self._earlier),
            self._share(read_context(self.query.context).primary_outcome, name),
            max((link.right for link in links if link.figure.part not in VERBAL), default=0),
            max((link.wrong for link in links if link.figure.part not in VERBAL), default=0),
            max((link.right + link.wrong for link in links if link.figure.part in VERBAL), default=0),
            math.log1p(len(passage.tokens)) / 3,
            1 / (1 + passage.place),
            self._all.size(passage) / 3,
            passage.lines[0].is_heading,
            any(word[0].isdigit() for word in passage.words),
            math.log1p(passage.lines[0].index) / 4,
        ]

    def _clause_features(self) -> list[float]:
        parts = {link.figure.part for link in self._links}
        return [*(part in parts for part in Part), math.log1p(len(self.tokens)) / 3, bool(self.query.context)]
