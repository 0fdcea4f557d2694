"""Linked rows in a few plain words."""

from collections.abc import Iterable

from mgnet_ctr.arithmetic.figures import Figure, Finding, Series, percentage, pooled, trial_prefix
from mgnet_ctr.arithmetic.linking import Link
from mgnet_ctr.arithmetic.quantities import with_unit, written
from mgnet_ctr.arithmetic.tokens import texts_of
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
    (low, lower), (high, higher) = sorted((figure.value or 0, figure.name) for figure in (first, second))
    gap = gap_text(high - low, first.unit)
    if (short := (lower.partition(" (")[0], higher.partition(" (")[0]))[0] != short[1]:
        lower, higher = short
    if high < 0:
        return f"a larger fall in {lower} by {gap}"
    ratio = f" ({high / low:.1f} times)" if 0 < 1.5 * low <= high else ""
    return f"higher in {higher} by {gap}{ratio}"


def _notes(series: Series, groups: list[int], link: Link) -> list[str]:
    figures = [series.figures[group] for group in groups]
    notes = [_contrast(*figures)] if len(figures) == 2 else []
    everyone = [series.figures[group] for group in link.table.arms.places if group in series.figures]
    total = series.figures.get(link.table.arms.total or -1) or (pooled(everyone) if link.can_pool else None)
    if total and len(everyone) > 1 and total.is_counted == figures[0].is_counted:
        notes.append(f"{total.amount} in all")
    return list(filter(None, notes))


def _cell_text(figure: Figure, shows_limits: bool) -> str:
    has_limits = shows_limits and figure.lower is not None and figure.upper is not None
    limits = f" ({written(figure.lower or 0)} to {written(figure.upper or 0)})" if has_limits else ""
    return f"{figure.amount}{limits} in {figure.name}"


def facts_of(links: Iterable[Link], query: Query) -> Finding:
    """The rows of those links, for the groups that they name first."""
    named: dict[tuple[str, str], tuple[Series, Link, list[int]]] = {}
    for link in links:
        for series in link.match.series if link.match.is_sure else ():
            groups = named.setdefault((link.role, series.label), (series, link, []))[2]
            groups += [group for mention in link.mentions for group in mention]
    finding = Finding()
    for series, link, groups in named.values():
        shown = [group for group in dict.fromkeys(groups) if group in series.figures]
        others = [group for group in link.table.arms.places if group in series.figures and group not in shown]
        if not shown or (len(shown + others) <= 2 and len(named) == 1):
            shown += others
        if not shown:
            continue
        finding.unchecked += texts_of(link.words, link.match.unexplained)
        trial = trial_prefix(link.role, query)
        # NLI4CT's statements read an interval as the range of the patients' values.
        cells = (_cell_text(series.figures[group], link.table.arms.is_extract) for group in shown[:_MOST_GROUPS])
        finding.facts[f"{trial}{series.label}"] = ", ".join(cells)
        finding.notes[f"{trial}{series.label}"] = "; ".join(_notes(series, shown, link))
        lines = (line for group in shown for line in series.figures[group].lines)
        finding.lines += [LineKey(link.role, series.section, line) for line in lines]
    return finding
