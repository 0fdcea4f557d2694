"""Combines a statement's clauses into the plain dict that users get."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mgnet_ctr.arithmetic.checks.steps import said_once
from mgnet_ctr.modeling_mgnet.configuration_ensemble import EnsembleConfig
from mgnet_ctr.pipelines.cases import Case
from mgnet_ctr.pipelines.claim_results import Claim, claims_of
from mgnet_ctr.pipelines.evidence import MOST_LINES_OF_A_RECORD, Scores, best_first, chosen_lines, evidence_entries
from mgnet_ctr.pipelines.judging import JudgedClause, Judgement
from mgnet_ctr.pipelines.patients.patient_notes import PatientNote
from mgnet_ctr.pipelines.patients.patient_results import (
    REVIEW_BELOW,
    checked_criterion,
    criterion_entry,
    deciding_lines,
    patient_claims,
    patient_probabilities,
)
from mgnet_ctr.pipelines.verdicts import LIKELY, clause_verdict
from mgnet_ctr.statements.query import (
    CONTRADICTION,
    ENTAILMENT,
    FALSE,
    LABELS,
    NEUTRAL,
    NOT_ADDRESSED,
    TRUE,
    LineKey,
    Query,
)

Result = dict[str, Any]

NO_VERDICT: Result = {"label": None, "score": None, "scores": None, "needs_review": True}


@dataclass(frozen=True)
class ClauseResult:
    case: Case
    verdict: Result
    evidence: Scores
    claims: list[Claim]


def verdict_fields(probabilities: np.ndarray, review_below: float) -> Result:
    """Builds a result's label, scores and review flag. `probabilities` follow `LABELS`, and may leave out the last."""
    scores = dict(zip(LABELS, (probabilities / probabilities.sum()).tolist(), strict=False))
    label = max(scores, key=scores.__getitem__)
    return {"label": label, "score": scores[label], "scores": scores, "needs_review": scores[label] < review_below}


def to_result(judgement: Judgement, config: EnsembleConfig, binary: bool) -> Result:
    """Builds a statement's result.

    One contradicted clause makes a Contradiction, and Entailment needs every clause confirmed.
    """
    query = judgement.query
    if judgement.note:
        return _patient_result(judgement, judgement.note, config, binary)
    clauses = [_clause_result(clause, config, binary) for clause in judgement.clauses]
    by_label = (
        [each for each in clauses if each.verdict["label"] == label] for label in (CONTRADICTION, NOT_ADDRESSED)
    )
    deciding = next(filter(None, by_label), clauses)
    label = deciding[0].verdict["label"]
    # Entailment takes its least confident clause's scores, and the other labels their most confident one's.
    verdict = (min if label == ENTAILMENT else max)(
        (each.verdict for each in deciding), key=lambda own: own["score"] or 0
    )
    if label != CONTRADICTION and any(map(_is_disputed, clauses)):
        verdict = verdict | {"needs_review": True}
    evidence = _statement_evidence(deciding if label == CONTRADICTION else clauses)
    return verdict | {
        "rectified": False,
        "calculation": _calculation(deciding, label),
        "evidence": evidence_entries(query, evidence),
        "claims": [claim_entry(query, _as_written(claim, judgement)) for each in clauses for claim in each.claims],
    }


def _as_written(claim: Claim, judgement: Judgement) -> Claim:
    place = judgement.renaming.original_place
    return replace(claim, start=place(claim.start, is_end=False), end=place(claim.end, is_end=True))


def _patient_result(judgement: Judgement, note: PatientNote, config: EnsembleConfig, binary: bool) -> Result:
    checked = [checked_criterion(config, clause) for clause in judgement.clauses]
    verdict = verdict_fields(patient_probabilities(note, checked, binary), REVIEW_BELOW)
    claims = patient_claims(note, checked, verdict["label"], verdict["score"])
    evidence = deciding_lines(checked)
    if not config.evidence_weights:
        evidence, claims = {}, [replace(claim, evidence={}) for claim in claims]
    return verdict | {
        "rectified": False,
        "calculation": None,
        "evidence": evidence_entries(judgement.query, evidence),
        "claims": [claim_entry(judgement.query, claim) for claim in claims],
        "criteria": [criterion_entry(note, each) for each in checked],
    }


def _statement_evidence(clauses: list[ClauseResult]) -> Scores:
    """Merges the clauses' evidence. On a record, the lines that contradict a figure come first."""
    evidence, case = best_first(each.evidence for each in clauses), clauses[0].case
    if case.is_benchmark or not evidence:
        return evidence
    wrong = [claim for each in clauses for claim in each.claims if claim.label == CONTRADICTION]
    first = {
        key: max(evidence.values()) for claim in wrong if claim.judged_by == "arithmetic" for key in claim.evidence
    }
    return best_first([first, evidence], MOST_LINES_OF_A_RECORD * len(case.query.trials))


def _clause_result(clause: JudgedClause, config: EnsembleConfig, binary: bool) -> ClauseResult:
    case, calibration = clause.case, config.calibration_for(clause.case.domain)
    verdict = NO_VERDICT
    if config.verdict_weights:
        # An empty section is NotAddressed, whatever the members predict.
        is_empty = not case.lines and not (binary and case.is_benchmark)
        probabilities = np.eye(len(LABELS))[NEUTRAL] if is_empty else clause_verdict(config, clause)
        verdict = verdict_fields(_as_binary(probabilities, case) if binary else probabilities, calibration.review_below)
        verdict["needs_review"] |= binary and bool(probabilities.argmax() == NEUTRAL)
    evidence = (
        chosen_lines(case, calibration, verdict["label"], verdict["needs_review"]) if config.evidence_weights else {}
    )
    claims = claims_of(case, verdict["scores"], evidence) if verdict["label"] else []
    return ClauseResult(
        case, verdict, evidence, claims if config.evidence_weights else [replace(each, evidence={}) for each in claims]
    )


def _as_binary(probabilities: np.ndarray, case: Case) -> np.ndarray:
    """Reduces three labels to two by adding NotAddressed to Contradiction.

    On NLI4CT it is dropped instead, since the calibration already accounts for it.
    """
    return np.array([probabilities[FALSE] + probabilities[NEUTRAL] * (not case.is_benchmark), probabilities[TRUE]])


def _is_disputed(clause: ClauseResult) -> bool:
    """Whether the arithmetic finds any of the clause's figures likely to be wrong."""
    return any(link.wrong > LIKELY for link in clause.case.links)


def _calculation(deciding: list[ClauseResult], label: str | None) -> str | None:
    decided = [each.case.calculation for each in deciding if each.case.calculated_verdict is not None]
    is_settled = label is not None and decided and (label == CONTRADICTION or len(decided) == len(deciding))
    return said_once([each.text for each in decided if each]) if is_settled else None


def claim_entry(query: Query, claim: Claim) -> Result:
    """Writes a claim as a dict, with offsets into the statement as it was typed, before its spaces were normalised."""
    start, end, typed = claim.start, claim.end, query.typed or query.statement
    if query.typed:
        first = len(typed) - len(typed.lstrip())
        places = [found.start() for found in re.compile(r"\S|\s+").finditer(typed, first)]
        start, end = places[start], places[end - 1] + 1
    verdict = {"label": claim.label, "score": claim.score, "record": claim.record}
    source = {"evidence": evidence_entries(query, claim.evidence), "judged_by": claim.judged_by}
    return {"start": start, "end": end, "text": typed[start:end]} | verdict | source


def evidence_keys(result: Result) -> list[LineKey]:
    return [LineKey(line["trial"], line["section"], line["index"]) for line in result["evidence"]]
