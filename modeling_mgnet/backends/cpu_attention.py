"""Computes attention with plain matrix products where PyTorch's fused CPU kernel is slow: bfloat16, and dropout."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface, PreTrainedModel
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

NAME = "ctr_encoder"
ENCODERS = ("bert", "roberta", "modernbert")
CHANCES = 2**16


def kept_at_random(like: Tensor, dropout: float) -> Tensor:
    """Returns a dropout mask shaped like `like`. For speed, each 64-bit random number serves four elements."""
    bits = torch.empty(-(-like.numel() // 4), dtype=torch.int64, device=like.device).random_(-(2**63), None)
    kept = bits.view(torch.int16)[: like.numel()].view(like.shape) >= round(dropout * CHANCES) - CHANCES // 2
    return kept.view(torch.uint8).to(like.dtype)


def attend(scores: Tensor, value: Tensor, allowed: Tensor | None, dropout: float) -> Tensor:
    """Applies softmax, dropout and the product with `value`.

    `scores` is (sequences, heads, tokens, tokens), and is masked in place where `allowed` is False.
    """
    if allowed is not None:
        scores += torch.where(allowed, 0.0, torch.finfo(scores.dtype).min).to(scores.dtype)
    weights = scores.softmax(dim=-1)
    if dropout:
        return (weights * kept_at_random(weights, dropout)) @ (value / (1 - dropout))
    return weights @ value


def encoder_attention(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    dropout: float = 0.0,
    scaling: float | None = None,
    **others: Any,
) -> tuple[Tensor, None]:
    if not query.is_cpu or (value.dtype == torch.float32 and not dropout):
        return sdpa_attention_forward(module, query, key, value, attention_mask, dropout, scaling, **others)
    # The library's heads are strided, which makes the products three times slower.
    scores = (query.contiguous() * (scaling or query.size(-1) ** -0.5)) @ key.contiguous().mT
    return attend(scores, value.contiguous(), attention_mask, dropout).transpose(1, 2).contiguous(), None


def use_encoder_attention(backbone: PreTrainedModel) -> None:
    if backbone.config.model_type in ENCODERS and not getattr(backbone.config, "is_decoder", False):
        AttentionInterface.register(NAME, encoder_attention)
        AttentionMaskInterface.register(NAME, sdpa_mask)
        backbone.set_attn_implementation(NAME)
