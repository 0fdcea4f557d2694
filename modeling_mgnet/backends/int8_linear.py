"""Frozen linear layers in 8-bit integers, for x86 processors that are slow at bfloat16.

One scale for a whole tensor ruins DeBERTa, whose activations have a few very large channels. Here those channels
stay in float32, and every token and every output has a scale of its own.
"""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

LARGE_CHANNELS = 16
NARROWEST = 768
"""The smallest layer width to quantise. Below it, quantising the input costs as much as int8 saves."""


class Int8Matrix:
    def __init__(self, weight: Tensor) -> None:
        """Quantises `weight`, which is (outputs, inputs), with one scale for each output."""
        self.weight = weight
        # AVX2 adds two neighbouring products in 16 bits, so two neighbouring weights must fit in 8 together.
        sums = weight[:, 1:] + weight[:, :-1]
        self.steps = torch.maximum(sums.abs_().amax(dim=1), weight.abs().amax(dim=1)).clamp_(min=1e-12) / 127
        self.packed = torch.ops.onednn.qlinear_prepack((weight / self.steps[:, None]).round_().to(torch.int8), None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)

    def __call__(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.size(-1))
        sizes = rows.abs()
        large = sizes.amax(dim=0).topk(LARGE_CHANNELS).indices
        steps = sizes.index_fill_(1, large, 0).amax(dim=1, keepdim=True).clamp_(min=1e-30) / 127
        rounded = torch.div(rows, steps, out=sizes).index_fill_(1, large, 0).add_(128.5).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, 128, self.packed, self.steps, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        product.mul_(steps).addmm_(rows[:, large], self.weight.index_select(1, large).T.float())
        return product.unflatten(0, inputs.shape[:-1])


class Int8Weights:
    """A layer's int8 matrices, quantised on first use and shared by all members on the backbone."""

    def __init__(self, weight: Tensor) -> None:
        self.weight = weight

    def __deepcopy__(self, memo: dict[int, Any]) -> Int8Weights:
        return self

    @cached_property
    def forwards(self) -> Int8Matrix:
        return Int8Matrix(self.weight)

    @cached_property
    def backwards(self) -> Int8Matrix:
        return Int8Matrix(self.weight.T.contiguous())


class _Product(torch.autograd.Function):
    """An int8 matrix product whose gradient ignores the rounding (a straight-through estimator)."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, weights: Int8Weights) -> Tensor:
        context.weights = weights
        return weights.forwards(inputs)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:  # type: ignore[override]
        return context.weights.backwards(gradient.contiguous()), None


class Int8Linear(nn.Linear):
    rounded: Int8Weights

    def forward(self, inputs: Tensor) -> Tensor:
        if self.weight.requires_grad or not inputs.is_cpu or torch.is_autocast_enabled("cpu"):
            return super().forward(inputs)
        product = _Product.apply(inputs, self.rounded)
        return product if self.bias is None else product + self.bias


class CompactInt8Linear(nn.Module):
    """An int8 layer for inference only. It keeps the weight in float16, as only the large channels still read it."""

    def __init__(self, layer: Int8Linear) -> None:
        super().__init__()
        self.matrix, self.bias = Int8Matrix(layer.weight.data), layer.bias
        self.matrix.weight = layer.weight.data.half()

    def forward(self, inputs: Tensor) -> Tensor:
        product = self.matrix(inputs.float())  # Under a caller's autocast they come in bfloat16.
        return product if self.bias is None else product + self.bias


def use_int8(backbone: nn.Module) -> bool:
    """Switches the wide linear layers to int8, and returns whether there were any.

    The float32 weights stay, so what is saved does not change.
    """
    wide = [each for each in backbone.modules() if type(each) is nn.Linear and min(each.weight.shape) >= NARROWEST]
    for layer in wide:
        layer.__class__ = Int8Linear
        layer.rounded = Int8Weights(layer.weight.data)  # type: ignore[assignment]
    return bool(wide)
