import pytest

from mgnet_ctr import EXAMPLE_TRIAL, load_trial
from mgnet_ctr.pipelines.audit.harm_audit import audit_harms
from mgnet_ctr.pipelines.audit.outcome_audit import audit_outcomes
from mgnet_ctr.statements.documents.document_files import read_text_document
from mgnet_ctr.statements.documents.passages import read_paper

COMPOSITE = "Time to First Occurrence of Cardiovascular (CV) Death or Stroke"
WALK = "Change From Baseline in 6-Minute Walk Distance (6MWD)"
DEATH = "Time to CV Death"
WITHOUT_RESULTS = {
    "protocolSection": {
        "identificationModule": {"nctId": "NCT99999903", "briefTitle": "A fictional trial"},
        "outcomesModule": {
            "primaryOutcomes": [{"measure": COMPOSITE, "timeFrame": "Up to 3 years"}],
            "secondaryOutcomes": [{"measure": WALK, "timeFrame": "Baseline, Week 26"}, {"measure": DEATH}],
        },
    }
}


def outcomes(text, record=WITHOUT_RESULTS):
    return {each.title: each for each in audit_outcomes(read_paper(read_text_document(text)), load_trial(record))}


def findings(text, record=WITHOUT_RESULTS):
    return {title: each.finding for title, each in outcomes(text, record).items() if each.finding}


PRIMARY = "The primary outcome was a composite of death from cardiovascular causes or stroke. "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PRIMARY, ["mentioned", "omitted", "omitted"]),
        (f"{PRIMARY}A primary outcome event occurred in 14% and 19%.", ["reported", "omitted", "omitted"]),
        ("Cardiovascular death occurred in 7%; stroke occurred in 8%.", ["omitted", "omitted", "reported"]),
        ("Six-minute walking distance was assessed.", ["omitted", "mentioned", "omitted"]),
        ("6MWD rose by 30 m.", ["omitted", "reported", "omitted"]),
        ("In an earlier trial, 6MWD rose by 30 m.", ["omitted"] * 3),
        ("We enrolled 400 adults with a 6MWD under 300 m.", ["omitted"] * 3),
    ],
)
def test_each_outcome_is_reported_mentioned_or_omitted(text, expected):
    assert [each.status for each in outcomes(text).values()] == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "The primary end point was the change in 6MWD.",
        "Change in 6-minute walk distance was the primary efficacy measure.",
        "The primary outcome, the change in 6MWD, was greater with the drug.",
        "The drug improved 6MWD (primary endpoint) by 30 m.",
        "The primary outcome, assessed by a blinded nurse, was 6MWD.",
    ],
)
def test_a_secondary_outcome_presented_as_primary(sentence):
    assert findings(sentence) == {COMPOSITE: "omitted", WALK: "promoted"}


def test_a_primary_outcome_presented_as_secondary():
    text = "Secondary outcomes were 6MWD and a composite of cardiovascular death or stroke."
    assert findings(text) == {COMPOSITE: "demoted"}


def test_posted_figures_show_which_outcome_is_called_primary():
    found = outcomes("The primary outcome was 31.5 months and 28.9 months (hazard ratio, 0.88).", EXAMPLE_TRIAL)
    assert found["Overall Survival (OS)"].finding == "promoted"


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("A secondary outcome was 6MWD at 12 weeks.", {WALK: "time frame"}),
        ("A secondary outcome was 6MWD at 6 months.", {}),
        ("Secondary outcomes were 6MWD at weeks 12 and 26 and sleep quality.", {"Sleep quality": "unregistered"}),
        ("An exploratory outcome was sleep quality.", {}),
        ("The primary outcome was analysed by intention to treat.", {}),
        ("Components of the primary outcome included cardiovascular death.", {}),
        ("The primary safety outcome was bleeding.", {}),
    ],
)
def test_time_frames_and_unregistered_outcomes(sentence, expected):
    assert findings(PRIMARY + sentence) == expected


def test_only_a_whole_paper_is_faulted_for_secondary_outcomes():
    assert findings(PRIMARY) == {}
    assert findings(f"# Methods\n{PRIMARY}\n# Discussion\nIt is hard.") == {WALK: "omitted", DEATH: "omitted"}


def test_harms_are_mentioned_only_by_results():
    text = (
        "# Methods\nDeaths and rash were recorded.\n# Results\nSAEs were rare. Diarrhea and neutropenic fever were not."
    )
    harms = audit_harms(read_paper(read_text_document(text)), load_trial(EXAMPLE_TRIAL))
    assert {each.title: bool(each.passages) for each in harms} == {
        "Deaths": False,
        "Serious adverse events": True,
        "Febrile neutropenia": True,
        "Colitis": False,
        "Nausea": False,
        "Rash": False,
        "Diarrhoea": True,
    }
