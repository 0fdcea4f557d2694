"""Notes on fictional patients, set against fictional criteria."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mgnet_ctr import EXAMPLE_TRIAL, TrialLibrary
from mgnet_ctr.pipelines.patients.criterion_cases import Criterion, criteria_for
from mgnet_ctr.pipelines.patients.patient_notes import read_note
from mgnet_ctr.pipelines.patients.patient_results import Checked, patient_probabilities
from mgnet_ctr.statements.query import FALSE, LineKey, Query

STORY = "She has had a cough for three weeks. Her mother is 85 years old."


def query(statement, criteria=None):
    module = {"identificationModule": {"nctId": "NCT99999990"}, "eligibilityModule": {"eligibilityCriteria": criteria}}
    return Query(statement, TrialLibrary().get({"protocolSection": module} if criteria else EXAMPLE_TRIAL))


def criteria(note, text):
    asked = query(note, text)
    return criteria_for(asked, read_note(asked))


@pytest.mark.parametrize(
    ("opening", "age", "sex"),
    [
        ("A 62-year-old woman comes to the clinic.", 62, "female"),
        ("An 18-month-old boy is brought in by his father.", 1.5, "male"),
        ("I just turned 45, and I feel tired.", 45, None),
        ("71 yo M with chest pain.", 71, "male"),
        ("The patient came with her sister, who is 30 years old.", None, None),
        ("She was diagnosed at age 12.", None, None),
    ],
)
def test_the_patients_own_age_and_sex_are_read(opening, age, sex):
    note = read_note(query(f"{opening} {STORY}"))
    assert (note.age and pytest.approx(note.age[0])) == age
    assert (note.sex and note.sex[0]) == sex


@pytest.mark.parametrize(
    ("ending", "says_eligible"),
    [
        ("", True),
        ("She is eligible.", True),
        ("Could she take part?", True),
        ("She would not be excluded.", True),
        ("She is not eligible.", False),
        ("She is ineligible.", False),
        ("She would be excluded.", False),
        ("She cannot take part.", False),
    ],
)
def test_a_note_may_say_that_the_patient_is_in_or_out(ending, says_eligible):
    assert read_note(query(f"A 62-year-old woman. {STORY} {ending}".strip())).says_eligible is says_eligible


@pytest.mark.parametrize(
    "statement",
    [
        "A 50-year-old with ECOG 3 was eligible.",
        "62 fictumab patients had nausea. All cases proved fatal.",
        "This was a phase I trial. Stage I disease was allowed.",
        "One patient, a 54-year-old, died in the placebo arm. The other patients recovered.",
    ],
)
def test_a_statement_on_the_trial_is_no_note(statement):
    assert read_note(query(statement)) is None


def test_each_criterion_is_asked_once_and_on_its_own_side():
    text = """Inclusion Criteria:

* Aged 18 to 60 years
* At least one of the following:

  * Asthma
  * Chronic cough
* Prior surgery is allowed
* Subject must be at most 75 Years

Exclusion Criteria:

* Under 18 or over 90 years of age
* Any of these drugs:

  * Warfarin
* Participants must not be pregnant
* Male"""
    found = [(each.kind, each.text, each.applies) for each in criteria(f"A 62-year-old woman. {STORY}", text)]
    assert found == [
        ("inclusion", "Aged 18 to 60 years", False),
        ("inclusion", "At least one of the following: Asthma; or Chronic cough", None),
        ("inclusion", "Subject must be at most 75 Years", True),
        ("exclusion", "Under 18 or over 90 years of age", None),
        ("exclusion", "Any of these drugs: Warfarin", None),
        ("inclusion", "Participants must not be pregnant", None),
        ("exclusion", "Male", False),
    ]


def test_criteria_wrapped_as_the_old_registry_did_are_whole():
    text = (
        "Exclusion Criteria:\n\n          -  Any investigational drug within\n             30 days\n\n          -  Gout"
    )
    found = [each.text for each in criteria(f"A 62-year-old woman. {STORY}", text)]
    assert found == ["Any investigational drug within 30 days", "Gout"]


def test_of_a_long_note_the_sentence_that_bears_on_a_criterion_is_read():
    filler = " ".join(f"On visit {number} she slept well and ate her meals." for number in range(80))
    (criterion,) = criteria(f"A 62-year-old woman. {filler} She takes warfarin.", "Exclusion Criteria:\n\n* Warfarin")
    assert criterion.premise.startswith("A 62-year-old woman.")
    assert criterion.premise.endswith("She takes warfarin.")
    assert len(criterion.premise.split()) <= 150


@settings(max_examples=200, derandomize=True, database=None)
@given(st.lists(st.tuples(*[st.floats(0.01, 1)] * 3), min_size=1, max_size=6), st.booleans())
def test_only_a_failed_criterion_makes_a_contradiction(weights, binary):
    criterion = Criterion(LineKey("primary", "Eligibility", 0), "inclusion", "Asthma")
    checked = [Checked(criterion, np.array(own) / sum(own)) for own in weights]
    probabilities = patient_probabilities(read_note(query(f"A 62-year-old woman. {STORY}")), checked, binary)
    assert probabilities.sum() == pytest.approx(1)
    if abs(max(each.probabilities[0] for each in checked) - 0.5) > 1e-6:
        assert (probabilities.argmax() == FALSE) == any(each.status == "failed" for each in checked)
