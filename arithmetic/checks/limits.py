"""Compares a described patient's values with the numeric limits in the eligibility criteria."""

from collections.abc import Iterable, Iterator

from mgnet_ctr.arithmetic.checks.steps import stated
from mgnet_ctr.arithmetic.linking.arm_mentions import GENERAL_WORDS
from mgnet_ctr.arithmetic.linking.candidates import Candidates
from mgnet_ctr.arithmetic.linking.cells import Cell
from mgnet_ctr.arithmetic.linking.clause_view import NEAR
from mgnet_ctr.arithmetic.linking.rows.arm_cells import written
from mgnet_ctr.statements.claims.figure import Figure, Part
from mgnet_ctr.statements.claims.units import unit_text
from mgnet_ctr.statements.query import LineKey
from mgnet_ctr.trials.trial import ELIGIBILITY

RELATIONS = {"<": "under", "<=": "at most", ">": "over", ">=": "at least"}
LIMITS_FOR_A_VALUE = 2


def limit_facts(candidates: Candidates) -> Iterator[tuple[str, LineKey]]:
    """Yields comparisons such as "9 g/dL is not at least 10 g/dL", each with the criterion's line.

    The verdict member decides whether the limit admits or excludes, and what its exceptions are.
    """
    pairs = list(_values_and_limits(candidates))
    settled = _met_parts(pairs, candidates)
    for figure, cell in pairs:
        said, line = stated(figure, candidates.view.sentence), cell.lines[0]
        if _is_a_change_in_a_level(figure, cell):
            yield f"{said} is only a change, so the patient may be within this limit", line
        elif _is_within(figure, cell) or line not in settled:
            yield f"{said}{_against(figure, cell)}", line


def met_alternatives(candidates: Candidates) -> dict[LineKey, str]:
    """Returns the part that the patient meets of each criterion such as "A under 70, or B within a year".

    One value that meets its limit makes another's failure irrelevant, which the verdict member overlooks.
    """
    return _met_parts(_values_and_limits(candidates), candidates)


def _met_parts(limits: Iterable[tuple[Figure, Cell]], candidates: Candidates) -> dict[LineKey, str]:
    pairs = [pair for pair in limits if not _is_a_change_in_a_level(*pair)]
    failed = [(figure, cell) for figure, cell in pairs if not _is_within(figure, cell)]
    return {
        cell.lines[0]: part
        for figure, cell in pairs
        if _is_within(figure, cell)
        for part in candidates.view.query.line(cell.lines[0]).text.split(", or ")
        if cell.text in part
        and any(other is not figure and own.lines == cell.lines and own.text not in part for other, own in failed)
    }


def _is_a_change_in_a_level(figure: Figure, cell: Cell) -> bool:
    return figure.part is Part.DIFFERENCE and cell.part is not Part.DIFFERENCE


def _values_and_limits(candidates: Candidates) -> Iterator[tuple[Figure, Cell]]:
    view = candidates.view
    cells = [
        cell
        for row in candidates.rows
        if row.line.section == ELIGIBILITY
        for cell in row.cells
        if cell.relation in RELATIONS
    ]
    for figure in (each for each in candidates.figures if each.is_exact):
        near = view.words_between(figure.start - NEAR, figure.end + NEAR) - GENERAL_WORDS
        near -= view.words_between(figure.start, figure.end - 1)
        fits = [
            (view.index.weight(cell.near & near) * (1 + (bool(cell.unit) == bool(figure.unit))), cell)
            for cell in cells
            if figure.in_unit(cell.unit)
        ]
        best = max((fit for fit, _ in fits), default=0)
        for cell in [cell for fit, cell in fits if fit and fit >= 0.7 * best][:LIMITS_FOR_A_VALUE]:
            yield figure, cell


def _is_within(figure: Figure, cell: Cell) -> bool:
    limit = Figure(0, 0, Part.AMOUNT, cell.value, relation=cell.relation)
    return bool(limit.admits((figure.in_unit(cell.unit) or figure).value))


def _against(figure: Figure, cell: Cell) -> str:
    converted = figure.in_unit(cell.unit) or figure
    unit = f" {unit_text(cell.unit)}".rstrip()
    same = f" ({converted.value:.3g}{unit})" if converted.value != figure.value else ""
    return (
        f"{same} is {'' if _is_within(figure, cell) else 'not '}{RELATIONS[cell.relation]} {written(cell.value)}{unit}"
    )
