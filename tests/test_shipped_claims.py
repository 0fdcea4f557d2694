"""Kinds of statement that the shipped model must get right, on fictional trials."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import pipeline

from mgnet_ctr import EXAMPLE_TRIAL

seeded = settings(max_examples=8, derandomize=True, deadline=None, database=None)
TRUE, FALSE, SILENT = {"Entailment"}, {"Contradiction"}, {"NotAddressed"}


def stopped_trial():
    """The example, stopped early and with one outcome that was never collected."""
    record = json.loads(EXAMPLE_TRIAL.read_text(encoding="utf-8"))
    protocol = record["protocolSection"]
    protocol["statusModule"] |= {"overallStatus": "TERMINATED", "whyStopped": "Recruitment was too slow."}
    protocol["sponsorCollaboratorsModule"] = {"leadSponsor": {"name": "Mockery Biotech"}}
    protocol["contactsLocationsModule"] = {
        "locations": [{"country": name} for name in ("Peru", "Peru", "Chile", "Cuba")]
    }
    outcome = record["resultsSection"]["outcomeMeasuresModule"]["outcomeMeasures"][1]
    del outcome["analyses"]
    for cell in outcome["classes"][0]["categories"][0]["measurements"]:
        cell |= {"value": "NA", "lowerLimit": "NA", "upperLimit": "NA", "comment": "Data were not collected."}
    return record


def planned_trial():
    protocol = json.loads(EXAMPLE_TRIAL.read_text(encoding="utf-8"))["protocolSection"]
    protocol["designModule"]["enrollmentInfo"] = {"count": 380, "type": "ESTIMATED"}
    protocol["outcomesModule"] = {"primaryOutcomes": [{"measure": "Progression-free Survival", "timeFrame": "3 years"}]}
    return {"protocolSection": protocol}


def trial_with_rare_events():
    """No non-serious event reaches the reporting threshold, so their totals are posted as zero."""
    record = json.loads(EXAMPLE_TRIAL.read_text(encoding="utf-8"))
    events = record["resultsSection"]["adverseEventsModule"]
    del events["otherEvents"]
    for group in events["eventGroups"]:
        group["otherNumAffected"] = 0
    return record


TRIALS = {
    "example": EXAMPLE_TRIAL,
    "rare events": trial_with_rare_events(),
    "stopped": stopped_trial(),
    "planned": planned_trial(),
}
CASES = [
    ("example", "A hemoglobin of 85 g/L would exclude a patient.", TRUE),
    ("example", "A hemoglobin of 95 g/L would exclude a patient.", FALSE),
    ("example", "An 80-year-old with gout is eligible.", FALSE),
    ("example", "A patient whose mother is 85 years old could take part.", TRUE | SILENT),
    ("example", "A woman whose hemoglobin has dropped by 3 g/dL could take part.", TRUE | SILENT),
    ("example", "Fictumab caused 31 episodes of rash per participant.", SILENT | FALSE),
    ("example", "A 50-year-old with ECOG 3 was eligible.", FALSE),
    ("example", "Fictumab was given at 0.2 g every 21 days.", TRUE),
    ("example", "The dose of fictumab was 400 mg.", FALSE),
    ("example", "Cardiac failure occurred only in the fictumab arm.", TRUE),
    ("example", "Fatigue was the most common non-serious adverse event in both arms.", TRUE),
    ("example", "Neither arm had a serious sepsis rate above 3%.", TRUE),
    ("example", "Neither rash nor vomiting was more frequent on placebo than on fictumab.", TRUE),
    ("example", "Overall survival hardly differed between the groups.", TRUE | SILENT),
    ("example", "Fictumab significantly improved overall survival.", FALSE),
    ("example", "The primary end point was overall survival.", FALSE),
    ("example", "Rash occurred in 15·5% of fictumab patients (Table 3) [12].", TRUE),
    ("example", "31 fictumab patients had rash. Every one needed surgery.", SILENT | FALSE),
    ("example", "Rash caused 31 fictumab patients to be admitted to hospital.", SILENT | FALSE),
    ("example", "Among smokers, rash occurred in 9 of 41 patients on fictumab.", SILENT),
    ("stopped", "The study ended early because too few patients were recruited.", TRUE),
    ("stopped", "The study ran to its planned end.", FALSE),
    ("stopped", "Mockery Biotech sponsored the trial, which had four sites in three countries.", TRUE),
    ("stopped", "Median overall survival was not reached with fictumab.", SILENT | FALSE),
    ("stopped", "No overall survival data were collected.", TRUE),
    ("rare events", "No participant had a non-serious adverse event.", SILENT | FALSE),
    ("planned", "380 participants were enrolled.", SILENT | FALSE),
    ("planned", "Median progression-free survival was 11 months with fictumab.", SILENT),
    ("planned", "Nobody on fictumab had a serious adverse event.", SILENT),
]


@pytest.fixture(scope="module")
def check():
    return pipeline("ctr-entailment", rectify="none")


@pytest.mark.parametrize(("trial", "statement", "right"), CASES)
def test_each_kind_gets_its_verdict(check, trial, statement, right):
    assert check({"statement": statement, "primary": TRIALS[trial]})["label"] in right


def test_a_record_without_results_says_so(check):
    result = check({"statement": "Nausea occurred in 12% of fictumab patients.", "primary": TRIALS["planned"]})
    assert result["evidence"][0]["text"] == result["claims"][0]["record"] == "No results are posted for this study."


def ask(check, text, trial):
    return check({"statement": text, "primary": trial})


@seeded
@given(st.integers(0, 10**6))
def test_a_sentence_from_a_row_is_confirmed_and_a_changed_figure_is_contradicted_alone(check, random_sentence, seed):
    written = random_sentence(seed)
    assert ask(check, written.text(), written.trial)["label"] == "Entailment"
    text, start = written.with_one_wrong_figure(random.Random(seed))
    claims = ask(check, text, written.trial)["claims"]
    assert [claim["start"] for claim in claims if claim["label"] == "Contradiction"] == [start]


@settings(seeded, max_examples=16)
@given(
    st.integers(0, 10**6),
    st.sampled_from([", and {}", "; {}", ", although {}", " ({})"]),
    st.sampled_from(
        ["all cases were fatal", "most were smokers", "the benefit lasted for ten years", "costs were lower"]
    ),
)
def test_an_unsupported_clause_is_never_confirmed_unflagged(check, random_sentence, seed, joint, clause):
    written = random_sentence(seed)
    result = ask(check, f"{written.text().removesuffix('.')}{joint.format(clause)}.", written.trial)
    assert result["label"] != "Entailment" or result["needs_review"]


NOTE = "A {}-year-old woman has biopsy-proven metastatic breast cancer. She walks daily and works full time. {}"


@pytest.mark.parametrize(
    ("age", "history", "failed", "quote"),
    [
        (52, "Her sister is pregnant.", [], None),
        (81, "She takes no drugs.", ["Maximum age: 75 Years"], "81-year"),
        (38, "She is 14 weeks pregnant.", ["Pregnant or breastfeeding"], "She is 14 weeks pregnant."),
    ],
)
def test_a_patient_is_rejected_only_by_a_failed_criterion(check, age, history, failed, quote):
    result = ask(check, NOTE.format(age, history), EXAMPLE_TRIAL)
    by_status = {each["text"]: each["status"] for each in result["criteria"]}
    assert [text for text, status in by_status.items() if status == "failed"] == failed
    assert by_status["Left ventricular ejection fraction < 50%"] == "not stated"
    assert result["label"] == ("Contradiction" if failed else "NotAddressed")
    assert [claim["text"] for claim in result["claims"] if claim["label"] == "Contradiction"] == [quote] * len(failed)
