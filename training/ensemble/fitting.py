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
from mgnet_ctr.modeling_mgnet.configuration_ensemble import EnsembleConfig
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.pipelines.cases import domain_of
from mgnet_ctr.pipelines.judging import JudgedClause, Judgement, judge_queries
from mgnet_ctr.pipelines.results import to_result
from mgnet_ctr.pipelines.verdicts import clause_verdict, link_confidence, link_signals, member_votes
from mgnet_ctr.statements.query import CONTRADICTION, FALSE, LABELS, NEUTRAL, NOT_ADDRESSED, Example
from mgnet_ctr.training.examples.instances import clause_labels
from mgnet_ctr.trials.trial import SECTIONS

UNFLAGGED_ACCURACY = {"benchmark": 0.92, "record": 0.95, "write-up": 0.95}
"""The held-out accuracy to reach on unflagged verdicts. It exceeds the goal of 0.90, since the threshold overfits."""
FALSE_ALARMS = 0.024
"""The largest share of held-out write-up sentences without an error that may be labelled Contradiction."""
RECALL_WEIGHT = {"benchmark": 1.0, "record": 2.0}
"""Beta of the F-score that sets the evidence threshold. For a reviewer, a missing line is worse than an extra one."""
FEWEST_FOR_A_SECTION = 30
PRIOR_STRENGTH = 2.0
"""The weight of the L2 penalty that pulls a fit towards equal votes and no rescaling. It matters on small data."""

Judged = Sequence[tuple[Example, Judgement]]
Labelled = Sequence[tuple[int, JudgedClause]]
"""Clauses, each with the index of its gold label in `LABELS`."""


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def judge(model: EnsembleModel, examples: Sequence[Example]) -> list[tuple[Example, Judgement]]:
    judged: list[tuple[Example, Judgement]] = []
    for start in tqdm(range(0, len(examples), 128), desc="Held-out statements", disable=not examples):
        part = examples[start : start + 128]
        judged += zip(part, judge_queries(model, [example.query for example in part]), strict=True)
    return judged


def paper_calibration(thresholds: dict[Literal["verdict", "evidence"], float]) -> dict[str, dict]:
    """Returns a calibration with a paper's fixed thresholds. The verdict threshold becomes a logit offset."""
    verdict = thresholds.get("verdict", 0.5)
    offsets = (0.0, float(np.log((1 - verdict) / verdict)), 0.0)
    return {"benchmark": asdict(Calibration(offsets=offsets, evidence_threshold=thresholds.get("evidence", 0.5)))}


def fit_combination(model: EnsembleModel, judged: Judged) -> None:
    """Fits the vote weights and each domain's calibration, in place. A domain without statements keeps its own."""
    config, judged = model.config, [pair for pair in judged if pair[1].note is None]
    all_vote = config.voters(is_benchmark=True) == config.voters(is_benchmark=False)
    if len(config.verdict_weights) > 1 and all_vote and (by_model := _left_to_the_members(_labelled(judged))):
        config.verdict_weights = _fit_votes(list(config.verdict_weights), by_model)
    for domain, accuracy in UNFLAGGED_ACCURACY.items():
        own = [(example, judgement) for example, judgement in judged if domain_of(example.query) == domain]
        if not own:
            continue
        calibration = config.calibration_for(domain)
        if model.gives_evidence and domain in RECALL_WEIGHT:
            calibration = _fit_evidence(calibration, own, RECALL_WEIGHT[domain])
        if model.gives_verdicts:
            config.calibration[domain] = asdict(_fit_verdicts(calibration, _labelled(own), config))
            if domain == "write-up":
                _limit_false_alarms(config, domain, own)
            calibration = replace(config.calibration_for(domain), review_below=_fit_review(config, own, accuracy))
        config.calibration[domain] = asdict(calibration)
    model.__dict__.pop("version", None)


def _labelled(judged: Judged) -> Labelled:
    return [
        (LABELS.index(label), clause)
        for example, judgement in judged
        for label, clause in zip(
            clause_labels(example, [each.case for each in judgement.clauses]), judgement.clauses, strict=True
        )
        if label is not None and (label == example.label or example.label != CONTRADICTION)
    ]


def _left_to_the_members(clauses: Labelled) -> Labelled:
    """Returns the clauses that the arithmetic did not decide."""
    return [(gold, clause) for gold, clause in clauses if clause.case.calculated_verdict is None]


def _gold(clauses: Labelled) -> np.ndarray:
    return np.array([gold for gold, _ in clauses], dtype=np.int64)


def _surprise(probabilities: np.ndarray, gold: np.ndarray) -> float:
    """Returns the summed negative log-likelihood of the gold labels."""
    return float(-np.log(probabilities[np.arange(len(gold)), gold] + TINY).sum())


def _fit_votes(names: list[str], clauses: Labelled) -> dict[str, float]:
    votes = {name: np.array([over_all_labels(each.predictions[name].labels) for _, each in clauses]) for name in names}
    gold = _gold(clauses)

    def weights(logits: np.ndarray) -> dict[str, float]:
        return dict(zip(names, softmax(logits).tolist(), strict=True))

    def loss(logits: np.ndarray) -> float:
        return _surprise(soft_vote(votes, weights(logits)), gold) + PRIOR_STRENGTH * logits @ logits

    return weights(minimize(loss, np.zeros(len(names))).x)


def _fit_verdicts(calibration: Calibration, clauses: Labelled, config: EnsembleConfig) -> Calibration:
    if decided := [(gold, each.case) for gold, each in clauses if each.case.calculated_verdict is not None]:
        right = sum(gold == int(bool(case.calculated_verdict)) for gold, case in decided)
        promised = sum(link_confidence(case) for _, case in decided)
        prior = 10  # The current accuracy counts as this many clauses.
        accuracy = (right + prior * calibration.calculation_accuracy) / (promised + prior)
        calibration = replace(calibration, calculation_accuracy=min(accuracy, 0.995))
    if not (by_model := _left_to_the_members(clauses)):
        return calibration
    probabilities, gold = np.array([member_votes(config, each) for _, each in by_model]), _gold(by_model)
    signals = np.array([link_signals(each.case) for _, each in by_model])
    # Data without NotAddressed says nothing on how likely that label is, and must not switch it off. On NLI4CT's
    # extracts it does, since there silence is denial.
    has_all_labels = bool((gold == NEUTRAL).any()) or all(each.case.is_benchmark for _, each in by_model)

    def candidate(values: np.ndarray) -> Calibration:
        scale, entailment, silence, doubt, agreement = values.tolist()
        offsets = (0.0, entailment, silence if has_all_labels else calibration.offsets[2])
        return replace(
            calibration,
            scale=float(np.exp(scale)),
            offsets=offsets,
            link_weights=(doubt, agreement),
            accusation_bar=0.0,
        )

    def loss(values: np.ndarray) -> float:
        scores = candidate(values).verdicts(probabilities, signals)[:, : None if has_all_labels else NEUTRAL]
        scores = scores / scores.sum(axis=1, keepdims=True)
        return _surprise(scores, gold) + PRIOR_STRENGTH * values @ values

    return candidate(minimize(loss, np.zeros(5)).x)


def _limit_false_alarms(config: EnsembleConfig, domain: str, judged: Judged) -> None:
    """Raises `accusation_bar` until at most `FALSE_ALARMS` of the error-free sentences are labelled Contradiction.

    The bar is needed because errors are far rarer in published text than in the training data.
    """
    sound = [judgement for example, judgement in judged if example.label != CONTRADICTION]
    fitted = config.calibration_for(domain)
    for bar in np.arange(0, 6, 0.1).round(1).tolist():
        config.calibration[domain] = asdict(replace(fitted, accusation_bar=bar))
        accused = sum(any(clause_verdict(config, each).argmax() == FALSE for each in own.clauses) for own in sound)
        if accused <= FALSE_ALARMS * len(sound):
            return


def _fit_review(config: EnsembleConfig, judged: Judged, accuracy: float) -> float:
    """Returns the lowest review threshold at which unflagged verdicts reach `accuracy`, measured and by mean score."""
    binary = all(example.label != NOT_ADDRESSED for example, _ in judged)
    results = [to_result(judgement, config, binary) for _, judgement in judged]
    scores = np.array([result["score"] for result in results])
    right = np.array([result["label"] == example.label for (example, _), result in zip(judged, results, strict=True)])
    for threshold in np.arange(0.7, 1.0, 0.01).round(2):
        kept = scores >= threshold
        if kept.any() and min(right[kept].mean(), scores[kept].mean()) >= accuracy:
            return float(threshold)
    return 1.0


def _fit_evidence(calibration: Calibration, judged: Judged, beta: float) -> Calibration:
    """Fits the evidence threshold, and one for each section that enough of the statements name.

    NLI4CT marks a quarter of the lines in Eligibility and nearly all in Intervention, so no one threshold suits both.
    """
    overall = _best_threshold(judged, beta) or calibration.evidence_threshold
    by_section = {name: [pair for pair in judged if pair[0].query.section == name] for name in SECTIONS}
    thresholds = {
        name: _best_threshold(own, beta) or overall
        for name, own in by_section.items()
        if len(own) >= FEWEST_FOR_A_SECTION and own[0][0].query.has_extracts
    }
    return replace(calibration, evidence_threshold=overall, section_thresholds=thresholds)


def _best_threshold(judged: Judged, beta: float) -> float | None:
    marked = [
        (example.evidence, each.case)
        for example, own in judged
        for each in own.clauses
        if example.evidence is not None and each.case.evidence_scores
    ]
    scores = np.array([score for _, case in marked for score in case.evidence_scores])
    gold = np.array([key in evidence for evidence, case in marked for key in case.lines])
    if not gold.any():
        return None

    def f_score(threshold: float) -> float:
        return float(
            (1 + beta**2) * (gold & (scores > threshold)).sum() / (beta**2 * gold.sum() + (scores > threshold).sum())
        )

    # Neighbouring thresholds are averaged, so that one lucky line does not pick the threshold.
    best = max(np.arange(0.1, 0.91, 0.02), key=lambda middle: sum(f_score(middle + step) for step in (-0.04, 0, 0.04)))
    return round(float(best), 2)
