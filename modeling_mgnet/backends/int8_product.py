"""A matrix product in 8-bit integers through oneDNN, with one scale for each token and one for each output."""

import torch
from torch import Tensor

NARROWEST = 768
"""The smallest layer width to quantise. Below it, quantising the input costs as much as int8 saves."""


class Int8Product:
    def __init__(self, weight: Tensor) -> None:
        """Quantises `weight`, which is (outputs, inputs)."""
        # AVX2 adds two neighbouring products in 16 bits, so two neighbouring weights must fit in 8 together.
        work = torch.abs(weight)
        largest = work.amax(dim=1)
        pairs = torch.add(weight[:, 1:], weight[:, :-1], out=work[:, 1:]).abs_().amax(dim=1)
        self.steps = torch.maximum(pairs, largest).clamp_(min=1e-12) / 127
        rounded = torch.mul(weight, 1 / self.steps[:, None], out=work).round_().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.sums = work.sum(dim=1) * self.steps

    def __call__(self, rows: Tensor, addend: Tensor) -> Tensor:
        """Returns `rows @ weight.T + addend` for (tokens, inputs) rows, which it overwrites."""
        lowest = rows.amin(dim=1, keepdim=True)
        steps = (rows.amax(dim=1, keepdim=True) - lowest).clamp_(min=1e-30).div_(255)
        rows.sub_(lowest - steps / 2).mul_(steps.reciprocal())  # The half step makes the cast round to the nearest.
        rounded = rows.to(torch.int16).to(torch.uint8)  # Three times quicker than the direct cast.
        product = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, 0, self.packed, self.steps, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(addend, product, steps, out=product).addcmul_(lowest, self.sums)
