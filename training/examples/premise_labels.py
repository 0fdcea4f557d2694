"""Labels a clause by what its short premise shows, which may be less than the whole record does.

A member that is told "Contradiction" beside a premise that lacks the deciding line learns to take silence for denial.
"""

from dataclasses import replace
from typing import NamedTuple

from mgnet_ctr.pipelines.cases import Case
from mgnet_ctr.pipelines.premises.record_premise import record_premise, shown_passages
from mgnet_ctr.statements.query import CONTRADICTION, FALSE, LABELS, NEUTRAL, TRUE, Example, LineKey, Mark
from mgnet_ctr.trials.search.wording import concepts

ENOUGH, NEXT_TO_NOTHING = 0.5, 0.2
"""Shares of a clause's gold lines that its premise shows."""
_ERRORS_OF_ORDER = ("arms", "direction", "significance")
"""The kinds of error whose correct words need not stand in the record."""


class Target(NamedTuple):
    label: int
    left_out: int | None = None
    """A label on which the example says nothing, so that the loss neither raises nor lowers it."""


NOT_CONTRADICTED = Target(NEUTRAL, left_out=TRUE)


def premise_target(example: Example, label: str, case: Case, gold: frozenset[LineKey], room: int) -> Target | None:
    """Returns what a member should answer for a clause on a whole record, or None if that is unclear."""
    if (wanted := LABELS.index(label)) == NEUTRAL:
        return Target(NEUTRAL)
    shown = {key for each in shown_passages(case, room) for key in each.keys}
    share = len(gold & shown) / len(gold) if gold else 1.0
    if wanted == TRUE:  # Records repeat themselves, so other lines than the gold ones may confirm it.
        return Target(TRUE) if share >= ENOUGH else NOT_CONTRADICTED
    error = next((mark for mark in example.marks or () if mark.label == CONTRADICTION), None)
    if error and (deciding := _deciding_words(error, case, gold)):
        if deciding & concepts(record_premise(case, room)):
            return Target(FALSE) if share else None
        return Target(NEUTRAL) if share < ENOUGH else None
    if share >= ENOUGH:
        return Target(FALSE)
    return Target(NEUTRAL) if error and share < NEXT_TO_NOTHING else None


def _deciding_words(error: Mark, case: Case, gold: frozenset[LineKey]) -> frozenset[str]:
    """Returns the words of the record that the error replaced."""
    if error.kind in _ERRORS_OF_ORDER:
        return frozenset()
    posted = concepts(" ".join(f"{line.context} {line.text}" for line in map(case.query.line, gold)))
    return concepts(error.was) & posted - concepts(case.query.statement)


def without_lines(case: Case, hidden: frozenset[LineKey]) -> Case:
    """Returns the case as if its record lacked the passages that hold the `hidden` lines."""
    dropped = {passage for key, passage in zip(case.lines, case.passages, strict=True) if key in hidden}
    kept = [number for number, passage in enumerate(case.passages) if passage not in dropped]
    columns = ("lines", "word_scores", "passages", "passage_scores")
    return replace(case, **{name: tuple(getattr(case, name)[n] for n in kept) for name in columns})  # type: ignore[arg-type]
