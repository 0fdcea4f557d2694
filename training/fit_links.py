"""Fits the arithmetic's link model, and writes it to arithmetic/linking/link_weights.py."""

import random
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from tqdm.auto import tqdm

from mgnet_ctr.arithmetic.linking import link_weights
from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, Example
from mgnet_ctr.training.command import run_command
from mgnet_ctr.training.examples.corpus import Corpus
from mgnet_ctr.training.examples.instances import pair_key
from mgnet_ctr.training.fitted_files import fit_and_write
from mgnet_ctr.training.generation.generate import generate_examples
from mgnet_ctr.training.linking.link_targets import (
    LinkTarget,
    link_targets,
    with_a_wrong_number,
    with_marks,
    with_swapped_arms,
)
from mgnet_ctr.training.linking.word_doubts import fit_word_doubts

GENERATED = {"records": 1500, "extracts": 1000}
NETWORKS, UNITS, EPOCHS, FIGURES_IN_A_BATCH = 3, 40, 10, 256


def link_examples(corpus: Corpus) -> list[Example]:
    examples = corpus.train + corpus.written_train
    for kind, count in GENERATED.items():
        examples += generate_examples(corpus.trials(kind), min(count, corpus.limit or count), 0)
    sound = {pair_key(example): example for example in examples if example.label == ENTAILMENT}
    marked = [with_marks(example, sound.get(pair_key(example))) for example in examples]
    chance = random.Random(0)
    written = [each for each in marked if each.label != CONTRADICTION and each.query.context]
    changed = [with_a_wrong_number(each, chance) for each in written * 2] + list(map(with_swapped_arms, written))
    return marked + [each for each in changed if each]


def _loss(network: nn.Module, batch: Sequence[LinkTarget]) -> Tensor:
    """Returns the weighted mean negative log-probability that a figure links to a cell that its label allows."""
    scores = network(torch.from_numpy(np.concatenate([target.features for target in batch])))[:, 0]
    rows = [nn.functional.pad(own, (0, 1)) for own in scores.split([len(target.features) for target in batch])]
    padded = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1e4)
    allowed = nn.utils.rnn.pad_sequence([torch.from_numpy(target.allowed) for target in batch], batch_first=True)
    surprise = padded.logsumexp(1) - padded.masked_fill(~allowed, -1e4).logsumexp(1)
    return (surprise * torch.tensor([target.weight for target in batch])).mean()


def fit_network(targets: list[LinkTarget], seed: int) -> list[np.ndarray]:
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)  # Rare features make Adam's moments denormal, which slows a CPU severalfold.
    network = nn.Sequential(nn.Linear(targets[0].features.shape[1], UNITS), nn.ReLU(), nn.Linear(UNITS, 1, bias=False))
    starts = range(0, len(targets), FIGURES_IN_A_BATCH)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.02, total_steps=EPOCHS * len(starts))
    for epoch in range(EPOCHS):
        order = random.Random(f"{seed} {epoch}").sample(targets, len(targets))
        for start in starts:
            optimizer.zero_grad()
            _loss(network, order[start : start + FIGURES_IN_A_BATCH]).backward()
            optimizer.step()
            schedule.step()
    return [weight.detach().double().numpy() for weight in network.parameters()]


def fitted_links(corpus: Corpus) -> dict[str, Any]:
    """Fits the network that links figures to cells."""
    examples = link_examples(corpus)
    natural = {each.id for each in corpus.train + corpus.written_train}  # Templates repeat a few words too often.
    doubts = fit_word_doubts(each for each in examples if each.id in natural)
    targets = [target for example in tqdm(examples, desc="Linking") for target in link_targets(example, doubts)]
    hidden, bias, output = zip(*(fit_network(targets, seed) for seed in range(NETWORKS)), strict=True)
    # The hidden layers are concatenated into one network, whose score is the mean of the networks' scores.
    weights = {
        "hidden": np.concatenate(hidden).T,
        "bias": np.concatenate(bias),
        "output": np.hstack(output)[0] / NETWORKS,
    }
    return {name: values.round(3).tolist() for name, values in weights.items()} | {"doubts": doubts}


if __name__ == "__main__":
    run_command(partial(fit_and_write, "fit_links", fitted_links, link_weights))
