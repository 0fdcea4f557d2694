"""Cells that set one arm against another: differences, ratios and which is higher."""

from collections.abc import Iterator
from dataclasses import replace

from mgnet_ctr.arithmetic.linking.arm_cells import written
from mgnet_ctr.arithmetic.linking.cells import Cell, Origin, Row, RowKind
from mgnet_ctr.statements.claims.figure import Part
from mgnet_ctr.statements.claims.units import PERCENT
from mgnet_ctr.trials.search.wording import stem

CHANGE = stem("change")


def arm_values(row: Row, arm: int) -> list[Cell]:
    """An arm's value; for people, their count and then their share."""
    return [
        cell
        for cell in row.cells
        if cell.arms == (arm,) and cell.part in (Part.AMOUNT, Part.SHARE) and cell.origin is not Origin.COMPLEMENT
    ]


def contrast_cells(row: Row, first: int, second: int) -> Iterator[Cell]:
    if row.remark or row.kind is RowKind.ANALYSIS:
        return
    pairs = [
        (a, b) for a in arm_values(row, first) for b in arm_values(row, second) if (a.part, a.unit) == (b.part, b.unit)
    ]
    for a, b in pairs:
        both, gap = f"{a.text} vs {b.text}", a.value - b.value
        # The difference of two rounded values can be one step out.
        cell = replace(a, lines=a.lines + b.lines, arms=(first, second), origin=Origin.BETWEEN_ARMS, step=2 * a.step)
        gap_text = f"{gap:.1f} points" if a.unit == PERCENT else written(round(gap, 6))
        yield replace(cell, part=Part.DIFFERENCE, value=gap, text=f"{both}, a difference of {gap_text.lstrip('-')}")
        if a.value * b.value > 0:
            ratio, cell = a.value / b.value, replace(cell, step=0, counts_people=False)
            yield replace(cell, part=Part.RATIO, value=ratio, unit="", text=f"{both}, a ratio of {ratio:.2f}")
            relative = f"{both}, a relative difference of {abs(100 * ratio - 100):.0f}%"
            yield replace(cell, part=Part.DIFFERENCE, value=100 * ratio - 100, unit=PERCENT, text=relative)
    # "Greater" is unclear between two falls, and so is "more" where counts and shares disagree.
    signs = {(a.value > b.value) - (a.value < b.value) for a, b in pairs}
    if len(signs) == 1 and all(min(a.value, b.value) >= 0 for a, b in pairs):
        (a, b), sign = pairs[0], signs.pop()
        cell = Cell(Part.COMPARISON, sign, "", a.lines + b.lines, (first, second), origin=Origin.BETWEEN_ARMS)
        cell = replace(cell, text=f"{a.text} is {('the same as', 'more than', 'less than')[sign]} {b.text}")
        yield cell
        yield replace(cell, part=Part.CHANGE)


def change_cells(row: Row) -> Iterator[Cell]:
    """Whether each arm's value is a rise or a fall, in a row that posts changes."""
    if row.kind is RowKind.OUTCOME and CHANGE in row.label | row.title and "ratio" not in row.words:
        for cell in (cell for arm in range(len(row.arms)) for cell in arm_values(row, arm)[:1]):
            sign = (cell.value > 0) - (cell.value < 0)
            text = f"{cell.text} is {('no change', 'a rise', 'a fall')[sign]}"
            yield Cell(Part.CHANGE, sign, text, cell.lines, cell.arms, origin=Origin.DERIVED)
