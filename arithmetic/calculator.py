"""Checks the numbers in a statement against its trials' tables."""

from collections.abc import Sequence

from mgnet_ctr.arithmetic.analysis_checks import check_statistic
from mgnet_ctr.arithmetic.calculation import Calculation
from mgnet_ctr.arithmetic.claims import Claim, Comparison, Extreme, Statistic, Value, read_claims
from mgnet_ctr.arithmetic.clauses import read_clauses, without_asides
from mgnet_ctr.arithmetic.comparison_checks import check_comparison, check_extreme
from mgnet_ctr.arithmetic.eligibility_checks import check_eligibility
from mgnet_ctr.arithmetic.figures import Finding, all_of, shorten
from mgnet_ctr.arithmetic.table_checks import check_value, rows_only
from mgnet_ctr.arithmetic.trial_index import index_of
from mgnet_ctr.statements.query import Query
from mgnet_ctr.trials.trial import ADVERSE_EVENTS, ELIGIBILITY, RESULTS

MOST_WORDS = 45
"""Undecided facts go in front of a model's premise, so they must be short."""
MOST_CLAUSES = 12


def calculate(query: Query) -> Calculation | None:
    """The verdict and the work behind it, only the facts where a clause is not understood, or None."""
    sentences = without_asides(query.statement)
    findings = check_eligibility(sentences, query) if query.section in (None, ELIGIBILITY) else []
    if not findings and query.section in (None, RESULTS, ADVERSE_EVENTS):
        findings = _check_tables(sentences, query)
    return _conclude(findings)


def _check_tables(sentences: Sequence[str], query: Query) -> list[Finding]:
    clauses = read_clauses(sentences, [index_of(trial) for trial in query.trials.values()])
    return [_check(claim, query) for claim in read_claims(clauses)] if len(clauses) <= MOST_CLAUSES else []


def _check(claim: Claim, query: Query) -> Finding:
    match claim:
        case Value():
            return check_value(claim, query)
        case Comparison():
            return check_comparison(claim, query)
        case Extreme():
            return check_extreme(claim, query)
        case Statistic():
            return check_statistic(claim, query)
    return rows_only(claim.subject, query)


def _conclude(findings: Sequence[Finding]) -> Calculation | None:
    holds = all_of([finding.holds for finding in findings])
    if holds is False:
        findings = [finding for finding in findings if finding.holds is False][:1]
    # Two clauses on one row give it in two orders.
    facts = {
        frozenset(fact.replace(";", ",").replace(":", ",").split(", ")): fact
        for f in findings[::-1]
        for fact in f.facts[::-1]
    }
    parts = list(dict.fromkeys([*reversed(facts.values()), *(finding.work for finding in findings if finding.work)]))
    if not parts:
        return None
    while holds is None and len(parts) > 1 and len(" ".join(parts).split()) > MOST_WORDS:
        parts.pop()
    text = "; ".join(parts)
    lines = tuple(dict.fromkeys(line for finding in findings for line in finding.lines))
    return Calculation(holds, text if holds is not None else shorten(text, MOST_WORDS), lines)
