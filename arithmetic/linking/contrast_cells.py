"""Cells that are worked out from two others: differences, ratios, changes, sums, and which is higher."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mgnet_ctr.arithmetic.linking.cells import Cell, Origin, Row, RowKind
from mgnet_ctr.arithmetic.linking.rows.arm_cells import count_cells, written
from mgnet_ctr.statements.claims.figure import Part
from mgnet_ctr.statements.claims.units import PERCENT
from mgnet_ctr.trials.search.wording import stem

CHANGE = stem("change")


def arm_values(row: Row, arm: int) -> list[Cell]:
    """Returns an arm's value cells in a row. For people, these are the count and then the percentage."""
    return [
        cell
        for cell in row.cells
        if cell.arms == (arm,)
        and cell.part in (Part.AMOUNT, Part.SHARE)
        and cell.origin in (Origin.POSTED, Origin.DERIVED)
    ]


def contrast_cells(row: Row, first: int, second: int, compares_counts: bool) -> Iterator[Cell]:
    """Yields cells that compare two arms: their difference, their ratio and which is higher.

    `compares_counts` is true for "more patients", and false for "more common", which compares percentages.
    """
    if row.remark or row.kind is RowKind.ANALYSIS:
        return
    pairs = [
        (a, b) for a in arm_values(row, first) for b in arm_values(row, second) if (a.part, a.unit) == (b.part, b.unit)
    ]
    for a, b in pairs:
        both, gap = f"{a.text} vs {b.text}", a.value - b.value
        # The difference of two rounded values can be one step out.
        cell = a._replace(lines=a.lines + b.lines, arms=(first, second), origin=Origin.BETWEEN_ARMS, step=2 * a.step)
        gap_text = f"{gap:.1f} points" if a.unit == PERCENT else written(round(gap, 6))
        yield cell._replace(part=Part.DIFFERENCE, value=gap, text=f"{both}, a difference of {gap_text.lstrip('-')}")
        if a.value * b.value > 0:
            ratio, cell = a.value / b.value, cell._replace(step=0, counts_people=False)
            yield cell._replace(part=Part.RATIO, value=ratio, unit="", text=f"{both}, a ratio of {ratio:.2f}")
            relative = f"{both}, a relative difference of {abs(100 * ratio - 100):.0f}%"
            yield cell._replace(part=Part.DIFFERENCE, value=100 * ratio - 100, unit=PERCENT, text=relative)
    if pairs:
        a, b = min(pairs, key=lambda pair: (pair[0].part is Part.AMOUNT) != compares_counts)
        sign = _sign(a.value - b.value)
        text = f"{a.text} is {('the same as', 'more than', 'less than')[sign]} {b.text}"
        for part in (Part.COMPARISON, Part.CHANGE):
            cell = Cell(part, sign, text, a.lines + b.lines, (first, second), origin=Origin.BETWEEN_ARMS)
            yield cell._replace(is_unclear=min(a.value, b.value) < 0)  # Is a fall of 9 "greater" than one of 5?


def change_cells(row: Row) -> Iterator[Cell]:
    """Yields each arm's rise or fall, whether posted as a change or computed from the table's baseline row."""
    posts_changes = row.kind is RowKind.OUTCOME and CHANGE in row.label | row.title and "ratio" not in row.words
    for arm in range(len(row.arms)):
        for cell in arm_values(row, arm)[:1]:
            if row.baseline and (start := arm_values(row.baseline, arm)):
                change, text = round(cell.value - start[0].value, 6), f"from {start[0].text} to {cell.text}"
                cell = cell._replace(value=change, text=text, lines=cell.lines + start[0].lines, step=2 * cell.step)
                yield cell._replace(
                    part=Part.DIFFERENCE, text=f"{text}, a change of {written(change)}", origin=Origin.DERIVED
                )
            elif not posts_changes:
                continue
            text = f"{cell.text} is {('no change', 'a rise', 'a fall')[_sign(cell.value)]}"
            yield Cell(Part.CHANGE, _sign(cell.value), text, cell.lines, cell.arms, origin=Origin.DERIVED)


def summed_events(rows: Sequence[Row]) -> Row:
    """Adds several adverse events into one row, as NLI4CT's statements do.

    Whole records are never summed, since one patient may be in both rows.
    """
    cells: list[Cell] = []
    for arm in range(len(rows[0].arms)):
        counts = [cell for row in rows for cell in arm_values(row, arm)[:1]]
        size = next((int(cell.value) for cell in rows[0].cells if cell.part is Part.SIZE and cell.arms == (arm,)), None)
        if counts:
            lines = tuple(line for cell in counts for line in cell.lines)
            cells += count_cells(int(sum(cell.value for cell in counts)), size, arm, lines)
    label = frozenset().union(*(row.label for row in rows))
    return replace(rows[0], name=" plus ".join(row.name for row in rows), label=label, cells=cells)


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)
