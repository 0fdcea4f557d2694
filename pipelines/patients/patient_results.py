"""Combines a patient's criteria into a result. Only a failed criterion counts against the patient."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mgnet_ctr.modeling_mgnet.combination import centred_on
from mgnet_ctr.modeling_mgnet.configuration_ensemble import EnsembleConfig
from mgnet_ctr.pipelines.claim_results import Claim
from mgnet_ctr.pipelines.evidence import MOST_LINES_OF_A_RECORD, Scores
from mgnet_ctr.pipelines.judging import JudgedClause
from mgnet_ctr.pipelines.patients.criterion_cases import Criterion
from mgnet_ctr.pipelines.patients.patient_notes import PatientNote
from mgnet_ctr.pipelines.verdicts import member_votes
from mgnet_ctr.statements.query import FALSE, LABELS, NEUTRAL, TRUE
from mgnet_ctr.trials.search.wording import concepts

STATUSES = FAILED, MET, NOT_STATED = "failed", "met", "not stated"
FAILS_FROM = {"inclusion": 0.99, "exclusion": 0.95}
"""The member's probability above which a criterion is failed. It is high since one false failure rejects a patient.

The member often takes a note's silence on a requirement for its denial, so an inclusion criterion needs more.
"""
NAMED_EXCLUSION_FAILS_FROM = 0.6
"""The same for an exclusion criterion of whose words the note has at least half."""
BY_RULE = 0.99
"""The confidence of a criterion decided by age or sex. It is below 1 since the note may have been misread."""
REVIEW_BELOW = 0.9


@dataclass(frozen=True)
class Checked:
    criterion: Criterion
    probabilities: np.ndarray
    """In the order of `STATUSES`."""

    @property
    def status(self) -> str:
        failed, met, unknown = self.probabilities
        return FAILED if failed > 0.5 else MET if met > unknown else NOT_STATED

    @property
    def score(self) -> float:
        return float(self.probabilities[STATUSES.index(self.status)])


def checked_criterion(config: EnsembleConfig, clause: JudgedClause) -> Checked:
    criterion = clause.case.criterion
    assert criterion is not None
    if clause.predictions:
        fits = member_votes(config, clause)
    else:
        sure = NEUTRAL if criterion.applies is None else TRUE if criterion.applies else FALSE
        fits = np.where(np.arange(len(LABELS)) == sure, BY_RULE, (1 - BY_RULE) / 2)
    failed, met = fits[[FALSE, TRUE] if criterion.kind == "inclusion" else [TRUE, FALSE]]
    if clause.predictions:  # Rescale so that FAILS_FROM maps to 0.5. The remainder goes to "not stated".
        words = concepts(criterion.text)
        is_named = criterion.kind == "exclusion" and 2 * len(words & concepts(criterion.premise)) >= len(words)
        bar = NAMED_EXCLUSION_FAILS_FROM if is_named else FAILS_FROM[criterion.kind]
        failed = min(failed, centred_on(bar, failed))
    return Checked(criterion, np.array([failed, met, max(1 - failed - met, 0)]))


def patient_probabilities(note: PatientNote, checked: list[Checked], binary: bool) -> np.ndarray:
    """Returns the probabilities of `LABELS` for a note.

    A criterion that the note does not state counts towards NotAddressed or, with `binary`, as met.
    """
    barred = max((each.probabilities[0] for each in checked), default=0.0)
    all_met = min((each.probabilities[1] / max(1 - each.probabilities[0], 1e-9) for each in checked), default=0.0)
    admitted = (1 - barred) * (1 if binary else all_met)
    if not binary and barred <= 0.5:  # No criterion has failed, so being barred must not be the likeliest.
        barred = min(barred, 0.499 * (1 - admitted))
    probabilities = np.array([barred, admitted, 1 - barred - admitted])
    probabilities[:2] = probabilities[:2] if note.says_eligible else probabilities[[1, 0]]
    return probabilities[: 2 if binary else None]


def deciding_lines(checked: list[Checked]) -> Scores:
    """Returns the lines of the failed criteria or, if none failed, of those most confidently met."""
    deciding = _failed(checked) or sorted(
        (each for each in checked if each.status == MET), key=lambda each: -each.score
    )
    return {each.criterion.key: each.score for each in deciding[:MOST_LINES_OF_A_RECORD]}


def patient_claims(note: PatientNote, checked: list[Checked], label: str, score: float) -> list[Claim]:
    """Returns a claim for each failed criterion, on the words that fail it, or else one claim on the whole note."""
    claims = [
        Claim(
            *(each.criterion.quote or (0, len(note.text))),
            label,
            each.score,
            f"{'Required' if each.criterion.kind == 'inclusion' else 'Excluded'}: {each.criterion.text}",
            {each.criterion.key: each.score},
            "model" if each.criterion.premise else "arithmetic",
        )
        for each in _failed(checked)
    ]
    open_count = sum(each.status == NOT_STATED for each in checked)
    record = f"No criterion is failed, and {open_count} of {len(checked)} are not stated" if checked else None
    whole = Claim(0, len(note.text), label, score, record, deciding_lines(checked), "model")
    return sorted(claims, key=lambda claim: claim.start) or [whole]


def criterion_entry(note: PatientNote, checked: Checked) -> dict[str, Any]:
    criterion = checked.criterion
    quote = note.text[slice(*criterion.quote)] if criterion.quote and checked.status != NOT_STATED else None
    described = {"text": criterion.text, "kind": criterion.kind, "index": criterion.key.position}
    return described | {"status": checked.status, "score": checked.score, "quote": quote}


def _failed(checked: list[Checked]) -> list[Checked]:
    return sorted((each for each in checked if each.status == FAILED), key=lambda each: -each.score)
