"""A query made ready for the members: the lines worth reading, and what the arithmetic found."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mgnet_ctr.arithmetic.calculation import Calculation
from mgnet_ctr.arithmetic.calculator import calculate
from mgnet_ctr.statements.query import LineKey, Query, Role
from mgnet_ctr.trials.search.line_search import line_index
from mgnet_ctr.trials.search.wording import concept_tokens
from mgnet_ctr.trials.trial import ELIGIBILITY, INTERVENTION, RESULTS, Trial

MOST_LINES_READ_WHOLE, MOST_CHARACTERS_READ_WHOLE = 500, 50_000
"""NLI4CT's largest sections have 146 lines and 12,837 characters. One far beyond that is searched as a record is."""
SHORTLIST = 20
"""Lines of each trial that the first stage passes on, besides the best of each section."""
LINES_FROM_EACH_SECTION = 2
LINES_FROM_ONE_TOPIC = 10
CALCULATED_LINES = 6
LINES_BESIDE_A_CALCULATION = 6


@dataclass(frozen=True)
class Case:
    query: Query
    lines: tuple[LineKey, ...] = ()
    """In reading order."""
    word_scores: tuple[float, ...] = ()
    """Each line's BM25 score."""
    calculation: Calculation | None = None
    evidence_scores: tuple[float, ...] = ()
    """Each line's probability of being evidence, once the evidence members have spoken."""
    other_statement: str = ""
    """For the joint network."""

    @cached_property
    def domain(self) -> str:
        return domain_of(self.query)

    @property
    def calculated_verdict(self) -> bool | None:
        return self.calculation.holds if self.calculation else None


def domain_of(query: Query) -> str:
    """NLI4CT's sections and whole records differ in their labels and evidence, so each is calibrated apart."""
    section = query.section
    return "benchmark" if section and all(_is_read_whole(each, section) for each in query.trials.values()) else "record"


def _is_read_whole(trial: Trial, section: str) -> bool:
    lines = trial.sections[section].lines
    is_short = trial.is_extract and len(lines) <= MOST_LINES_READ_WHOLE
    return is_short and sum(len(line.text) for line in lines) <= MOST_CHARACTERS_READ_WHOLE


def prepare_case(query: Query, uses_arithmetic: bool) -> Case:
    """The benchmark's sections are read whole. Elsewhere every line is scored, and the best go on."""
    calculation = calculate(query) if uses_arithmetic else None
    tokens = concept_tokens(query.statement)
    scored: dict[LineKey, float] = {}
    for role, trial in query.trials.items():
        scored |= _score_lines(query, role, trial, tokens, calculation)
    return Case(query, tuple(scored), tuple(scored.values()), calculation)


def narrowed(case: Case) -> Case:
    """Where the arithmetic has decided on a record, its own lines and a few others are all that need reading."""
    if case.domain != "record" or case.calculation is None or case.calculated_verdict is None:
        return case
    scores = dict(zip(case.lines, case.word_scores, strict=True))
    kept = set(case.calculation.lines[:CALCULATED_LINES])
    for role in case.query.trials:
        ranked = sorted((key for key in case.lines if key.trial == role), key=lambda key: -scores[key])
        kept.update(ranked[:LINES_BESIDE_A_CALCULATION])
    lines = tuple(key for key in case.lines if key in kept)
    return replace(case, lines=lines, word_scores=tuple(scores[key] for key in lines))


def _score_lines(
    query: Query, role: Role, trial: Trial, tokens: list[str], calculation: Calculation | None
) -> dict[LineKey, float]:
    index = line_index(trial)
    scores = index.scores(tokens)
    sections = {
        name: range(start, start + len(trial.sections[name].lines))
        for name, start in index.starts.items()
        if query.section in (None, name)
    }
    if domain_of(query) == "benchmark":
        chosen = {number for numbers in sections.values() for number in numbers}
    else:
        chosen = _shortlist(scores, index.topics, list(sections.values()))
        for key in (*_overview(role, trial), *(calculation.lines[:CALCULATED_LINES] if calculation else ())):
            if key.trial == role and key.section in sections:
                chosen.add(sections[key.section][key.position])
    return {
        LineKey(role, name, number - numbers.start): float(scores[number])
        for name, numbers in sections.items()
        for number in sorted(chosen)
        if number in numbers
    }


def _overview(role: Role, trial: Trial) -> list[LineKey]:
    """The design, the enrolment and the age limits: short lines that statements mean without using their words."""
    tables = trial.tables
    facts = ((RESULTS, tables.enrolment), (ELIGIBILITY, tables.minimum_age), (ELIGIBILITY, tables.maximum_age))
    return [LineKey(role, INTERVENTION, 0), *(LineKey(role, section, fact.line) for section, fact in facts if fact)]


def _shortlist(scores: np.ndarray, topics: np.ndarray, sections: list[range]) -> set[int]:
    """The best lines overall, but not all from one outcome or table, and the best few of every section."""
    if not sections:
        return set()
    ranked = (sections[0].start + np.argsort(-scores[sections[0].start : sections[-1].stop], kind="stable")).tolist()
    chosen: set[int] = set()
    taken: Counter[int] = Counter()
    for number in ranked:
        if taken[topics[number]] < LINES_FROM_ONE_TOPIC:
            taken[topics[number]] += 1
            chosen.add(number)
            if len(chosen) == SHORTLIST:
                break
    for section in sections:
        best = np.argsort(-scores[section.start : section.stop], kind="stable")[:LINES_FROM_EACH_SECTION]
        chosen.update((section.start + best).tolist())
    return chosen
