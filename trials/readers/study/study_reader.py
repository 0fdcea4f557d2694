"""Reads a study in the shape of the registry's API, version 2."""

from mgnet_ctr.trials.readers.record_dates import iso_date
from mgnet_ctr.trials.readers.record_fields import Fields
from mgnet_ctr.trials.readers.section_builder import finish_sections, new_builders, require_content
from mgnet_ctr.trials.readers.study.study_arms import add_arms
from mgnet_ctr.trials.readers.study.study_eligibility import add_eligibility
from mgnet_ctr.trials.readers.study.study_events import add_events
from mgnet_ctr.trials.readers.study.study_overview import add_overview
from mgnet_ctr.trials.readers.study.study_results import add_caveats, add_enrolment, add_results
from mgnet_ctr.trials.tables import Tables
from mgnet_ctr.trials.trial import ADVERSE_EVENTS, ELIGIBILITY, INTERVENTION, RESULTS, Trial


def study_id(study: Fields) -> str:
    return study.child("protocolSection").child("identificationModule").text("nctId")


def read_study(study: Fields) -> Trial:
    protocol, results = study.child("protocolSection"), study.child("resultsSection")
    builders = new_builders()
    minimum_age, maximum_age, sex = add_eligibility(builders[ELIGIBILITY], protocol)
    enrolment = add_enrolment(builders[RESULTS], protocol)
    outcomes = add_results(builders[RESULTS], protocol, results)
    events = add_events(builders[ADVERSE_EVENTS], results.child("adverseEventsModule"))
    result_groups = [*(group for outcome in outcomes for group in outcome.groups), *events.groups]
    arms = add_arms(builders[INTERVENTION], protocol, result_groups)
    require_content(builders)
    add_overview(builders[INTERVENTION], protocol)
    no_results_line = add_caveats(builders[RESULTS], results)
    identification = protocol.child("identificationModule")
    date = protocol.child("statusModule").child("lastUpdatePostDateStruct").text("date")
    return Trial(
        study_id(study),
        finish_sections(builders),
        Tables(arms, outcomes, events, enrolment, minimum_age, maximum_age, sex, no_results_line),
        title=identification.text("briefTitle") or identification.text("officialTitle"),
        updated=iso_date(date, study_id(study)),
    )
