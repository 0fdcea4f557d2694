"""Builds the cells for one arm's value: the posted number and the numbers derived from it."""

from collections.abc import Iterator, Sequence

from mgnet_ctr.arithmetic.linking.cells import Cell, Origin
from mgnet_ctr.statements.claims.figure import Part
from mgnet_ctr.statements.claims.units import PERCENT
from mgnet_ctr.statements.query import LineKey
from mgnet_ctr.trials.readers.study.study_groups import percentage


def written(number: float | None) -> str:
    if number is None:
        return "NA"
    return f"{number:.0f}" if abs(number) >= 1e5 else f"{number + 0.0:.6g}"


def count_cells(count: int, size: int | None, arm: int, lines: tuple[LineKey, ...]) -> Iterator[Cell]:
    """Yields cells for a count of people and, given the arm's size, for that size, the share and the complement."""
    is_part = size is not None and size > 0 and count <= size
    text = f"{count}/{size} ({percentage(count, size)})" if size and is_part else str(count)
    arms = (arm,)
    yield Cell(Part.AMOUNT, count, text, lines, arms, counts_people=True)
    if size and is_part:
        share, rest = 100 * count / size, f"{size - count}/{size} ({percentage(size - count, size)}) without it"
        yield Cell(Part.SIZE, size, text, lines, arms, counts_people=True)
        yield Cell(Part.SHARE, share, text, lines, arms, unit=PERCENT, origin=Origin.DERIVED, counts_people=True)
        yield Cell(Part.AMOUNT, size - count, rest, lines, arms, origin=Origin.COMPLEMENT, counts_people=True)
        yield Cell(
            Part.SHARE, 100 - share, rest, lines, arms, unit=PERCENT, origin=Origin.COMPLEMENT, counts_people=True
        )


def count_behind(share: Cell, size: int) -> Iterator[Cell]:
    """Yields the count that a percentage implies: 61.5% of 13 people are 8.

    Yields nothing if no whole count gives that percentage, as with most survival estimates.
    """
    count = round(share.value * size / 100)
    if size and abs(100 * count / size - share.value) <= share.step / 2 + 1e-9 and share.step * size <= 100:
        text = f"{count}/{size} ({share.text})"
        yield share._replace(
            part=Part.AMOUNT, value=count, text=text, step=0, unit="", origin=Origin.DERIVED, counts_people=True
        )


def total_cells(cells: Sequence[Cell], arms: Sequence[int], total: int) -> Iterator[Cell]:
    """Yields cells for the sum of the arms' counts, or only for the sum of their sizes if some arm has no count."""
    posted = [
        cell for cell in cells if cell.counts_people and cell.origin is not Origin.COMPLEMENT and cell.arms[0] in arms
    ]
    counts, sizes = ([cell for cell in posted if cell.part is part] for part in (Part.AMOUNT, Part.SIZE))
    size = int(sum(cell.value for cell in sizes)) if len(sizes) == len(arms) else None
    lines = tuple(line for cell in counts or sizes for line in cell.lines)
    if len(counts) == len(arms):
        for cell in count_cells(int(sum(cell.value for cell in counts)), size, total, lines):
            origin = Origin.DERIVED if cell.origin is Origin.POSTED else cell.origin
            yield cell._replace(origin=origin, relation=counts[0].relation)
    elif size:
        yield Cell(Part.SIZE, size, f"{size} analysed", lines, (total,), origin=Origin.DERIVED, counts_people=True)
