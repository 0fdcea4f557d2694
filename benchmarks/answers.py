"""Results beside their gold answers, the measures on them, and bootstrap intervals."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mgnet_ctr.evaluate_metrics.measures import calibration_scores, entailment_scores, evidence_scores
from mgnet_ctr.pipelines.results import Result, evidence_keys
from mgnet_ctr.statements.query import Example

RESAMPLES = 500


class Answer(NamedTuple):
    example: Example
    result: Result


Measure = Callable[[Sequence[Answer]], float]
Select = Callable[[Answer], bool]


def share(select: Select, among: Select = lambda _: True) -> Measure:
    return lambda answers: sum(map(select, filter(among, answers))) / max(1, sum(map(among, answers)))


def labels(answers: Sequence[Answer]) -> tuple[list[str], list[str]]:
    return [each.result["label"] for each in answers], [each.example.label for each in answers]


def accuracy(answers: Sequence[Answer]) -> float:
    return entailment_scores(*labels(answers))["three_way_accuracy"]


def f1(answers: Sequence[Answer]) -> float:
    return entailment_scores(*labels(answers))["f1"]


def evidence_f1(answers: Sequence[Answer]) -> float:
    found = [evidence_keys(each.result) for each in answers]
    return evidence_scores(found, [each.example.evidence or () for each in answers])["f1"]


def calibration_error(answers: Sequence[Answer]) -> float:
    return calibration_scores(*labels(answers), [each.result["score"] for each in answers])["ece"]


def interval(measure: Measure, answers: Sequence[Answer]) -> str:
    """The value and its 95% interval. Whole trials are resampled, since the statements on one are not independent."""
    by_trial: dict[str, list[Answer]] = {}
    for answer in answers:
        by_trial.setdefault(answer.example.query.primary.id, []).append(answer)
    trials, chance = list(by_trial.values()), random.Random(0)
    samples = ([each for trial in chance.choices(trials, k=len(trials)) for each in trial] for _ in range(RESAMPLES))
    low, high = np.percentile(list(map(measure, samples)), [2.5, 97.5])
    return f"{measure(answers):.3f} ({low:.2f}–{high:.2f})"


def print_table(title: str, columns: Sequence[str], rows: dict[str, list[str]]) -> None:
    print(f"\n| {title} | {' | '.join(columns)} |\n|---{'|---' * len(columns)}|")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
