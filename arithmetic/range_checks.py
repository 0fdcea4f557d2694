"""Claims about single patients, such as "nobody survived two years", checked against an outcome's range."""

from dataclasses import replace

from mgnet_ctr.arithmetic.claims import individual_of
from mgnet_ctr.arithmetic.clauses import Clause
from mgnet_ctr.arithmetic.facts import facts_of
from mgnet_ctr.arithmetic.figures import Finding, agreed, judged
from mgnet_ctr.arithmetic.linking import links_of
from mgnet_ctr.arithmetic.quantities import with_unit, written
from mgnet_ctr.arithmetic.units import TIME_UNITS
from mgnet_ctr.statements.query import Query


def check_individual(clause: Clause, query: Query) -> Finding | None:
    """None where the outcome is not a time, so that the claim is of another kind."""
    if (claim := individual_of(clause)) is None:
        return None
    places = links_of(claim.subject, query)
    if len(places) != 1 or (outcome := (link := places[0][0]).match.series[0].outcome) is None:
        return None
    series = link.match.series[0]
    groups = [group for mention in link.mentions for group in mention] or series.figures
    figures = [series.figures[group] for group in groups if group in series.figures]
    if not figures or figures[0].unit not in TIME_UNITS:
        return None
    finding, unit = facts_of([link], query), figures[0].unit
    ends = [end for figure in figures for end in (figure.lower, figure.upper) if end is not None]
    # NLI4CT's labels read any interval as the range of the patients' values.
    is_range = link.table.arms.is_extract or outcome.dispersion.lower() == "full range"
    if not is_range or len(ends) < 2 * len(figures) or not (quantity := claim.quantity.in_unit(unit)):
        return finding
    lowest, highest = (quantity.admits(end) for end in (min(ends), max(ends)))
    if claim.who in ("lowest", "highest"):
        holds = lowest if claim.who == "lowest" else highest
    elif quantity.relation in ("=", "between"):
        holds = None
    else:
        holds = {"none": not (lowest or highest), "all": bool(lowest and highest), "one": bool(lowest or highest)}.get(
            claim.who, agreed([lowest, highest])
        )
    work = f"patients range from {written(min(ends))} to {with_unit(written(max(ends)), unit)}"
    is_sure = not link.match.unexplained and all(other.match.is_fallback for other in places[0][1:])
    return replace(
        finding, holds=holds if is_sure else None, work=judged(work, holds) if len(finding.unchecked) < 3 else ""
    )
