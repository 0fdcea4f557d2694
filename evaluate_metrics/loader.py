"""Loads the `evaluate` modules by name, and describes them to `evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.extras import require

if TYPE_CHECKING:
    import datasets
    import evaluate
else:
    datasets, evaluate = require("datasets", "training"), require("evaluate", "training")

METRICS = ("entailment", "evidence", "contrast", "calibration")
LABEL = datasets.Value("string")
"""Labels are strings. With integer classes, `evaluate` would silently truncate a probability to class 0."""


def load_metric(name: str, **options: Any) -> evaluate.EvaluationModule:
    """Loads one of `METRICS` as an `evaluate` module. `options` go to `evaluate.load`."""
    if name not in METRICS:
        raise InputError(f"Unknown metric {name!r}. Use one of {', '.join(METRICS)}.")
    return evaluate.load(str(Path(__file__).with_name(f"{name}.py")), **options)


def metric_info(description: str, inputs: str, **features: Any) -> evaluate.MetricInfo:
    """Builds a module's `MetricInfo`.

    This is not a base class, because `evaluate.load` takes the first metric class that a module imports.
    """
    return evaluate.MetricInfo(
        description=description,
        citation="",
        inputs_description=f"{inputs}\nsections (optional, for `compute`): each statement's section.",
        features=datasets.Features(features),
    )
