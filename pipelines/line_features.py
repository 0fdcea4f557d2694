"""Computes line features that a small encoder would learn slowly: word overlap, position and which cohort is meant."""

import math
import re
from collections import Counter
from itertools import accumulate

from mgnet_ctr.pipelines.cases import Case
from mgnet_ctr.trials.search.wording import concept_tokens
from mgnet_ctr.trials.trial import RESULTS, SECTIONS

LINES_THAT_NAME_AN_OUTCOME = 4

_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_COHORT = re.compile(
    r"\b(?:cohort|arm|group|intervention)s? (1|2|one|two)\b|\b(first|second) (?:cohort|arm|group)", re.I
)
_FIRST = ("1", "one", "first")


def _share(part: set[str], whole: set[str]) -> float:
    return len(part & whole) / max(1, len(whole))


def cohorts_named(statement: str) -> set[str]:
    return {"Cohort 1" if "".join(found).lower() in _FIRST else "Cohort 2" for found in _COHORT.findall(statement)}


def line_features(case: Case) -> list[list[float]]:
    statement = case.query.statement
    words = set(concept_tokens(statement))
    numbers = set(_NUMBER.findall(_COHORT.sub("", statement)))
    cohorts = cohorts_named(statement)
    calculated = set(case.calculation.lines) if case.calculation else set()
    lines = [case.query.line(key) for key in case.lines]
    line_words = [set(concept_tokens(line.text)) for line in lines]
    best: dict[str, float] = {}
    trial_words: dict[str, set[str]] = {}
    for key, score, own in zip(case.lines, case.word_scores, line_words, strict=True):
        best[key.trial] = max(best.get(key.trial, 1e-6), score)
        trial_words.setdefault(key.trial, set()).update(own)

    holders = Counter(word for own in line_words for word in own & words)
    blocks = list(accumulate(line.is_heading or line.index == 0 for line in lines))
    best_of_block = dict(sorted(zip(blocks, case.word_scores, strict=True)))
    ranks = {score: rank for rank, score in enumerate(sorted(set(case.word_scores), reverse=True), 1)}

    rows = []
    for key, line, own, score, block in zip(case.lines, lines, line_words, case.word_scores, blocks, strict=True):
        cohort = line.headings[-1][:8] if line.headings and line.headings[-1].startswith("Cohort ") else None
        section_length = len(case.query.trials[key.trial].sections[key.section].lines)
        row = [
            *(line.section == name for name in SECTIONS),
            case.is_benchmark,
            case.query.secondary is not None,
            key.trial == "secondary",
            line.is_heading,
            line.row is not None,
            line.index == 0,
            line.index / section_length,
            math.log1p(section_length) / 4,
            math.log1p(score) / 2,
            score / best[key.trial],
            score == best[key.trial],
            math.log1p(best[key.trial]) / 2,
            _share(own, words),
            _share(words, own),
            _share(words, set(concept_tokens(line.headings[-1]))) if line.headings else 0,
            _share(trial_words[key.trial], words),
            _share(set(_NUMBER.findall(line.text)), numbers),
            cohort in cohorts,
            bool(cohort and cohorts) and cohort not in cohorts,
            "exclusion" in (line.context or line.text).lower(),
            key in calculated,
            bool(calculated),
            case.calculated_verdict is not None,
            cohort is not None,
            cohort is not None and case.query.secondary is not None,
            cohort is not None and case.query.secondary is not None and line.section == RESULTS,
            line.index < LINES_THAT_NAME_AN_OUTCOME,
            line.text.lstrip().startswith("Total"),
            bool(numbers),
            bool(cohorts),
            1 / ranks[score],
            best_of_block[block] / best[key.trial],
            math.log1p(sum(1 / holders[word] for word in own & words)),
        ]
        rows.append([float(value) for value in row])
    return rows
