"""Frozen linear layers in 8-bit integers, for training on x86 processors that are slow at bfloat16.

One scale for a whole tensor ruins DeBERTa, whose activations have a few very large channels. Here those channels
stay in float32, and every token and every output has a scale of its own.
"""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from mgnet_ctr.modeling_mgnet.backends.int8_product import NARROWEST, Int8Product

LARGE_CHANNELS = 16


class Int8Matrix:
    def __init__(self, weight: Tensor) -> None:
        """Quantises `weight`, which is (outputs, inputs)."""
        self.weight, self.product = weight, Int8Product(weight)

    def __call__(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.size(-1))
        large = rows.abs().amax(dim=0).topk(LARGE_CHANNELS).indices
        exact = rows[:, large] @ self.weight.index_select(1, large).T
        return self.product(rows.index_fill(1, large, 0), exact).unflatten(0, inputs.shape[:-1])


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


def use_int8(backbone: nn.Module) -> bool:
    """Switches the wide linear layers to int8, and returns whether there were any.

    The float32 weights stay, so what is saved does not change.
    """
    wide = [each for each in backbone.modules() if type(each) is nn.Linear and min(each.weight.shape) >= NARROWEST]
    for layer in wide:
        layer.__class__ = Int8Linear
        layer.rounded = Int8Weights(layer.weight.data)  # type: ignore[assignment]
    return bool(wide)
