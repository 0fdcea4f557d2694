"""The way of a statement through the arithmetic, the evidence members and the verdict members."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mgnet_ctr.modeling_mgnet.combination import over_all_labels, soft_vote
from mgnet_ctr.modeling_mgnet.configuration_ensemble import EnsembleConfig
from mgnet_ctr.modeling_mgnet.members.member_running import Opinion
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.pipelines.cases import Case, narrowed, prepare_case
from mgnet_ctr.pipelines.member_inputs import ask
from mgnet_ctr.statements.query import Query


@dataclass(frozen=True)
class Judgement:
    case: Case
    verdict: np.ndarray | None
    evidence: np.ndarray | None
    opinions: dict[str, Opinion]


def case_for(config: EnsembleConfig, query: Query) -> Case:
    return narrowed(prepare_case(query, config.uses_arithmetic))


def with_evidence(case: Case, opinions: dict[str, Opinion], weights: dict[str, float]) -> Case:
    if not weights:
        return case
    return replace(case, evidence_scores=tuple(soft_vote({name: opinions[name].evidence for name in weights}, weights)))


def judge_queries(model: EnsembleModel, queries: Sequence[Query], batch_size: int | None = None) -> list[Judgement]:
    """Verdict members are not asked what the arithmetic has decided."""
    config = model.config
    cases, opinions = find_evidence(model, [case_for(config, query) for query in queries], batch_size)
    open_cases = [n for n, case in enumerate(cases) if case.calculated_verdict is None]
    unasked = [name for name in config.verdict_weights if name not in config.evidence_weights]
    for number, more in zip(open_cases, ask(model, unasked, [cases[n] for n in open_cases], batch_size), strict=True):
        opinions[number] |= more
    return [combine(config, case, said) for case, said in zip(cases, opinions, strict=True)]


def find_evidence(
    model: EnsembleModel, cases: Sequence[Case], batch_size: int | None = None
) -> tuple[list[Case], list[dict[str, Opinion]]]:
    """The cases with their `evidence_scores`, and the evidence members' opinions."""
    weights = model.config.evidence_weights
    opinions = ask(model, weights, cases, batch_size)
    return [with_evidence(case, said, weights) for case, said in zip(cases, opinions, strict=True)], opinions


def combine(config: EnsembleConfig, case: Case, opinions: dict[str, Opinion]) -> Judgement:
    calibration = config.calibration_for(case.domain)
    weights = config.verdict_weights
    verdict = None
    if weights and case.calculated_verdict is not None:
        verdict = calibration.calculated(case.calculated_verdict)
    elif weights:
        votes = {name: over_all_labels(opinions[name].labels) for name in weights}
        verdict = calibration.verdicts(soft_vote(votes, weights))
    evidence = calibration.evidence(np.array(case.evidence_scores)) if config.evidence_weights else None
    return Judgement(case, verdict, evidence, opinions)
