"""Loads the pipeline that a command's options describe."""

import argparse

import torch

from mgnet_ctr.pipelines.ctr_entailment import CtrEntailmentPipeline
from mgnet_ctr.registration import load_pipeline
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import TrialLibrary

PIPELINE_OPTIONS = ("device", "reader", "reader_model", "rectify", "binary")


def pipeline_for(arguments: argparse.Namespace, library: TrialLibrary, **defaults: object) -> CtrEntailmentPipeline:
    """Loads a pipeline with the command's options as its defaults, so they also apply to the page, the API and MCP."""
    if arguments.device:
        _check_device(arguments.device)
    given = {name: value for name in PIPELINE_OPTIONS if (value := getattr(arguments, name, None))}
    return load_pipeline(arguments.model, trials=library, **defaults | given)


def _check_device(name: str) -> None:
    try:
        torch.zeros(1, device=name).item()
    except (RuntimeError, AssertionError, ImportError) as error:  # torch raises each, depending on the backend.
        cause = str(error).splitlines()[0][:100]
        raise InputError(f"Cannot use the device {name!r} ({cause}). Try cpu, cuda, cuda:1 or mps.") from None
