"""What a record says of the study as a whole, and of what it does not hold. Each is read as JSON and as legacy XML."""

import json

import pytest

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import load_trial
from mgnet_ctr.trials.trial import ADVERSE_EVENTS, INTERVENTION, OVERVIEW, RESULTS

NO_RESULTS = "No results are posted for this study."
SITES = [("Fictown", "Erewhon"), ("Fictown", "Erewhon"), ("Mockford", "Ruritania")]


@pytest.fixture
def both(saved):
    """A trial without results, from modules of JSON and from the XML that must give the same."""

    def read(modules, xml):
        current = load_trial({"protocolSection": {"eligibilityModule": {"minimumAge": "18 Years"}, **modules}})
        age = "<eligibility><minimum_age>18 Years</minimum_age></eligibility>"
        legacy = load_trial(saved("study.xml", f"<clinical_study>{age}{xml}</clinical_study>"))
        assert (legacy.sections, legacy.tables) == (current.sections, current.tables)
        return current

    return read


@pytest.fixture(params=["json", "xml"])
def edited(request, examples, saved):
    """The example trial, after a replacement in the text of its JSON or of its XML."""

    def read(**replacements):
        text = (examples / f"fictional_trial.{request.param}").read_text(encoding="utf-8")
        text = json.dumps(json.loads(text)) if request.param == "json" else text
        old, new = replacements[request.param]
        assert old in text
        return load_trial(saved(f"edited.{request.param}", text.replace(old, new)))

    return read


def overview(trial):
    return [line.text for line in trial.lines(INTERVENTION) if line.headings[:1] == (OVERVIEW,)]


@pytest.mark.parametrize(
    ("module", "xml", "status"),
    [
        (
            {"overallStatus": "TERMINATED", "whyStopped": "Slow accrual"},
            "<overall_status>Terminated</overall_status><why_stopped>Slow accrual</why_stopped>",
            "terminated (stopped early); why it stopped: Slow accrual",
        ),
        (
            {"overallStatus": "WITHDRAWN"},
            "<overall_status>Withdrawn</overall_status>",
            "withdrawn (stopped before anyone was enrolled)",
        ),
        (
            {"overallStatus": "UNKNOWN", "lastKnownStatus": "ACTIVE_NOT_RECRUITING"},
            "<overall_status>Unknown status</overall_status>"
            "<last_known_status>Active, not recruiting</last_known_status>",
            "unknown; last known: active not recruiting",
        ),
    ],
)
def test_the_status_says_why_a_trial_stopped(both, module, xml, status):
    assert overview(both({"statusModule": module}, xml)) == [f"Status: {status}"]


def test_dates_are_in_words_and_planned_ones_say_so(both):
    module = {
        "startDateStruct": {"date": "2019-03", "type": "ACTUAL"},
        "primaryCompletionDateStruct": {"date": "2021-11"},
        "completionDateStruct": {"date": "2030-01", "type": "ESTIMATED"},
    }
    xml = (
        '<start_date type="Actual">March 2019</start_date>'
        "<primary_completion_date>November 2021</primary_completion_date>"
        '<completion_date type="Anticipated">January 2030</completion_date>'
    )
    assert overview(both({"statusModule": module}, xml)) == [
        "Study dates: start March 2019; primary completion November 2021; planned end January 2030"
    ]


def test_a_date_keeps_its_day(edited):
    trial = edited(
        json=('"statusModule": {', '"statusModule": {"completionDateStruct": {"date": "2024-06-05"}, '),
        xml=("<phase>", "<completion_date>June 5, 2024</completion_date><phase>"),
    )
    assert "Study dates: end 5 June 2024" in overview(trial)


def test_sponsors_are_named(both):
    module = {"leadSponsor": {"name": "Fict & Co", "class": "INDUSTRY"}, "collaborators": [{"name": "Mock Trust"}]}
    xml = (
        "<sponsors><lead_sponsor><agency>Fict &amp; Co</agency><agency_class>Industry</agency_class></lead_sponsor>"
        "<collaborator><agency>Mock Trust</agency></collaborator></sponsors>"
    )
    trial = both({"sponsorCollaboratorsModule": module}, xml)
    assert overview(trial) == ["Sponsor: Fict & Co (industry); collaborators: Mock Trust"]


@pytest.mark.parametrize(
    ("sites", "lines"),
    [
        (
            SITES,
            ["Sites listed: 3 sites (multicenter) in 2 countries: Erewhon, Ruritania", "Cities: Fictown, Mockford"],
        ),
        (SITES[:1], ["Sites listed: 1 site in 1 country: Erewhon", "Cities: Fictown"]),
        ([(f"Town {n}", "Erewhon") for n in range(21)], ["Sites listed: 21 sites (multicenter) in 1 country: Erewhon"]),
        ([], []),
    ],
)
def test_sites_and_countries_are_counted(both, sites, lines):
    locations = [{"city": city, "country": country} for city, country in sites]
    xml = "".join(
        f"<location><facility><address><city>{city}</city><country>{country}</country></address></facility></location>"
        for city, country in sites
    )
    assert overview(both({"contactsLocationsModule": {"locations": locations}}, xml)) == lines


def test_the_summary_has_a_line_for_each_sentence(both):
    brief, detailed = "Fictumab is invented. It is given vs. Placebo.", "Nobody takes it."
    xml = (
        f"<brief_summary><textblock>{brief}</textblock></brief_summary>"
        f"<detailed_description><textblock>{detailed}</textblock></detailed_description>"
    )
    trial = both({"descriptionModule": {"briefSummary": brief, "detailedDescription": detailed}}, xml)
    assert overview(trial) == ["Fictumab is invented.", "It is given vs. Placebo.", detailed]
    assert {line.context for line in trial.lines(INTERVENTION)} == {f"{OVERVIEW} > Summary"}


def test_an_overview_alone_is_not_a_trial():
    with pytest.raises(InputError, match="no criteria, arms, results"):
        load_trial({"protocolSection": {"statusModule": {"overallStatus": "COMPLETED"}}})


@pytest.mark.parametrize(
    ("kind", "legacy_kind", "text"),
    [
        ("ACTUAL", "Actual", "Enrolment: 80 participants (actual)"),
        (
            "ESTIMATED",
            "Anticipated",
            "Planned enrolment: 80 participants (a target; the number enrolled is not posted)",
        ),
    ],
)
def test_a_planned_enrolment_is_not_an_actual_one(both, kind, legacy_kind, text):
    design = {"enrollmentInfo": {"count": 80, "type": kind}}
    trial = both({"designModule": design}, f'<enrollment type="{legacy_kind}">80</enrollment>')
    enrolment = trial.tables.enrolment
    assert (trial.sections[RESULTS].lines[enrolment.line].text, enrolment.is_actual) == (text, kind == "ACTUAL")


def test_a_record_without_results_says_so_though_it_plans_outcomes(both):
    outcomes = {"primaryOutcomes": [{"measure": "Cure"}]}
    trial = both({"outcomesModule": outcomes}, "<primary_outcome><measure>Cure</measure></primary_outcome>")
    assert trial.sections[RESULTS].lines[trial.tables.no_results_line].text == NO_RESULTS


def test_a_record_with_results_gives_its_limitations(edited):
    caveats = '"moreInfoModule": {"limitationsAndCaveats": {"description": "Few men."}}, '
    trial = edited(
        json=('"resultsSection": {', '"resultsSection": {' + caveats),
        xml=("<clinical_results>", "<clinical_results><limitations_and_caveats>Few men.</limitations_and_caveats>"),
    )
    assert trial.sections[RESULTS].lines[-1].text == "Limitations and caveats: Few men."
    assert trial.tables.no_results_line is None and NO_RESULTS not in [line.text for line in trial.lines()]


@pytest.mark.parametrize(("threshold", "noted"), [("2.5", 2), ("0", 0)])
def test_only_the_total_of_other_events_notes_the_threshold(edited, threshold, noted):
    trial = edited(
        json=('"frequencyThreshold": "5"', f'"frequencyThreshold": "{threshold}"'),
        xml=("<frequency_threshold>5<", f"<frequency_threshold>{threshold}<"),
    )
    note = f"counts only events above the {threshold}% reporting threshold"
    labels = [line.text.partition(":")[0] for line in trial.lines(ADVERSE_EVENTS) if note in line.text]
    assert labels == ["Total with other (non-serious) adverse events"] * noted


def test_an_entity_in_a_p_value_is_read(edited):
    trial = edited(json=('"<0.001"', '"&lt;0.001"'), xml=("&lt;0.001", "&amp;lt;0.001"))
    analysis = trial.tables.outcomes[0].analyses[0]
    assert (analysis.p_relation, analysis.p_value) == ("<", 0.001)
    assert "p < 0.001" in trial.sections[RESULTS].lines[analysis.line].text


def test_what_only_begins_like_an_entity_is_kept(new_study):
    assert load_trial(new_study(title="R&D &para &#8805; 5")).title == "R&D &para ≥ 5"
