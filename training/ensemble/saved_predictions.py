"""Caches each member's predictions in a file, so that any subset of members can be scored without running them."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from tqdm.auto import tqdm

from mgnet_ctr.modeling_mgnet.configuration_ensemble import EnsembleConfig
from mgnet_ctr.modeling_mgnet.members.member_running import Prediction
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.pipelines.cases import Case
from mgnet_ctr.pipelines.joint_inference import ask_relations, rectify_results
from mgnet_ctr.pipelines.judging import Judgement, judge_with
from mgnet_ctr.pipelines.member_inputs import ask, member_input
from mgnet_ctr.pipelines.results import Result, to_result
from mgnet_ctr.statements.query import Query
from mgnet_ctr.trials.errors import InputError

STATEMENTS_AT_ONCE = 64


class SavedPredictions:
    """A cache of `model`'s predictions in `file`. The model runs only on inputs that the file lacks."""

    def __init__(self, model: EnsembleModel, file: Path) -> None:
        self.model, self.file = model, file
        new = {"model": model.version, "said": {}}
        self.saved: dict[str, Any] = json.loads(file.read_bytes()) if file.exists() else new
        if not isinstance(self.saved, dict) or self.saved.get("model") != model.version:
            raise InputError(f"{file} does not hold the predictions of {model.version}. Name another file.")

    def results(self, voters: EnsembleModel, queries: Sequence[Query], rectify: str, binary: bool) -> list[Result]:
        """Returns the results that the pipeline would give with the votes and calibration of `voters`."""
        config = voters.config
        results = [to_result(each, config, binary) for each in self.judgements(config, queries)]
        return results if rectify == "none" else rectify_results(config, queries, results, rectify, self._relate)

    def judgements(self, config: EnsembleConfig, queries: Sequence[Query]) -> list[Judgement]:
        starts = tqdm(range(0, len(queries), STATEMENTS_AT_ONCE), desc="Asking", leave=False)
        return [each for n in starts for each in judge_with(self._ask, config, queries[n : n + STATEMENTS_AT_ONCE])]

    def _ask(self, names: Iterable[str], cases: Sequence[Case]) -> list[dict[str, Prediction]]:
        """Returns each member's prediction for each case, cached by the member's name and its exact input."""
        said, configs = self.saved["said"], {name: self.model.member_config(name) for name in names}
        keys = [
            {name: _digest([name, asdict(member_input(case, config))]) for name, config in configs.items()}
            for case in cases
        ]
        if new := [n for n, own in enumerate(keys) if not said.keys() >= set(own.values())]:
            for number, predictions in zip(new, ask(self.model, configs, [cases[n] for n in new]), strict=True):
                said |= {
                    keys[number][name]: [own.labels.tolist(), own.evidence.tolist()]
                    for name, own in predictions.items()
                }
            self._write()
        return [{name: Prediction(*map(np.array, said[key])) for name, key in own.items()} for own in keys]

    def _relate(self, pairs: Sequence[tuple[Query, Query]]) -> list[np.ndarray]:
        said = self.saved["said"]
        keys = [_key(replace(first, statement=f"{first.statement}\n{second.statement}")) for first, second in pairs]
        if new := {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in said}:
            relations = ask_relations(self.model, list(new.values()))
            said |= {key: relation.tolist() for key, relation in zip(new, relations, strict=True)}
            self._write()
        return [np.array(said[key]) for key in keys]

    def _write(self) -> None:
        unfinished = self.file.with_name(f".{self.file.name}.part")
        unfinished.write_text(json.dumps(self.saved), encoding="utf-8")
        unfinished.replace(self.file)


def _key(query: Query) -> str:
    parts = [query.statement, query.section, [(trial.id, trial.updated) for trial in query.trials.values()]]
    return _digest(parts)


def _digest(parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:20]
