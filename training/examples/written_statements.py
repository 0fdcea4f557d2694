"""The model-labelled statements on registry records that come with the package."""

import json
import logging
from collections.abc import Iterable
from pathlib import Path

from mgnet_ctr.statements.query import Example, LineKey, Query
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import TrialLibrary
from mgnet_ctr.trials.trial import Trial

WRITTEN = Path(__file__).parents[1] / "written"
FOR_TRAINING = ("registry_a.jsonl", "registry_b.jsonl")
HELD_OUT = ("registry_c.jsonl",)
"""Statements on other trials, never used for training or for writing the arithmetic's rules."""

logger = logging.getLogger(__name__)


def registry_trial(library: TrialLibrary, nct_id: str) -> Trial:
    try:
        return library.get(nct_id)
    except InputError as error:
        raise InputError(
            f"{error}\nThis recipe learns from registry records. Give a folder of them as --trials, "
            "or leave them out with --set data.written=false."
        ) from None


def lines_by_fingerprint(trial: Trial) -> dict[str, LineKey]:
    return {line.fingerprint: LineKey("primary", line.section, line.index) for line in trial.lines()}


def written_examples(files: Iterable[str], library: TrialLibrary, limit: int | None = None) -> list[Example]:
    """Reads the statements in `files`, and skips those whose evidence lines have since changed in the registry."""
    rows = [json.loads(line) for file in files for line in (WRITTEN / file).read_text(encoding="utf-8").splitlines()]
    examples = []
    lines: dict[str, dict[str, LineKey]] = {}
    for number, row in enumerate(rows[:limit]):
        query = Query(row["statement"], registry_trial(library, row["trial"]))
        if row["trial"] not in lines:
            lines[row["trial"]] = lines_by_fingerprint(query.primary)
        known = lines[row["trial"]]
        if known.keys() >= set(row["evidence"]):
            evidence = frozenset(known[fingerprint] for fingerprint in row["evidence"])
            examples.append(
                Example(f"written/{row['trial']}-{row['pair'] or number}/{number}", query, row["label"], evidence)
            )
    if changed := len(rows[:limit]) - len(examples):
        logger.warning("Left out %d written statements whose evidence has changed in the registry.", changed)
    return examples
