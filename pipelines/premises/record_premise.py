"""A short premise from a whole record: its likeliest passages, with the arithmetic's notes on them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from mgnet_ctr.pipelines.cases import Case
from mgnet_ctr.pipelines.premises.excerpts import clipped, size
from mgnet_ctr.pipelines.premises.passage_text import PassageWriter
from mgnet_ctr.statements.query import LineKey, Role
from mgnet_ctr.trials.search.record_passages import ARMS, Passage
from mgnet_ctr.trials.search.wording import concepts
from mgnet_ctr.trials.trial import ELIGIBILITY, INTERVENTION, OVERVIEW, SECTIONS

LIKELY, WORTH_READING, REPEATED = 0.35, 0.045, 0.25
PASSAGES_AT_LEAST = 2
WORDS_IF_LIKELY, WORDS_IF_NOT, WORDS_OF_EXCEPTIONS = 50, 24, 12
"""The word limits for a passage of running text. A criterion gets extra words, since it may end in an exception."""
USUAL_CLAUSE, MOST_EXTRA_WORDS = 18, 50
"""Each word of a clause beyond the usual length adds two words of premise, up to `MOST_EXTRA_WORDS`."""
ROOM_ON_A_RECORD, ROOM_FOR_TWO_TRIALS = 0.7, 1.4
"""Factors on the premise's length. A record's passages are terser than an extract's lines, and need less room."""
ON_THE_COURSE = ("Participant flow", OVERVIEW)
_STOPPED = re.compile("Status: (?:terminated|suspended|withdrawn)")


@dataclass(eq=False)
class Shown:
    role: Role
    passage: Passage
    score: float = 0.0
    keys: list[LineKey] = field(default_factory=list)
    heading: str = ""
    text: str = ""


def record_premise(case: Case, room: int) -> str:
    """Writes the premise for a clause on whole records.

    `room` is the word budget, before it is scaled for the clause.
    """
    general = [f"{note.text}." for note in (case.check.notes if case.check else ()) if not note.lines]
    shown = shown_passages(case, room)
    premise = " ".join([_joined(shown, case), *_early_stops(case, shown), *general])
    return premise.strip() or "The report says nothing."


def _early_stops(case: Case, shown: list[Shown]) -> Iterator[str]:
    """Yields the status of a trial that was stopped, since its dates and its flow table mislead without it."""
    if case.query.secondary or not any(each.passage.topic.startswith(ON_THE_COURSE) for each in shown):
        return
    lines = (line for each in shown for line in each.passage.lines)
    status = next((line for line in case.query.primary.lines(INTERVENTION) if _STOPPED.match(line.text)), None)
    if status and status not in lines:
        yield f"{clipped(status.text, WORDS_IF_NOT).rstrip('.')}."


def shown_passages(case: Case, room: int) -> list[Shown]:
    room = int(ROOM_ON_A_RECORD * room) + min(
        2 * max(len(case.query.statement.split()) - USUAL_CLAUSE, 0), MOST_EXTRA_WORDS
    )
    room = int(room * (ROOM_FOR_TWO_TRIALS if case.query.secondary else 1))
    writers = {role: PassageWriter(case, role) for role in case.query.trials}
    said = concepts(case.query.statement)
    unmet = {role: set(said) for role in writers}
    chosen: list[Shown] = []
    left = list(_likeliest(case))

    def gain(each: Shown) -> float:
        """Returns a passage's score, discounted for running text whose matching words are already covered."""
        matched = each.passage.words & said
        is_data = (
            each.passage.kind in ("row", "Analysis", "title", "Design", ARMS) or each.passage.section == ELIGIBILITY
        )
        return each.score * (
            1 if is_data else REPEATED + (1 - REPEATED) * len(matched & unmet[each.role]) / (len(matched) or 1)
        )

    while left:
        left.remove(each := max(left, key=gain))
        passage, own = each.passage, [other for other in chosen if other.role == each.role]
        words = passage.words | passage.topic_words
        if len(own) >= PASSAGES_AT_LEAST and gain(each) < WORTH_READING:
            continue
        if any(other.passage.words == passage.words and passage.kind != "row" for other in own if passage.words):
            continue
        is_central = gain(each) > LIKELY or not own
        limit = WORDS_IF_NOT + (WORDS_IF_LIKELY - WORDS_IF_NOT) * is_central * (0.5 if passage.topic == OVERVIEW else 1)
        limit = int(limit + WORDS_OF_EXCEPTIONS * (passage.section == ELIGIBILITY))
        body = writers[each.role].body(passage, [case.query.line(key) for key in each.keys], limit)
        notes = [note for note in (case.check.notes if case.check else ()) if _is_on(note.lines, each)]
        body = "" if any(note.replaces_the_line for note in notes) else body
        each.heading = writers[each.role].heading(passage)
        each.text = "; ".join(dict.fromkeys(filter(None, (body, *(note.text for note in notes)))))
        if not own or size(_joined([*chosen, each], case)) <= room * (1.3 if is_central else 1):
            chosen.append(each)
            unmet[each.role] -= words
    return chosen


def _is_on(lines: Sequence[LineKey], shown: Shown) -> bool:
    return any(LineKey(shown.role, line.section, line.index) in lines[:1] for line in shown.passage.lines)


def _likeliest(case: Case) -> Iterator[Shown]:
    found: dict[tuple[Role, Passage], Shown] = {}
    for key, passage, score in zip(case.lines, case.passages, case.passage_scores, strict=False):
        shown = found.setdefault((key.trial, passage), Shown(key.trial, passage))
        shown.score = max(shown.score, score)
        shown.keys.append(key)
    yield from sorted(found.values(), key=lambda each: -each.score)


def _joined(chosen: list[Shown], case: Case) -> str:
    """Joins the passages in reading order, writing each heading once."""
    in_order = sorted(chosen, key=lambda each: (each.role, SECTIONS.index(each.passage.section), each.keys[0].position))
    sentences = []
    for (role, heading), own in groupby(in_order, key=lambda each: (each.role, each.heading)):
        body = ". ".join(each.text for each in own if each.text)
        trial = f"In the {role} trial" if case.query.secondary else ""
        sentences.append(f"{': '.join(filter(None, (trial, heading, body)))}.")
    return " ".join(sentences)
