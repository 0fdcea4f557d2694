"""Claims about single patients, such as "nobody survived two years", checked against an outcome's range."""

from dataclasses import replace

from mgnet_ctr.arithmetic.claims import Individual
from mgnet_ctr.arithmetic.clauses import Clause
from mgnet_ctr.arithmetic.facts import facts_of
from mgnet_ctr.arithmetic.figures import Finding, agreed, judged
from mgnet_ctr.arithmetic.lexicon import COMPARATIVES, PEOPLE, SUPERLATIVES, Kind
from mgnet_ctr.arithmetic.linking import links_of
from mgnet_ctr.arithmetic.quantities import with_unit, written
from mgnet_ctr.arithmetic.tokens import of_kind, says
from mgnet_ctr.arithmetic.units import TIME_UNITS
from mgnet_ctr.statements.query import Query


def check_individual(clause: Clause, query: Query) -> Finding | None:
    """None where the outcome is not a time, so that the claim is of another kind."""
    if (claim := _individual(clause)) is None:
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


def _individual(clause: Clause) -> Individual | None:
    """The clause as a claim about single patients' times, which it is only if the outcome is a time."""
    tokens = clause.tokens
    times = [token for token in tokens if token.quantity and token.quantity.unit in TIME_UNITS]
    if len(times) != 1 or not (quantity := times[0].quantity) or of_kind(tokens, Kind.NOT, Kind.THAN, *COMPARATIVES):
        return None
    if says(tokens, "median", "mean"):
        return None
    counts = [token for token in of_kind(tokens, Kind.NUMBER) if token is not times[0]]
    ends = [token for token in tokens if token.kind in SUPERLATIVES or token.text in ("maximum", "minimum")]
    subject = replace(clause, tokens=tuple(token for token in tokens if token not in (*times, *counts, *ends)))
    if len(ends) == 1 and not counts and times[0].kind is Kind.NUMBER:
        is_highest = ends[0].kind is Kind.HIGHEST or ends[0].text == "maximum"
        return Individual(subject, "highest" if is_highest else "lowest", quantity)
    if ends or len(counts) > 1 or not any(token.key == PEOPLE for token in tokens):
        return None
    if not counts or not (count := counts[0].quantity):
        return Individual(subject, "several", quantity) if says(tokens, "some") else None
    if count.value in (0, 100) and count.relation == "=" and not count.hedge:
        return Individual(subject, "all" if count.value else "none", quantity)
    if count.value != 1:
        return None
    return Individual(subject, "one" if count.relation == ">=" else "several", quantity)
