"""Files that cannot be used, and the limits."""

import os

import pytest

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import load_trial
from mgnet_ctr.trials.record_limits import MAX_FILE_BYTES


def criteria(text):
    return {"protocolSection": {"eligibilityModule": {"eligibilityCriteria": text}}}


def outcomes(measures):
    return {"resultsSection": {"outcomeMeasuresModule": {"outcomeMeasures": measures}}}


def repeated_heading():
    return outcomes([{"title": "x" * 90_000, "classes": [{"categories": [{"measurements": [{}] * 600}]}]}])


def stairs(levels):
    return "".join(f"{'  ' * level}* item\n" for level in range(levels))


REFUSALS = {
    "empty.txt": (lambda: "\ufeff \n", "is empty"),
    "nothing.json": (lambda: "", "is empty"),
    "binary.txt": (lambda: b"\x89PNG\0\0", "NUL characters"),
    "protocol.pdf": (lambda: "%PDF", "damaged"),
    "download.zip": (lambda: "PK", "Unpack"),
    "protocol.rtf": (lambda: "{\\rtf1}", "DOCX, PDF or plain text"),
    "rule.txt": (lambda: "-----", "no words"),
    "comma.json": (lambda: '{"Results": ["a"],\n}', "not valid JSON.*line [12]"),
    "twice.json": (lambda: '{"Results": ["a"], "Results": ["b"]}', "'Results' is given twice"),
    "bare.json": (lambda: {"protocolSection": {"identificationModule": {}}}, "all its fields"),
    "cut.xml": (lambda: "<clinical_study><a>", "not valid XML"),
    "other.xml": (lambda: "<html/>", "<clinical_study>"),
    "deep.json": (lambda: "[" * 41 + "]" * 41, "limit of 40 levels"),
    "deeper.json": (lambda: "[" * 200_000, "limit of 40 levels"),
    "deep.xml": (lambda: "<a>" * 41, "limit of 40 levels"),
    "deep_list.json": (lambda: criteria(stairs(60)), "limit of 40 levels"),
    "deep_list.txt": (lambda: f"Results\n{stairs(60)}", "limit of 40 levels"),
    "values.json": (lambda: "[" + "0," * 5_000_000 + "0]", "limit of 5,000,000 values"),
    "tags.xml": (lambda: "<a/>" * 1_000_001, "limit of 1,000,000 tags"),
    "large.txt": (lambda: "x" * 20_000_001, "limit of 20,000,000 bytes"),
    "lines.txt": (lambda: "Results\n" + "x\n" * 200_001, "limit of 200,000 lines"),
    "lines.json": (lambda: {"Results": ["x"] * 200_001}, "limit of 200,000 entries"),
    "long.json": (lambda: criteria("x" * 100_001), "limit of 100,000 characters"),
    "long.txt": (lambda: "Results\n" + "x" * 100_001, "limit of 100,000 characters"),
    "groups.json": (lambda: outcomes([{"groups": [{}] * 501}]), "limit of 500 groups"),
    "outcomes.json": (lambda: outcomes([{}] * 5_001), "limit of 5,000 tables"),
    "headings.json": (repeated_heading, "limit of 50,000,000 characters"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_names_the_file_and_the_cause(saved, name):
    content, message = REFUSALS[name]
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        load_trial(saved(name, content()))


def test_a_huge_file_is_refused_unread(saved):
    path = saved("huge.json", "")
    os.truncate(path, MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 100,000,000 bytes"):
        load_trial(path)


def test_a_dict_that_contains_itself():
    record = {}
    record["protocolSection"] = record
    with pytest.raises(InputError, match="Circular"):
        load_trial(record)


@pytest.mark.parametrize("definition", ['"Fictional"', 'SYSTEM "{file}"', 'SYSTEM "{url}"'])
def test_xml_entities_are_not_expanded(saved, registry, definition):
    definition = definition.format(file=saved("private.txt", "Private").as_uri(), url=registry.url)
    xml = f"<!DOCTYPE x [<!ENTITY e {definition}>]><clinical_study><condition>&e;</condition></clinical_study>"
    with pytest.raises(InputError, match="entities"):
        load_trial(saved("trial.xml", xml))
    assert not registry.requests
