"""Clears a write-up's doubted figure where another population or measure explains it better than a slip does."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from mgnet_ctr.arithmetic.linking.candidates import Candidate, Candidates, count_and_share
from mgnet_ctr.arithmetic.linking.cells import Origin, Row, RowKind
from mgnet_ctr.arithmetic.linking.link_model import Link
from mgnet_ctr.statements.claims.context import group_sizes
from mgnet_ctr.statements.claims.figure import OF_ONE_ARM, Figure, Part
from mgnet_ctr.statements.claims.units import TIME_UNITS

MOST_ARMS_TO_ADD = 9
OTHER_MAGNITUDE = 0.9
"""The gap, relative to the larger of two values, at which one is ten times the other."""
ONE_DIGIT = 0.34
"""The highest rarity of a one-digit number, which matches some cell too easily to tell anything."""


def without_explained_doubts(links: Sequence[Link], candidates: Candidates) -> list[Link]:
    """Returns the links, with each explained figure left to the verdict member as one that no cell settles."""
    if not candidates.view.query.context:
        return list(links)
    is_unrelated = _has_other_arm_sizes(links, candidates) or _is_another_measure(links, candidates)
    return [
        replace(link, wrong=0.0, best=None, right=0.0)
        if _is_doubted(link)
        and (
            (is_unrelated and not _has_a_confirmed_neighbour(link, links))
            or _is_share_of_a_stated_group(link, links, candidates)
            or _is_sum_of_arms(link)
            or _is_total_beside_its_part(link, links)
        )
        else link
        for link in links
    ]


def _is_doubted(link: Link) -> bool:
    return link.wrong > link.right and link.figure.is_exact and link.figure.part not in (Part.TIME, Part.DOSE)


def _has_a_confirmed_neighbour(link: Link, links: Sequence[Link]) -> bool:
    """Whether an analysis that belies a figure confirms another of its run, as with one wrong end of an interval."""
    if link.best is None or link.best.row.kind is not RowKind.ANALYSIS:
        return False
    return any(
        other.best and other.best.row is link.best.row and other.right > 0.5
        for other in links
        if other.figure.run == link.figure.run and other.figure.part is not Part.LEVEL
    )


def _doubted_values(links: Sequence[Link]) -> list[Candidate]:
    """Returns the disagreeing cell of each doubted count, share or value of an arm."""
    doubted = (link.best for link in links if link.best and _is_doubted(link))
    return [each for each in doubted if each.figure.part in OF_ONE_ARM and each.figure.unit not in TIME_UNITS]


def _are_several(doubted: Sequence[Candidate]) -> bool:
    figures = [each.figure for each in doubted]
    return any(first.run != second.run and first.value != second.value for first, second in combinations(figures, 2))


def _has_other_arm_sizes(links: Sequence[Link], candidates: Candidates) -> bool:
    """Whether the clause's counts and shares imply arms of other sizes than those of the row that they differ from.

    "Back pain: 2 (17%) and 1 (7%)" is about 12 and 15 patients, not about arms of 109 and 231. One such pair alone
    could be a slip, unless neither of its figures is the row's.
    """
    pairs = {pair for link in links if (pair := count_and_share(link.figure, candidates)) and pair[0].value}
    rows = {each.row for each in _doubted_values(links)}
    # A share may also be of a count in the flow table, such as those who completed.
    sizes = {
        cell.value
        for row in rows
        for cell in row.cells
        if cell.value and (cell.part is Part.SIZE or (row.kind is RowKind.FLOW and cell.origin is Origin.POSTED))
    }
    if not (pairs and sizes) or any(share.admits(100 * count.value / n) for count, share in pairs for n in sizes):
        return False
    return len(pairs) > 1 or not any(_is_in(rows, figure, candidates) for pair in pairs for figure in pair)


def _is_in(rows: set[Row], figure: Figure, candidates: Candidates) -> bool:
    return candidates.rarity.get(figure, 0) > ONE_DIGIT and any(
        each.agreement.holds and each.agreement.is_natural and each.cell.origin is not Origin.COMPLEMENT
        for row in rows
        for each in candidates.in_row[figure, row]
    )


def _is_another_measure(links: Sequence[Link], candidates: Candidates) -> bool:
    """Whether several values differ from the record in a way that one slip cannot explain.

    Either all are of another magnitude, as a change of -2.5 is from a pressure of 130, or the record has none of the
    clause's figures. Figures that are another arm's, or that imply the record's own arm size, are still errors.
    """
    doubted = _doubted_values(links)
    if not _are_several(doubted) or any(map(candidates.is_posted_for_another_arm, doubted)):
        return False
    if all(each.agreement.distance > OTHER_MAGNITUDE and each.cell.value for each in doubted):
        return True
    results = [link for link in links if link.figure.is_exact and link.figure.value]
    rows = {each.row for each in doubted}
    return not any(
        link.right > 0.5 or _is_in(rows, link.figure, candidates) or count_and_share(link.figure, candidates)
        for link in results
        if link.figure.part not in (Part.TIME, Part.DOSE, Part.LEVEL)
    )


def _is_share_of_a_stated_group(link: Link, links: Sequence[Link], candidates: Candidates) -> bool:
    """Whether a confirmed count's share is of a group that the write-up names: "of 1098, 657 (59.8%) completed"."""
    pair = count_and_share(link.figure, candidates)
    if pair is None or link.figure is not pair[1] or not any(o.figure is pair[0] and o.right > 0.5 for o in links):
        return False
    sizes = group_sizes(candidates.view.query.statement)
    return any(size >= pair[0].value > 0 and link.figure.admits(100 * pair[0].value / size) for size in sizes)


def _is_sum_of_arms(link: Link) -> bool:
    """Whether a number of patients is that of some arms together, as when a paper leaves out a dose-finding arm."""
    if link.best is None or link.best.row.kind is not RowKind.SIZES:
        return False
    row = link.best.row
    own = [cell for cell in row.cells if cell.origin is Origin.POSTED and cell.part is link.best.cell.part]
    sizes = [cell.value for cell in own if len(cell.arms) == 1 and row.arms[cell.arms[0]].position]
    counts = range(2, len(sizes)) if len(sizes) <= MOST_ARMS_TO_ADD else ()
    return any(sum(some) == link.figure.value for count in counts for some in combinations(sizes, count))


def _is_total_beside_its_part(link: Link, links: Sequence[Link]) -> bool:
    """Whether the figure is the row's total, and its cell confirms another: "seven (three in the drug group)"."""
    if link.best is None:
        return False
    row, cell = link.best.row, link.best.cell
    totals = (each for each in row.cells if len(each.arms) == 1 and not row.arms[each.arms[0]].position)
    return any(other.best and other.best.cell is cell and other.right > 0.5 for other in links) and any(
        each.part is cell.part and each.value == link.figure.value for each in totals
    )
