"""A training example's label follows what its premise shows of the fictional record."""

import pytest

from mgnet_ctr import EXAMPLE_TRIAL, TrialLibrary
from mgnet_ctr.modeling_mgnet.members.modeling_classifier import ClassifierConfig
from mgnet_ctr.pipelines.member_inputs import member_input
from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, FALSE, NEUTRAL, TRUE, Example, Query
from mgnet_ctr.training.examples.instances import instances_from
from mgnet_ctr.training.examples.write_ups import unmarked

TRIAL = TrialLibrary().get(EXAMPLE_TRIAL)
READER = ClassifierConfig(reads="evidence", verdict_labels=3, judges="others")
MARKED = "Women who were {{pregnant|breastfeeding only|design}} were kept out of the trial."


def instance(is_wrong, hidden):
    text, marks = unmarked(MARKED, MARKED.index("{{") if is_wrong else None)
    query = Query(text, TRIAL, section="Eligibility")
    gold = frozenset(key for key in query.line_keys() if "Pregnant" in query.line(key).text)
    example = Example("a", query, CONTRADICTION if is_wrong else ENTAILMENT, gold, marks)
    (only,) = instances_from([example], READER, uses_arithmetic=True, hidden=hidden)
    return only


@pytest.mark.parametrize(("is_wrong", "left_out"), [(True, None), (False, TRUE)])
def test_a_clause_whose_evidence_is_hidden_is_not_addressed(is_wrong, left_out):
    hidden = instance(is_wrong, hidden=1)
    assert "Pregnant" not in member_input(hidden.case, READER).premise
    assert (hidden.label, hidden.left_out) == (NEUTRAL, left_out)


@pytest.mark.parametrize("is_wrong", [True, False])
def test_a_clause_is_confirmed_or_contradicted_only_beside_its_evidence(is_wrong):
    shown = instance(is_wrong, hidden=0)
    assert "Pregnant" in member_input(shown.case, READER).premise
    assert (shown.label, shown.left_out) == (FALSE if is_wrong else TRUE, None)


def test_nli4cts_labels_leave_not_addressed_alone(fictional_examples):
    instances = instances_from(fictional_examples[:4], READER, uses_arithmetic=False)
    assert {each.left_out for each in instances} == {NEUTRAL}
