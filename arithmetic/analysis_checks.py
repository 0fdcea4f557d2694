"""Checks p-values, ratios, confidence intervals and significance against an outcome's analyses."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mgnet_ctr.arithmetic.claims import Statistic
from mgnet_ctr.arithmetic.figures import Finding, agreed, all_of, judged, shorten
from mgnet_ctr.arithmetic.lexicon import Kind
from mgnet_ctr.arithmetic.linking import Link, links_of, readings_of
from mgnet_ctr.arithmetic.quantities import Quantity, written
from mgnet_ctr.arithmetic.table_checks import rows_only
from mgnet_ctr.arithmetic.tokens import keys_of, of_kind, text_of, texts_of
from mgnet_ctr.statements.query import LineKey, Query
from mgnet_ctr.trials.tables import Analysis, Outcome
from mgnet_ctr.trials.trial import RESULTS

_SIGNIFICANT = Quantity(0.05, "<")
_IS_OF_CONTRAST = re.compile(r"ratio|relative risk|\bhr\b|differ|versus|than|between|significan|\b[01]$")
_RATIOS = {"hazard": "hazard", "hr": "hazard", "odds": "odds", "risk": "risk", "relative": "risk", "rate": "rate"}


def check_statistic(claim: Statistic, query: Query) -> Finding:
    if claim.kind is Kind.INTERVAL and not _IS_OF_CONTRAST.search(
        " ".join(map(text_of, (claim.subject.tokens, *claim.subject.context)))
    ):
        return _check_own_interval(claim, query)
    places = (
        links_of(claim.subject, replace(query, section=RESULTS), needs_analysis=True)
        if query.section in (None, RESULTS)
        else []
    )
    found = [pair for link in (places[0] if len(places) == 1 else ()) for pair in _analyses(link)]
    if not found:
        return rows_only(claim.subject, query)
    results = [(_holds(claim, analysis), link, outcome, analysis) for link, outcome, analysis in found]
    results = [result for result in results if result[0] is not None] or results
    likely = [result for result in results if not result[1].match.is_fallback] or results
    shown, holds = likely[0], agreed([result[0] for result in likely])
    is_exact = claim.quantity is not None and claim.quantity.relation == (
        "between" if claim.kind is Kind.INTERVAL else "="
    )
    if is_exact and (fitting := [result for result in results if result[0]]):
        shown, holds = fitting[0], True
    _, link, outcome, analysis = shown
    holds = None if holds is None or link.match.is_fallback else holds != claim.is_negated
    unchecked = texts_of(link.words, link.match.unexplained)
    return Finding(
        None if link.match.unexplained else holds,
        _described(outcome, analysis),
        [LineKey(link.role, RESULTS, analysis.line)],
        judged(_step(claim, holds != claim.is_negated), holds) if len(unchecked) < 3 else "",
        unchecked=unchecked,
    )


def _check_own_interval(claim: Statistic, query: Query) -> Finding:
    """The interval around one group's figure."""
    finding, readings = rows_only(claim.subject, query), readings_of(claim.subject, query)
    cells = [cell for reading in readings if not reading.is_fallback for cell in reading.cells]
    if len(cells) != 1 or claim.quantity is None or not (outcome := cells[0].series.outcome):
        return finding
    figure, quantity = cells[0].figure, claim.quantity.in_unit(cells[0].figure.unit)
    if (
        "confidence" not in outcome.dispersion.lower()
        or quantity is None
        or figure.lower is None
        or figure.upper is None
    ):
        return finding
    if quantity.relation != "between" or (holds := _has_ends(quantity, figure.lower, figure.upper)) is None:
        return finding
    work = f"the interval is {written(figure.lower)} to {written(figure.upper)}"
    is_sure = not readings[0].links[0].match.unexplained
    return replace(
        finding, holds=holds != claim.is_negated if is_sure else None, work=judged(work, holds != claim.is_negated)
    )


def _has_ends(stated: Quantity, lower: float, upper: float) -> bool | None:
    ends = (stated.value, lower), (stated.upper, upper)
    return all_of([Quantity(end, step=stated.step).admits(posted) for end, posted in ends])


def _step(claim: Statistic, fits: bool) -> str:
    if claim.quantity is None:
        return f"the result is {'' if fits else 'not '}significant"
    if claim.kind is Kind.INTERVAL and claim.quantity.relation == "=":
        return f"the interval {'includes' if fits else 'excludes'} {claim.quantity}"
    name = {Kind.P_VALUE: "p", Kind.RATIO: "the ratio"}.get(claim.kind, "the interval")
    return f"{name} {claim.quantity.predicate(fits)}"


def _analyses(link: Link) -> Iterator[tuple[Link, Outcome, Analysis]]:
    """The outcome's analyses of the groups named; those that describe the linked row, if any do."""
    series = link.match.series[0]
    if (outcome := series.outcome) is None:
        return
    analyses = [
        analysis
        for analysis in outcome.analyses
        if all(set(mention) & set(analysis.groups) for mention in link.mentions)
    ]
    row = keys_of(series.label) - keys_of(outcome.title)
    for analysis in [analysis for analysis in analyses if row and row <= keys_of(analysis.description)] or analyses:
        yield link, outcome, analysis


def _holds(claim: Statistic, analysis: Analysis) -> bool | None:
    quantity = claim.quantity or _SIGNIFICANT
    if claim.kind in (Kind.P_VALUE, Kind.SIGNIFICANT):
        return _p_value_fits(quantity, analysis)
    if claim.kind is Kind.RATIO:
        named = _RATIOS[of_kind(claim.subject.tokens, Kind.RATIO)[0].text.split()[0]]
        if analysis.estimate is None or not re.search(named, analysis.parameter, re.IGNORECASE):
            return None
        return quantity.admits(analysis.estimate)
    if analysis.lower is None or analysis.upper is None:
        return None
    if quantity.relation != "between":
        is_null = quantity.relation == "=" and quantity.value == ("ratio" in analysis.parameter.lower())
        return analysis.lower <= quantity.value <= analysis.upper if is_null else None
    return _has_ends(quantity, analysis.lower, analysis.upper)


def _p_value_fits(quantity: Quantity, analysis: Analysis) -> bool | None:
    if analysis.p_value is None:
        return None
    if analysis.p_relation == "=":
        return quantity.admits(analysis.p_value)
    # Only a bound is posted, so the claim must hold, or fail, all along it.
    ends = (1e-12, analysis.p_value * 0.999) if "<" in analysis.p_relation else (analysis.p_value * 1.001, 1.0)
    if quantity.relation == "=" and ends[0] <= quantity.value <= ends[1] * 1.002:
        return None
    return agreed([quantity.admits(end) for end in ends])


def _described(outcome: Outcome, analysis: Analysis) -> dict[str, str]:
    parts = []
    if analysis.estimate is not None:
        parts.append(f"{shorten(analysis.parameter, 4) or 'estimate'} {written(analysis.estimate)}")
    if analysis.lower is not None and analysis.upper is not None:
        parts.append(f"confidence interval {written(analysis.lower)} to {written(analysis.upper)}")
    if analysis.p_value is not None:
        relation = {"<": "under", ">": "over"}.get(analysis.p_relation[0], "=")
        verdict = {True: ", significant", False: ", not significant", None: ""}[_p_value_fits(_SIGNIFICANT, analysis)]
        parts.append(f"p {relation} {analysis.p_value:g}{verdict}")
    compared = " vs ".join(shorten(outcome.groups[group].title, 4) for group in analysis.groups[:2])
    return {f"{shorten(outcome.title, 10)}, {compared}": ", ".join(parts)}
