import copy

import pytest
import torch
from torch import nn

from mgnet_ctr.modeling_mgnet.backends.int8_linear import CompactInt8Linear, Int8Matrix, use_int8

pytestmark = pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="int8 is for x86 processors")


def error(found, expected):
    """The worst token's, relative to its size."""
    return ((found - expected).norm(dim=-1) / expected.norm(dim=-1)).max()


def test_output_and_gradient_stay_close_despite_huge_channels_and_tokens():
    torch.manual_seed(0)
    exact = nn.Linear(768, 800).requires_grad_(False)
    exact.weight[:, 5] = 0  # So that the huge channel does not hide the error of the others.
    rounded = copy.deepcopy(exact)
    assert use_int8(rounded)
    inputs = torch.randn(2, 9, 768)
    inputs[..., 5] *= 300
    inputs[0, 0] *= 100
    direction = torch.randn(2, 9, 800)
    outputs = [layer(inputs.requires_grad_()) for layer in (rounded, exact)]
    gradients = [torch.autograd.grad(output, inputs, direction)[0] for output in outputs]
    assert 0 < error(*outputs) < 0.02
    assert 0 < error(*gradients) < 0.02


def test_the_largest_products_do_not_overflow():
    weight, inputs = torch.ones(8, 768), torch.ones(3, 768)
    assert error(Int8Matrix(weight)(inputs), inputs @ weight.T) < 0.01


def test_narrow_layers_and_layers_that_learn_stay_exact():
    assert not use_int8(nn.Linear(384, 1536))
    layer, inputs = nn.Linear(768, 768), torch.randn(2, 768)
    expected = layer(inputs)
    use_int8(layer)
    assert torch.equal(layer(inputs), expected)


@torch.no_grad()
def test_the_compact_layer_gives_the_same_output_from_half_the_weight():
    torch.manual_seed(0)
    layer, inputs = nn.Linear(768, 768).requires_grad_(False), torch.randn(2, 9, 768)
    inputs[..., :3] *= 100
    use_int8(layer)
    compact = CompactInt8Linear(layer)
    assert error(compact(inputs), layer(inputs)) < 0.001
    assert 2 * compact.matrix.weight.nbytes == layer.weight.nbytes
    with torch.autocast("cpu"):
        assert error(compact(inputs.bfloat16()), layer(inputs).float()) < 0.03
