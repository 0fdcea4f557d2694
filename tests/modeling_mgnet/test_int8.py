import copy
import math

import pytest
import torch
from torch import nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from mgnet_ctr.modeling_mgnet.backends.inference_form import to_inference_form
from mgnet_ctr.modeling_mgnet.backends.int8_linear import Int8Matrix, use_int8
from mgnet_ctr.modeling_mgnet.backends.smoothed_linear import SmoothedInt8Linear
from mgnet_ctr.modeling_mgnet.checkpoints.member_loading import BackboneSource, load_backbone
from mgnet_ctr.modeling_mgnet.members.member_running import run_members
from mgnet_ctr.modeling_mgnet.members.member_types import member_config
from mgnet_ctr.pipelines.member_inputs import encoded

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
def test_the_smoothed_layer_stays_close_on_inputs_that_it_has_not_seen():
    torch.manual_seed(0)
    exact = nn.Linear(768, 800)
    exact.weight[:, :2] /= 100  # So that the huge channels do not hide the error of the others.
    smoothed = SmoothedInt8Linear(lambda: (exact.weight.clone(), exact.bias))
    sample, inputs = torch.randn(2, 1, 40, 768)
    for each in (sample, inputs):
        each[..., 0] = 30 * each[..., 0] + 500
        each[:, 0, 1] += 1000  # As [CLS] has.
    smoothed(sample)
    assert 0 < error(smoothed(inputs) - exact(inputs.mean(1)), exact(inputs) - exact(inputs.mean(1))) < 0.03


@pytest.mark.parametrize("kind", ["bert", "roberta", "deberta", "modernbert"])
def test_the_int8_form_keeps_a_members_answers_whatever_it_read_before(tiny_backbone, tmp_path, cases, kind):
    wide = AutoConfig.from_pretrained(tiny_backbone(kind))
    wide.update({"hidden_size": 768, "intermediate_size": 768, "num_attention_heads": 12, "initializer_range": 0.02})
    torch.manual_seed(0)
    AutoModel.from_config(wide).half().save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(tiny_backbone(kind)).save_pretrained(tmp_path)
    config = member_config({"model_type": "ctr-classifier", "lora_rank": 4, "frozen_layers": 1})

    def answers(in_int8, order, adapter_size=0.06):
        backbone = load_backbone(BackboneSource(str(tmp_path)), config, torch.float32, in_int8)
        torch.manual_seed(0)
        member = backbone.member(config).requires_grad_(False).eval()
        for name, weight in member.named_parameters():
            if "lora_" in name or name.startswith("head."):
                torch.manual_seed(len(name))
                nn.init.normal_(weight, std=adapter_size if "lora_" in name else 0.04)
        to_inference_form([member])
        assert any(isinstance(each, SmoothedInt8Linear) for each in member.modules()) == in_int8
        said = run_members({"": member}, [encoded(member, case) for case in cases[::order]])
        return [each[""].labels[0] for each in said[::order]]

    exact, rounded = answers(False, 1), answers(True, 1)
    without_adapters = answers(False, 1, adapter_size=0)
    assert math.dist(rounded, exact) < math.dist(without_adapters, exact) / 4
    assert rounded == answers(True, -1)
