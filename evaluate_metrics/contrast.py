"""The `evaluate` module for faithfulness and consistency."""

from typing import Any

import evaluate

from mgnet_ctr.evaluate_metrics.loader import LABEL, metric_info
from mgnet_ctr.evaluate_metrics.measures import Scores, by_section, contrast_scores


class Contrast(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return metric_info(
            "Faithfulness, consistency and balanced accuracy on rewritten statements.",
            "predictions, references: the labels of the rewrites.\nkinds: Preserving or Altering.\n"
            "source_predictions, source_references: the labels of the statement that each was made from.",
            predictions=LABEL,
            references=LABEL,
            kinds=LABEL,
            source_predictions=LABEL,
            source_references=LABEL,
        )

    def _compute(self, sections: list[str | None] | None = None, **columns: Any) -> Scores:
        return by_section(contrast_scores, sections, **columns)
