"""Arms as papers name them, which is often not as the record does."""

import pytest

from mgnet_ctr.arithmetic.linking.arm_mentions import find_mentions
from mgnet_ctr.arithmetic.linking.cells import ArmName
from mgnet_ctr.statements.claims.clauses import split_claims
from mgnet_ctr.trials.search.wording import concepts


def wrong_ones(found):
    return [text for text, link in found if link.wrong > 0.5]


def named(statement, *titles, meanings=None):
    arms = [ArmName(title, concepts(title), position=place) for place, title in enumerate(titles, 1)]
    sentence = split_claims(statement, is_one_clause=True)
    mentions = find_mentions(sentence.text, sentence.clauses[0].words, arms, meanings or {})
    return [titles[place] for mention in mentions for place in sorted(mention.arms)]


@pytest.mark.parametrize(
    "statement",
    [
        "Nausea occurred in 62 and 30 patients with {} and {}, respectively.",
        "Nausea occurred in 62 patients with {} and 30 patients with {}.",
        "Nausea occurred in 62 patients in the {} group, whereas 30 had it in the {} group.",
    ],
)
def test_a_name_that_the_record_lacks_is_the_other_of_two_arms(links, statement):
    assert wrong_ones(links(statement.format("Zorvex", "placebo"))) == []
    assert wrong_ones(links(statement.format("placebo", "Zorvex")))


def test_controls_are_an_arm(links):
    assert wrong_ones(links("Nausea occurred in 30 controls.")) == []
    assert wrong_ones(links("Nausea occurred in 62 controls.")) == ["62"]


def test_doses_are_ranked_in_one_unit():
    titles = ("Placebo", "Notrealin 1 g", "Notrealin 250 mg", "Notrealin 500 mg")
    assert named("It was seen in the low-, mid- and high-dose groups.", *titles) == [titles[n] for n in (2, 3, 1)]
    assert named("It was seen at the high dose.", "Placebo", "Notrealin 5 mg") == []


def test_letters_name_the_arms_that_have_them():
    assert named("It was seen in arms B and A.", "Arm A", "Arm B") == ["Arm B", "Arm A"]


def test_an_abbreviation_names_the_arm_that_shares_most_of_its_words():
    titles = ("High Intensity Training", "Moderate Intensity Training")
    assert named("It rose with HIT.", *titles, meanings={"hit": concepts("high intensity training")}) == [titles[0]]


def test_a_list_with_an_unknown_name_gives_no_figure_to_the_wrong_arm(links):
    statement = "Body weight at week 12 was 80.6, 80.0 and 77.9 kg with placebo and the two dosages, respectively."
    assert wrong_ones(links(statement, "doses")) == []


def test_both_ends_of_a_change_belong_to_one_arm(links):
    statement = "Body weight went from 80.4 to 77.9 kg and from 79.9 to 80.6 kg with {} and {}, respectively."
    assert wrong_ones(links(statement.format("notrealin 20 mg", "placebo"), "doses")) == []
    assert wrong_ones(links(statement.format("placebo", "notrealin 20 mg"), "doses"))


def test_a_number_of_arms_is_no_count_of_patients(links):
    found = dict(links("Nausea was seen in the two arms."))
    assert found["two"].wrong < 0.1


def test_a_value_repeated_in_another_unit_keeps_the_lists_order(links):
    statement = (
        "Body weight at week 12 was {} kg (176 mmol), {} kg (171 mmol) and 80.6 kg (178 mmol) "
        "with notrealin 5 mg, notrealin 20 mg and placebo, respectively."
    )
    assert wrong_ones(links(statement.format("80.0", "77.9"), "doses")) == []
    assert wrong_ones(links(statement.format("77.9", "80.0"), "doses"))
