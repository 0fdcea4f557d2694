"""The `evaluate` module for evidence."""

import datasets
import evaluate

from mgnet_ctr.evaluate_metrics.loader import metric_info
from mgnet_ctr.evaluate_metrics.measures import Scores, by_section, evidence_scores

# Indexes are floats so that scores passed by mistake are caught. As integers, `evaluate` would truncate them to 0.
_INDEXES = datasets.List(datasets.Value("float64"))
_LINES = {"primary": _INDEXES, "secondary": _INDEXES}

Lines = dict[str, list[float] | None]


class Evidence(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return metric_info(
            "Micro F1, precision and recall over (statement, trial, line).",
            'predictions, references: line indexes, as {"primary": [0, 3], "secondary": []}.',
            predictions=_LINES,
            references=_LINES,
        )

    def _compute(
        self, predictions: list[Lines], references: list[Lines], sections: list[str | None] | None = None
    ) -> Scores:
        found, gold = ([_keys(lines) for lines in column] for column in (predictions, references))
        return by_section(evidence_scores, sections, predictions=found, references=gold)


def _keys(lines: Lines) -> list[tuple[str, float]]:
    keys = [(role, index) for role, indexes in lines.items() for index in indexes or ()]
    if not all(index.is_integer() for _, index in keys):
        raise ValueError(f"Evidence is given as the indexes of the chosen lines, not as scores: {lines}")
    return keys
