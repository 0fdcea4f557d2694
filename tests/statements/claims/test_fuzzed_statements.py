"""Odd and repetitive statements give a result. The repetitive ones once took from seconds to years."""

import math
import random

import pytest

from mgnet_ctr.statements.claims.clauses import split_claims
from mgnet_ctr.statements.claims.context import read_context
from mgnet_ctr.statements.claims.figure import Part
from mgnet_ctr.statements.documents.sentence_breaks import sentence_spans
from mgnet_ctr.statements.fields import MAX_STATEMENT_CHARACTERS

NUMBERS = ["0", "1", "62", "-0", "٣.٥", "１２", "𝟗", "²", "½", "1e-99", "9x10^99", "9" * 400, "a million million"]
JOINTS = [
    *"%:/-()[]<!\"'İ∯♨\\\n\0\x1c\x1f\u0301",
    " mg",
    "/kg",
    " weeks",
    " of ",
    ". ",
    ", and ",
    " was ",
    "p = ",
    "a) ",
]


def assert_is_split_soundly(text):
    read_context(text)
    sentence = split_claims(text)
    assert len(sentence.text) == len(text)
    for clause in sentence.clauses:
        for figure in clause.figures:
            assert clause.start <= figure.start < figure.end <= len(text)
            assert math.isfinite((figure.in_unit("mg") or figure).value)
    sentences = "".join(text[start:end] for start, end in sentence_spans(text))
    assert "".join(sentences.split()) == "".join(text.split())


def test_random_numbers_and_signs_are_split():
    chance = random.Random(0)
    for _ in range(200):
        assert_is_split_soundly("".join(chance.choices(NUMBERS + JOINTS, k=chance.randint(1, 25))))


@pytest.mark.parametrize(
    ("opening", "repeated"),
    [
        ("(", "figs1,"),
        ("", f"p {'a' * 50}, 1 "),
        ("1 mg", "/mg"),
        ("", ">1 no "),
        ("", "a but "),
        ("It beat placebo.[", "11, "),
        ("", "a) b) "),
        ("", "1. 2. "),
        ("Steps", "\x1c1. Mix "),
    ],
)
def test_a_repetitive_statement_at_the_limit_is_split(opening, repeated):
    assert_is_split_soundly((opening + repeated * MAX_STATEMENT_CHARACTERS)[:MAX_STATEMENT_CHARACTERS])


def test_a_crowded_paragraph_is_cut_between_its_sentences():
    text = "It was safe (mostly). " * 400
    assert [text[start:end] for start, end in sentence_spans(text)] == ["It was safe (mostly)."] * 400


def test_a_p_value_is_found_after_several_words():
    (clause,) = split_claims("P value for interaction between subgroups = 0.03").clauses
    assert [figure.part for figure in clause.figures] == [Part.P_VALUE]
