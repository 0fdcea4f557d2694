"""Sentences written from a random row of a random fictional record."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

from mgnet_ctr.arithmetic.calculator import calculate, check_clauses
from mgnet_ctr.statements.claims.clauses import split_claims
from mgnet_ctr.statements.query import Query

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
