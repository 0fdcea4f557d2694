"""DeBERTa-v3's attention with the same result for less work.

The library scores every token against all 512 relative positions, copies those for each example, and gathers.
A sequence of T tokens has only 2T - 1 distances, and a strided view picks them out without a gather.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from transformers.models.deberta_v2.modeling_deberta_v2 import DisentangledSelfAttention

from mgnet_ctr.modeling_mgnet.backends.cpu_attention import attend


def by_distance(scores: Tensor) -> Tensor:
    """Maps scores by distance (..., T, 2T - 1) to (..., T, T), where result[i, j] is scores[i, j - i + T - 1]."""
    length = scores.size(-2)
    if length == 1:
        return scores
    skewed = scores.flatten(-2)[..., length - 1 : -1]
    return skewed.unflatten(-1, (length, 2 * length - 2))[..., :length]


class FusedDisentangledAttention(DisentangledSelfAttention):
    _projected: tuple[Tensor, Tensor] | None = None
    head_dtype: torch.dtype | None = None
    """The precision in which the heads attend. None keeps that of their input."""

    def projections(self, states: Tensor) -> Sequence[Tensor]:
        return self.query_proj(states), self.key_proj(states), self.value_proj(states)

    def heads(self, states: Tensor) -> Tensor:
        """Reshapes (..., tokens, width) to (..., heads, tokens, head width).

        The result is contiguous, since strided heads make the products three times slower.
        """
        heads = states.unflatten(-1, (self.num_attention_heads, -1)).transpose(-2, -3)
        return heads.to(self.head_dtype or heads.dtype, memory_format=torch.contiguous_format, copy=True)

    def projected_positions(self, embeddings: Tensor, rows: Tensor) -> tuple[Tensor, Tensor]:
        """Projects these rows of the position embeddings as keys, in reverse order, and as queries.

        A frozen layer at inference projects all rows once and caches them.
        """
        if self.training or torch.is_grad_enabled() or any(weight.requires_grad for weight in self.parameters()):
            self._projected = None
            positions = self.pos_dropout(embeddings[rows])
            return self.heads(self.key_proj(positions.flip(0))), self.heads(self.query_proj(positions))
        projected = self._projected
        if projected is None or projected[0].device != embeddings.device:
            projected = self._projected = self.heads(self.key_proj(embeddings)), self.heads(self.query_proj(embeddings))
        return projected[0].index_select(1, rows.flip(0)), projected[1].index_select(1, rows)

    def forward(  # type: ignore[override]
        self,
        hidden_states: Tensor,
        attention_mask: Tensor,
        output_attentions: bool = False,
        *,
        relative_pos: Tensor,
        rel_embeddings: Tensor,
        **unused: Any,
    ) -> tuple[Tensor, None]:
        # The buckets of i - j, from -(T - 1) up to T - 1.
        buckets = torch.cat([relative_pos[0, 0].flip(0), relative_pos[0, 1:, 0]])
        span = self.pos_ebd_size
        keys, queries = self.projected_positions(rel_embeddings, (buckets + span).clamp(0, 2 * span - 1))
        scale = (3 * self.attention_head_size) ** -0.5
        query, key, value = map(self.heads, self.projections(hidden_states))
        query = query * scale

        # Transposing a whole tensor is three times quicker than reading across a strided one.
        bias = by_distance(torch.einsum("bhtd,hpd->bhtp", key * scale, queries)).contiguous().mT.contiguous()
        bias += by_distance(torch.einsum("bhtd,hpd->bhtp", query, keys))
        # The first token is never padding, so its row of the mask tells which keys are.
        allowed = attention_mask[:, :, :1].bool()
        if query.is_cpu or torch.is_grad_enabled():
            context = attend(bias.add_(query @ key.mT), value, allowed, self.dropout.p * self.training)
        else:
            bias.masked_fill_(~allowed, torch.finfo(bias.dtype).min)
            context = nn.functional.scaled_dot_product_attention(query, key, value, bias, scale=1.0)
        return context.transpose(1, 2).flatten(2), None


def fuse_deberta_attention(backbone: nn.Module) -> None:
    """Switches the attention layers that have DeBERTa-v3's settings to `FusedDisentangledAttention`."""
    for module in backbone.modules():
        if (
            type(module) is DisentangledSelfAttention
            and module.relative_attention
            and module.share_att_key
            and sorted(module.pos_att_type) == ["c2p", "p2c"]
        ):
            module.__class__ = FusedDisentangledAttention
