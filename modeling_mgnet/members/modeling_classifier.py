"""A verdict from the [CLS] token: the paper's baseline, and the shipped model's reader of short premises."""

from typing import Literal

import torch
from torch import Tensor, nn
from transformers.activations import ACT2FN

from mgnet_ctr.modeling_mgnet.backends.backbones import finish_first_token_only
from mgnet_ctr.modeling_mgnet.members.member_base import Features, Member, MemberConfig, MemberOutput
from mgnet_ctr.modeling_mgnet.members.member_input import MemberInput


class ClassifierConfig(MemberConfig):
    model_type = "ctr-classifier"

    head_activation: Literal["tanh", "gelu"] = "tanh"


class ClassifierModel(Member):
    config: ClassifierConfig

    @property
    def nli_labels(self) -> tuple[str, ...]:
        """For each output, the label of a pretrained NLI head that it can start from."""
        return ("contradiction", "entailment", "neutral")[: self.config.verdict_labels]

    def build_heads(self) -> None:
        finish_first_token_only(self.backbone)
        hidden = self.config.backbone_config.hidden_size
        self.head = nn.Sequential(
            nn.Linear(hidden, hidden), ACT2FN[self.config.head_activation], nn.Linear(hidden, len(self.nli_labels))
        )

    def encode(self, text: MemberInput) -> Features:
        statement, premise = self.text_encoder([text.statement, text.premise])
        room = self.config.max_length - self.text_encoder.pair_overhead
        statement = statement[: room * 3 // 4]
        premise = premise[: room - len(statement)]
        # Backbones trained on NLI expect the premise first; the paper puts the statement first.
        parts = (premise, statement) if self.config.reads == "evidence" else (statement, premise)
        ids, types = self.text_encoder.pair(*parts)
        return {"input_ids": [ids], "token_type_ids": [types]}

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        token_type_ids: Tensor | None = None,
        lower_states: Tensor | None = None,
    ) -> MemberOutput:
        summary = self.token_states(input_ids, attention_mask, token_type_ids, lower_states)[:, 0]
        with torch.autocast(summary.device.type, enabled=False):
            return MemberOutput(logits=self.head(summary), features=summary)
