"""Fits the passage ranker, and writes it to pipelines/ranking/passage_weights.py. Fit the links first."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from tqdm.auto import tqdm

from mgnet_ctr.pipelines.ranking import passage_weights
from mgnet_ctr.pipelines.ranking.passage_features import PassageFeatures, marks_of
from mgnet_ctr.pipelines.ranking.passage_ranker import network_inputs
from mgnet_ctr.pipelines.shortlisting import passage_features
from mgnet_ctr.pipelines.splitting import worded_clauses
from mgnet_ctr.statements.query import CONTRADICTION, Example, LineKey
from mgnet_ctr.training.command import run_command
from mgnet_ctr.training.examples.corpus import Corpus
from mgnet_ctr.training.examples.instances import own_lines
from mgnet_ctr.training.fitted_files import fit_and_write

FEWEST_TRIALS_FOR_A_MARK, FEWEST_TRIALS_FOR_A_WORD = 25, 14
UNITS, SORTS, EPOCHS, CLAUSES_IN_A_BATCH = 48, 10, 8, 32
UNADDRESSED = 0.3
"""The loss weight of a clause with no gold line. It is low because the nearest passages are still worth showing."""
EXTRACTS, MOST_LINES_OF_AN_EXTRACT = 400, 8


@dataclass(frozen=True)
class RankedClause:
    features: PassageFeatures
    is_marked: list[bool]
    """Whether each passage holds a gold line."""


def ranked_clauses(examples: Iterable[Example]) -> Iterator[RankedClause]:
    for example in examples:
        clauses = worded_clauses(example.query)
        queries = [query for query, _ in clauses]
        for query, check in clauses:
            is_wrong = example.label_of(check.clause.start, check.clause.end) == CONTRADICTION
            if example.evidence is None or (example.marks and example.label == CONTRADICTION and not is_wrong):
                continue
            marked, features = own_lines(example.evidence, query, queries), passage_features(query, "primary", check)
            keys = ([LineKey("primary", line.section, line.index) for line in each.lines] for each in features.passages)
            yield RankedClause(features, [not marked.isdisjoint(own) for own in keys])


def _common(named: Iterable[tuple[str, Iterable[str]]], fewest: int) -> dict[str, int]:
    """Numbers the names that occur in at least `fewest` trials, as a vocabulary."""
    trials: defaultdict[str, set[str]] = defaultdict(set)
    for trial, names in named:
        for name in names:
            trials[name].add(trial)
    return {name: place for place, name in enumerate(sorted(name for name in trials if len(trials[name]) >= fewest))}


class Network(nn.Module):
    """The trainable torch version of `PassageRanker`."""

    def __init__(self, features: int, words: int) -> None:
        super().__init__()
        self.hidden, self.output = nn.Linear(features, UNITS), nn.Linear(UNITS, 1, bias=False)
        self.wishes, self.sorts = nn.Linear(words, SORTS, bias=False), nn.Linear(features, SORTS, bias=False)

    def forward(self, passages: Tensor, words: Tensor, sizes: Tensor) -> Tensor:
        wishes = self.wishes(nn.functional.dropout(words, 0.2, self.training)).repeat_interleave(sizes, dim=0)
        hidden = nn.functional.dropout(self.hidden(passages).relu(), 0.1, self.training)
        return self.output(hidden)[:, 0] + (self.sorts(passages) * wishes).sum(dim=1)


def fit_network(clauses: Sequence[RankedClause]) -> dict[str, Any]:
    found = [(each.features.query.primary.id, each.features) for each in clauses]
    marks = _common(
        ((trial, {mark for passage in own.passages for mark in marks_of(passage)}) for trial, own in found),
        FEWEST_TRIALS_FOR_A_MARK,
    )
    words = _common(
        ((trial, [word for word in own.words if not word[0].isdigit()]) for trial, own in found),
        FEWEST_TRIALS_FOR_A_WORD,
    )
    inputs = [tuple(map(torch.from_numpy, network_inputs(each.features, marks, words))) for each in clauses]
    torch.manual_seed(0)
    torch.set_flush_denormal(True)  # Rare features make Adam's moments denormal, which slows a CPU severalfold.
    network = Network(inputs[0][0].size(1), len(words))
    starts = range(0, len(clauses), CLAUSES_IN_A_BATCH)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=EPOCHS * len(starts))
    for epoch in range(EPOCHS):
        order = random.Random(epoch).sample(range(len(clauses)), len(clauses))
        for batch in (order[start : start + CLAUSES_IN_A_BATCH] for start in starts):
            passages, said = zip(*(inputs[number] for number in batch), strict=True)
            sizes = torch.tensor([len(own) for own in passages])
            gold = torch.tensor([is_marked for number in batch for is_marked in clauses[number].is_marked])
            weights = torch.tensor([1.0 if any(clauses[number].is_marked) else UNADDRESSED for number in batch])
            scores = network(torch.cat(passages), torch.stack(said), sizes)
            optimizer.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(
                scores, gold.float(), weights.repeat_interleave(sizes)
            ).backward()
            optimizer.step()
            schedule.step()
    arrays = {name: getattr(network, name).weight.T for name in ("hidden", "wishes", "sorts")}
    arrays |= {"bias": network.hidden.bias, "output": network.output.weight[0]}
    rounded = {name: np.round(values.detach().double().numpy(), 3).tolist() for name, values in arrays.items()}
    return {"marks": list(marks), "words": list(words)} | rounded


def ranker_examples(corpus: Corpus) -> list[Example]:
    """Returns the ranker's training examples: written ones, and NLI4CT's without their section.

    Versions with a wrong number are skipped, since they have the same evidence as the correct sentence.
    """
    written = [each for each in corpus.written_train if not any(mark.kind == "number" for mark in each.marks or ())]
    extracts = [
        replace(each, query=replace(each.query, section=None))
        for each in corpus.train
        if each.evidence and len(each.evidence) <= MOST_LINES_OF_AN_EXTRACT and not each.query.secondary
    ]
    return written + extracts[:EXTRACTS]


def fitted_ranker(corpus: Corpus) -> dict[str, Any]:
    """Fits the network that ranks a record's passages for a clause."""
    return fit_network(list(ranked_clauses(tqdm(ranker_examples(corpus), desc="Passages"))))


if __name__ == "__main__":
    run_command(partial(fit_and_write, "fit_ranker", fitted_ranker, passage_weights))
