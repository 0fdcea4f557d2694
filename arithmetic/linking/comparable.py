"""Rules out the rows and cells that only seem to match a clause's figure."""

import re
from collections.abc import Callable, Sequence

from mgnet_ctr.arithmetic.linking.cells import Cell, Origin, Row, RowKind
from mgnet_ctr.arithmetic.linking.clause_view import ClauseView
from mgnet_ctr.statements.claims.figure import VERBAL, Figure, Part

FOR_EACH_PERSON = re.compile(r"[a-z ]{0,40} per (?:patient|participant|person|subject)\b")
"""Follows a rate such as "3 attacks per patient", which no count of people can confirm."""
_ARMS = re.compile(r"(?: (?!in|of|on|for|and|vs|versus|among|across)[a-z-]+(?<!s))? (?:arms|groups|cohorts)\b")
_NEXT_WORD = re.compile(r" [a-z]{3,}")


def comparable_cells(figure: Figure, view: ClauseView, rows: Sequence[Row]) -> Callable[[Cell], bool]:
    """Returns a test of whether a cell could be what the figure speaks of, given the words after the figure."""
    text = view.sentence.text
    if FOR_EACH_PERSON.match(text, figure.end):
        return lambda cell: not cell.counts_people
    if figure.part is Part.AMOUNT and not figure.unit and not figure.is_implied and _ARMS.match(text, figure.end):
        return lambda cell: cell.origin is Origin.TEXT  # "The two arms" counts no patients.
    is_a_name = figure.part in VERBAL - {Part.OUTCOME_RANK} and _is_part_of_a_name(figure, text, rows)
    return lambda cell: not is_a_name


def _is_part_of_a_name(figure: Figure, text: str, rows: Sequence[Row]) -> bool:
    """True for the first word of "lower respiratory tract infection", where a row has that phrase."""
    following = _NEXT_WORD.match(text, figure.end)
    phrase = text[figure.start : following.end()] if following and following[0] not in (" than", " from") else ""
    return bool(phrase) and any(phrase in row.name.lower() for row in rows)


def is_named_by_an_arm_alone(row: Row, view: ClauseView) -> bool:
    """Whether a baseline row shares only an arm's name with the clause, as "Ethnicity, Placebo, Hispanic" may."""
    shared = (row.label | row.title) & view.words
    of_arms = view.index.arm_words
    return row.kind is RowKind.BASELINE and bool(shared) and shared <= of_arms and bool(row.label - of_arms)
