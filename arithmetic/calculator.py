"""Checks the numbers in a statement against its trials' tables."""

import math
from collections.abc import Sequence
from dataclasses import replace

from mgnet_ctr.arithmetic.analysis_checks import check_statistic
from mgnet_ctr.arithmetic.calculation import Calculation
from mgnet_ctr.arithmetic.claims import Claim, Comparison, Extreme, Statistic, Value
from mgnet_ctr.arithmetic.clauses import read_clauses, stands_alone
from mgnet_ctr.arithmetic.comparison_checks import check_comparison
from mgnet_ctr.arithmetic.dose_checks import check_doses, speaks_of_dosing
from mgnet_ctr.arithmetic.eligibility_checks import check_eligibility
from mgnet_ctr.arithmetic.event_kinds import check_kinds
from mgnet_ctr.arithmetic.extreme_checks import check_extreme
from mgnet_ctr.arithmetic.figures import DISAGREES, Finding, all_of, shorten
from mgnet_ctr.arithmetic.grammar import effect_of, read_claims
from mgnet_ctr.arithmetic.lexicon import Kind
from mgnet_ctr.arithmetic.quantities import normalise
from mgnet_ctr.arithmetic.range_checks import check_individual
from mgnet_ctr.arithmetic.sentences import whole_claims, without_asides
from mgnet_ctr.arithmetic.stances import speaks_of_entry
from mgnet_ctr.arithmetic.table_checks import check_value, rows_only
from mgnet_ctr.arithmetic.tokens import of_kind, says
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
    whole = _conclude(findings := _findings(sentences, query))
    claims = whole_claims(sentences)
    if whole is None or whole.holds is None or len(claims) == 1:
        return whole
    # One claim can lend another a stance, an arm or a measure that was not meant for it, so each is also read alone.
    alone = [all_of([finding.holds for finding in _findings([claim], query)]) for claim in claims]
    reads_every_clause = all(line.section not in (ELIGIBILITY, INTERVENTION) for line in whole.lines)
    if all_of(alone) == whole.holds or (whole.holds and reads_every_clause):
        return whole
    return _conclude([replace(finding, holds=None, work="") for finding in findings])


def _findings(sentences: Sequence[str], query: Query) -> list[Finding]:
    text = normalise(" ".join(sentences))
    if query.section == ELIGIBILITY or (query.section is None and speaks_of_entry(text)):
        findings = check_eligibility(text, query)
        return findings if query.section or any(finding.facts for finding in findings) else check_doses(text, query)
    doses = check_doses(text, query) if query.section in (None, INTERVENTION) else []
    if query.section == INTERVENTION or any(finding.holds is not None for finding in doses):
        return doses
    tables = _check_tables(sentences, query)
    is_of_dosing = doses and speaks_of_dosing(text) and all(finding.holds is None for finding in tables)
    return doses if is_of_dosing else min(tables, doses, key=_doubt)


def _doubt(findings: Sequence[Finding]) -> float:
    """Ranks the findings of different sections."""
    if not any(finding.facts for finding in findings):
        return math.inf
    return sum(len(finding.unchecked) + (not finding.work) / 2 for finding in findings)


def _check_tables(sentences: Sequence[str], query: Query) -> list[Finding]:
    clauses = read_clauses(sentences, [index_of(trial) for trial in query.trials.values()])
    if len(clauses) > MOST_CLAUSES:
        return []
    special = [check_kinds(clause.tokens, query) or check_individual(clause, query) for clause in clauses]
    others = [clause for clause, finding in zip(clauses, special, strict=True) if not finding]
    checked = [(claim, _check(claim, query)) for claim in read_claims(others)]
    findings = [*filter(None, special), *(finding for _, finding in checked)]
    # A fragment such as "and 12% on placebo" is understood no better than the clause that it leans on.
    is_unsure = any(finding.unchecked or not finding.facts for finding in findings)
    is_unsure |= any(not isinstance(claim, Value | Statistic) and not finding.work for claim, finding in checked)
    if (is_unsure and not all(map(stands_alone, clauses))) or _share_a_figure(checked):
        return [replace(finding, holds=None) for finding in findings]
    return findings


def _share_a_figure(checked: Sequence[tuple[Claim, Finding]]) -> bool:
    """Two different numbers were not both meant for one figure, so one of the links is wrong."""
    numbers: dict[tuple[object, ...], float] = {}
    for claim, finding in checked:
        if not isinstance(claim, Value) or (quantity := claim.quantities[0]).relation != "=":
            continue
        if of_kind(claim.subject.tokens, Kind.TOTAL) or says(claim.subject.tokens, "them", "which", "those"):
            continue
        place = (*finding.lines, *finding.facts.values(), quantity.unit, claim.is_complement, claim.is_negated)
        if numbers.setdefault(place, quantity.value) != quantity.value and finding.holds is False:
            return True
    return False


def _check(claim: Claim, query: Query) -> Finding:
    match claim:
        case Value():
            return _check_value_or_effect(claim, query)
        case Comparison():
            return check_comparison(claim, query)
        case Extreme():
            return check_extreme(claim, query)
        case Statistic():
            return check_statistic(claim, query)
    return rows_only(claim.subject, query)


def _check_value_or_effect(claim: Value, query: Query) -> Finding:
    finding = check_value(claim, query)
    if finding.holds or (effect := effect_of(claim)) is None:
        return finding
    difference = check_comparison(effect, query)
    return difference if difference.holds or (difference.work and not finding.work) else finding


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
