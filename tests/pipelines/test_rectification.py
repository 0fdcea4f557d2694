from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mgnet_ctr import EXAMPLE_TRIAL, EnsembleConfig, load_trial
from mgnet_ctr.pipelines.joint_inference import NEIGHBOURS, rectify_results
from mgnet_ctr.pipelines.rectification import rectify_as_paper, rectify_by_logic
from mgnet_ctr.pipelines.results import verdict_fields
from mgnet_ctr.statements.query import FALSE, TRUE, Query

seeded = settings(derandomize=True, max_examples=150, deadline=None)


@st.composite
def premises(draw):
    count = draw(st.integers(2, 6))
    probabilities = np.random.default_rng(draw(st.integers(0, 999))).dirichlet([1, 2, 0.5], count)
    relations = {pair: draw(st.sampled_from("=x..")) for pair in combinations(range(count), 2)}
    equivalent, exclusive = ([pair for pair, drawn in relations.items() if drawn == sign] for sign in "=x")
    return probabilities, equivalent, exclusive


@seeded
@given(premises())
def test_logic_leaves_no_exclusive_pair_entailed_and_unrelated_statements_alone(premise):
    before, equivalent, exclusive = premise
    after = rectify_by_logic(before, equivalent, exclusive)
    labels = after.argmax(axis=1)
    assert after.sum(axis=1) == pytest.approx(1)
    assert not any(labels[first] == labels[second] == TRUE for first, second in exclusive)
    unrelated = sorted(set(range(len(before))) - {number for pair in equivalent + exclusive for number in pair})
    assert np.array_equal(after[unrelated], before[unrelated])


@seeded
@given(premises())
def test_equivalent_statements_share_a_label_and_calculated_ones_never_change(premise):
    before, equivalent, exclusive = premise
    labels = rectify_by_logic(before, equivalent, []).argmax(axis=1)
    assert all(labels[first] == labels[second] for first, second in equivalent)
    assert np.array_equal(rectify_by_logic(before, equivalent, exclusive, {0, 1})[:2], before[:2])


def test_two_exclusive_statements_may_both_be_false():
    before = np.array([[0.6, 0.4], [0.9, 0.1]])
    assert np.array_equal(rectify_by_logic(before, [], [(0, 1)]), before)


def test_equation_24_lets_the_higher_of_an_opposed_pair_win():
    before = np.array([[0.3, 0.7], [0.4, 0.6]])
    assert rectify_as_paper(before, []) == pytest.approx(np.array([[0.45, 0.55], [0.55, 0.45]]))
    assert rectify_as_paper(before, [(0, 1)]) == pytest.approx(np.array([[0.35, 0.65]] * 2))


def result_of(belief, lines=()):
    evidence = [{"trial": "primary", "section": line.section, "context": line.context} for line in lines]
    evidence = [place | {"index": line.index, "text": line.text} for place, line in zip(evidence, lines, strict=True)]
    verdict = verdict_fields(np.array([1 - belief, belief]), 0.9)
    return verdict | {"calculation": None, "rectified": False, "evidence": evidence, "claims": []}


@pytest.mark.parametrize(
    ("other", "label"),
    [
        ("4 patients in cohort 1 had nausea.", "Contradiction"),
        ("3 patients in cohort 1 had sepsis.", "Entailment"),
        ("4 patients in cohort 2 had nausea.", "Entailment"),
    ],
)
def test_other_rows_and_cohorts_are_left_alone_whatever_the_joint_network_says(fictional_examples, other, label):
    trial = fictional_examples[0].query.primary
    queries = [Query(text, trial, section="Adverse Events") for text in ("3 patients in cohort 1 had nausea.", other)]
    results = [result_of(belief, trial.sections["Adverse Events"].lines) for belief in (0.9, 0.8)]
    after = rectify_results(EnsembleConfig(), queries, results, "logic", lambda pairs: [np.eye(3)[1]] * len(pairs))
    assert [each["label"] for each in after] == ["Entailment", label]


@pytest.mark.filterwarnings("ignore:Generating overly large repr")
@seeded
@given(order=st.permutations(range(12)))
def test_results_do_not_depend_on_order_and_few_pairs_are_compared(fictional_examples, order):
    trial = fictional_examples[0].query.primary
    queries = [Query(f"{count + 1} patients had nausea.", trial) for count in order]
    beliefs = [0.6 + count / 100 for count in order]
    results = list(map(result_of, beliefs))

    def all_exclusive(pairs):
        assert len(pairs) <= NEIGHBOURS * len(queries)
        return [np.array([0.0, 1.0, 0.0])] * len(pairs)

    def rectified(numbers):
        chosen = ([items[number] for number in numbers] for items in (queries, results))
        return rectify_results(EnsembleConfig(), *chosen, "logic", all_exclusive)

    in_order = sorted(range(12), key=order.__getitem__)
    after = rectified(range(12))
    assert [after[number] for number in in_order] == rectified(in_order)
    changed = [each for each in after if each["rectified"]]
    assert changed and all(
        list(each["scores"]).index(each["label"]) == FALSE and each["needs_review"] for each in changed
    )


def test_statements_that_name_different_rows_are_left_alone_even_without_evidence():
    trial = load_trial(EXAMPLE_TRIAL)
    texts = ("62 patients had nausea.", "70 patients had fatigue.", "60 patients had nausea.")
    labels = []
    for other in texts[1:]:
        queries, results = [Query(texts[0], trial), Query(other, trial)], [result_of(0.9), result_of(0.8)]
        after = rectify_results(EnsembleConfig(), queries, results, "logic", lambda pairs: [np.eye(3)[1]] * len(pairs))
        labels.append(after[1]["label"])
    assert labels == ["Entailment", "Contradiction"]
