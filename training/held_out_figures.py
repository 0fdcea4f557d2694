"""What a model scores on the statements that were held out of its training."""

from typing import Any

from mgnet_ctr.pipelines.results import chosen_lines
from mgnet_ctr.statements.query import LABELS
from mgnet_ctr.training.fitting import Judged

NAMES = {"benchmark": "Held-out statements on NLI4CT sections", "record": "Held-out statements on whole records"}


def held_out_figures(judged: Judged) -> list[dict[str, Any]]:
    """Rows for the model card."""
    figures = []
    for domain, name in NAMES.items():
        own = [(example, judgement) for example, judgement in judged if judgement.case.domain == domain]
        measured = {}
        if right := [LABELS[each.verdict.argmax()] == example.label for example, each in own if each.verdict is not None]:
            measured["Accuracy"] = sum(right) / len(right)
        sets = [
            (example.evidence, {each.case.lines[number] for number in chosen_lines(each, bool(example.evidence))})
            for example, each in own
            if example.evidence is not None and each.evidence is not None
        ]
        if lines := sum(len(gold) + len(found) for gold, found in sets):
            measured["Evidence F1"] = 2 * sum(len(gold & found) for gold, found in sets) / lines
        figures += [{"data": f"{name} ({len(own)})", "measure": key, "value": value} for key, value in measured.items()]
    return figures


def print_figures(title: str, figures: list[dict[str, Any]]) -> None:
    print(title)
    for row in figures:
        print(f"  {row['data']}: {row['measure']} {row['value']:.3f}")
