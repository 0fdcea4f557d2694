"""An int8 linear layer for inference, whose inputs are evened out first (SmoothQuant, Xiao et al. 2023).

A few of DeBERTa's channels are always far larger than the rest, and would leave the others no precision. So each
channel is centred and shrunk, and its column of the weight grows to match.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from mgnet_ctr.modeling_mgnet.backends.int8_product import Int8Product


class SmoothedInt8Linear(nn.Module):
    """Takes the channels' sizes from its first input, which must be a typical text and never a user's."""

    product: Int8Product | None = None

    def __init__(self, read_weights: Callable[[], tuple[Tensor, Tensor]]) -> None:
        """`read_weights` gives a new float32 weight and bias. It is called on first use, to save memory."""
        super().__init__()
        self._read_weights = read_weights

    def forward(self, inputs: Tensor) -> Tensor:
        """`inputs` is (sequences, tokens, width)."""
        product = self.product or self._fit(inputs[0].float())
        evened = torch.addcmul(self.shifts, inputs, self.scales)
        evened[:, 0] -= self.first_input
        outputs = product(evened.flatten(0, 1), self.bias).unflatten(0, inputs.shape[:2])
        outputs[:, 0] += self.first_output
        return outputs

    @torch.autocast("cpu", enabled=False)
    def _fit(self, sample: Tensor) -> Int8Product:
        weight, bias = self._read_weights()
        centres, spreads = sample.median(dim=0).values, sample.std(dim=0, correction=0)
        # A channel that the sample left idle may be busy later, so none counts as quieter than the average.
        growth = spreads.clamp(min=spreads.mean() + 1e-6).sqrt()
        self.scales, self.shifts, self.bias = 1 / growth, -centres / growth, torch.addmv(bias, weight, centres)
        # [CLS] has huge values that hardly change from text to text, so only its change from the sample is rounded.
        self.first_input, self.first_output = (sample[0] - centres) / growth, weight @ (sample[0] - centres)
        self.product = Int8Product(weight.mul_(growth))
        del self._read_weights
        return self.product
