"""Pairs of statements for the joint network: opposed in the benchmark, back-translated, and generated."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import torch

from mgnet_ctr.modeling_mgnet.members.modeling_joint import RELATIONS, JointConfig
from mgnet_ctr.pipelines.cases import Case
from mgnet_ctr.pipelines.shortlisting import prepare_case
from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, Example, Query
from mgnet_ctr.training.examples.back_translation import back_translate
from mgnet_ctr.training.examples.corpus import Corpus
from mgnet_ctr.training.examples.instances import Instance, pair_key
from mgnet_ctr.training.generation.generate import generate_relations
from mgnet_ctr.training.generation.rewording import append_aside, reword
from mgnet_ctr.training.recipe_files import DataRecipe

Related = tuple[Query, str, str]
"""A query, another statement on its premise, and their relation."""


def relation_instances(
    corpus: Corpus, data: DataRecipe, config: JointConfig, seed: int, device: torch.device
) -> tuple[list[Instance], list[Instance]]:
    """Returns the joint network's training and held-out instances."""
    chance = random.Random(seed)
    translated = (
        corpus.train[: data.back_translated] + corpus.held_out[: data.back_translated and data.back_translated // 8]
    )
    statements = [example.query.statement for example in translated]
    paraphrases = {} if data.translator == "none" else back_translate(statements, data.translator, device)

    train, held_out = (
        _opposed(examples) + _paraphrased(examples, paraphrases) for examples in (corpus.train, corpus.held_out)
    )
    for example in corpus.train + (corpus.written_train if data.written else []):
        if chance.random() < data.reworded:
            vary = chance.choice([reword, append_aside])
            train.append((example.query, vary(example.query.statement, chance), "equivalent"))
    if data.written:
        train += _unrelated(corpus.written_train)
        held_out += _unrelated(corpus.written_held_out)
    for kind, count in data.generated.items():
        if trials := corpus.trials(kind):
            pairs = generate_relations(trials, min(count, corpus.limit or count), seed)
            train += [(pair.first, pair.second, pair.relation) for pair in pairs]
    return _instances(train, config, chance), _instances(held_out, config, chance)


def _opposed(examples: Sequence[Example]) -> list[Related]:
    """Pairs the true and the false statement on a premise as "exclusive", in both orders.

    Premises with more than two statements are skipped, since a true and a false one there need not be opposed.
    """
    premises: dict[str, list[Example]] = {}
    for example in examples:
        premises.setdefault(pair_key(example), []).append(example)
    pairs = [pair for pair in premises.values() if sorted(each.label for each in pair) == [CONTRADICTION, ENTAILMENT]]
    return [
        (first.query, second.query.statement, "exclusive") for pair in pairs for first, second in (pair, pair[::-1])
    ]


def _paraphrased(examples: Sequence[Example], paraphrases: dict[str, str]) -> list[Related]:
    queries = (example.query for example in examples)
    return [(query, paraphrases[query.statement], "equivalent") for query in queries if query.statement in paraphrases]


def _unrelated(examples: Sequence[Example]) -> list[Related]:
    """Pairs nearby statements on one trial that share no evidence as "unrelated", the commonest relation in use."""
    return [
        (first.query, second.query.statement, "unrelated")
        for start in range(0, len(examples), 3)
        for first, second in combinations(examples[start : start + 3], 2)
        if first.query.primary is second.query.primary and not (first.evidence or set()) & (second.evidence or set())
    ]


def _instances(pairs: Sequence[Related], config: JointConfig, chance: random.Random) -> list[Instance]:
    instances = []
    for number, (query, other, relation) in enumerate(pairs):
        if relation != "exclusive" and chance.random() < 0.5:
            query, other = replace(query, statement=other), query.statement
        case = replace(prepare_case(query) if config.reads_premise else Case(query), other_statement=other)
        instances.append(Instance(case, min(RELATIONS.index(relation), config.relation_count - 1), pair=str(number)))
    return instances
