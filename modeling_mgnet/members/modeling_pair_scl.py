"""PairSCL and EvidenceSCL (INF-UFRGS, section 3.2): each line is judged against the statement on its own."""

from collections.abc import Sequence
from typing import Any, Literal

import torch
from torch import Tensor, nn

from mgnet_ctr.modeling_mgnet.members.member_base import (
    UNREAD,
    Features,
    Member,
    MemberConfig,
    MemberOutput,
    SequenceLength,
)
from mgnet_ctr.modeling_mgnet.members.member_input import MemberInput, TextForm
from mgnet_ctr.statements.query import FALSE, NEUTRAL, TRUE
from mgnet_ctr.trials.errors import InputError


class PairSCLConfig(MemberConfig):
    model_type = "ctr-pairscl"
    head_settings = (*MemberConfig.head_settings, "line_labels", "aggregation")

    max_length: SequenceLength = 128
    finds_evidence: bool = True
    line_labels: Literal[2, 3] = 3
    """With 3, a line that is not evidence is neutral. With 2, a second classifier finds the evidence."""
    aggregation: Literal["unanimous", "majority"] = "unanimous"
    """Contradiction if every line says so, or the label that most lines give."""

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        if self.verdict_labels != 2 or not self.finds_evidence:
            raise InputError(f"{self.model_type} always gives two verdict_labels and finds_evidence.")

    @property
    def text_form(self) -> TextForm:
        return "lines"


class EvidenceSCLConfig(PairSCLConfig):
    model_type = "ctr-evidencescl"


def joined(first: Tensor, second: Tensor) -> Tensor:
    """The form of equation 1."""
    return torch.cat([first, second, first - second, first * second], dim=-1)


class CrossAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.projection = nn.Sequential(nn.Linear(4 * width, width), nn.ReLU())

    def forward(self, line: Tensor, in_line: Tensor, statement: Tensor, in_statement: Tensor) -> Tensor:
        """Token states (pairs, tokens, width) and their masks, to Z of equation 1, (pairs, 8 width)."""
        affinity = line @ statement.transpose(1, 2)
        return joined(
            self._pooled(line, in_line, affinity, statement, in_statement),
            self._pooled(statement, in_statement, affinity.transpose(1, 2), line, in_line),
        )

    def _pooled(self, own: Tensor, in_own: Tensor, affinity: Tensor, other: Tensor, in_other: Tensor) -> Tensor:
        attended = affinity.masked_fill(~in_other[:, None], -torch.inf).softmax(dim=-1) @ other
        states = self.projection(joined(own, attended)) * in_own[..., None]  # After ReLU, zeros cannot win the maximum.
        return torch.cat([states.sum(dim=1) / in_own.sum(dim=1, keepdim=True), states.amax(dim=1)], dim=-1)


class PairSCLModel(Member):
    config: PairSCLConfig

    def build_heads(self) -> None:
        width = self.config.backbone_config.hidden_size
        self.cross_attention = CrossAttention(width)
        self.line_classifier = nn.Linear(8 * width, self.config.line_labels)
        if self.config.line_labels == 2:
            self.evidence_classifier = nn.Linear(8 * width, 1)

    def encode(self, text: MemberInput) -> Features:
        room = self.config.max_length - self.text_encoder.pair_overhead
        texts = self.text_encoder([text.statement, *text.lines])
        sequences = [self.text_encoder.single(ids[:room]) for ids in texts]
        types = [[0] * len(ids) for ids in sequences]
        return {"input_ids": sequences, "token_type_ids": types, "line_count": len(text.lines)}

    def collate(self, features: Sequence[Features]) -> dict[str, Tensor]:
        return super().collate(features) | {"line_counts": torch.tensor([case["line_count"] for case in features])}

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        line_counts: Tensor,
        token_type_ids: Tensor | None = None,
        lower_states: Tensor | None = None,
    ) -> MemberOutput:
        """Each case's sequences are its statement and then its `line_counts` lines."""
        states = self.token_states(input_ids, attention_mask, token_type_ids, lower_states)
        with torch.autocast(states.device.type, enabled=False):
            places = torch.arange(max(1, int(line_counts.max())), device=states.device)
            present = places < line_counts[:, None]  # (cases, lines)
            starts = ((line_counts + 1).cumsum(0) - line_counts - 1)[:, None]
            lines, statements = (starts + 1 + places)[present], starts.expand_as(present)[present]
            mask = attention_mask.bool()
            pairs = self.cross_attention(states[lines], mask[lines], states[statements], mask[statements])

            line_logits = self.line_classifier(pairs)  # Equation 3
            if self.config.line_labels == 2:
                relevance = self.evidence_classifier(pairs)[:, 0]
            else:
                relevance = line_logits[:, :NEUTRAL].amax(dim=1) - line_logits[:, NEUTRAL]
            by_case = line_logits.new_zeros(*present.shape, line_logits.size(1)).index_put((present,), line_logits)
            heads = (self.cross_attention.get_parameter("projection.0.weight"), self.line_classifier.weight)
            return MemberOutput(
                logits=(unanimous_logits if self.config.aggregation == "unanimous" else majority_logits)(
                    by_case, present
                ),
                evidence_logits=states.new_full(present.shape, UNREAD).masked_scatter(present, relevance),
                features=pairs,
                line_logits=line_logits,
                head_magnitude=torch.cat([weight.flatten() for weight in heads]).abs().mean(),
            )


class EvidenceSCLModel(PairSCLModel):
    """The same network, whose contrastive loss separates evidence from the rest (section 4.1)."""

    config: EvidenceSCLConfig
    contrasts_evidence = True


def unanimous_logits(logits: Tensor, present: Tensor) -> Tensor:
    """The least convinced line's margin for Contradiction, which is positive only if every line gives that label."""
    margins = logits[..., FALSE] - logits[..., TRUE:].amax(dim=-1)
    least = margins.masked_fill(~present, torch.inf).amin(dim=1).nan_to_num(posinf=0.0)
    return torch.stack([least, torch.zeros_like(least)], dim=1)


def majority_logits(logits: Tensor, present: Tensor) -> Tensor:
    """Neutral lines abstain. The mean probability is worth less than one vote, and so only breaks ties."""
    votes = nn.functional.one_hot(logits.argmax(dim=-1), logits.size(-1)) * present[..., None]
    mean = (logits.softmax(dim=-1) * present[..., None]).sum(dim=1) / present.sum(dim=1, keepdim=True).clamp(min=1)
    return (votes.sum(dim=1) + mean + 1e-6)[:, :NEUTRAL].log()
