"""A judgement as the plain dict that users get."""

from typing import Any

import numpy as np

from mgnet_ctr.modeling_mgnet.combination import Calibration
from mgnet_ctr.pipelines.judging import Judgement
from mgnet_ctr.statements.query import LABELS, NOT_ADDRESSED, LineKey

Result = dict[str, Any]

MOST_LINES_OF_A_RECORD = 5
"""For each trial. The benchmark's own evidence can be a whole section, so it has no such limit."""
RUNNERS_UP = 3
WORTH_A_LOOK = 0.12
"""A record often says a thing twice, so the few best lines are also shown if they reach this share of the top score."""


def verdict_fields(probabilities: np.ndarray, review_below: float) -> Result:
    """`probabilities` follow `LABELS`, and may leave out the last."""
    scores = dict(zip(LABELS, (probabilities / probabilities.sum()).tolist(), strict=False))
    label = max(scores, key=scores.__getitem__)
    return {"label": label, "score": scores[label], "scores": scores, "needs_review": scores[label] < review_below}


def to_result(judgement: Judgement, calibration: Calibration, binary: bool) -> Result:
    case = judgement.case
    result: Result = {"label": None, "score": None, "scores": None, "needs_review": True}
    calculation = None
    if judgement.verdict is not None:
        knows_not_addressed = judgement.verdict[-1] > 0
        result = verdict_fields(judgement.verdict[: 2 if binary else None], calibration.review_below)
        if not case.lines and not binary:  # An empty section says nothing, whatever the members make of it.
            result = verdict_fields(np.array([0.0, 0.0, 1.0]), calibration.review_below)
        elif binary and knows_not_addressed and judgement.verdict.argmax() == LABELS.index(NOT_ADDRESSED):
            result["needs_review"] = True
        if case.calculation and case.calculated_verdict is not None:
            calculation = case.calculation.text
    evidence = _evidence(judgement, may_be_addressed=result["label"] != NOT_ADDRESSED or result["needs_review"])
    return result | {"rectified": False, "calculation": calculation, "evidence": evidence}


def evidence_keys(result: Result) -> list[LineKey]:
    return [LineKey(line["trial"], line["section"], line["index"]) for line in result["evidence"]]


def _chosen_lines(judgement: Judgement, may_be_addressed: bool) -> list[int]:
    """Numbers of the case's lines, best first. Only a sure NotAddressed may show none."""
    case, scores = judgement.case, judgement.evidence
    if scores is None:
        return []
    ranked = np.argsort(-scores, kind="stable").tolist()
    count = max(int((scores > 0.5).sum()), may_be_addressed)
    if case.domain == "record":
        near_the_top = int((scores > WORTH_A_LOOK * scores.max(initial=0)).sum())
        runners_up = min(near_the_top, RUNNERS_UP) if may_be_addressed else 0
        count = min(max(count, runners_up), MOST_LINES_OF_A_RECORD * len(case.query.trials))
    return ranked[:count]


def _evidence(judgement: Judgement, may_be_addressed: bool) -> list[Result]:
    evidence = []
    for number in _chosen_lines(judgement, may_be_addressed):
        assert judgement.evidence is not None
        key = judgement.case.lines[number]
        line = judgement.case.query.line(key)
        place = {"trial": key.trial, "section": line.section, "index": line.index}
        evidence.append(
            place | {"text": line.text, "context": line.context, "score": float(judgement.evidence[number])}
        )
    return evidence
