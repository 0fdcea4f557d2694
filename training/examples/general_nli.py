"""General NLI data for INF-UFRGS's datasets: MultiNLI from the Hub, and files such as MedNLI."""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from datasets import load_dataset

from mgnet_ctr.statements.query import FALSE, NEUTRAL, TRUE
from mgnet_ctr.trials.errors import InputError

MULTINLI = "multinli"
"""Stands for the download, wherever a file's path may stand."""
MULTINLI_ON_THE_HUB = "nyu-mll/multi_nli"

NLI_LABELS = {"entailment": TRUE, "neutral": NEUTRAL, "contradiction": FALSE, 0: TRUE, 1: NEUTRAL, 2: FALSE}
"""As MultiNLI and MedNLI are published, and as the Hub's copy of MultiNLI numbers them."""
NO_MAJORITY = ("-", -1)

logger = logging.getLogger(__name__)


class NliPair(NamedTuple):
    premise: str
    hypothesis: str
    label: int


def nli_pairs(source: str) -> Iterator[NliPair]:
    """The pairs of MULTINLI or of a file, without those on which the annotators disagreed."""
    rows = _multinli() if source == MULTINLI else _json_lines(Path(source))
    try:
        for row in rows:
            fields = ("sentence1", "sentence2", "gold_label")
            if "sentence1" not in row:
                fields = ("premise", "hypothesis", "label")
            premise, hypothesis, label = (row[field] for field in fields)
            if not isinstance(premise, str) or not isinstance(hypothesis, str):
                raise TypeError(f"{fields[0]} and {fields[1]} must be text")
            if label not in NO_MAJORITY:
                yield NliPair(premise, hypothesis, NLI_LABELS[label])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"Cannot read {source} as JSON Lines of sentence1, sentence2 and gold_label: {error!r}"
        ) from None


def _json_lines(file: Path) -> Iterator[Mapping[str, Any]]:
    with file.open("rb") as lines:
        yield from (json.loads(line) for line in lines if line.strip())


def _multinli() -> Iterable[Mapping[str, Any]]:
    """Downloads MultiNLI. The recipes also train without it, so a machine that is offline only gets a warning."""
    try:
        return load_dataset(MULTINLI_ON_THE_HUB, split="train")
    except Exception as error:  # The libraries raise many unrelated kinds for a failed download.
        logger.warning(
            "Training without MultiNLI, since %s cannot be downloaded: %s\n"
            "To use your own copy, pass --nli multinli_1.0_train.jsonl.",
            MULTINLI_ON_THE_HUB,
            error,
        )
        return ()
