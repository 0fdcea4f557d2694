import runpy
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoModel

from mgnet_ctr.modeling_mgnet.members.granularity_encoders import MaskedBiLSTM
from mgnet_ctr.modeling_mgnet.members.member_base import UNREAD
from mgnet_ctr.modeling_mgnet.members.member_running import run_members
from mgnet_ctr.modeling_mgnet.members.mgnet_inputs import fill_windows
from mgnet_ctr.pipelines.member_inputs import encoded
from mgnet_ctr.training.members.new_members import extend_positions

literal_mgnet = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "literal_mgnet.py"))["literal_mgnet"]
ENCODERS = ["bert", "roberta", "deberta", "modernbert"]
LEVELS = [("bilstm", "bilstm"), ("transformer", "bilstm"), ("bilstm", "max"), (None, "bilstm"), ("transformer", None)]
seeded = settings(derandomize=True, max_examples=40, deadline=None)


@torch.no_grad()
def run(member, cases):
    return member(**member.collate([encoded(member, case) for case in cases]))


@pytest.mark.parametrize("max_length", [512, 48])
@pytest.mark.parametrize(
    ("kind", "levels"), [("bert", levels) for levels in LEVELS] + [(kind, LEVELS[0]) for kind in ENCODERS[1:]]
)
def test_a_batch_gives_equations_3_to_15(new_member, tiny_backbone, cases, kind, levels, max_length):
    member = new_member(
        kind, sentence_encoder=levels[0], token_encoder=levels[1], max_length=max_length, truncates=True
    )
    output, backbone = run(member, cases), AutoModel.from_pretrained(tiny_backbone(kind))
    for row, case in enumerate(cases):
        verdict, evidence = literal_mgnet(member, backbone, case)
        torch.testing.assert_close(output.logits[row].softmax(0), verdict, atol=1e-5, rtol=0)
        torch.testing.assert_close(output.evidence_logits[row, : len(evidence)].sigmoid(), evidence, atol=1e-5, rtol=0)
        assert (output.evidence_logits[row, len(evidence) :] == UNREAD).all()


@pytest.mark.parametrize("kind", ENCODERS)
def test_windows_read_every_line_whatever_the_batch(new_member, cases, kind):
    member = new_member(kind, max_length=48, uses_line_features=True, head_size=8)
    assert len(encoded(member, cases[0])["input_ids"]) > 2
    together = run(member, cases)
    for row, case in enumerate(cases):
        alone = run(member, [case])
        assert alone.evidence_logits.shape == (1, len(case.lines))
        assert (alone.evidence_logits != UNREAD).all()
        torch.testing.assert_close(together.evidence_logits[row, : len(case.lines)], alone.evidence_logits[0])
        torch.testing.assert_close(together.logits[row], alone.logits[0])


def test_separate_trials_do_not_see_each_other(new_member, cases):
    member = new_member(verdict_labels=0, separates_trials=True)
    both = next(case for case in cases if case.query.secondary)
    own = tuple(key for key in both.lines if key.trial == "primary")
    alone = replace(both, query=replace(both.query, secondary=None), lines=own)
    torch.testing.assert_close(run(member, [both]).evidence_logits[:, : len(own)], run(member, [alone]).evidence_logits)


@pytest.mark.parametrize("kind", ENCODERS)
def test_members_that_share_frozen_layers_answer_as_they_do_alone(new_member, cases, kind):
    members = {
        name: new_member(kind, lora_rank=2, frozen_layers=2, sentence_encoder=name)
        for name in ("bilstm", "transformer")
    }
    first, second = (member.backbone.get_input_embeddings().weight for member in members.values())
    assert first.data_ptr() == second.data_ptr()
    features = [encoded(members["bilstm"], case) for case in cases]
    for name, member in members.items():
        for shared, alone in zip(run_members(members, features), run_members({name: member}, features), strict=True):
            assert shared[name].evidence == pytest.approx(alone[name].evidence, abs=1e-5)


@pytest.mark.parametrize("with_gradient", [False, True])
def test_fused_deberta_attention_equals_the_librarys(new_member, tiny_backbone, with_gradient):
    ids = torch.randint(5, 1000, (2, 300), generator=torch.Generator().manual_seed(0))
    mask = torch.arange(300) < torch.tensor([[300], [41]])
    expected = AutoModel.from_pretrained(tiny_backbone("deberta"))(ids, mask.long()).last_hidden_state
    with torch.set_grad_enabled(with_gradient):
        torch.testing.assert_close(
            new_member("deberta").token_states(ids, mask.long())[mask], expected[mask], atol=1e-4, rtol=0
        )


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_positions_extend_to_1024_and_keep_the_old_ones(tiny_backbone, kind):
    backbone = AutoModel.from_pretrained(tiny_backbone(kind))
    ids = torch.full((1, 1024), 100)
    before = backbone(ids[:, :20]).last_hidden_state
    assert extend_positions(backbone, 1024)
    assert backbone(ids).last_hidden_state.shape[1] == 1024
    torch.testing.assert_close(backbone(ids[:, :20]).last_hidden_state, before)


@pytest.mark.parametrize("model_type", ["mgnet", "ctr-joint", "ctr-evidencescl"])
def test_a_member_saves_and_loads_as_any_pretrained_model(new_member, cases, tmp_path, model_type):
    member = new_member(model_type=model_type, lora_rank=2)
    member.save_pretrained(tmp_path)
    batch = member.collate([encoded(member, case) for case in cases])
    torch.testing.assert_close(AutoModel.from_pretrained(tmp_path)(**batch).logits, member(**batch).logits)


@pytest.mark.parametrize("kind", [*ENCODERS, "t5", "gpt2"])
def test_special_token_strings_stay_text(new_member, kind):
    encoder = new_member(kind, "ctr-generative" if kind in ("t5", "gpt2") else "mgnet").text_encoder
    (ids,) = encoder([" a ".join(encoder.tokenizer.all_special_tokens[:8])])
    assert not encoder.special_ids & set(ids)


@seeded
@given(st.lists(st.integers(1, 30), max_size=12), st.integers(1, 20))
def test_windows_keep_every_token_and_split_only_long_lines(lengths, room):
    lines = {number: list(range(length)) for number, length in enumerate(lengths)}
    windows = fill_windows(lines, room, truncates=False)
    assert [pair for window in windows for pair in window] == [(token, n) for n, ids in lines.items() for token in ids]
    assert max(map(len, windows)) <= room
    for number, ids in lines.items():
        assert sum(any(n == number for _, n in window) for window in windows) == -(-len(ids) // room)


@seeded
@given(st.lists(st.integers(1, 6), min_size=1, max_size=4))
def test_the_bilstm_ignores_what_the_mask_hides(lengths):
    torch.manual_seed(0)
    lstm, states = MaskedBiLSTM(3), torch.randn(len(lengths), 6, 3)
    steps, last = lstm(states, torch.tensor(lengths))
    for row, length in enumerate(lengths):
        own_steps, own_last = lstm(states[row : row + 1, :length], torch.tensor([length]))
        torch.testing.assert_close((steps[row, :length], last[row]), (own_steps[0], own_last[0]))
