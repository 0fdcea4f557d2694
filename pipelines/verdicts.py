"""A clause's calibrated probabilities, from the arithmetic and the verdict members."""

import numpy as np

from mgnet_ctr.arithmetic.linking.cells import Origin
from mgnet_ctr.modeling_mgnet.combination import over_all_labels, soft_vote
from mgnet_ctr.modeling_mgnet.configuration_ensemble import EnsembleConfig
from mgnet_ctr.pipelines.cases import Case
from mgnet_ctr.pipelines.caveats import rests_on_a_caveat
from mgnet_ctr.pipelines.judging import JudgedClause
from mgnet_ctr.statements.claims.figure import Part
from mgnet_ctr.statements.query import FALSE, NEUTRAL, TRUE, LineKey
from mgnet_ctr.trials.trial import ELIGIBILITY, RESULTS

LIKELY = 0.5
IN_TEXT = 0.5
"""The weight of a doubt that rests on a number in running text, which may be a threshold or a definition."""
_OF_THE_PLAN = {Part.TIME, Part.DOSE, Part.OUTCOME_RANK}


def link_signals(case: Case) -> np.ndarray:
    """Returns how likely it is that the record belies a figure, and that the least supported written one is right."""
    links = case.links
    doubts = [link.wrong * (IN_TEXT if link.best.cell.origin is Origin.TEXT else 1) for link in links if link.best]
    written = [link.right for link in links if not link.figure.is_implied]
    return np.array([max(doubts, default=0), min(written, default=0)])


def link_confidence(case: Case) -> float:
    """Returns the confidence of a verdict that the arithmetic decided, from its links' probabilities."""
    links = case.links
    return min(link.right for link in links) if case.calculated_verdict else max(link.wrong for link in links)


def member_votes(config: EnsembleConfig, clause: JudgedClause) -> np.ndarray:
    weights = config.voters(clause.case.is_benchmark)
    return soft_vote({name: over_all_labels(clause.predictions[name].labels) for name in weights}, weights)


def clause_verdict(config: EnsembleConfig, clause: JudgedClause) -> np.ndarray:
    """Returns a clause's calibrated probabilities, in the order of `LABELS`."""
    case, calibration = clause.case, config.calibration_for(clause.case.domain)
    if case.calculated_verdict is not None:
        return calibration.calculated(case.calculated_verdict, link_confidence(case))
    verdict = calibration.verdicts(member_votes(config, clause), link_signals(case))
    if missing_results(case) and verdict[NEUTRAL] > 0:
        verdict[NEUTRAL] += verdict[FALSE]
        verdict[FALSE] = 0
    if verdict[NEUTRAL] > 0 and rests_on_a_caveat(case):
        verdict[NEUTRAL] += verdict[TRUE]
        verdict[TRUE] = 0
    if not case.is_benchmark and verdict.argmax() == FALSE and verdict[FALSE] < LIKELY:
        verdict[[FALSE, NEUTRAL]] = verdict[[NEUTRAL, FALSE]]  # An accusation must be likelier true than not.
    return verdict


def missing_results(case: Case) -> LineKey | None:
    """Returns the line that says no results are posted, if the clause reports a result and the record has none.

    Such a clause cannot be contradicted.
    """
    lines = [trial.tables.no_results_line for trial in case.query.trials.values()]
    if (
        None in lines
        or not case.lines
        or any(link.wrong > LIKELY and link.figure.part in _OF_THE_PLAN for link in case.links)
    ):
        return None
    nearest = case.lines[int(np.argmax(case.evidence_scores or case.word_scores))].section
    parts = {link.figure.part for link in case.links if link.wrong < LIKELY}
    is_about_the_plan = Part.OUTCOME_RANK in parts and parts <= _OF_THE_PLAN
    is_a_result = (nearest == RESULTS and not is_about_the_plan) or (
        bool(parts - _OF_THE_PLAN) and nearest != ELIGIBILITY
    )
    return LineKey("primary", RESULTS, lines[0] or 0) if is_a_result else None
