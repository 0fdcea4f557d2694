"""Runs the stages that judge a statement: split it into clauses, find their evidence, and ask the verdict members."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np

from mgnet_ctr.modeling_mgnet.combination import soft_vote
from mgnet_ctr.modeling_mgnet.configuration_ensemble import EnsembleConfig
from mgnet_ctr.modeling_mgnet.members.member_running import Prediction
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.pipelines.cases import Case, criterion_case
from mgnet_ctr.pipelines.member_inputs import ask
from mgnet_ctr.pipelines.patients.criterion_cases import criteria_for
from mgnet_ctr.pipelines.patients.patient_notes import PatientNote, read_note
from mgnet_ctr.pipelines.splitting import cases_of
from mgnet_ctr.pipelines.trial_names import Renaming, with_roles
from mgnet_ctr.statements.query import Query

Ask = Callable[[Iterable[str], Sequence[Case]], list[dict[str, Prediction]]]
"""Gives the named members' predictions for each case."""


@dataclass(frozen=True)
class JudgedClause:
    case: Case
    predictions: dict[str, Prediction]
    """The prediction of each member that was asked."""


@dataclass(frozen=True)
class Judgement:
    """The output of the arithmetic and the members for one statement, before calibration."""

    query: Query
    clauses: list[JudgedClause]
    """For a note on a patient, one for each criterion."""
    renaming: Renaming
    note: PatientNote | None = None


def judge_queries(model: EnsembleModel, queries: Sequence[Query], batch_size: int | None = None) -> list[Judgement]:
    return judge_with(partial(ask, model, batch_size=batch_size), model.config, queries)


def judge_with(ask_members: Ask, config: EnsembleConfig, queries: Sequence[Query]) -> list[Judgement]:
    """Judges queries, calling `ask_members` for predictions.

    Clauses that the arithmetic decides skip the verdict members.
    """
    renamings = [with_roles(query) if config.uses_arithmetic else Renaming(query) for query in queries]
    notes = [read_note(query) if config.uses_arithmetic and config.verdict_weights else None for query in queries]
    split = [
        [criterion_case(query, criterion) for criterion in criteria_for(query, note)]
        if note
        else cases_of(renaming.query, config.uses_arithmetic)
        for query, renaming, note in zip(queries, renamings, notes, strict=True)
    ]
    clauses = find_evidence(ask_members, config, [case for cases in split for case in cases])
    waiting: dict[tuple[str, ...], list[JudgedClause]] = {}
    for clause in (clause for clause in clauses if clause.case.needs_a_member):
        voters = config.voters(clause.case.is_benchmark)
        waiting.setdefault(tuple(name for name in voters if name not in clause.predictions), []).append(clause)
    for unasked, undecided in waiting.items():
        for clause, more in zip(undecided, ask_members(unasked, [each.case for each in undecided]), strict=True):
            clause.predictions.update(more)
    in_order = iter(clauses)
    return [
        Judgement(query, list(islice(in_order, len(cases))), renaming, note)
        for query, cases, renaming, note in zip(queries, split, renamings, notes, strict=True)
    ]


def find_evidence(ask_members: Ask, config: EnsembleConfig, cases: Sequence[Case]) -> list[JudgedClause]:
    """Gives each case its `evidence_scores`.

    On a record, a clause that the arithmetic decided keeps its linked lines. A write-up's clauses use the passage
    ranker's scores alone, since they stay close to the record's words.
    """
    weights = config.evidence_weights
    clauses = [JudgedClause(replace(case, evidence_scores=case.passage_scores), {}) for case in cases]
    searched = [
        number
        for number, case in enumerate(cases)
        if weights and (case.is_benchmark or case.calculated_verdict is None)
        if not (case.criterion or (case.check and case.domain == "write-up"))
    ]
    for number, said in zip(searched, ask_members(weights, [cases[n] for n in searched]), strict=True):
        case = cases[number]
        scores: np.ndarray = soft_vote({name: said[name].evidence for name in weights}, weights)
        if case.check and case.passage_scores:
            scores = (scores + case.passage_scores) / 2
        clauses[number] = JudgedClause(replace(case, evidence_scores=tuple(scores)), said)
    return clauses
