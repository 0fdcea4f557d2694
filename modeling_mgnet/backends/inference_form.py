"""Rebuilds loaded members for speed. They give the same answers, and can no longer be trained, moved or saved."""

import copy
from collections.abc import Collection, Iterator
from typing import Any

import torch
from peft.tuners.lora import LoraLayer
from torch import nn

from mgnet_ctr.modeling_mgnet.backends.backbones import LAYER_LISTS, children_of_kind
from mgnet_ctr.modeling_mgnet.backends.int8_form import has_int8_form, to_int8_form
from mgnet_ctr.modeling_mgnet.backends.int8_linear import Int8Linear, Int8Weights
from mgnet_ctr.modeling_mgnet.backends.onednn_linear import PackedLinear, x86_abilities
from mgnet_ctr.modeling_mgnet.members.member_base import Member

MOST_MERGED_BYTES = 2**29
"""The size limit for merging several members' adapters, which gives each its own copy of the adapted layers."""


def to_inference_form(members: Collection[Member]) -> None:
    """Merges the adapters and packs the linear layers, in place, where possible. `members` must share one backbone."""
    first = next(iter(members))
    if len(members) == 1 and first.precision == torch.int8 and has_int8_form(first.backbone.config):
        to_int8_form(first)
        return
    adapted_bytes = sum(layer.weight.nbytes for _, _, layer in _children(members, LoraLayer))
    if len(members) == 1 or adapted_bytes <= MOST_MERGED_BYTES:
        for parent, name, layer in _children(members, LoraLayer):
            setattr(parent, name, _merged(layer))
    if _can_pack(first):
        packed: dict[int, nn.Module] = {}
        for parent, name, layer in _children(members, nn.Linear):
            if not isinstance(parent, nn.ModuleDict) and not isinstance(layer, Int8Linear):  # The dict holds adapters.
                if id(layer.weight) not in packed:
                    packed[id(layer.weight)] = PackedLinear(layer)
                setattr(parent, name, packed[id(layer.weight)])


def _children(members: Collection[Member], kind: type) -> Iterator[tuple[nn.Module, str, Any]]:
    for member in members:
        yield from children_of_kind(member.backbone, kind)


def _merged(adapted: Any) -> nn.Module:
    """Returns a new linear layer with the adapter merged in. PEFT's merge would overwrite the shared weight."""
    base = adapted.get_base_layer()
    up, down = (matrix["default"].weight.to(base.weight.dtype) for matrix in (adapted.lora_B, adapted.lora_A))
    weight = torch.addmm(base.weight, up, down, alpha=adapted.scaling["default"])
    layer = copy.deepcopy(base, {id(base.weight): nn.Parameter(weight, requires_grad=False)})
    if isinstance(layer, Int8Linear):
        layer.rounded = Int8Weights(weight)
    return layer


def _can_pack(member: Member) -> bool:
    """Whether the linear layers can be packed: the CPU supports their dtype, and the architecture is a known one.

    Other architectures may read a layer's `weight` directly.
    """
    abilities = x86_abilities() if member.device.type == "cpu" else {}
    is_native = {torch.float32: abilities.get("avx2"), torch.bfloat16: abilities.get("avx512_bf16")}
    return member.backbone.config.model_type in LAYER_LISTS and bool(is_native.get(member.backbone.dtype))
