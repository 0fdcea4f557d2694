"""Linked rows in a few plain words."""

from collections.abc import Iterable

from mgnet_ctr.arithmetic.figures import Figure, Finding, Series, percentage, pooled
from mgnet_ctr.arithmetic.linking import Link
from mgnet_ctr.arithmetic.quantities import with_unit, written
from mgnet_ctr.arithmetic.units import PERCENT
from mgnet_ctr.statements.query import LineKey, Query

_MOST_GROUPS = 4


def gap_text(gap: float, unit: str) -> str:
    if unit == PERCENT:
        return percentage(gap).replace("%", " points")
    return with_unit(written(round(gap, 6)), unit, gap != 1)


def _contrast(first: Figure, second: Figure) -> str:
    if first.value is None or second.value is None:
        return ""
    if first.value == second.value:
        return "the same in both"
    higher = first if first.value > second.value else second
    return f"higher on {higher.name.partition(' (')[0]} by {gap_text(abs(first.value - second.value), first.unit)}"


def _row_text(series: Series, groups: list[int], link: Link) -> str:
    figures = [series.figures[group] for group in groups]
    parts = [", ".join(f"{figure.name} {figure.amount}" for figure in figures)]
    if len(figures) == 2:
        parts.append(_contrast(*figures))
    everyone = [series.figures[group] for group in link.table.arms.places if group in series.figures]
    total = series.figures.get(link.table.arms.total or -1) or (pooled(everyone) if link.can_pool else None)
    if total and len(everyone) > 1 and (total.is_counted == figures[0].is_counted):
        parts.append(f"{total.amount} in all")
    return f"{series.label}: {'; '.join(filter(None, parts))}"


def facts_of(links: Iterable[Link], query: Query) -> Finding:
    """The rows of those links, for the groups that they name first."""
    named: dict[tuple[str, str], tuple[Series, Link, list[int]]] = {}
    for link in links:
        for series in link.match.series:
            groups = named.setdefault((link.role, series.label), (series, link, []))[2]
            groups += [group for mention in link.mentions for group in mention]
    finding = Finding()
    for series, link, groups in named.values():
        shown = [group for group in dict.fromkeys(groups) if group in series.figures]
        others = [group for group in link.table.arms.places if group in series.figures and group not in shown]
        if not shown or len(shown + others) <= 2:
            shown += others
        if shown:
            trial = f"{link.role.capitalize()} trial, " if query.secondary else ""
            finding.facts.append(trial + _row_text(series, shown[:_MOST_GROUPS], link))
            lines = (line for group in shown for line in series.figures[group].lines)
            finding.lines += [LineKey(link.role, series.section, line) for line in lines]
    return finding
