import pytest
import torch

from mgnet_ctr.modeling_mgnet.members.modeling_pair_scl import majority_logits, unanimous_logits
from mgnet_ctr.pipelines.member_inputs import encoded
from mgnet_ctr.statements.query import FALSE, NEUTRAL, TRUE


def literal_pair(member, line, statement):
    def encoded(text):
        return member.backbone(**member.text_encoder.tokenizer(text, return_tensors="pt")).last_hidden_state[0]

    def pooled(own, attended):
        states = member.cross_attention.projection(torch.cat([own, attended, own - attended, own * attended], dim=1))
        return torch.cat([states.mean(dim=0), states.max(dim=0).values])

    a, b = encoded(line), encoded(statement)
    premise, hypothesis = pooled(a, (a @ b.T).softmax(dim=1) @ b), pooled(b, (b @ a.T).softmax(dim=1) @ a)
    return torch.cat([premise, hypothesis, premise - hypothesis, premise * hypothesis])


@pytest.mark.parametrize("kind", ["bert", "roberta"])
@torch.no_grad()
def test_a_batch_gives_equation_1_for_each_pair(new_member, cases, kind):
    member = new_member(kind, "ctr-evidencescl")
    output = member(**member.collate([encoded(member, case) for case in cases]))
    pairs = [
        literal_pair(member, case.query.line(key).text, case.query.statement) for case in cases for key in case.lines
    ]
    torch.testing.assert_close(output.features, torch.stack(pairs), atol=1e-4, rtol=0)
    is_evidence = torch.cat(
        [row[: len(case.lines)] > 0 for row, case in zip(output.evidence_logits, cases, strict=True)]
    )
    assert torch.equal(is_evidence, output.line_logits.argmax(dim=1) != NEUTRAL)


@pytest.mark.parametrize(
    ("lines", "unanimous", "majority"),
    [
        ([FALSE, FALSE], FALSE, FALSE),
        ([FALSE, FALSE, TRUE], TRUE, FALSE),
        ([FALSE, NEUTRAL, NEUTRAL], TRUE, FALSE),
        ([TRUE, TRUE, FALSE], TRUE, TRUE),
    ],
)
def test_line_verdicts_become_the_statements(lines, unanimous, majority):
    logits = 3.0 * torch.eye(3)[[*lines, TRUE, TRUE]][None]
    present = torch.arange(len(lines) + 2)[None] < len(lines)
    assert (unanimous_logits(logits, present).argmax(), majority_logits(logits, present).argmax()) == (
        unanimous,
        majority,
    )
