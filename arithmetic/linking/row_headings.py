"""Checks a time point, a rank or a threshold against the headings of the row that the rest of its clause identifies."""

from collections.abc import Sequence

from mgnet_ctr.arithmetic.checks.agreement import Agreement
from mgnet_ctr.arithmetic.linking.candidates import Candidate, Candidates
from mgnet_ctr.arithmetic.linking.cells import Origin, Row, RowKind
from mgnet_ctr.arithmetic.linking.link_model import Link
from mgnet_ctr.statements.claims.figure import VERBAL, Part


def with_headings_checked(links: Sequence[Link], candidates: Candidates) -> list[Link]:
    checks = (_against_the_results, _against_the_declared_outcome, _against_the_threshold)
    found = ((check(link, links, candidates) for check in checks) for link in links)
    return [next(filter(None, own), link) for link, own in zip(links, found, strict=True)]


def _against_the_results(link: Link, links: Sequence[Link], candidates: Candidates) -> Link | None:
    """Returns a doubt where "5.1 at week 12" gives the value at week 24, though the table has a row for week 12 too."""
    figure = link.figure
    is_of_a_heading = figure.part in (Part.TIME, Part.OUTCOME_RANK)
    if not (is_of_a_heading and link.best and link.right > 0.5 and _is_the_only(link, links)):
        return None
    results = {
        row: right
        for row, right in _rows_of_the_results(links).items()
        if figure.part is Part.OUTCOME_RANK or row.table == link.best.row.table
    }
    own = [each for row in results for each in candidates.in_row[figure, row]]
    return _doubt(link, own, results[own[0].row] * link.right) if own else None


def _against_the_declared_outcome(link: Link, links: Sequence[Link], candidates: Candidates) -> Link | None:
    """Returns a doubt where "the primary outcome was X at week 12" names an outcome registered for another time."""
    ranks = [each for each in links if each.figure.part is Part.OUTCOME_RANK]
    if link.figure.part is not Part.TIME or not _is_the_only(link, links) or len(ranks) != 1 or link.right > 0.5:
        return None
    rank = ranks[0]
    if not (rank.best and rank.right > 0.5 and rank.best.row.line in candidates.view.declared.named):
        return None
    rows = [row for row in candidates.rows if row.table == rank.best.row.table]
    own = [each for row in rows for each in candidates.in_row[link.figure, row]]
    return _doubt(link, own, max(rank.right, link.wrong))


def _against_the_threshold(link: Link, links: Sequence[Link], candidates: Candidates) -> Link | None:
    """Returns a doubt where "a fall of at least 50% in 8 of 13" gives the result of "a fall of at least 30%"."""
    figure = link.figure
    if (
        figure.relation == "="
        or not figure.unit
        or figure.is_implied
        or figure.part in VERBAL | {Part.P_VALUE, Part.TIME}
    ):
        return None
    results = {row: right for row, right in _rows_of_the_results(links).items() if row.kind is RowKind.OUTCOME}
    own = [
        Candidate(figure, row, cell, Agreement(any(other.figure.value == cell.value for other in links)))
        for row in results
        for cell in row.cells
        if cell.origin is Origin.HEADING and (cell.relation[0], cell.unit) == (figure.relation[0], figure.unit)
    ]
    return _doubt(link, own, results[own[0].row]) if own else None


def _is_the_only(link: Link, links: Sequence[Link]) -> bool:
    return sum(other.figure.part is link.figure.part for other in links) == 1


def _rows_of_the_results(links: Sequence[Link]) -> dict[Row, float]:
    """Returns each row that confirms a result of the clause, with the probability of its surest link."""
    return {
        link.best.row: link.right
        for link in sorted(links, key=lambda link: link.right)
        if link.best and link.right > 0.5 and link.figure.is_exact and link.best.cell.origin is Origin.POSTED
        if link.best.cell.part is not Part.SIZE
    }


def _doubt(link: Link, cells: Sequence[Candidate], probability: float) -> Link | None:
    is_belied = cells and all(each.agreement.holds is False for each in cells)
    return Link(link.figure, wrong=probability, best=cells[0]) if is_belied else None
