"""Real records, against counts taken from their raw data without the readers."""

import json
import re
from collections import Counter
from xml.etree import ElementTree

import pytest

from mgnet_ctr.trials.library import load_trial, read_trials
from mgnet_ctr.trials.trial import ADVERSE_EVENTS, RESULTS, SECTIONS


def squeezed(text):
    return " ".join(text.split())


def objects_with(key, data):
    if isinstance(data, dict) and key in data:
        yield data
    elif isinstance(data, dict | list):
        for value in data.values() if isinstance(data, dict) else data:
            yield from objects_with(key, value)


def shown_values(trial):
    """Each value with its group's title, which its line must show as well."""
    found = Counter()
    for outcome in trial.tables.outcomes:
        for each in (each for row in outcome.rows for each in row.measurements):
            line, group = trial.sections[RESULTS].lines[each.line], outcome.groups[each.group].title
            assert each.written in line.text or f"{each.value:.0f} " in line.text
            assert line.headings[-1] == group
            found[group, each.written] += 1
    return found


def shown_events(trial):
    found = Counter()
    for row in trial.tables.events.rows:
        for count in row.counts:
            line, group = trial.sections[ADVERSE_EVENTS].lines[count.line], trial.tables.events.groups[count.group]
            assert line.text.startswith(row.term or "") and line.headings[-1] == group.title
            assert count.affected is None or f": {count.affected}" in line.text
            found[row.kind, row.term, group.title, count.affected, count.at_risk] += 1
    return found


def json_values(results):
    for table in objects_with("groups", results):
        titles = {group["id"]: squeezed(group["title"]) for group in table["groups"]}
        for cell in objects_with("groupId", list(objects_with("measurements", table))):
            yield titles[cell["groupId"]], squeezed(cell.get("value", "NA"))
        for cell in objects_with("groupId", table.get("periods")):
            yield titles[cell["groupId"]], cell.get("numSubjects", "NA")


def json_events(module):
    titles = {group["id"]: squeezed(group["title"]) for group in module.get("eventGroups", [])}
    for kind, prefix in (("serious", "serious"), ("other", "other"), ("death", "deaths")):
        for group in objects_with(f"{prefix}NumAffected", module):
            yield kind, None, titles[group["id"]], group[f"{prefix}NumAffected"], group.get(f"{prefix}NumAtRisk")
        for event in module.get(f"{kind}Events", []):
            for cell in event["stats"]:
                counts = cell.get("numAffected"), cell.get("numAtRisk")
                yield kind, squeezed(event["term"]), titles[cell["groupId"]], *counts


def xml_titles(table):
    return {group.get("group_id"): squeezed(group.findtext("title")) for group in table.iter("group")}


def xml_values(study):
    for table in study.iterfind(".//group_list/.."):
        titles = xml_titles(table)
        for cell in table.iter("participants"):
            yield titles[cell.get("group_id")], cell.get("count")
        for measure in table.iter("measure"):
            if measure.findtext("title") != "Number of Participants":  # Those are denominators.
                yield from ((titles[cell.get("group_id")], cell.get("value")) for cell in measure.iter("measurement"))


def xml_events(study):
    for table in study.iter("reported_events"):
        titles = xml_titles(table)
        for kind in ("serious", "other"):
            for event in table.iterfind(f"{kind}_events//event"):
                term = squeezed(event.findtext("sub_title"))
                row = ("death" if "mortality" in term else kind, None) if term.startswith("Total, ") else (kind, term)
                for cell in event.iter("counts"):
                    counts = int(cell.get("subjects_affected")), int(cell.get("subjects_at_risk"))
                    yield *row, titles[cell.get("group_id")], *counts


@pytest.mark.parametrize("folder", ["v2", "replies"])
def test_json_loses_no_value_event_or_analysis(shared, folder):
    compared = 0
    for path in (shared / "registry" / folder).iterdir():
        studies = objects_with("protocolSection", json.loads(path.read_bytes()))
        for study, trial in zip(studies, read_trials(path), strict=True):
            results = study.get("resultsSection", {})
            values = Counter(json_values(results))
            assert shown_values(trial) == values, trial.id
            assert shown_events(trial) == Counter(json_events(results.get("adverseEventsModule", {}))), trial.id
            analyses = list(objects_with("groupIds", results.get("outcomeMeasuresModule")))
            assert sum(len(outcome.analyses) for outcome in trial.tables.outcomes) == len(analyses), trial.id
            compared += values.total()
    assert compared > 50


def test_xml_loses_no_value_event_or_analysis(shared):
    compared = 0
    for path in (shared / "registry" / "xml").iterdir():
        study, trial = ElementTree.parse(path).getroot(), load_trial(path)
        assert trial.id == path.stem
        assert shown_values(trial) == Counter(xml_values(study)), trial.id
        assert shown_events(trial) == Counter(xml_events(study)), trial.id
        assert sum(len(outcome.analyses) for outcome in trial.tables.outcomes) == len(study.findall(".//analysis"))
        compared += len(trial.tables.events.rows)
    assert compared > 50


def test_every_nli4ct_trial_keeps_its_lines_and_event_counts(shared):
    paths = list((shared / "nli4ct" / "CT json").glob("*.json"))
    assert len(paths) == 999
    for path in paths:
        record, trial = json.loads(path.read_bytes()), load_trial(path)
        for name in SECTIONS:
            assert [line.text.split() for line in trial.lines(name)] == [text.split() for text in record[name]]
        counted = {place for place, text in enumerate(record[ADVERSE_EVENTS]) if re.search(r"\d/\d+ \(.*%\)", text)}
        assert counted <= {count.line for row in trial.tables.events.rows for count in row.counts}, trial.id
