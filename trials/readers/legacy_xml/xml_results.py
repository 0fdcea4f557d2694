"""Converts the result tables of the registry's legacy XML to the shape of its API, version 2."""

from collections import defaultdict
from typing import Any
from xml.etree.ElementTree import Element

from mgnet_ctr.trials.readers.legacy_xml.xml_values import constant, markup, text, texts

Json = dict[str, Any]

TOTALS = {
    "total, serious adverse events": "serious",
    "total, other adverse events": "other",
    "total, all-cause mortality": "deaths",
}
ANALYSIS_TEXTS = {
    "pValue": "p_value",
    "statisticalMethod": "method",
    "paramType": "param_type",
    "paramValue": "param_value",
    "dispersionType": "dispersion_type",
    "dispersionValue": "dispersion_value",
    "ciPctValue": "ci_percent",
    "ciLowerLimit": "ci_lower_limit",
    "ciUpperLimit": "ci_upper_limit",
}
ANALYSIS_NOTES = {
    "groupDescription": "groups_desc",
    "nonInferiorityComment": "non_inferiority_desc",
    "pValueComment": "p_value_desc",
    "statisticalComment": "method_desc",
    "ciUpperLimitComment": "ci_upper_limit_na_comment",
    "estimateComment": "estimate_desc",
    "otherAnalysisDescription": "other_analysis_desc",
}
MEASUREMENT = {
    "groupId": "group_id",
    "value": "value",
    "spread": "spread",
    "lowerLimit": "lower_limit",
    "upperLimit": "upper_limit",
}
EVENT_COUNTS = {
    "groupId": "group_id",
    "numAffected": "subjects_affected",
    "numAtRisk": "subjects_at_risk",
    "numEvents": "events",
}


def results_section(study: Element) -> Json:
    def part(name: str) -> Element:
        return next(study.iterfind(f"clinical_results/{name}"), Element(name))

    outcomes = [measure for outcome in part("outcome_list") for measure in _outcome_measures(outcome)]
    return {
        "participantFlowModule": _flow(part("participant_flow")),
        "baselineCharacteristicsModule": _baseline(part("baseline")),
        "outcomeMeasuresModule": {"outcomeMeasures": outcomes},
        "adverseEventsModule": _events(part("reported_events")),
        "moreInfoModule": {
            "limitationsAndCaveats": {"description": markup(study, "clinical_results/limitations_and_caveats")}
        },
    }


def _attributes(element: Element, names: dict[str, str]) -> Json:
    return {key: element.get(name) for key, name in names.items()}


def _groups(table: Element) -> list[Json]:
    return [
        {"id": group.get("group_id"), "title": text(group, "title"), "description": markup(group, "description")}
        for group in table.iterfind("group_list/group")
    ]


def _flow(flow: Element) -> Json:
    def steps(period: Element, name: str, cells_key: str) -> list[Json]:
        return [
            {
                "type": text(step, "title"),
                cells_key: [
                    {"groupId": cell.get("group_id"), "numSubjects": cell.get("count"), "comment": markup(cell, ".")}
                    for cell in step.iterfind("participants_list/participants")
                ],
            }
            for step in period.iterfind(f"{name}_list/{name}")
        ]

    return {
        "recruitmentDetails": markup(flow, "recruitment_details"),
        "preAssignmentDetails": markup(flow, "pre_assignment_details"),
        "groups": _groups(flow),
        "periods": [
            {
                "title": text(period, "title"),
                "milestones": steps(period, "milestone", "achievements"),
                "dropWithdraws": steps(period, "drop_withdraw_reason", "reasons"),
            }
            for period in flow.iterfind("period_list/period")
        ],
    }


def _baseline(baseline: Element) -> Json:
    denominators, measures = _measures_of(baseline)
    return {
        "populationDescription": markup(baseline, "population"),
        "groups": _groups(baseline),
        "denoms": denominators,
        "measures": measures,
    }


def _outcome_measures(outcome: Element) -> list[Json]:
    denominators, measures = _measures_of(outcome)
    shared = {
        "type": constant(text(outcome, "type")),
        "title": text(outcome, "title"),
        "description": markup(outcome, "description"),
        "populationDescription": markup(outcome, "population"),
        "timeFrame": text(outcome, "time_frame"),
        "groups": _groups(outcome),
        "denoms": denominators,
    }
    measures = [shared | {key: value for key, value in each.items() if value} for each in measures] or [shared]
    measures[-1]["analyses"] = [_analysis(analysis) for analysis in outcome.iterfind("analysis_list/analysis")]
    return measures


def _measures_of(table: Element) -> tuple[list[Json], list[Json]]:
    """Returns a table's denominators and measures. Older records give the denominators as the first measure."""
    denominators, measures = _denominators(table), table.findall("measure") + table.findall("measure_list/measure")
    is_older = table.find("measure_list/measure/category_list") is not None
    if is_older and len(measures) > 1 and text(measures[0], "title") == "Number of Participants":
        counts = [_attributes(cell, MEASUREMENT) for cell in measures.pop(0).iter("measurement")]
        denominators.append({"units": "Participants", "counts": counts})
    return denominators, [_measure(measure) for measure in measures]


def _denominators(holder: Element) -> list[Json]:
    return [
        {"units": text(each, "units"), "counts": [_attributes(count, MEASUREMENT) for count in each.iter("count")]}
        for each in holder.iterfind("analyzed_list/analyzed")
    ]


def _measure(measure: Element) -> Json:
    classes = [
        {"title": text(each, "title"), "denoms": _denominators(each), "categories": _categories(each)}
        for each in measure.iterfind("class_list/class")
    ]
    return {
        "title": text(measure, "title"),
        "description": markup(measure, "description"),
        "populationDescription": markup(measure, "population"),
        "unitOfMeasure": text(measure, "units"),
        "paramType": text(measure, "param"),
        "dispersionType": text(measure, "dispersion"),
        "typeUnitsAnalyzed": text(measure, "units_analyzed"),
        "denoms": _denominators(measure),
        "classes": classes or [{"categories": _categories(measure)}],
    }


def _categories(holder: Element) -> list[Json]:
    return [
        {
            "title": text(category, "title") or text(category, "sub_title"),
            "measurements": [
                _attributes(cell, MEASUREMENT) | {"comment": markup(cell, ".")} for cell in category.iter("measurement")
            ],
        }
        for category in holder.iterfind("category_list/category")
    ]


def _analysis(analysis: Element) -> Json:
    return {
        "groupIds": texts(analysis, "group_id_list/group_id"),
        "nonInferiorityType": constant(text(analysis, "non_inferiority_type")),
        "ciNumSides": "ONE_SIDED" if text(analysis, "ci_n_sides") == "1-Sided" else "TWO_SIDED",
        **{key: text(analysis, name) for key, name in ANALYSIS_TEXTS.items()},
        **{key: markup(analysis, name) for key, name in ANALYSIS_NOTES.items()},
    }


def _events(events: Element) -> Json:
    """Converts the adverse events. Totals and deaths, which the XML lists as events, move to their groups."""
    groups: defaultdict[str | None, Json] = defaultdict(dict, {group["id"]: group for group in _groups(events)})
    rows: dict[str, list[Json]] = {"seriousEvents": [], "otherEvents": []}
    for kind in ("serious", "other"):
        for category in events.iterfind(f"{kind}_events/category_list/category"):
            organ_system = text(category, "title")
            for event in category.iterfind("event_list/event"):
                term = text(event, "sub_title")
                cells = [_attributes(cell, EVENT_COUNTS) for cell in event.iterfind("counts")]
                if total := TOTALS.get(term.lower()):
                    for cell in cells:
                        counts = {f"{total}NumAffected": cell["numAffected"], f"{total}NumAtRisk": cell["numAtRisk"]}
                        groups[cell["groupId"]].update(counts, id=cell["groupId"])
                else:
                    row = {"term": term, "organSystem": organ_system, "notes": markup(event, "description")}
                    rows[f"{kind}Events"].append(row | {"stats": cells})
    return {
        "frequencyThreshold": text(events, "other_events/frequency_threshold"),
        "timeFrame": markup(events, "time_frame"),
        "description": markup(events, "desc"),
        "eventGroups": list(groups.values()),
        **rows,
    }
