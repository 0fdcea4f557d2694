"""The terms of both papers' losses, and one that ranks opposed statements."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import torch
from pydantic import PositiveFloat
from torch import Tensor
from torch.nn import functional

from mgnet_ctr.modeling_mgnet.checked_values import Weight
from mgnet_ctr.modeling_mgnet.members.member_base import UNREAD, MemberOutput
from mgnet_ctr.statements.query import FALSE, TRUE

IGNORED = -100

Gather = Callable[[Tensor], Tensor]
"""Joins a tensor's rows from all processes, keeping the gradient."""


def verdict_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Computes equation 20. It divides by all cases, labelled or not, to agree across processes and accumulation."""
    return functional.cross_entropy(logits, labels, ignore_index=IGNORED, reduction="sum") / len(labels)


def without_labels(logits: Tensor, left_out: Tensor) -> Tensor:
    """Takes each case's `left_out` label out of its softmax. `logits` is (cases, labels) and `left_out` (cases,)."""
    return logits.masked_fill(left_out[:, None] == torch.arange(logits.size(1), device=logits.device), -1e4)


def sequence_loss(log_likelihoods: Tensor, lengths: Tensor, labels: Tensor) -> Tensor:
    """Computes T5's per-token cross-entropy.

    It divides by the mean label length, since dividing each label by its own length would favour the shorter one.
    """
    total = functional.nll_loss(log_likelihoods, labels, ignore_index=IGNORED, reduction="sum")
    return total / (len(labels) * lengths.float().mean())


def evidence_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Computes equation 21: binary cross-entropy, averaged over each case's lines and then over cases."""
    counted = (labels != IGNORED) & (logits != UNREAD)
    losses = functional.binary_cross_entropy_with_logits(logits, (labels == 1).float(), reduction="none")
    return ((losses * counted).sum(dim=1) / counted.sum(dim=1).clamp(min=1)).mean()


def log_likelihoods(features: Tensor, labels: Tensor, temperature: float) -> tuple[Tensor, Tensor]:
    """Returns the log-softmax of the rows' similarities, and the mask of positive pairs. Both are (batch, batch)."""
    features = functional.normalize(features.float(), dim=-1)
    itself = torch.eye(len(labels), dtype=torch.bool, device=labels.device)
    similarities = (features @ features.T / temperature).masked_fill(itself, -1e9)
    return similarities.log_softmax(dim=-1), (labels[:, None] == labels) & ~itself & (labels != IGNORED)


def contrastive_loss(features: Tensor, labels: Tensor, temperature: float) -> Tensor:
    """Computes Gunel et al.'s supervised contrastive loss, averaged over anchors. One without positives adds 0."""
    likelihoods, positives = log_likelihoods(features, labels, temperature)
    return -((likelihoods * positives).sum(dim=1) / positives.sum(dim=1).clamp(min=1)).mean()


def pair_contrastive_loss(features: Tensor, labels: Tensor, temperature: float) -> Tensor:
    """Computes INF-UFRGS's equation 2, with the mean inside the logarithm, divided by batch size like equation 3."""
    likelihoods, positives = log_likelihoods(features, labels, temperature)
    counts = positives.sum(dim=1)
    means = likelihoods.masked_fill(~positives, -1e9).logsumexp(dim=1) - counts.clamp(min=1).log()
    return -(means * (counts > 0)).mean()


def ranking_loss(logits: Tensor, labels: Tensor, pairs: Tensor) -> Tensor:
    """Computes a pairwise loss that ranks the true statement of a pair above the false one.

    The two are worded alike, so the model has to use the premise.
    """
    truth = logits[:, TRUE] - logits[:, FALSE]
    opposed = (pairs[:, None] == pairs) & (labels[:, None] == TRUE) & (labels == FALSE)
    return (functional.softplus(truth - truth[:, None]) * opposed).sum() * 2 / len(labels)


@dataclass(frozen=True)
class Objective:
    """The weight of each term.

    THiFLY's equation 20 is verdict=1; 21 is evidence=1; 22 is verdict=1, evidence=λ; 23 is verdict=γ, contrastive=1-γ.
    INF-UFRGS's equation 4 is pair_contrastive=1, line_verdict=α.
    """

    verdict: Weight = 0.0
    evidence: Weight = 0.0
    contrastive: Weight = 0.0
    ranking: Weight = 0.0
    sequence: Weight = 0.0
    line_verdict: Weight = 0.0
    pair_contrastive: Weight = 0.0
    l1: Weight = 0.0
    temperature: PositiveFloat = 0.3
    labels_in_data: Literal[2, 3] = 3
    """Set to 2 for data without NotAddressed, so that a three-label member does not learn never to predict it."""

    @property
    def trains_labels(self) -> bool:
        return bool(self.verdict or self.sequence or self.line_verdict)

    def __call__(self, output: MemberOutput, targets: dict[str, Tensor], gather: Gather) -> Tensor:
        labels = targets["labels"]

        def contrasted(loss: Callable[[Tensor, Tensor, float], Tensor]) -> Tensor:
            return loss(gather(output["features"]), gather(targets["groups"]), self.temperature)

        def verdicts() -> Tensor:
            return without_labels(output["logits"][:, : self.labels_in_data], targets["left_out"])

        terms: list[tuple[float, Callable[[], Tensor]]] = [
            (self.verdict, lambda: verdict_loss(verdicts(), labels)),
            (self.evidence, lambda: evidence_loss(output["evidence_logits"], targets["evidence_labels"])),
            (self.contrastive, lambda: contrasted(contrastive_loss)),
            (self.ranking, lambda: ranking_loss(output["logits"], labels, targets["pairs"])),
            (self.sequence, lambda: sequence_loss(output["logits"], output["label_lengths"], labels)),
            (self.line_verdict, lambda: verdict_loss(output["line_logits"], labels)),
            (self.pair_contrastive, lambda: contrasted(pair_contrastive_loss)),
            (self.l1, lambda: output["head_magnitude"]),
        ]
        return torch.stack([weight * term() for weight, term in terms if weight]).sum()
