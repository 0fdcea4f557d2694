"""Each faster form beside the plain one that it replaces."""

import copy
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn
from transformers import AutoModel

from mgnet_ctr import EXAMPLE_TRIAL, load_trial
from mgnet_ctr.modeling_mgnet.backends import inference_form
from mgnet_ctr.modeling_mgnet.backends.cpu_attention import kept_at_random
from mgnet_ctr.modeling_mgnet.backends.onednn_linear import OneDnnLinear, PackedLinear, use_onednn, x86_abilities
from mgnet_ctr.modeling_mgnet.backends.side_by_side import side_by_side
from mgnet_ctr.modeling_mgnet.members.granularity_encoders import group_sizes
from mgnet_ctr.modeling_mgnet.members.member_running import batches_by_length, run_members
from mgnet_ctr.pipelines.member_inputs import encoded
from mgnet_ctr.pipelines.splitting import cases_of
from mgnet_ctr.statements.query import Query

ENCODERS = ["bert", "roberta", "deberta", "modernbert"]
seeded = settings(derandomize=True, max_examples=40, deadline=None)


@pytest.mark.skipif(not x86_abilities(), reason="oneDNN is used on x86 processors")
@pytest.mark.parametrize("has_bias", [True, False])
def test_onednn_gives_the_same_output_and_gradients(has_bias):
    plain = nn.Linear(24, 40, has_bias)
    fast = copy.deepcopy(plain)
    use_onednn(fast)
    assert type(fast) is OneDnnLinear
    inputs = torch.randn(2, 24, 7, requires_grad=True)
    found, expected = (
        (output := layer(inputs.mT), torch.autograd.grad(output.square().sum(), [inputs, *layer.parameters()]))
        for layer in (fast, plain)
    )
    torch.testing.assert_close(found, expected)
    with torch.no_grad():
        torch.testing.assert_close(PackedLinear(plain)(inputs.mT), expected[0])


@pytest.mark.parametrize("kind", ENCODERS)
def test_passes_and_plain_attention_give_the_librarys_states_and_gradients(new_member, tiny_backbone, kind):
    ids = torch.randint(5, 1000, (4, 208), generator=torch.Generator().manual_seed(0))
    mask = torch.arange(208) < torch.tensor([[200], [3], [41], [47]])
    member, stock = new_member(kind).train(), AutoModel.from_pretrained(tiny_backbone(kind))
    for module in member.modules():  # Too rare to drop anything, and enough to take the path with dropout.
        if isinstance(module, nn.Dropout):
            module.p = 1e-12
        elif isinstance(getattr(module, "attention_dropout", None), float):
            module.attention_dropout = 1e-12
    results = []
    for model, states in (
        (member.backbone, member.token_states(ids, mask.long())),
        (stock, stock(ids, mask.long()).last_hidden_state),
    ):
        words = model.get_input_embeddings().weight
        results.append((states[mask], torch.autograd.grad(states[mask][:, 0].sum(), words)))
    torch.testing.assert_close(*results, atol=1e-3, rtol=1e-3)


def test_dropout_keeps_the_right_share_in_each_of_the_four_places():
    torch.manual_seed(0)
    kept = kept_at_random(torch.empty(100_001, 4), 0.1)
    assert kept.mean(dim=0).tolist() == pytest.approx([0.9] * 4, abs=0.005)


@pytest.mark.parametrize("merged_bytes", [0, 10**9])
@pytest.mark.parametrize("kind", ENCODERS)
def test_the_inference_form_keeps_each_members_answers(new_member, cases, monkeypatch, kind, merged_bytes):
    monkeypatch.setattr(inference_form, "MOST_MERGED_BYTES", merged_bytes)
    members = {str(rank): new_member(kind, lora_rank=rank, frozen_layers=1).requires_grad_(False) for rank in (2, 3)}
    features = [encoded(members["2"], case) for case in cases]
    before = run_members(members, features)
    inference_form.to_inference_form(members.values())
    assert any("lora_" in name for name, _ in members["2"].named_parameters()) == (not merged_bytes)
    for old, new in zip(before, run_members(members, features), strict=True):
        for name in members:
            assert new[name].evidence == pytest.approx(old[name].evidence, abs=1e-4)


@seeded
@given(st.lists(st.integers(1, 300), min_size=1, max_size=80).map(sorted))
def test_groups_hold_every_row(lengths):
    sizes = group_sizes(lengths)
    assert sum(sizes) == len(lengths) and min(sizes) > 0


def test_one_long_line_does_not_pad_many_short_ones():
    assert group_sizes([10] * 40 + [200]) == [40, 1]


@seeded
@given(st.lists(st.lists(st.integers(1, 60), max_size=4), max_size=20))
def test_batches_hold_every_case_once_within_the_budget(lengths):
    features = [{"input_ids": [[0] * length for length in own]} for own in lengths]
    batches = list(batches_by_length(features, 200, None))
    assert sorted(number for batch in batches for number in batch) == list(range(len(lengths)))
    for batch in (batch for batch in batches if len(batch) > 1):
        rows = [length for number in batch for length in lengths[number]]
        assert len(rows) * max(rows, default=0) <= 200


def test_a_decided_clause_keeps_only_the_calculations_lines():
    trial = load_trial(EXAMPLE_TRIAL)
    (decided,), (undecided,) = (
        cases_of(Query(text, trial), uses_arithmetic=True)
        for text in ("More patients had nausea on Fictumab than on placebo.", "Pregnant women could take part.")
    )
    assert decided.lines == decided.calculation.lines
    assert len(decided.lines) == 2 < len(undecided.lines) / 5


@pytest.fixture
def four_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(4)
    yield
    torch.set_num_threads(before)


def test_work_side_by_side_keeps_its_order_and_everyones_thread_count(four_threads):
    assert side_by_side(lambda item: (item, torch.get_num_threads()), "ab") == [("a", 2), ("b", 2)]
    with ThreadPoolExecutor(1) as later:
        assert later.submit(torch.get_num_threads).result() == torch.get_num_threads() == 4


def test_an_error_in_work_side_by_side_reaches_the_caller(four_threads):
    with pytest.raises(ZeroDivisionError):
        side_by_side(lambda item: 1 / item, [1, 0, *range(1, 50)])
    assert torch.get_num_threads() == 4
