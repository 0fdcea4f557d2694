"""Fits an ensemble's votes, thresholds and calibration to held-out statements."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Literal

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import softmax
from tqdm.auto import tqdm

from mgnet_ctr.modeling_mgnet.combination import TINY, Calibration, over_all_labels, soft_vote
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.pipelines.judging import Judgement, combine, judge_queries
from mgnet_ctr.statements.query import LABELS, Example

UNFLAGGED_ACCURACY = {"benchmark": 0.92, "record": 0.95}
"""Aimed at on the held-out part. The promise is 0.90 on new data, and a fitted threshold flatters itself."""
RECALL_WEIGHT = {"benchmark": 1.0, "record": 2.0}
"""Beta of the F-score that sets the evidence threshold. A reviewer minds a missing line more than a spare one."""
PRIOR_STRENGTH = 2.0
"""Pulls the fit towards no change, which matters where there are few statements."""

Judged = Sequence[tuple[Example, Judgement]]


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def judge(model: EnsembleModel, examples: Sequence[Example]) -> list[tuple[Example, Judgement]]:
    judged: list[tuple[Example, Judgement]] = []
    for start in tqdm(range(0, len(examples), 128), desc="Held-out statements", disable=not examples):
        part = examples[start : start + 128]
        judged += zip(part, judge_queries(model, [example.query for example in part]), strict=True)
    return judged


def recombined(model: EnsembleModel, judged: Judged) -> list[tuple[Example, Judgement]]:
    """The same opinions under the ensemble's present votes and calibration."""
    return [(example, combine(model.config, judgement.case, judgement.opinions)) for example, judgement in judged]


def paper_calibration(thresholds: dict[Literal["verdict", "evidence"], float]) -> dict[str, dict]:
    """Fixed thresholds, folded into the logits."""
    verdict = thresholds.get("verdict", 0.5)
    offsets = (0.0, float(np.log((1 - verdict) / verdict)), 0.0)
    return {"benchmark": asdict(Calibration(offsets=offsets, evidence_threshold=thresholds.get("evidence", 0.5)))}


def fit_combination(model: EnsembleModel, judged: Judged) -> None:
    """A domain without statements keeps the calibration that it has."""
    config = model.config
    by_model = [(example, each) for example, each in judged if each.case.calculated_verdict is None]
    if len(config.verdict_weights) > 1 and by_model:
        config.verdict_weights = _fit_votes(list(config.verdict_weights), by_model)
    for domain in UNFLAGGED_ACCURACY:
        own = [(example, judgement) for example, judgement in judged if judgement.case.domain == domain]
        if not own:
            continue
        calibration = config.calibration_for(domain)
        if model.gives_evidence:
            calibration = _fit_evidence(calibration, own, RECALL_WEIGHT[domain])
        if model.gives_verdicts:
            calibration = _fit_verdicts(calibration, own, config.verdict_weights)
            config.calibration[domain] = asdict(calibration)
            calibration = replace(
                calibration, review_below=_fit_review(recombined(model, own), UNFLAGGED_ACCURACY[domain])
            )
        config.calibration[domain] = asdict(calibration)
    model.__dict__.pop("version", None)


def _gold(judged: Judged) -> np.ndarray:
    return np.array([LABELS.index(example.label) for example, _ in judged], dtype=np.int64)


def _has_all_labels(gold: np.ndarray) -> bool:
    return bool((gold == len(LABELS) - 1).any())


def _over_gold_labels(probabilities: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """For data with two labels, the scores that `binary=True` gives."""
    kept = probabilities[:, : None if _has_all_labels(gold) else 2]
    return kept / kept.sum(axis=1, keepdims=True)


def _votes(names: Sequence[str], judged: Judged) -> dict[str, np.ndarray]:
    return {name: np.array([over_all_labels(each.opinions[name].labels) for _, each in judged]) for name in names}


def _surprise(probabilities: np.ndarray, gold: np.ndarray) -> float:
    return float(-np.log(probabilities[np.arange(len(gold)), gold] + TINY).sum())


def _fit_votes(names: list[str], judged: Judged) -> dict[str, float]:
    votes, gold = _votes(names, judged), _gold(judged)

    def weights(logits: np.ndarray) -> dict[str, float]:
        return dict(zip(names, softmax(logits).tolist(), strict=True))

    def loss(logits: np.ndarray) -> float:
        return _surprise(soft_vote(votes, weights(logits)), gold) + PRIOR_STRENGTH * logits @ logits

    return weights(minimize(loss, np.zeros(len(names))).x)


def _fit_verdicts(calibration: Calibration, judged: Judged, weights: dict[str, float]) -> Calibration:
    calculated = [(example, each) for example, each in judged if each.case.calculated_verdict is not None]
    if calculated:
        right = sum(example.label == LABELS[int(bool(each.case.calculated_verdict))] for example, each in calculated)
        prior = 10  # Statements' worth of belief in the figure so far.
        accuracy = (right + prior * calibration.calculation_accuracy) / (len(calculated) + prior)
        calibration = replace(calibration, calculation_accuracy=accuracy)
    by_model = [(example, each) for example, each in judged if each.case.calculated_verdict is None]
    if not by_model:
        return calibration
    probabilities, gold = soft_vote(_votes(list(weights), by_model), weights), _gold(by_model)
    # Data without NotAddressed says nothing on how likely that label is, and must not switch it off.
    has_all_labels = _has_all_labels(gold)

    def candidate(values: np.ndarray) -> Calibration:
        offsets = (0.0, float(values[1]), float(values[2]) if has_all_labels else calibration.offsets[2])
        return replace(calibration, scale=float(np.exp(values[0])), offsets=offsets)

    def loss(values: np.ndarray) -> float:
        scores = _over_gold_labels(candidate(values).verdicts(probabilities), gold)
        return _surprise(scores, gold) + PRIOR_STRENGTH * values @ values

    return candidate(minimize(loss, np.zeros(3)).x)


def _fit_review(judged: Judged, accuracy: float) -> float:
    """The lowest score from which verdicts are right often enough, both as measured and as their scores promise."""
    gold = _gold(judged)
    probabilities = _over_gold_labels(np.array([judgement.verdict for _, judgement in judged]), gold)
    scores, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == gold
    for threshold in np.arange(0.7, 1.0, 0.01).round(2):
        kept = scores >= threshold
        if kept.any() and min(right[kept].mean(), scores[kept].mean()) >= accuracy:
            return float(threshold)
    return 1.0


def _fit_evidence(calibration: Calibration, judged: Judged, beta: float) -> Calibration:
    marked = [(example.evidence, each.case) for example, each in judged if example.evidence is not None]
    scores = np.array([score for _, case in marked for score in case.evidence_scores])
    gold = np.array([key in evidence for evidence, case in marked for key in case.lines])
    if not gold.any():
        return calibration

    def f_score(threshold: float) -> float:
        return float(
            (1 + beta**2) * (gold & (scores > threshold)).sum() / (beta**2 * gold.sum() + (scores > threshold).sum())
        )

    # Neighbouring thresholds are averaged, so that one lucky line does not pick the threshold.
    best = max(np.arange(0.1, 0.91, 0.02), key=lambda middle: sum(f_score(middle + step) for step in (-0.04, 0, 0.04)))
    return replace(calibration, evidence_threshold=round(float(best), 2))
