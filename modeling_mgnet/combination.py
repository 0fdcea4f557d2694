"""From the members' probabilities to the ensemble's: soft voting, thresholds and calibration."""

from dataclasses import dataclass

import numpy as np

from mgnet_ctr.modeling_mgnet.checked_values import Share, Weight
from mgnet_ctr.statements.query import LABELS

TINY = 1e-9


@dataclass(frozen=True)
class Calibration:
    """The defaults change nothing."""

    scale: Weight = 1.0
    """Multiplies the log-probabilities: an inverse temperature."""
    offsets: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """Added for each label. A decision threshold is folded in here."""
    calculation_accuracy: Share = 0.9
    """The probability given to a verdict that the arithmetic decides."""
    review_below: float = 0.9
    evidence_threshold: Share = 0.5

    def verdicts(self, probabilities: np.ndarray) -> np.ndarray:
        """(..., labels). A label that no member knows stays at zero."""
        logits = self.scale * np.log(np.maximum(probabilities, TINY)) + np.array(self.offsets)
        odds = np.exp(logits - logits.max(axis=-1, keepdims=True)) * (probabilities > 0)
        return odds / odds.sum(axis=-1, keepdims=True)

    def calculated(self, holds: bool) -> np.ndarray:
        doubt = 1 - self.calculation_accuracy
        right, wrong = self.calculation_accuracy, 0.95 * doubt  # A wrong calculation seldom hides a NotAddressed.
        return np.array([wrong, right, doubt - wrong] if holds else [right, wrong, doubt - wrong])

    def evidence(self, probabilities: np.ndarray) -> np.ndarray:
        """Shifts the logits so that the threshold lands on 0.5."""
        kept = probabilities * (1 - self.evidence_threshold)
        return kept / (kept + (1 - probabilities) * self.evidence_threshold)


def soft_vote(opinions: dict[str, np.ndarray], weights: dict[str, float]) -> np.ndarray:
    """The weighted mean of the members' probabilities."""
    return np.average([opinions[name] for name in weights], axis=0, weights=list(weights.values()))


def over_all_labels(probabilities: np.ndarray) -> np.ndarray:
    """A two-label member gives NotAddressed nothing."""
    return np.pad(probabilities, (0, len(LABELS) - len(probabilities)))
