"""Numbers as journals print them, and what each one is."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mgnet_ctr.statements.claims.clauses import split_claims
from mgnet_ctr.statements.claims.context import read_context
from mgnet_ctr.statements.claims.figure import Figure, Part

seeded = settings(max_examples=300, derandomize=True, deadline=None, database=None)


def figures(text):
    return [figure for clause in split_claims(text).clauses for figure in clause.figures if not figure.is_implied]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("HR 0·88 (95% CI 0·74–0·99; p‹0·001)", "ESTIMATE 0.88, LEVEL 95, LOWER 0.74, UPPER 0.99, P_VALUE <0.001"),
        ("difference, −0.9 [–1.2, –0.3]; P = .01", "ESTIMATE -0.9, LOWER -1.2, UPPER -0.3, P_VALUE 0.01"),
        ("61 [20%] of 299 had it", "AMOUNT 61, SHARE 20, SIZE 299"),
        ("It was seen in 3/45 (6,7%)", "AMOUNT 3, SIZE 45, SHARE 6.7"),
        ("Of 1 062 people, 17,604 samples", "AMOUNT 1062, AMOUNT 17604"),
        ("p = 3.1 × 10−5", "P_VALUE 3.1e-05"),
        ("age 16 ± 5 years (n = 40)", "AMOUNT 16, SPREAD 5, SIZE 40"),
        ("mean [SD] age, 51 [10] years", "AMOUNT 51, SPREAD 10"),
        ("adults aged 18-32 years", "AMOUNT >=18, AMOUNT <=32"),
        ("It went from 11.6 to 15.9 ms", "AMOUNT 11.6, AMOUNT 15.9"),
        ("Thirty-one took 5 or 15 mg for 12 weeks", "AMOUNT 31, DOSE 5, DOSE 15, TIME 12"),
        ("At weeks 4 and 8, 12 patients had it", "TIME 4, TIME 8, AMOUNT 12"),
        ("It was 4.6 months longer and twice as common", "DIFFERENCE 4.6, RATIO 2"),
        ("More than four in five, or two thirds", "SHARE >80, SHARE 66.6667"),
        ("Patients who took at least one dose, 2:1", "AMOUNT >=1, RATIO 2"),
        ("Phase 3 in type 2 diabetes and COVID-19, from June 2013", ""),
        ("It was safe (Table 2) [3,4], as Fiction et al. 2019 found (NCT99999901; Fig. 3).", ""),
        ("It beat placebo.12", ""),
        ("Pressure was 62 (74–85)", "AMOUNT 62, LOWER 74, UPPER 85"),
        ("It was achieved by 38% of the fictumab group", "SHARE 38"),
        ("No one had it", ""),
    ],
)
def test_each_number_gets_its_part(text, expected):
    found = (f"{each.part.name} {each.relation.strip('=') and each.relation}{each.value:g}" for each in figures(text))
    assert ", ".join(found) == expected


@pytest.mark.parametrize(
    ("stated", "posted", "holds"),
    [
        ("0.82", 0.825, True),
        ("0.90", 0.89, False),
        ("24%", 24.6, None),
        ("about 30", 32, True),
        ("about 30", 40, False),
    ],
)
def test_rounding_is_allowed_for(stated, posted, holds):
    assert figures(stated)[0].admits(posted) is holds


def test_units_are_converted():
    assert figures("0.2 g")[0].in_unit("mg").admits(200)
    assert Figure(0, 0, Part.DOSE, 1, unit="mg").in_unit("day") is None


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Nausea was common in the first arm, and three patients died in the second.", 2),
        ("The mean age was 64 years; 78% were male.", 2),
        ("62 patients had nausea. All cases proved fatal.", 2),
        ("As Fiction et al. Reported, nausea was common.", 1),
        ("Nausea, rash, and fatigue were common in both of the arms.", 1),
        ("It was lower (hazard ratio, 0.8; 95% CI, 0.7 to 0.9; P was 0.01).", 1),
    ],
)
def test_a_statement_is_divided_only_between_whole_clauses(text, count):
    assert len(split_claims(text).clauses) == count


def test_a_context_explains_its_abbreviations_and_nicknames():
    context = read_context(
        "Patients with chronic kidney disease (CKD) got Imaginal-7 (the device group) or usual care."
    )
    assert context.abbreviations == {"CKD": "chronic kidney disease"}
    assert "imagin" in context.nicknames["devic"]


PIECES = [
    *"0159.,;:()[]%±·−-–/=<≥ İ",
    "95% CI",
    "p",
    " of ",
    " to ",
    " and ",
    "week ",
    "mg",
    "two ",
    "half ",
    "Table 2",
    "no ",
]


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text(max_size=80))
def test_any_text_gives_clauses_and_figures_in_order_and_in_bounds(text):
    sentence = split_claims(text)
    assert len(sentence.text) == len(text)
    ends = [place for clause in sentence.clauses for place in (clause.start, clause.end)]
    assert ends == sorted(ends)
    for clause in sentence.clauses:
        starts = [figure.start for figure in clause.figures]
        assert starts == sorted(starts)
        assert all(clause.start <= figure.start < figure.end <= len(text) for figure in clause.figures)


@pytest.mark.parametrize("unit", ["dyn·s·cm(-5)", "mL·kg(-1)·min(-1)", "cells/mm(3)", "mL/m(2)"])
def test_a_units_exponent_is_not_a_figure(unit):
    assert [each.value for each in figures(f"It changed by 120 {unit} and 14 {unit}.")] == [120, 14]
