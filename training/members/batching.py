"""Encodes instances as dataset rows, and samples and collates them into batches."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from datasets import Dataset
from torch import Tensor
from torch.utils.data import Sampler

from mgnet_ctr.modeling_mgnet.members.member_base import Features, Member
from mgnet_ctr.modeling_mgnet.members.token_ids import padded
from mgnet_ctr.pipelines.member_inputs import encoded
from mgnet_ctr.training.examples.instances import Instance
from mgnet_ctr.training.losses import IGNORED
from mgnet_ctr.training.members.lower_cache import LowerCache

TARGETS = ("labels", "evidence_labels", "pairs", "groups", "left_out")
BATCHES_SORTED_TOGETHER = 25


def instance_rows(member: Member, instances: Sequence[Instance]) -> list[Features]:
    pairs: dict[str, int] = {}
    return [
        encoded(member, instance.case)
        | {
            "label": instance.label,
            "left_out": IGNORED if instance.left_out is None else instance.left_out,
            "line_labels": instance.evidence_labels,
            "pair": pairs.setdefault(instance.pair, len(pairs)),
        }
        for instance in instances
    ]


@dataclass
class Collator:
    member: Member
    cache: LowerCache | None = None

    def __call__(self, rows: Sequence[Features]) -> dict[str, Tensor]:
        batch = self.member.collate(rows)
        if self.cache:
            batch["lower_states"] = self.cache.states(rows, batch["input_ids"].size(1))
        labels = torch.tensor([row["label"] for row in rows])
        evidence_labels = padded([row["line_labels"] for row in rows], IGNORED)
        return batch | {
            "labels": labels,
            "evidence_labels": evidence_labels,
            "groups": evidence_labels[:, 0] if self.member.contrasts_evidence else labels,
            "left_out": torch.tensor([row["left_out"] for row in rows]),
            "pairs": torch.tensor([row["pair"] for row in rows]),
        }


class PairSampler(Sampler[int]):
    """Shuffles so that the statements of a pair share a batch, and a batch holds sequences of similar length."""

    def __init__(self, dataset: Dataset, batch_size: int, seed: int) -> None:
        self.widths = [max(map(len, sequences)) for sequences in dataset["input_ids"]]
        by_pair: dict[int, list[int]] = {}
        for number, pair in enumerate(dataset["pair"]):
            by_pair.setdefault(pair, []).append(number)
        self.groups = list(by_pair.values())
        self.batch_size = batch_size
        self.seed = seed
        self.epoch = 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return len(self.widths)

    def __iter__(self) -> Iterator[int]:
        chance = random.Random(f"{self.seed} {self.epoch}")
        couples = [group[start : start + 2] for group in self.groups for start in range(0, len(group) - 1, 2)]
        singles = sorted((group[-1] for group in self.groups if len(group) % 2), key=self.widths.__getitem__)
        couples += [singles[start : start + 2] for start in range(0, len(singles) - 1, 2)]
        chance.shuffle(couples)

        order: list[int] = []
        stretch = max(1, self.batch_size * BATCHES_SORTED_TOGETHER // 2)
        for start in range(0, len(couples), stretch):
            by_width = sorted(couples[start : start + stretch], key=lambda couple: max(self.widths[n] for n in couple))
            order += [number for couple in by_width for number in couple]
        order += singles[-1:] * (len(singles) % 2)
        whole = len(order) - len(order) % self.batch_size
        batches = [order[start : start + self.batch_size] for start in range(0, whole, self.batch_size)]
        chance.shuffle(batches)
        return iter([number for batch in batches for number in batch] + order[whole:])
