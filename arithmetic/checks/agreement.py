"""Decides whether a stated figure can be compared with a cell, and whether the two agree."""

import math
from typing import NamedTuple

from mgnet_ctr.arithmetic.linking.cells import Cell, Origin
from mgnet_ctr.statements.claims.figure import VERBAL, Figure, Part
from mgnet_ctr.statements.claims.units import PERCENT, POINTS, TIME_UNITS
from mgnet_ctr.trials.trial import ELIGIBILITY

_ALSO_NATURAL = {
    Part.AMOUNT: {Part.SIZE, Part.ESTIMATE},
    Part.SHARE: {Part.ESTIMATE},
    Part.SIZE: {Part.AMOUNT},
    Part.RATIO: {Part.ESTIMATE},
    Part.ESTIMATE: {Part.DIFFERENCE, Part.AMOUNT},
    Part.DIFFERENCE: {Part.ESTIMATE, Part.AMOUNT, Part.SHARE},
}
_PARTS_OF_THEIR_OWN = VERBAL | {Part.P_VALUE, Part.LEVEL, Part.RATIO}


class Agreement(NamedTuple):
    holds: bool | None
    """Whether the two agree, or None where that is ambiguous."""
    is_natural: bool = True
    """False where the two are different kinds of number, as when a stated count equals a standard deviation."""
    is_flipped: bool = False
    """True where the signs differ: "fell by 3" for -3, or a difference with the arms in the other order."""
    distance: float = 0.0
    """The gap, relative to the larger of the two."""


def agreement(stated: Figure, cell: Cell) -> Agreement | None:
    """Compares a stated figure with a cell. Returns None if their kinds or units cannot be compared."""
    is_natural = cell.part is stated.part or cell.part in _ALSO_NATURAL.get(stated.part, ())
    if stated.part is Part.SIZE and not (cell.counts_people or cell.origin is Origin.TEXT):
        return None
    if stated.part is Part.DIFFERENCE and cell.counts_people and cell.origin is not Origin.BETWEEN_ARMS:
        return None
    is_natural |= (
        bool(stated.unit) and stated.unit == cell.unit and {stated.part, cell.part} == {Part.DOSE, Part.AMOUNT}
    )
    # A table gives the percent sign once, in the row's name: "HbA1c (%): 7.4".
    is_natural |= (stated.part, cell.part) == (Part.AMOUNT, Part.SHARE) and stated.step < 1 and not stated.unit
    # The interval of a fall, written without its signs, has its ends the other way round.
    is_turned = {stated.part, cell.part} == {Part.LOWER, Part.UPPER} and stated.value * cell.value < 0
    is_natural |= is_turned
    is_natural |= stated.unit in TIME_UNITS and cell.unit in TIME_UNITS and cell.origin is Origin.TEXT
    if not is_natural and (stated.part in _PARTS_OF_THEIR_OWN or cell.part in _PARTS_OF_THEIR_OWN):
        return None
    if (figure := _in_unit_of(stated, cell)) is None:
        return None
    holds = _holds(figure, cell, cell.value)
    may_flip = figure.value > 0 or cell.part is not Part.AMOUNT
    may_flip &= is_natural and figure.relation == "=" and cell.part not in _PARTS_OF_THEIR_OWN
    if not holds and may_flip and _holds(figure, cell, -cell.value):
        return Agreement(True, True, True)
    if figure.relation != "=" and figure.value > 0 > cell.value and stated.part is Part.DIFFERENCE:
        holds = _holds(figure, cell, -cell.value)  # "Fell by more than 3".
    is_restated = math.isclose(abs(figure.value), abs(cell.value), rel_tol=0.06)
    if not is_natural and not (holds and is_restated):
        return None
    distance = abs(abs(figure.value) - abs(cell.value)) / max(abs(figure.value), abs(cell.value), 1e-9)
    return Agreement(holds, is_natural, figure.value * cell.value < 0, distance)


def _in_unit_of(figure: Figure, cell: Cell) -> Figure | None:
    if figure.unit in (PERCENT, POINTS):
        return figure if cell.unit == PERCENT or not (cell.unit or cell.counts_people) else None
    if cell.counts_people and cell.unit != PERCENT and (figure.unit or figure.step < 1):
        return None
    if (
        (cell.counts_people or (cell.origin is Origin.BETWEEN_ARMS and not cell.step))
        and cell.unit == PERCENT
        and not figure.is_implied
    ):
        return None
    if figure.unit.removesuffix("/day") == cell.unit.removesuffix("/day"):
        return figure
    return figure.in_unit(cell.unit)


def _holds(figure: Figure, cell: Cell, value: float) -> bool | None:
    is_same = math.isclose(figure.value, value, rel_tol=1e-6)
    if cell.origin in (Origin.TEXT, Origin.HEADING):
        is_a_criterion = cell.lines[0].section == ELIGIBILITY
        # Excluding those over 75 admits those up to 75, so a criterion may be restated the other way round.
        if {figure.relation[0], cell.relation[0]} == {"<", ">"} and not is_a_criterion:
            return None
        if is_same or (cell.relation != "=" and figure.relation != "="):
            return is_same
        is_patients_value = cell.relation != "=" and is_a_criterion
        # Follow-up of 40 months agrees with a time frame of "up to 5 years", and the record gives no more.
        is_within = cell.relation != "=" and Figure(0, 0, cell.part, value, relation=cell.relation).admits(figure.value)
        return None if is_patients_value or is_within else figure.admits(value, cell.step)
    # A single digit matches too many rounded values: "the interval includes 1" is not about a ratio of 0.97.
    is_one_digit = figure.is_exact and figure.step == 1 and abs(figure.value) < 3 and not cell.unit
    if figure.is_denied or cell.is_unclear or (is_one_digit and not is_same and figure.admits(value)):
        return None
    if cell.relation == "=":
        # A posted 0.001 may have been 0.0008.
        return True if is_same and figure.part is Part.P_VALUE else figure.admits(value, cell.step)
    # The cell is itself a bound, as "p < 0.001" is.
    is_ceiling = cell.relation[0] == "<"
    is_beyond = figure.value > value if is_ceiling else figure.value < value
    if figure.relation[0] == cell.relation[0]:
        return True if is_beyond or is_same else None
    if figure.part is Part.P_VALUE and figure.relation == "=":
        return not is_beyond
    if figure.relation == "=" and figure.value and figure.admits(value):
        return True
    return False if is_beyond else None
