"""What the verdict member is given to read of the fictional record."""

import pytest

from mgnet_ctr import EXAMPLE_TRIAL, TrialLibrary
from mgnet_ctr.pipelines.premises.excerpts import size
from mgnet_ctr.pipelines.premises.record_premise import record_premise
from mgnet_ctr.pipelines.splitting import cases_of
from mgnet_ctr.statements.query import Query

TRIAL = TrialLibrary().get(EXAMPLE_TRIAL)


def premise(statement, **fields):
    (case,) = cases_of(Query(statement, TRIAL, **fields), uses_arithmetic=True)
    return record_premise(case, 100)


@pytest.mark.parametrize(
    ("statement", "wanted"),
    [
        ("In this open-label trial, women were assigned at random.", "double-blind"),
        ("The comparator was usual care in this randomized study.", "placebo"),
        ("This phase 2 study found nausea in 31% of fictumab patients and rash in 15.5%.", "phase 3"),
        ("Teenagers were too young to take part.", "Minimum age: 18 Years"),
        (
            "Nausea troubled those on the drug.",
            "62/200 (31.0%), Placebo 30/200 (15.0%); higher in Fictumab by 16.0 points",
        ),
        ("The primary outcome was overall survival in all women.", "Secondary outcome: Overall Survival"),
        ("Among smokers, rash occurred in 13 of 41 patients on fictumab.", "Rash"),
    ],
)
def test_the_passage_that_settles_a_clause_is_shown_though_it_shares_few_words(statement, wanted):
    text = premise(statement)
    assert wanted.lower() in text.lower()
    assert size(text) < 110


def test_a_named_section_is_all_that_is_read():
    assert "62/200" not in premise("Nausea troubled those on the drug.", section="Eligibility")
