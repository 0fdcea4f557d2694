"""Scores a model on the statements that were held out of its training."""

from typing import Any

from mgnet_ctr.evaluate_metrics.measures import entailment_scores, evidence_scores
from mgnet_ctr.modeling_mgnet.configuration_ensemble import EnsembleConfig
from mgnet_ctr.pipelines.cases import domain_of
from mgnet_ctr.pipelines.results import evidence_keys, to_result
from mgnet_ctr.training.ensemble.fitting import Judged

NAMES = {
    "benchmark": "Held-out statements on NLI4CT sections",
    "record": "Held-out statements on whole records",
    "write-up": "Held-out sentences of write-ups",
}


def held_out_figures(config: EnsembleConfig, judged: Judged) -> list[dict[str, Any]]:
    """Returns each domain's accuracy and evidence F1, as rows for the model card."""
    figures = []
    for domain, name in NAMES.items():
        own = [
            (example, to_result(each, config, binary=False))
            for example, each in judged
            if domain_of(each.query) == domain
        ]
        measured = {}
        if labels := [(result["label"], example.label) for example, result in own if result["label"]]:
            measured["Accuracy"] = entailment_scores(*zip(*labels, strict=True))["three_way_accuracy"]
        lines = [
            (evidence_keys(result), example.evidence)
            for example, result in own
            if example.evidence is not None and config.evidence_weights
        ]
        if lines:
            measured["Evidence F1"] = evidence_scores(*zip(*lines, strict=True))["f1"]
        figures += [{"data": f"{name} ({len(own)})", "measure": key, "value": value} for key, value in measured.items()]
    return figures


def print_figures(title: str, figures: list[dict[str, Any]]) -> None:
    if figures:
        print(title)
    for row in figures:
        print(f"  {row['data']}: {row['measure']} {row['value']:.3f}")
