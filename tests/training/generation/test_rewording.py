import re
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from mgnet_ctr.training.generation.phrasing import fill, sentence
from mgnet_ctr.training.generation.rewording import append_aside, reword


def test_rewording_changes_words_but_no_number_arm_or_negation():
    statement = "Patients in cohort 12 of the primary trial had no nausea, unlike 14 patients in the secondary trial."
    rewrites = {reword(statement, Random(seed)) for seed in range(40)}
    assert len(rewrites) > 10
    assert statement not in rewrites
    for rewrite in rewrites:
        assert re.fullmatch(
            r"([A-Z]\w+) in cohort 12 of the primary .* had no nausea, unlike 14 \w+ in the secondary .*\.", rewrite
        )


def test_phrases_inside_other_words_are_left_alone():
    statement = "Outpatients were told the patients' scores."
    assert reword(statement, Random(0)) == statement


def test_an_aside_defines_a_term_that_the_statement_mentions():
    for seed in range(10):
        statement, aside = append_aside("Two had Anaemia", Random(seed)).split(". ")
        assert statement == "Two had Anaemia"
        assert re.fullmatch(r"(Anemia is|The term anemia .*) a shortage of red blood cells.*\.", aside)


def test_nouns_and_verbs_agree_with_a_count_of_one():
    assert sentence("there were 1 cases of gout") == "There was 1 case of gout."
    assert sentence("there were 21 cases of gout") == "There were 21 cases of gout."


@settings(derandomize=True, max_examples=100)
@given(st.text())
def test_trial_text_is_never_read_as_a_template(text):
    assert fill("[a|a] <yes~no> {term}", Random(0), {"term": text}, affirm=False) == f"a no {text}"
