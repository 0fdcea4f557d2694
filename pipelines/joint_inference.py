"""Finds the statements that share a premise, asks the joint network how they are related, and rectifies them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from mgnet_ctr.arithmetic.linking.rows.row_index import row_index
from mgnet_ctr.modeling_mgnet.configuration_ensemble import EnsembleConfig
from mgnet_ctr.modeling_mgnet.members.modeling_joint import RELATIONS
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.pipelines.cases import Case, domain_of
from mgnet_ctr.pipelines.claim_results import Claim
from mgnet_ctr.pipelines.line_features import cohorts_named
from mgnet_ctr.pipelines.member_inputs import ask
from mgnet_ctr.pipelines.rectification import Pair, rectify_as_paper, rectify_by_logic
from mgnet_ctr.pipelines.results import Result, claim_entry, evidence_keys, verdict_fields
from mgnet_ctr.pipelines.shortlisting import prepare_case
from mgnet_ctr.statements.query import ENTAILMENT, LABELS, Query
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.search.line_search import WordIndex
from mgnet_ctr.trials.search.wording import concept_tokens, concepts

NEIGHBOURS = 4
"""How many of the most similar statements each one is compared with."""
CONFIDENT = 0.9
MOST_STATEMENTS_FOR_PAPER = 200
"""The most statements on one premise with rectify="paper", whose equation 24 compares every pair."""
PAIRS_AT_ONCE = 2048

Relate = Callable[[Sequence[tuple[Query, Query]]], list[np.ndarray]]
"""Gives each pair's probabilities of `RELATIONS`."""


@dataclass
class Premise:
    queries: list[Query]
    """The distinct queries, sorted by statement so that the order of the input cannot matter."""
    places: list[list[int]]
    """Each query's indices in the input."""
    pairs: list[Pair]


def rectify_results(
    config: EnsembleConfig, queries: Sequence[Query], results: Sequence[Result], mode: str, relate: Relate
) -> list[Result]:
    premises = _premises(queries, results)
    for premise in premises:
        own = [results[places[0]] for places in premise.places]
        premise.pairs = _all_pairs(premise.queries) if mode == "paper" else _near_pairs(premise.queries, own)
    premises = [premise for premise in premises if premise.pairs]
    relations = iter(relate([(each.queries[a], each.queries[b]) for each in premises for a, b in each.pairs]))

    rectified = list(results)
    for premise in premises:
        own = [results[places[0]] for places in premise.places]
        before = np.array(
            [[result["scores"][label] for label in LABELS if label in result["scores"]] for result in own]
        )
        found = {pair: next(relations) for pair in premise.pairs}
        if mode == "paper":
            after = rectify_as_paper(before, [pair for pair, relation in found.items() if relation[0] > 0.5])
        else:
            equivalent = [pair for pair, relation in found.items() if relation[0] >= CONFIDENT]
            # A two-relation network cannot tell exclusive from unrelated.
            exclusive = [pair for pair, p in found.items() if len(p) == len(RELATIONS) and p[1] >= CONFIDENT]
            after = rectify_by_logic(before, equivalent, exclusive, {n for n, r in enumerate(own) if r["calculation"]})
        for query, places, old, new in zip(premise.queries, premise.places, before, after, strict=True):
            if not np.array_equal(old, new):
                review_below = config.calibration_for(domain_of(query)).review_below
                for place in places:
                    rectified[place] = _updated(queries[place], results[place], new, review_below)
    return rectified


def _updated(query: Query, result: Result, probabilities: np.ndarray, review_below: float) -> Result:
    verdict = verdict_fields(probabilities, review_below)
    if verdict["label"] == result["label"]:
        return result | verdict
    # Rectification does not show which claim is at fault, so the new label covers the whole statement.
    whole = claim_entry(query, Claim(0, len(query.statement), verdict["label"], verdict["score"], None, {}, "model"))
    confirmed = [
        claim for claim in result["claims"] if claim["judged_by"] == "arithmetic" and claim["label"] == ENTAILMENT
    ]
    changes = {"rectified": True, "needs_review": True, "calculation": None, "claims": [whole, *confirmed]}
    return result | verdict | changes


def _premises(queries: Sequence[Query], results: Sequence[Result]) -> list[Premise]:
    """Groups the statements by premise. Notes on patients are left out, since two patients cannot conflict."""
    by_premise: dict[object, dict[str, list[int]]] = {}
    for place, query in enumerate(queries):
        if "criteria" in results[place]:
            continue
        statements = by_premise.setdefault((query.primary, query.secondary, query.section, query.context), {})
        statements.setdefault(query.statement, []).append(place)
    grouped = ([statements[text] for text in sorted(statements)] for statements in by_premise.values())
    return [Premise([queries[group[0]] for group in places], places, []) for places in grouped]


def _all_pairs(queries: list[Query]) -> list[Pair]:
    if len(queries) > MOST_STATEMENTS_FOR_PAPER:
        raise InputError(
            f'rectify="paper" compares every pair, and takes at most {MOST_STATEMENTS_FOR_PAPER} statements on one '
            f'premise; {queries[0].primary.id} has {len(queries)}. Use rectify="logic".'
        )
    return list(combinations(range(len(queries)), 2))


def _near_pairs(queries: list[Query], results: list[Result]) -> list[Pair]:
    """Pairs each statement that the arithmetic has not decided with similar ones that could change its verdict."""
    if len(queries) < 2 or queries[0].context:  # A write-up's sentences are not alternatives to each other.
        return []
    tokens = [concept_tokens(query.statement) for query in queries]
    index = WordIndex(tokens)
    pairs = set()
    for number in (number for number, result in enumerate(results) if not result["calculation"]):
        scores = index.scores(tokens[number])
        scores[number] = 0
        for other in np.argsort(-scores, kind="stable")[:NEIGHBOURS].tolist():
            if scores[other] > 0 and _could_conflict(results[number], results[other]):
                pairs.add((min(number, other), max(number, other)))
    line_words = cache(concepts)
    names = {n: _names(queries[n], tokens[n], results[n], line_words) for n in set(chain.from_iterable(pairs))}
    return sorted((first, second) for first, second in pairs if not _differ(names[first], names[second]))


def _could_conflict(first: Result, second: Result) -> bool:
    """Whether two verdicts could be inconsistent.

    They cannot be if their evidence is disjoint, or if they share a label other than Entailment.
    """
    lines, other_lines = set(evidence_keys(first)), set(evidence_keys(second))
    is_apart = bool(lines and other_lines) and lines.isdisjoint(other_lines)
    return not is_apart and (first["label"] != second["label"] or first["label"] == ENTAILMENT)


class Names(NamedTuple):
    """The cohorts and words that a statement mentions, and the words of its evidence."""

    cohorts: set[str]
    words: set[str]
    lines: list[frozenset[str]]
    """The words of each line of its evidence."""
    rows: set[frozenset[str]]
    """The labels of the table rows that it names in full. "Febrile neutropenia" does not also name "Neutropenia"."""


def _names(query: Query, tokens: list[str], result: Result, line_words: Callable[[str], frozenset[str]]) -> Names:
    lines = [line_words(f"{line['context']} {line['text']}") for line in result["evidence"]]
    said = frozenset(tokens)
    named = [label for label in row_index(query).labels if label and label <= said]
    rows = {label for label in named if not any(label < other for other in named)}
    return Names(cohorts_named(query.statement), {word for word in tokens if not word[0].isdigit()}, lines, rows)


def _differ(first: Names, second: Names) -> bool:
    """Whether two statements are about different cohorts or lines, as "3 had nausea" and "3 had rash" are.

    NLI4CT often makes a false statement by swapping a name, so the joint network takes such pairs to be exclusive.
    """
    if first.cohorts and second.cohorts and first.cohorts.isdisjoint(second.cohorts):
        return True
    if first.rows - second.rows and second.rows - first.rows:
        return True
    own, other = first.words - second.words, second.words - first.words
    holding = {(not line.isdisjoint(own), not line.isdisjoint(other)) for line in first.lines + second.lines}
    return holding >= {(True, False), (False, True)}


def ask_relations(
    model: EnsembleModel, pairs: Sequence[tuple[Query, Query]], batch_size: int | None = None
) -> list[np.ndarray]:
    name = model.config.joint_member
    assert name is not None
    reads_premise = model.member_config(name).reads_premise
    relations = []
    for start in range(0, len(pairs), PAIRS_AT_ONCE):
        cases = [
            replace(prepare_case(first) if reads_premise else Case(first), other_statement=second.statement)
            for first, second in pairs[start : start + PAIRS_AT_ONCE]
        ]
        relations += [said[name].labels for said in ask(model, [name], cases, batch_size)]
    return relations
