import math

import pytest
import torch

from mgnet_ctr.modeling_mgnet.members.member_base import UNREAD, MemberOutput
from mgnet_ctr.training.losses import IGNORED, Objective, contrastive_loss, pair_contrastive_loss, ranking_loss

FEATURES = torch.randn(5, 4, generator=torch.Generator().manual_seed(0))
LABELS = torch.tensor([0, 0, 0, 1, 2])
"""The last two anchors have no positive."""


def likelihood(anchor, other, temperature):
    def similarity(row):
        return math.exp(torch.cosine_similarity(FEATURES[anchor], FEATURES[row], dim=0) / temperature)

    return similarity(other) / sum(similarity(row) for row in range(5) if row != anchor)


def test_both_contrastive_losses_follow_their_papers():
    positives = [[likelihood(anchor, other, 0.3) for other in range(3) if other != anchor] for anchor in range(3)]
    outside = sum(-sum(map(math.log, own)) / 2 for own in positives) / 5
    inside = sum(-math.log(sum(own) / 2) for own in positives) / 5
    assert contrastive_loss(FEATURES, LABELS, 0.3).item() == pytest.approx(outside)
    assert pair_contrastive_loss(FEATURES, LABELS, 0.3).item() == pytest.approx(inside)


@pytest.mark.parametrize("loss", [contrastive_loss, pair_contrastive_loss])
@pytest.mark.parametrize("size", [1, 3])
def test_a_batch_without_positives_has_no_loss_and_no_gradient(loss, size):
    features = FEATURES[:size].clone().requires_grad_()
    value = loss(features, torch.arange(size), 0.1)
    value.backward()
    assert value == 0
    assert not features.grad.any()


def test_equation_22_counts_only_lines_that_were_read():
    output = MemberOutput(
        logits=torch.tensor([[0.2, 0.8]]).log(), evidence_logits=torch.tensor([[0.0, math.log(3), UNREAD, 5.0]])
    )
    targets = {"labels": torch.tensor([1]), "evidence_labels": torch.tensor([[1, 0, 1, IGNORED]])}
    targets["left_out"] = torch.tensor([IGNORED])
    expected = -math.log(0.8) - 0.01 * (math.log(0.5) + math.log(0.25)) / 2
    assert Objective(verdict=1, evidence=0.01)(output, targets, lambda rows: rows).item() == pytest.approx(expected)


def test_ranking_compares_only_within_a_pair():
    logits, labels = torch.tensor([[0.0, 2.0], [0.0, 1.0]]), torch.tensor([1, 0])
    assert ranking_loss(logits, labels, torch.tensor([7, 7])).item() == pytest.approx(math.log1p(math.exp(-1)))
    assert ranking_loss(logits, labels, torch.tensor([7, 8])) == 0


def test_a_label_that_is_left_out_is_neither_raised_nor_lowered():
    logits = torch.tensor([[0.1, 0.3, 0.6], [0.1, 0.3, 0.6]]).log().requires_grad_()
    targets = {"labels": torch.tensor([0, 0]), "left_out": torch.tensor([2, IGNORED])}
    loss = Objective(verdict=1)(MemberOutput(logits=logits), targets, lambda rows: rows)
    loss.backward()
    assert loss.item() == pytest.approx(-(math.log(0.25) + math.log(0.1)) / 2)
    assert logits.grad[0, 2] == 0 < logits.grad[1, 2]
