"""Rows that set two trials side by side, so that their arms can be compared like those of one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mgnet_ctr.arithmetic.linking.cells import ArmName, Cell, Row, RowKind
from mgnet_ctr.arithmetic.linking.rows.arm_cells import count_cells
from mgnet_ctr.statements.claims.figure import Part


def joined_rows(first: Sequence[Row], second: Sequence[Row], are_extracts: bool) -> Iterator[Row]:
    """Joins the rows that have the same name. In NLI4CT's extracts, an event that is not listed did not occur."""

    def name(row: Row) -> object:
        return row.kind, row.label, row.details if row.kind is RowKind.EVENT and not are_extracts else row.title

    sides: dict[object, list[Row | None]] = {}
    for side, rows in enumerate((first, second)):
        for row in rows:
            pair = sides.setdefault(name(row), [None, None])
            if row.kind in (RowKind.TEXT, RowKind.ANALYSIS) or pair[side]:
                yield _named_by_trial(row)
            else:
                pair[side] = row
    totals = [next((row for row in rows if row.kind is RowKind.EVENT_TOTAL), None) for rows in (first, second)]
    for left, right in sides.values():
        either = left or right
        if either and are_extracts and either.kind is RowKind.EVENT:
            left, right = left or _nobody(totals[0]), right or _nobody(totals[1])
        if either and left and right:
            moved = [cell._replace(arms=tuple(len(left.arms) + n for n in cell.arms)) for cell in right.cells]
            yield _named_by_trial(replace(either, arms=left.arms + right.arms, cells=left.cells + moved))
        elif either:
            yield _named_by_trial(either)


def _named_by_trial(row: Row) -> Row:
    def named(arm: ArmName) -> ArmName:
        return replace(arm, title=f"the {arm.trial} trial" + f"'s {arm.title}" * bool(arm.position))

    return replace(row, arms=tuple(map(named, row.arms)))


def _nobody(total: Row | None) -> Row | None:
    if total is None:
        return None
    sizes = [cell for cell in total.cells if cell.part is Part.SIZE]
    cells: list[Cell] = [cell for size in sizes for cell in count_cells(0, int(size.value), size.arms[0], size.lines)]
    return replace(total, cells=cells)
