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


def test_the_row_that_belies_a_figure_is_shown_however_much_else_the_clause_says():
    statement = (
        "In this double-blind phase 3 trial in metastatic breast cancer with ECOG status 0 or 1, "
        "420 women were enrolled and given fictumab 200 mg or placebo every 3 weeks."
    )
    assert "is not 420" in premise(statement, context=f"We report a trial. {statement}")


def test_a_criterion_with_alternatives_is_not_failed_where_one_is_met():
    criteria = "Inclusion Criteria:\n\n* Ferritin below 100 ng/mL, or a transfusion within 6 months"
    modules = {"identificationModule": {"nctId": "NCT99999905"}, "eligibilityModule": {"eligibilityCriteria": criteria}}
    trial = TrialLibrary().get({"protocolSection": modules})

    def notes(months):
        statement = f"A man with ferritin of 140 ng/mL and a transfusion {months} months ago could enrol."
        return " ".join(record_premise(case, 100) for case in cases_of(Query(statement, trial), uses_arithmetic=True))

    assert "is not under 100" in notes(9)
    assert "transfusion" in notes(2) and "100" not in notes(2)
