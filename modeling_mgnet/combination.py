"""From the members' probabilities to the ensemble's: soft voting, thresholds and calibration."""

from dataclasses import dataclass, field

import numpy as np

from mgnet_ctr.modeling_mgnet.checked_values import Share, Weight
from mgnet_ctr.statements.query import FALSE, LABELS, NEUTRAL

TINY = 1e-9
BAR_LIFTED_BY_DOUBT = 2.2
"""How much of `accusation_bar` a surely wrong figure removes. If it removed all, no bar could stop a wrong link."""


@dataclass(frozen=True)
class Calibration:
    """The fitted adjustments to one domain's probabilities. The defaults leave the members' probabilities unchanged."""

    scale: Weight = 1.0
    """Multiplies the log-probabilities: an inverse temperature."""
    offsets: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """Added to each label's logit. A decision threshold is folded in here."""
    link_weights: tuple[float, float] = (0.0, 0.0)
    """How far a doubtful figure raises Contradiction's logit, and figures that all agree raise Entailment's."""
    accusation_bar: Weight = 0.0
    """Lowers Contradiction's logit, less so beside a doubtful figure. The lost probability goes to NotAddressed."""
    calculation_accuracy: Share = 0.97
    """Multiplies the confidence of a verdict that the arithmetic decides."""
    review_below: float = 0.9
    evidence_threshold: Share = 0.5
    section_thresholds: dict[str, Share] = field(default_factory=dict)
    """Replaces `evidence_threshold` in the sections that it names."""

    def verdicts(self, probabilities: np.ndarray, link_signals: np.ndarray) -> np.ndarray:
        """Calibrates `probabilities` (..., labels) with `link_signals` (..., 2). A label at zero stays at zero."""
        logits = self.scale * np.log(np.maximum(probabilities, TINY)) + np.array(self.offsets)
        logits[..., :2] += link_signals * self.link_weights
        odds = np.exp(logits - logits.max(axis=-1, keepdims=True)) * (probabilities > 0)
        scores = odds / odds.sum(axis=-1, keepdims=True)
        bar = np.maximum(self.accusation_bar - BAR_LIFTED_BY_DOUBT * link_signals[..., 0], 0)
        lowered = scores[..., FALSE] * np.exp(-bar)
        withheld = (scores[..., FALSE] - lowered / (lowered + 1 - scores[..., FALSE])) * (scores[..., NEUTRAL] > 0)
        scores[..., FALSE] -= withheld
        scores[..., NEUTRAL] += withheld
        return scores

    def calculated(self, holds: bool, confidence: float) -> np.ndarray:
        right = max(confidence * self.calculation_accuracy, 0.51)
        doubt = 1 - right
        wrong = doubt / 2
        return np.array([wrong, right, doubt - wrong] if holds else [right, wrong, doubt - wrong])

    def evidence(self, probabilities: np.ndarray, section: str | None = None) -> np.ndarray:
        """Rescales evidence probabilities so that the threshold maps to 0.5."""
        return centred_on(self.section_thresholds.get(section or "", self.evidence_threshold), probabilities)


def centred_on(threshold: float, probabilities: np.ndarray) -> np.ndarray:
    """Rescales probabilities so that `threshold` maps to 0.5."""
    kept = probabilities * (1 - threshold)
    return kept / (kept + (1 - probabilities) * threshold)


def soft_vote(predictions: dict[str, np.ndarray], weights: dict[str, float]) -> np.ndarray:
    """Returns the weighted mean of the members' probabilities."""
    return np.average([predictions[name] for name in weights], axis=0, weights=list(weights.values()))


def over_all_labels(probabilities: np.ndarray) -> np.ndarray:
    """Pads a two-label member's probabilities with a zero for NotAddressed."""
    return np.pad(probabilities, (0, len(LABELS) - len(probabilities)))
