"""What each member said of each statement, kept in a file so that any set of members can be scored without a model."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from tqdm.auto import tqdm

from mgnet_ctr.modeling_mgnet.members.member_running import Opinion
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.pipelines.cases import Case
from mgnet_ctr.pipelines.joint_inference import ask_relations, rectify_results
from mgnet_ctr.pipelines.judging import case_for, combine, judge_queries, with_evidence
from mgnet_ctr.pipelines.results import Result, to_result
from mgnet_ctr.statements.query import Query
from mgnet_ctr.trials.errors import InputError

STATEMENTS_AT_ONCE = 64


class SavedOpinions:
    """Asks `model` only what `file` does not hold, and adds that to the file."""

    def __init__(self, model: EnsembleModel, file: Path) -> None:
        self.model, self.file = model, file
        new = {"model": model.version, "said": {}}
        self.saved: dict[str, Any] = json.loads(file.read_bytes()) if file.exists() else new
        if not isinstance(self.saved, dict) or self.saved.get("model") != model.version:
            raise InputError(f"{file} does not hold the predictions of {model.version}. Name another file.")

    def results(self, voters: EnsembleModel, queries: Sequence[Query], rectify: str, binary: bool) -> list[Result]:
        """What the pipeline would give with the votes and calibration of `voters`."""
        cases = [case_for(voters.config, query) for query in queries]
        self._ask([case.query for case in cases if not self._holds(case)])
        config = voters.config
        results = []
        for case in cases:
            said = self.saved["said"][_key(case.query)]
            opinions = {name: Opinion(*map(np.array, own)) for name, own in said.items()}
            case = with_evidence(case, opinions, config.evidence_weights)
            results.append(to_result(combine(config, case, opinions), config.calibration_for(case.domain), binary))
        return results if rectify == "none" else rectify_results(config, queries, results, rectify, self._relate)

    def _holds(self, case: Case) -> bool:
        """Scores of another shortlist are of no use."""
        said = self.saved["said"].get(_key(case.query))
        return said is not None and all(len(evidence) in (0, len(case.lines)) for _, evidence in said.values())

    def _ask(self, new: Sequence[Query]) -> None:
        for start in tqdm(range(0, len(new), STATEMENTS_AT_ONCE), desc="Asking every member", disable=not new):
            for each in judge_queries(self.model, new[start : start + STATEMENTS_AT_ONCE]):
                self.saved["said"][_key(each.case.query)] = {
                    name: [opinion.labels.tolist(), opinion.evidence.tolist()]
                    for name, opinion in each.opinions.items()
                }
            self._write()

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
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:20]
