"""Seeded properties of the numbers, the verdicts and the parser."""

import operator

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mgnet_ctr.arithmetic.calculator import MOST_WORDS
from mgnet_ctr.arithmetic.lexicon import GRAMMAR_WORDS
from mgnet_ctr.arithmetic.tokens import tokenise
from mgnet_ctr.trials.search.wording import concept_tokens
from mgnet_ctr.trials.trial import SECTIONS


def seeded(count):
    return settings(max_examples=count, derandomize=True, deadline=None, database=None)


COUNTS = {"nausea": (62, 30), "diarrhoea": (44, 18), "headache": (22, 28), "rash": (31, 9), "fatigue": (70, 64)}
ARMS = ("fictumab", "placebo")
BOUNDS = {
    "exactly": operator.eq,
    "more than": operator.gt,
    "fewer than": operator.lt,
    "at least": operator.ge,
    "no more than": operator.le,
}
ASIDES = ["", " Nausea is a feeling of sickness.", " A disorder characterized by more than 3 loose stools a day."]
FRAGMENTS = """
0; 0%; 0/0; 1; 2.5; -3; 62/200; 50%; 1e999; 0 times; twice as; half; between 1 and 0; no; none; ,; (; ); .;
week 4; 12 months; 0 days; 200 mg; every 0 days; daily; for; by; with; in; of; as; to; on; were; had; respectively;
patients; arm; cohort 1; cohort 9; the primary trial; the secondary trial; both trials; the other group; placebo;
fictumab; notrealin; high dose; nausea; adverse events; types of; died; PFS; response; SBP; body weight; fell;
improved; baseline; enrolled; completed; hazard ratio; p < 0.05; confidence interval; crossed; aged; ECOG; BMI;
eligible; excluded; must; was given; women"""
PHRASES = [phrase.strip() for phrase in FRAGMENTS.split(";")] + list(GRAMMAR_WORDS)
PLACES = [("record", None), ("doses", None), ("extract", "other"), ("other", None), ("record", "extract")]


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("twenty-four", 24, 25),
        ("24.6%", 24.62, 24.8),
        ("about a third", 31, 50),
        ("1,200 or more", 1200, 1199),
        ("no more than 5", 5, 6),
        ("between 3 and 7", 3, 8),
        ("1.5 x 10^9", 1.5e9, 1.5),
        ("one in five", 20, 40),
    ],
)
def test_numbers_are_read_as_written(text, inside, outside):
    (token,) = tokenise(text)
    assert (token.quantity.admits(inside), token.quantity.admits(outside)) == (True, False)


@seeded(60)
@given(st.integers(1, 5000), st.sampled_from([("mg", "g", 1e-3), ("weeks", "day", 7), ("g/dL", "g/l", 10)]))
def test_conversion_keeps_the_amount(amount, units):
    written, target, factor = units
    (token,) = tokenise(f"{amount} {written}")
    assert token.quantity.in_unit(target).value == pytest.approx(amount * factor)


def test_lay_words_and_spellings_meet():
    assert concept_tokens("low platelets") == concept_tokens("Thrombocytopenia")
    assert concept_tokens("diarrhoea") == concept_tokens("Diarrhea")


@seeded(150)
@given(
    st.sampled_from(list(COUNTS)),
    st.sampled_from([0, 1]),
    st.sampled_from(list(BOUNDS)),
    st.integers(-3, 3),
    st.sampled_from(ASIDES),
)
def test_a_count_is_judged_by_the_table_whatever_is_appended(verdict, event, arm, bound, offset, aside):
    count = COUNTS[event][arm]
    statement = f"In the {ARMS[arm]} arm, {bound} {count + offset} patients had {event}.{aside}"
    assert verdict(statement) is BOUNDS[bound](count, count + offset)


@seeded(80)
@given(st.sampled_from(list(COUNTS)), st.permutations([0, 1]), st.booleans(), st.booleans())
def test_swapping_the_arms_the_direction_or_the_denial_flips_a_comparison(verdict, event, order, is_more, is_denied):
    first, second = order
    words = f"{'not ' * is_denied}{'more' if is_more else 'less'} common with {ARMS[first]} than with {ARMS[second]}"
    assert verdict(f"{event} was {words}.") is (
        ((COUNTS[event][first] > COUNTS[event][second]) == is_more) != is_denied
    )


@seeded(60)
@given(st.integers(2, 99))
def test_an_age_is_either_admitted_or_excluded(verdict, age):
    assert verdict(f"A {age}-year-old could enrol.") is (18 <= age <= 75)
    assert verdict(f"A {age}-year-old would be excluded.") is not (18 <= age <= 75)


@pytest.mark.filterwarnings("ignore:Generating overly large repr")
@seeded(500)
@given(
    st.lists(st.sampled_from(PHRASES), max_size=16).map(" ".join) | st.text(max_size=60),
    st.sampled_from(PLACES),
    st.sampled_from([None, None, *SECTIONS]),
)
def test_any_text_gives_nothing_or_a_sound_calculation(work, trials, statement, places, section):
    if (calculation := work(statement, *places, section)) is None:
        return
    assert calculation.text
    assert calculation.holds is not None or len(calculation.text.split()) <= MOST_WORDS
    for key in calculation.lines:
        trial = trials[places[key.trial == "secondary"]]
        assert section in (None, key.section)
        assert 0 <= key.position < len(trial.sections[key.section].lines)


@pytest.mark.parametrize(
    "statement",
    [
        "The primary trial recorded nausea, the secondary trial had and rash",
        "week 4 hazard ratio hazard ratio",
        "Patients were given 5 mg every 0 days.",
        "Nausea affected 0/0 patients, 0 times as many as on placebo.",
        "\ud800 patients had nausea",
    ],
)
def test_texts_that_are_hard_on_the_parser_are_not_called_true(verdict, statement):
    assert verdict(statement, "extract", "other") is not True


@pytest.mark.parametrize("unit", ["1 ", "1,", "a", "(1 and ", "no ", "more than ", "5% had nausea, ", "ﷺ"])
def test_a_statement_of_one_repeated_fragment_is_not_called_true(verdict, unit):
    assert verdict((unit * 1000)[:1000]) is not True
