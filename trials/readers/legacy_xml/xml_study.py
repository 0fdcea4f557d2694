"""Converts the registry's legacy XML to a study in the shape of its API, version 2."""

import re
from datetime import datetime
from typing import Any
from xml.etree.ElementTree import Element

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.readers.legacy_xml.xml_results import results_section
from mgnet_ctr.trials.readers.legacy_xml.xml_values import constant, markup, parse_xml, text, textblock, texts

YES_OR_NO = {"Accepts Healthy Volunteers": True, "Yes": True, "No": False}
DESIGN_PART = re.compile(r"(?:^|, )([A-Z][A-Za-z ]{0,30}): ")


def xml_study(content: str) -> dict[str, Any]:
    study = parse_xml(content)
    if study.tag != "clinical_study":
        raise InputError(f"Its root is <{study.tag[:40]}>, where a registry record has <clinical_study>.")
    protocol = {
        "identificationModule": {
            "nctId": text(study, "id_info/nct_id"),
            "briefTitle": text(study, "brief_title"),
            "officialTitle": text(study, "official_title"),
            "acronym": text(study, "acronym"),
            "nctIdAliases": texts(study, "id_info/nct_alias"),
            "orgStudyIdInfo": {"id": text(study, "id_info/org_study_id")},
            "secondaryIdInfos": [{"id": other} for other in texts(study, "id_info/secondary_id")],
        },
        "statusModule": _status(study),
        "sponsorCollaboratorsModule": {
            "leadSponsor": {
                "name": text(study, "sponsors/lead_sponsor/agency"),
                "class": text(study, "sponsors/lead_sponsor/agency_class"),
            },
            "collaborators": [{"name": name} for name in texts(study, "sponsors/collaborator/agency")],
        },
        "oversightModule": {"oversightHasDmc": YES_OR_NO.get(text(study, "oversight_info/has_dmc"))},
        "descriptionModule": {
            "briefSummary": textblock(study, "brief_summary"),
            "detailedDescription": textblock(study, "detailed_description"),
        },
        "contactsLocationsModule": {
            "locations": [
                {"city": text(site, "facility/address/city"), "country": text(site, "facility/address/country")}
                for site in study.iterfind("location")
            ]
        },
        "ipdSharingStatementModule": {"ipdSharing": text(study, "patient_data/sharing_ipd")},
        "conditionsModule": {"conditions": texts(study, "condition"), "keywords": texts(study, "keyword")},
        "designModule": _design(study),
        "armsInterventionsModule": {
            "armGroups": [_arm(arm) for arm in study.iterfind("arm_group")],
            "interventions": [_intervention(intervention) for intervention in study.iterfind("intervention")],
        },
        "outcomesModule": {
            f"{kind}Outcomes": [_planned_outcome(outcome) for outcome in study.iterfind(f"{kind}_outcome")]
            for kind in ("primary", "secondary", "other")
        },
        "eligibilityModule": _eligibility(study),
    }
    return {"protocolSection": protocol, "resultsSection": results_section(study)}


def _status(study: Element) -> dict[str, Any]:
    dates = {"startDateStruct": "start_date", "primaryCompletionDateStruct": "primary_completion_date"}
    return {
        "overallStatus": constant(text(study, "overall_status")).removesuffix("_STATUS"),
        "lastKnownStatus": constant(text(study, "last_known_status")),
        "whyStopped": markup(study, "why_stopped"),
        "lastUpdatePostDateStruct": {"date": _date(study, "last_update_posted") or _date(study, "lastchanged_date")},
        "studyFirstSubmitDate": _date(study, "study_first_submitted") or _date(study, "firstreceived_date"),
        "resultsFirstPostDateStruct": {"date": _date(study, "results_first_posted")},
    } | {
        key: {"date": _date(study, tag), "type": _certainty(study, tag)}
        for key, tag in (dates | {"completionDateStruct": "completion_date"}).items()
    }


def _certainty(study: Element, tag: str) -> str:
    return next((each.get("type", "") for each in study.iterfind(tag)), "").replace("Anticipated", "Estimated")


def _date(study: Element, tag: str) -> str:
    """Converts "January 5, 2020" to "2020-01-05". Other forms, such as a month without a day, stay as written."""
    written = text(study, tag)
    try:
        return datetime.strptime(written, "%B %d, %Y").date().isoformat()
    except ValueError:
        return written


def _design(study: Element) -> dict[str, Any]:
    # Older records have one line: "Allocation: Randomized, Masking: Open Label".
    _, *parts = DESIGN_PART.split(text(study, "study_design"))
    design = {constant(name).lower(): value for name, value in zip(parts[::2], parts[1::2], strict=True)}
    design |= {part.tag: text(part, ".") for part in study.iterfind("study_design_info/*")}
    level, _, masked = design.get("masking", "").partition("(")
    level = constant(level).removesuffix("_BLIND")
    is_open = level in ("NONE", "OPEN_LABEL", "NO_MASKING")
    return {
        "studyType": constant(text(study, "study_type").partition("[")[0]),
        "phases": [
            constant(phase).replace("PHASE_", "PHASE") for phase in text(study, "phase").replace("N/A", "").split("/")
        ],
        "designInfo": {
            "allocation": constant(design.get("allocation", "")),
            "interventionModel": constant(design.get("intervention_model", "")).removesuffix("_ASSIGNMENT"),
            "interventionModelDescription": markup(study, "study_design_info/intervention_model_description"),
            "observationalModel": constant(design.get("observational_model", "")),
            "timePerspective": constant(design.get("time_perspective", "")),
            "primaryPurpose": constant(design.get("primary_purpose", "")),
            "maskingInfo": {
                "masking": "NONE" if is_open else level,
                "whoMasked": [] if is_open else [constant(who) for who in masked.rstrip(")").split(",")],
                "maskingDescription": markup(study, "study_design_info/masking_description"),
            },
        },
        "enrollmentInfo": {"count": text(study, "enrollment"), "type": _certainty(study, "enrollment")},
    }


def _arm(arm: Element) -> dict[str, Any]:
    return {
        "label": text(arm, "arm_group_label"),
        "type": constant(text(arm, "arm_group_type")),
        "description": markup(arm, "description"),
    }


def _intervention(intervention: Element) -> dict[str, Any]:
    return {
        "type": constant(text(intervention, "intervention_type")),
        "name": text(intervention, "intervention_name"),
        "description": markup(intervention, "description"),
        "armGroupLabels": texts(intervention, "arm_group_label"),
        "otherNames": texts(intervention, "other_name"),
    }


def _planned_outcome(outcome: Element) -> dict[str, Any]:
    return {
        "measure": text(outcome, "measure"),
        "timeFrame": text(outcome, "time_frame"),
        "description": markup(outcome, "description"),
    }


def _eligibility(study: Element) -> dict[str, Any]:
    return {
        "eligibilityCriteria": textblock(study, "eligibility/criteria"),
        "studyPopulation": textblock(study, "eligibility/study_pop"),
        "sex": constant(text(study, "eligibility/gender")).replace("BOTH", "ALL"),
        "genderDescription": markup(study, "eligibility/gender_description"),
        "minimumAge": text(study, "eligibility/minimum_age"),
        "maximumAge": text(study, "eligibility/maximum_age"),
        "healthyVolunteers": YES_OR_NO.get(text(study, "eligibility/healthy_volunteers")),
    }
