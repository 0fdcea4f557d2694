"""The `evaluate` module for verdicts."""

from typing import Any

import evaluate

from mgnet_ctr.evaluate_metrics.loader import LABEL, metric_info
from mgnet_ctr.evaluate_metrics.measures import Scores, by_section, entailment_scores


class Entailment(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return metric_info(
            "F1, precision and recall of Entailment; accuracy; three-way accuracy.",
            "predictions, references: Entailment, Contradiction or NotAddressed.",
            predictions=LABEL,
            references=LABEL,
        )

    def _compute(self, sections: list[str | None] | None = None, **columns: Any) -> Scores:
        return by_section(entailment_scores, sections, **columns)
