"""Clears a write-up's doubted figure where another population or measure explains it better than a slip does."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from mgnet_ctr.arithmetic.linking.candidates import Candidates
from mgnet_ctr.arithmetic.linking.cells import Origin, RowKind
from mgnet_ctr.arithmetic.linking.link_model import Link
from mgnet_ctr.statements.claims.context import group_sizes
from mgnet_ctr.statements.claims.figure import OF_ONE_ARM, Figure, Part

MOST_ARMS_TO_ADD = 9
ONE_DIGIT = 0.34
"""The highest rarity of a one-digit number, which matches some cell too easily to tell anything."""


def without_explained_doubts(links: Sequence[Link], candidates: Candidates) -> list[Link]:
    """Returns the links, with each explained figure left to the verdict member as one that no cell settles."""
    if not candidates.view.query.context:
        return list(links)
    is_unrelated = _matches_nothing(links, candidates)
    return [
        replace(link, wrong=0.0, best=None, right=0.0)
        if _is_doubted(link)
        and (is_unrelated or _is_share_of_a_stated_group(link, links, candidates) or _is_sum_of_arms(link))
        else link
        for link in links
    ]


def _is_doubted(link: Link) -> bool:
    return link.wrong > link.right and link.figure.is_exact and link.figure.part not in (Part.TIME, Part.DOSE)


def _matches_nothing(links: Sequence[Link], candidates: Candidates) -> bool:
    """Whether the clause gives several values for arms, and the record has none of them.

    A slip changes one figure. "Back pain: 2 (17%) and 1 (7%)" against arms of 109 and 231 is about other patients.
    Figures that are another arm's, or that imply the record's own arm size, are still errors.
    """
    results = [link for link in links if link.figure.is_exact and link.figure.value]
    doubted = [(link.figure, link.best.row) for link in links if link.best and _is_doubted(link)]
    doubted = [(figure, row) for figure, row in doubted if figure.part in OF_ONE_ARM]
    has_several = any(
        first.run != second.run and first.value != second.value and row.table == other.table
        for (first, row), (second, other) in combinations(doubted, 2)
    )
    if not (has_several or any(_count_and_share(figure, candidates) for figure, _ in doubted)):
        return False
    results = [link for link in results if link.figure.part not in (Part.TIME, Part.DOSE, Part.LEVEL)]
    rows = {link.best.row for link in links if link.best and _is_doubted(link)}
    return not any(
        link.right > 0.5
        or any(
            each.agreement.holds and each.agreement.is_natural and each.cell.origin is not Origin.COMPLEMENT
            for row in rows
            for each in candidates.in_row[link.figure, row]
            if candidates.rarity[link.figure] > ONE_DIGIT
        )
        or _implies_the_arms_size(link, candidates)
        for link in results
    )


def _count_and_share(figure: Figure, candidates: Candidates) -> tuple[Figure, Figure] | None:
    run = candidates.view.runs[figure.run]
    count, share = (next((each for each in run if each.part is part), None) for part in (Part.AMOUNT, Part.SHARE))
    return (count, share) if count and share else None


def _implies_the_arms_size(link: Link, candidates: Candidates) -> bool:
    pair = _count_and_share(link.figure, candidates)
    cells = link.best.row.cells if link.best else ()
    return pair is not None and any(
        pair[1].admits(100 * pair[0].value / cell.value) for cell in cells if cell.part is Part.SIZE and cell.value
    )


def _is_share_of_a_stated_group(link: Link, links: Sequence[Link], candidates: Candidates) -> bool:
    """Whether a confirmed count's share is of a group that the write-up names: "of 1098, 657 (59.8%) completed"."""
    pair = _count_and_share(link.figure, candidates)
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
