"""Rebuilds one member's wide encoder in int8, for inference on x86 processors.

The backbone is loaded as it is stored and read one layer at a time, so no float32 copy of it is ever held.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn
from transformers import PreTrainedConfig

from mgnet_ctr.modeling_mgnet.backends.backbones import LAYER_LISTS, children_of_kind
from mgnet_ctr.modeling_mgnet.backends.deberta_attention import FusedDisentangledAttention
from mgnet_ctr.modeling_mgnet.backends.int8_product import NARROWEST
from mgnet_ctr.modeling_mgnet.backends.onednn_linear import onednn_product, x86_abilities
from mgnet_ctr.modeling_mgnet.backends.smoothed_linear import SmoothedInt8Linear
from mgnet_ctr.modeling_mgnet.members.member_base import Member

SAMPLE = (
    "Design: phase 3, randomized, double-blind. Excluded from the trial: pregnancy, or surgery within 4 weeks. "
    "Primary outcome: Change in Pain Score (Week 12): Fictumab mean -2.4 (SD 1.9), Placebo -1.1; p = 0.003. "
    "Nausea: 62/200 (31.0%).",
    "Adults who took the drug had no less pain than those on placebo, and few stopped it.",
)
"""A premise and a statement on a fictional trial, which show the layers how large their inputs are."""


def has_int8_form(backbone_config: PreTrainedConfig) -> bool:
    is_known = backbone_config.model_type in LAYER_LISTS
    return is_known and backbone_config.hidden_size >= NARROWEST and bool(x86_abilities())


@torch.no_grad()
def to_int8_form(member: Member) -> None:
    """Merges the adapters and quantises the linear layers, in place. No other member may share the backbone."""
    backbone: Any = member.backbone
    backbone.set_input_embeddings(_StoredEmbeddings(backbone.get_input_embeddings().weight.data))
    if attentions := [each for each in backbone.modules() if isinstance(each, FusedDisentangledAttention)]:
        positions = backbone.encoder.get_rel_embedding().float()
        for attention in attentions:
            _Int8Attention.take_over(attention, positions)
    for kind in (LoraLayer, nn.Linear):
        for parent, name, layer in children_of_kind(backbone, kind):
            setattr(parent, name, SmoothedInt8Linear(partial(_float_weights, [layer])))
    backbone.float()
    ids, _ = member.text_encoder.pair(*member.text_encoder(SAMPLE))
    with torch.autocast("cpu", enabled=False):
        backbone(torch.tensor([ids[: member.config.max_length]]))


def _float_weights(layers: Sequence[Any]) -> tuple[Tensor, Tensor]:
    """Returns a new float32 weight and bias that give the layers' outputs side by side, with their adapters merged."""
    sizes = [layer.out_features for layer in layers]
    weight, bias = torch.empty(sum(sizes), layers[0].in_features), torch.zeros(sum(sizes))
    for layer, own_weight, own_bias in zip(layers, weight.split(sizes), bias.split(sizes), strict=True):
        own_weight.copy_(layer.weight)
        if layer.bias is not None:
            own_bias.copy_(layer.bias)
        if isinstance(layer, LoraLayer):
            up, down = (matrix["default"].weight for matrix in (layer.lora_B, layer.lora_A))
            own_weight.addmm_(up, down, alpha=layer.scaling["default"])
    return weight, bias


class _StoredEmbeddings(nn.Module):
    """Reads word embeddings from the mapped file, so that only the rows in use take memory."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.table = table

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(ids, self.table).float()


class _Int8Attention(FusedDisentangledAttention):
    """Projects queries, keys and values in one product, and attends in bfloat16 where the processor has it."""

    together: SmoothedInt8Linear

    @classmethod
    def take_over(cls, attention: Any, positions: Tensor) -> None:
        attention.__class__ = cls
        layers = [attention._modules.pop(name) for name in ("query_proj", "key_proj", "value_proj")]
        attention.head_dtype = torch.bfloat16 if x86_abilities().get("avx512_bf16") else torch.float32
        attention.together = SmoothedInt8Linear(partial(_float_weights, layers))
        # Positions are unlike the sample's tokens, so they are projected exactly.
        queries, keys = onednn_product(positions, *_float_weights(layers[:2])).chunk(2, dim=-1)
        attention._projected = attention.heads(keys), attention.heads(queries)

    def projections(self, states: Tensor) -> Sequence[Tensor]:
        return self.together(states).chunk(3, dim=-1)
