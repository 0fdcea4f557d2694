"""Seeded properties of the arithmetic, on fictional records."""

import operator
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mgnet_ctr.arithmetic.calculator import calculate, check_clauses
from mgnet_ctr.statements.claims.clauses import split_claims
from mgnet_ctr.statements.query import Query
from mgnet_ctr.trials.search.wording import concept_tokens
from mgnet_ctr.trials.trial import SECTIONS

seeded = settings(max_examples=100, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 10**6)


@seeded
@given(seeds)
def test_a_sentence_written_from_a_row_is_confirmed(random_sentence, seed):
    written = random_sentence(seed)
    assert calculate(Query(written.text(), written.trial)).holds is True


@seeded
@given(seeds)
def test_one_changed_figure_is_contradicted_alone(random_sentence, seed):
    written = random_sentence(seed)
    text, start = written.with_one_wrong_figure(random.Random(seed))
    (check,) = check_clauses(Query(text, written.trial), split_claims(text))
    assert [link.figure.start for link in check.links if link.wrong > 0.5] == [start]


@seeded
@given(seeds, st.text("bcdfgklmnprstvz", min_size=2, max_size=2), st.sampled_from([" {}", ", all {}", "; it was {}"]))
def test_a_word_that_the_record_lacks_is_never_passed(random_sentence, seed, letters, joint):
    written = random_sentence(seed)
    text = written.text().removesuffix(".") + joint.format(f"{letters[0]}o{letters[1]}ulent") + "."
    assert calculate(Query(text, written.trial)).holds is None


COUNTS = {"nausea": (62, 30), "diarrhoea": (44, 18), "headache": (22, 28), "rash": (31, 9), "fatigue": (70, 64)}
ARMS = ("fictumab", "placebo")
BOUNDS = {"": operator.eq, "more than": operator.gt, "fewer than": operator.lt, "no more than": operator.le}
FRAGMENTS = """
0; 0%; 0/0; 1; 2.5; -3; 62/200; 50%; 1e999; 0 times; twice as; half; between 1 and 0; no; none; ,; (; ); .; 0:0;
week 4; 12 months; 0 days; 200 mg; every 0 days; daily; for; by; with; in; of; as; to; on; were; had; respectively;
patients; arm; cohort 1; cohort 9; the primary trial; the secondary trial; both trials; the former; placebo; more;
fictumab; notrealin; high dose; nausea; adverse events; most common; died; PFS; response; SBP; body weight; fell;
baseline; enrolled; completed; hazard ratio; p < 0.05; 95% CI; aged; ECOG; BMI; than; not; significantly; each arm"""
PLACES = [("record", None), ("doses", None), ("extract", "other"), ("other", None), ("record", "extract")]


@seeded
@given(st.sampled_from(list(COUNTS)), st.sampled_from([0, 1]), st.sampled_from(list(BOUNDS)), st.integers(-3, 3))
def test_a_count_is_set_against_its_own_cell(leaning, event, arm, bound, offset):
    count = COUNTS[event][arm]
    statement = f"In the {ARMS[arm]} arm, {bound} {count + offset} patients had {event}."
    assert leaning(statement) is BOUNDS[bound](count, count + offset)


@seeded
@given(st.sampled_from(list(COUNTS)), st.permutations([0, 1]), st.booleans(), st.booleans())
def test_swapping_the_arms_the_direction_or_the_denial_flips_a_comparison(leaning, event, order, is_more, is_denied):
    first, second = order
    words = f"{'not ' * is_denied}{'more' if is_more else 'less'} common with {ARMS[first]} than with {ARMS[second]}"
    is_true = ((COUNTS[event][first] > COUNTS[event][second]) == is_more) != is_denied
    assert leaning(f"{event} was {words}.") is is_true


@pytest.mark.filterwarnings("ignore:Generating overly large repr")
@settings(seeded, max_examples=500)
@given(
    st.lists(st.sampled_from([each.strip() for each in FRAGMENTS.split(";")]), max_size=16).map(" ".join)
    | st.text(max_size=60),
    st.sampled_from(PLACES),
    st.sampled_from([None, None, *SECTIONS]),
)
def test_any_text_gives_nothing_or_a_calculation_on_real_lines(work, trials, statement, places, section):
    if (calculation := work(statement, *places, section)) is None:
        return
    assert calculation.text
    for key in calculation.lines:
        trial = trials[places[key.trial == "secondary"]]
        assert section in (None, key.section)
        assert 0 <= key.position < len(trial.sections[key.section].lines)


@pytest.mark.parametrize("unit", ["1 ", "1,", "a", "(1 and ", "no ", "more than ", "5% had nausea, ", "ﷺ", "\ud800"])
def test_a_statement_of_one_repeated_fragment_is_not_called_true(verdict, unit):
    assert verdict((unit * 1000)[:1000]) is not True


def test_lay_words_and_spellings_meet():
    assert concept_tokens("low platelets") == concept_tokens("Thrombocytopenia")
    assert concept_tokens("diarrhoea") == concept_tokens("Diarrhea")
