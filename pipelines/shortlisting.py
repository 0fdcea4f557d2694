"""Scores every line of a record by its words, and keeps the few that the evidence members will read."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from mgnet_ctr.arithmetic.calculator import ClauseCheck
from mgnet_ctr.pipelines.cases import Case, domain_of
from mgnet_ctr.statements.query import LineKey, Query, Role
from mgnet_ctr.trials.search.line_search import LineIndex, line_index
from mgnet_ctr.trials.search.wording import concept_tokens, concepts
from mgnet_ctr.trials.trial import ELIGIBILITY, INTERVENTION, RESULTS, Trial

SHORTLIST = 20
"""Lines of each trial that the first stage passes on, besides the best of each section."""
LINES_FROM_EACH_SECTION = 2
LINES_FROM_ONE_TOPIC = 10
LINES_FOR_OTHER_WORDS = 5
CALCULATED_LINES = 8


def prepare_case(query: Query, check: ClauseCheck | None = None) -> Case:
    """The benchmark's sections are read whole. A clause that the arithmetic has decided needs only its own lines."""
    calculation = check.calculation if check else None
    calculated = calculation.lines[:CALCULATED_LINES] if calculation else ()
    if calculation and calculation.holds is not None and domain_of(query) != "benchmark":
        return Case(query, calculation.lines, (1.0,) * len(calculation.lines), check)
    tokens = concept_tokens(query.statement)
    scored: dict[LineKey, float] = {}
    for role, trial in query.trials.items():
        scored |= _score_lines(query, role, trial, tokens, calculated)
    return Case(query, tuple(scored), tuple(scored.values()), check)


def _score_lines(
    query: Query, role: Role, trial: Trial, tokens: list[str], calculated: tuple[LineKey, ...]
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
        chosen.update(_covering(trial, index, set(tokens), sections))
        for key in (*_overview(role, trial), *calculated):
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
    keys = [LineKey(role, INTERVENTION, 0), *(LineKey(role, section, fact.line) for section, fact in facts if fact)]
    return keys if tables.no_results_line is None else [*keys, LineKey(role, RESULTS, tables.no_results_line)]


def _covering(trial: Trial, index: LineIndex, words: set[str], sections: dict[str, range]) -> Iterator[int]:
    """A long sentence speaks of several things. Each round finds the best line for the words that are still unmet."""
    for _ in range(LINES_FOR_OTHER_WORDS if sections else 0):
        scores = index.words.scores(sorted(words))
        name, numbers = max(sections.items(), key=lambda item: scores[item[1].start : item[1].stop].max())
        position = int(scores[numbers.start : numbers.stop].argmax())
        line = trial.sections[name].lines[position]
        words = words - concepts(f"{line.context} {line.text}")
        if scores[numbers[position]] > 0:
            yield numbers[position]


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
