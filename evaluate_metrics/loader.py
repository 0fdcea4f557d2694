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
"""Labels go by name: `evaluate` would cut a probability down to the class 0 and say nothing."""


def load_metric(name: str, **options: Any) -> evaluate.EvaluationModule:
    """`options` go to `evaluate.load`."""
    if name not in METRICS:
        raise InputError(f"Unknown metric {name!r}. Use one of {', '.join(METRICS)}.")
    return evaluate.load(str(Path(__file__).with_name(f"{name}.py")), **options)


def metric_info(description: str, inputs: str, **features: Any) -> evaluate.MetricInfo:
    """A function, not a base class, because `evaluate.load` takes the first metric class that a module imports."""
    return evaluate.MetricInfo(
        description=description,
        citation="",
        inputs_description=f"{inputs}\nsections (optional, for `compute`): each statement's section.",
        features=datasets.Features(features),
    )
