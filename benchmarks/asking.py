"""Puts the measuring sets to a model."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from answers import Answer

from mgnet_ctr import EnsembleModel, TrialLibrary
from mgnet_ctr.statements.labelled import read_examples
from mgnet_ctr.statements.query import Example
from mgnet_ctr.training.ensemble.fitting import best_device
from mgnet_ctr.training.ensemble.saved_predictions import SavedPredictions


class Asker:
    """Answers as the pipeline would, and keeps the members' predictions so that a second run is free."""

    def __init__(self, model: EnsembleModel, file: Path) -> None:
        self.saved = SavedPredictions(model.to(best_device()), file)
        self.voters = model

    def __call__(self, examples: Sequence[Example], rectify: str, binary: bool) -> list[Answer]:
        results = self.saved.results(self.voters, [example.query for example in examples], rectify, binary)
        return list(map(Answer, examples, results, strict=False))


def registry_statements(data: Path, records: TrialLibrary) -> tuple[list[Example], dict[str, dict]]:
    """The statements without their sections, as users ask them, and the file's rows by id."""
    file = data / "registry" / "statements.jsonl"
    notes = {str(row["id"]): row for row in map(json.loads, file.read_text(encoding="utf-8").splitlines())}
    return [replace(each, query=replace(each.query, section=None)) for each in read_examples(file, records)], notes
