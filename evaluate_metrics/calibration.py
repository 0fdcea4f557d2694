"""The `evaluate` module for calibration."""

from typing import Any

import datasets
import evaluate

from mgnet_ctr.evaluate_metrics.loader import LABEL, metric_info
from mgnet_ctr.evaluate_metrics.measures import Scores, by_section, calibration_scores


class Calibration(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return metric_info(
            "Expected calibration error of the predicted labels.",
            "predictions, references: labels.\nconfidences: the probability of each predicted label.",
            predictions=LABEL,
            references=LABEL,
            confidences=datasets.Value("float64"),
        )

    def _compute(self, sections: list[str | None] | None = None, **columns: Any) -> Scores:
        return by_section(calibration_scores, sections, **columns)
