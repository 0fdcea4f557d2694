"""Draws how often verdicts are right against the scores that they were given."""

from pathlib import Path

from answers import Answer, labels
from matplotlib.figure import Figure

from mgnet_ctr.evaluate_metrics.measures import reliability_bins


def plot_reliability(answers_by_data: dict[str, list[Answer]], file: Path) -> None:
    figure = Figure(figsize=(8, 3.8), layout="constrained")
    panels = figure.subplots(1, len(answers_by_data), sharey=True)
    for panel, (name, answers) in zip(panels, answers_by_data.items(), strict=True):
        bins = reliability_bins(*labels(answers), [each.result["score"] for each in answers])
        sizes, scores, accuracies = zip(*bins, strict=True)
        panel.plot([0, 1], [0, 1], "--", color="grey", linewidth=1)
        panel.scatter(scores, accuracies, s=[12 + 3 * size for size in sizes], alpha=0.7)
        for each in bins:
            panel.annotate(str(each.statements), (each.confidence, each.accuracy), (8, -14), textcoords="offset points")
        panel.set(title=name, xlabel="Mean score (the number is of statements)", xlim=(0.3, 1.08), ylim=(-0.05, 1.08))
    panels[0].set_ylabel("Share of verdicts that are right")
    figure.savefig(file, dpi=90)
