"""Linear layers through oneDNN on x86. PyTorch sends float32 to MKL, which runs at half speed on AMD's AVX-512."""

from typing import Any

import torch
from torch import Tensor, nn


def x86_abilities() -> dict[str, Any]:
    """Returns the CPU's capabilities, or an empty dict unless oneDNN can run on it with AVX2 or better."""
    abilities = dict(torch.cpu.get_capabilities())
    return abilities if abilities.get("avx2") and torch.backends.mkldnn.is_available() else {}


def onednn_product(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        context.save_for_backward(inputs if weight.requires_grad else None, weight)
        return onednn_product(inputs, weight, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:  # type: ignore[override]
        inputs, weight = context.saved_tensors
        for_inputs, for_weight, for_bias = context.needs_input_grad
        rows = gradient.reshape(-1, gradient.size(-1))
        return (
            onednn_product(gradient, weight.T) if for_inputs else None,
            onednn_product(rows.T, inputs.reshape(len(rows), -1).T) if for_weight else None,
            rows.sum(dim=0) if for_bias else None,
        )


class OneDnnLinear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        if (
            inputs.is_cpu
            and inputs.dtype == self.weight.dtype == torch.float32
            and not torch.is_autocast_enabled("cpu")
        ):
            return _Linear.apply(inputs, self.weight, self.bias)
        return super().forward(inputs)


def use_onednn(backbone: nn.Module) -> None:
    if x86_abilities():
        for layer in backbone.modules():
            if type(layer) is nn.Linear:
                layer.__class__ = OneDnnLinear


class PackedLinear(nn.Module):
    """A linear layer for inference, whose weight is put in oneDNN's layout once instead of in every call."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.packed, self.bias = torch.ops.mkldnn._reorder_linear_weight(layer.weight.data, 128), layer.bias

    def forward(self, inputs: Tensor) -> Tensor:
        return onednn_product(inputs.to(self.packed.dtype), self.packed, self.bias)
