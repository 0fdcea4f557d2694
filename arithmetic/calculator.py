"""Checks the numbers in a statement against its trials' tables."""

import math
from collections.abc import Sequence

from mgnet_ctr.arithmetic.analysis_checks import check_statistic
from mgnet_ctr.arithmetic.calculation import Calculation
from mgnet_ctr.arithmetic.claims import Claim, Comparison, Extreme, Statistic, Value, individual_of, read_claims
from mgnet_ctr.arithmetic.clauses import read_clauses, without_asides
from mgnet_ctr.arithmetic.comparison_checks import check_comparison, check_extreme
from mgnet_ctr.arithmetic.dose_checks import check_doses
from mgnet_ctr.arithmetic.eligibility_checks import check_eligibility, speaks_of_entry
from mgnet_ctr.arithmetic.figures import DISAGREES, Finding, all_of, shorten
from mgnet_ctr.arithmetic.range_checks import check_individual
from mgnet_ctr.arithmetic.table_checks import check_value, rows_only
from mgnet_ctr.arithmetic.trial_index import index_of
from mgnet_ctr.statements.query import Query
from mgnet_ctr.trials.trial import ELIGIBILITY, INTERVENTION

MOST_WORDS = 45
"""Undecided facts go in front of a model's premise, so they must be short."""
MOST_UNCHECKED = 4
MOST_CLAUSES = 12


def calculate(query: Query) -> Calculation | None:
    """The verdict and the work behind it, only the facts where a clause is not understood, or None."""
    sentences = without_asides(query.statement)
    if query.section == ELIGIBILITY or (query.section is None and speaks_of_entry(sentences)):
        return _conclude(check_eligibility(sentences, query))
    doses = check_doses(sentences, query) if query.section in (None, INTERVENTION) else []
    if query.section == INTERVENTION or any(finding.holds is not None for finding in doses):
        return _conclude(doses)
    tables = _check_tables(sentences, query)
    return _conclude(min(tables, doses, key=_doubt))


def _doubt(findings: Sequence[Finding]) -> float:
    """Ranks the findings of different sections."""
    if not any(finding.facts for finding in findings):
        return math.inf
    return sum(len(finding.unchecked) + (not finding.work) / 2 for finding in findings)


def _check_tables(sentences: Sequence[str], query: Query) -> list[Finding]:
    clauses = read_clauses(sentences, [index_of(trial) for trial in query.trials.values()])
    if len(clauses) > MOST_CLAUSES:
        return []
    ranges = [(claim := individual_of(clause)) and check_individual(claim, query) for clause in clauses]
    others = [clause for clause, finding in zip(clauses, ranges, strict=True) if not finding]
    return [*filter(None, ranges), *(_check(claim, query) for claim in read_claims(others))]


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
    facts: dict[str, str] = {}
    notes: dict[str, str] = {}
    # A step that goes against the statement matters most, so it comes first.
    findings = sorted(findings, key=lambda finding: not finding.work.endswith(DISAGREES))
    for finding in findings:
        for label, fact in finding.facts.items():
            if len(fact) > len(facts.get(label, "")):
                facts[label], notes[label] = fact, finding.notes.get(label, "")
    if not facts:
        return None
    work = list(dict.fromkeys(finding.work for finding in findings if finding.work))
    lines = tuple(dict.fromkeys(line for finding in findings for line in finding.lines))
    if holds is not None:
        return Calculation(holds, _text(facts, {}, work), lines)
    work = work[: 1 if work and work[0].endswith(DISAGREES) else 2]
    if unchecked := list(dict.fromkeys(word for finding in findings for word in finding.unchecked)):
        work.append(f"not checked: {shorten(', '.join(unchecked), MOST_UNCHECKED)}")
    elif work and any(not finding.work for finding in findings):
        work.append("not checked: the other claims")
    room = max(MOST_WORDS - len(" ".join(work).split()), MOST_WORDS // 3)
    # What does not fit is left out: first the notes, then the later rows.
    while len(_text(facts, notes, []).split()) > room and (notes or len(facts) > 1):
        (notes or facts).popitem()
    return Calculation(None, shorten("; ".join((shorten(_text(facts, notes, []), room), *work)), MOST_WORDS), lines)


def _text(facts: dict[str, str], notes: dict[str, str], work: list[str]) -> str:
    rows = (part for label, fact in facts.items() for part in (f"{label}: {fact}", notes.get(label)))
    return "; ".join(filter(None, (*rows, *work)))
