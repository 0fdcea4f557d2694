"""Keeps the few lines of a record that the members will read."""

import re

import numpy as np

from mgnet_ctr.arithmetic.calculator import ClauseCheck
from mgnet_ctr.pipelines.cases import Case, domain_of
from mgnet_ctr.pipelines.ranking.passage_features import PassageFeatures
from mgnet_ctr.pipelines.ranking.passage_ranker import fitted_ranker
from mgnet_ctr.statements.query import LineKey, Query, Role
from mgnet_ctr.trials.search.line_search import line_index
from mgnet_ctr.trials.search.record_passages import ARMS, Passage
from mgnet_ctr.trials.search.wording import concept_tokens, concepts

MOST_PASSAGES, MOST_ARMS = 12, 5
"""The most passages kept for each trial, and the most arms kept for each row."""
COMPANIONS = {"row": ("title", "Analysis"), "Analysis": ("title", "row"), ARMS: ("Design",)}
COMPANION = 0.2
"""A passage scores at least this share of a related passage's score, as listed in `COMPANIONS`."""
UNNAMED_ARM = 0.4
"""The share of its row's score that a line gets where the clause names only other arms."""
NAMED_DESIGN = 0.6
"""The least score of the design line where a clause gives a phase or a masking, which only that line can settle."""
_OF_THE_DESIGN = re.compile(r"(?i)\bphase[ -][\div]+[ab]?\b|-(?:blind|masked)|\bopen.label")


def prepare_case(query: Query, check: ClauseCheck | None = None) -> Case:
    """Builds a case with the lines that the members will read.

    These are the whole section on NLI4CT, the linked lines if the arithmetic decided, or else the best passages.
    """
    if domain_of(query) == "benchmark":
        lines = tuple(query.line_keys())
        return Case(query, lines, _word_scores(query, lines), check)
    if check and check.calculation and check.calculation.holds is not None:
        return Case(query, check.calculation.lines, (1.0,) * len(check.calculation.lines), check)
    best = [each for role in query.trials for each in _best_lines(query, role, check)]
    lines, passages, scores = zip(*best, strict=True) if best else ((), (), ())
    return Case(query, lines, _word_scores(query, lines), check, passages, scores)


def _word_scores(query: Query, lines: tuple[LineKey, ...]) -> tuple[float, ...]:
    tokens = concept_tokens(query.statement)
    indexes = {role: line_index(trial) for role, trial in query.trials.items()}
    scores = {role: index.scores(tokens) for role, index in indexes.items()}
    return tuple(float(scores[key.trial][indexes[key.trial].starts[key.section] + key.position]) for key in lines)


def passage_features(query: Query, role: Role, check: ClauseCheck | None) -> PassageFeatures:
    return PassageFeatures(query, role, check.links if check else (), (check.view.query if check else query).statement)


def _best_lines(query: Query, role: Role, check: ClauseCheck | None) -> list[tuple[LineKey, Passage, float]]:
    """Returns the lines of one trial's top passages, each with its passage and score, in reading order."""
    features = passage_features(query, role, check)
    if not features.passages:
        return []
    scores = _with_companions(list(features.passages), fitted_ranker().probabilities(features))
    scores = np.maximum(scores, [features.doubt_in(each) for each in features.passages])
    if _OF_THE_DESIGN.search(query.statement):
        scores = np.maximum(scores, [NAMED_DESIGN * (each.kind == "Design") for each in features.passages])
    best = set(np.argsort(-scores, kind="stable")[:MOST_PASSAGES].tolist())
    return [
        (key, passage, float(scores[number]) * share)
        for number, passage in enumerate(features.passages)
        if number in best
        for key, share in _line_shares(passage, role, features.words, check).items()
    ]


def _with_companions(passages: list[Passage], scores: np.ndarray) -> np.ndarray:
    """Raises the scores of passages that explain a high-scoring one, as an analysis explains its outcome's values."""
    best: dict[tuple[str, str], int] = {}
    for number in np.argsort(-scores, kind="stable").tolist():
        best.setdefault((passages[number].topic, passages[number].kind), number)
    raised = scores.copy()
    for (topic, kind), number in best.items():
        others = (best.get((topic, other)) for other in COMPANIONS.get(kind, ()))
        raised[number] = max([scores[number], *(COMPANION * scores[other] for other in others if other is not None)])
    return raised


def _line_shares(
    passage: Passage, role: Role, words: frozenset[str], check: ClauseCheck | None
) -> dict[LineKey, float]:
    """Returns the passage's lines to keep, each with its share of the passage's score.

    In a row, the arms that the clause names or gives figures for are preferred.
    """
    keys = [LineKey(role, line.section, line.index) for line in passage.lines]
    if passage.kind != "row":
        return dict.fromkeys(keys[: 2 * MOST_ARMS], 1.0)
    arms = [concepts(line.headings[-1]) if line.headings else frozenset() for line in passage.lines]
    shared = frozenset.intersection(*arms)
    linked = {key for link in (check.links if check else ()) if link.best for key in link.best.cell.lines}
    fits = {
        key: (key in linked) + len((arm - shared) & words) / (len(arm) + 1) for key, arm in zip(keys, arms, strict=True)
    }
    kept = sorted(keys, key=lambda key: -fits[key])[:MOST_ARMS]
    return {key: 1.0 if fits[key] or not any(fits.values()) else UNNAMED_ARM for key in sorted(kept)}
