"""The losses. THiFLY's four are weightings of three terms; a fourth term ranks opposed statements."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from mgnet_ctr.modeling_mgnet.member_base import UNREAD, MemberOutput
from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, LABELS

IGNORED = -100
FALSE, TRUE = LABELS.index(CONTRADICTION), LABELS.index(ENTAILMENT)

Gather = Callable[[Tensor], Tensor]
"""Joins a tensor's rows from all processes, keeping the gradient."""


def verdict_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Equation 20. Dividing by all cases, labelled or not, keeps processes and accumulation steps consistent."""
    return functional.cross_entropy(logits, labels, ignore_index=IGNORED, reduction="sum") / len(labels)


def evidence_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Equation 21: the mean over each case's lines, then over cases."""
    counted = (labels != IGNORED) & (logits != UNREAD)
    losses = functional.binary_cross_entropy_with_logits(logits, (labels == 1).float(), reduction="none")
    return ((losses * counted).sum(dim=1) / counted.sum(dim=1).clamp(min=1)).mean()


def log_likelihoods(features: Tensor, labels: Tensor, temperature: float) -> tuple[Tensor, Tensor]:
    """How likely each anchor is to pick each other row, and which of those rows share its label."""
    features = functional.normalize(features.float(), dim=-1)
    itself = torch.eye(len(labels), dtype=torch.bool, device=labels.device)
    similarities = (features @ features.T / temperature).masked_fill(itself, -1e9)
    return similarities.log_softmax(dim=-1), (labels[:, None] == labels) & ~itself & (labels != IGNORED)


def contrastive_loss(features: Tensor, labels: Tensor, temperature: float) -> Tensor:
    """Gunel et al.'s supervised contrastive loss, as a mean over anchors. One without positives adds nothing."""
    likelihoods, positives = log_likelihoods(features, labels, temperature)
    return -((likelihoods * positives).sum(dim=1) / positives.sum(dim=1).clamp(min=1)).mean()


def ranking_loss(logits: Tensor, labels: Tensor, pairs: Tensor) -> Tensor:
    """Of two statements on one premise, the true one should score higher, which wording alone cannot bring about."""
    truth = logits[:, TRUE] - logits[:, FALSE]
    opposed = (pairs[:, None] == pairs) & (labels[:, None] == TRUE) & (labels == FALSE)
    return (functional.softplus(truth - truth[:, None]) * opposed).sum() * 2 / len(labels)


@dataclass(frozen=True)
class Objective:
    """The weight of each term.

    Equation 20 is verdict=1; 21 is evidence=1; 22 is verdict=1, evidence=λ; 23 is verdict=γ, contrastive=1-γ.
    """

    verdict: float = 0.0
    evidence: float = 0.0
    contrastive: float = 0.0
    temperature: float = 0.3
    ranking: float = 0.0

    def __call__(self, output: MemberOutput, targets: dict[str, Tensor], gather: Gather) -> Tensor:
        labels = targets["labels"]
        terms = []
        if self.verdict:
            terms.append(self.verdict * verdict_loss(output["logits"], labels))
        if self.evidence:
            terms.append(self.evidence * evidence_loss(output["evidence_logits"], targets["evidence_labels"]))
        if self.contrastive:
            terms.append(self.contrastive * contrastive_loss(gather(output["features"]), gather(labels), self.temperature))
        if self.ranking:
            terms.append(self.ranking * ranking_loss(output["logits"], labels, targets["pairs"]))
        return torch.stack(terms).sum()
