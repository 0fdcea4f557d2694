"""Damaged copies of the examples either load as sound trials or raise InputError."""

import json
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import load_trial
from mgnet_ctr.trials.trial import ADVERSE_EVENTS, RESULTS, SECTIONS

fuzz = settings(
    max_examples=60, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
PIECES = [
    *("\n", "\n\n", "\r", "\t", " ", "  ", " | ", "|", ":", "* ", "- ", "1. ", "# ", "**", "\\", "&#0;", "<", "(", ")"),
    *("0", "-1", "0/0", "3/2 (1%)", "1e999", "9" * 400, "²", "٣", "NA", "n=1,2", " to ", "\ud800", "\x1c", "İ", "word"),
    *("Results 1:", "Adverse Events 2:", "Total:", "Unit of Measure:", "Exclusion criteria", "Results", "OG000"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
values = st.recursive(
    texts | st.none() | st.booleans() | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "title", "value"]), inner),
    max_leaves=3,
)
places = st.integers(0, 50_000)


def check(reference):
    try:
        trial = load_trial(reference)
    except InputError as error:
        assert str(error).startswith("Cannot read")
        return
    for name in SECTIONS:
        lines = trial.sections[name].lines
        assert [line.index for line in lines] == list(range(len(lines)))
        assert all(len(line.fingerprint) == 10 for line in lines)
    for outcome in trial.tables.outcomes:
        for each in (each for row in outcome.rows for each in row.measurements):
            text = trial.sections[RESULTS].lines[each.line].text
            assert each.written in text or f"{each.value:.0f} " in text
            assert each.group < len(outcome.groups)
    for count in (count for row in trial.tables.events.rows for count in row.counts):
        assert count.line < len(trial.sections[ADVERSE_EVENTS].lines)
        assert count.group < len(trial.tables.events.groups)


def slots(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from slots(holder[key])


@pytest.mark.parametrize("example", ["fictional_trial.json", "fictional_extract.json"])
@fuzz
@given(changes=st.lists(st.tuples(places, texts), max_size=12), place=places, value=values)
def test_records(examples, example, changes, place, value):
    record = json.loads((examples / example).read_bytes())
    found = list(slots(record))
    leaves = [(holder, key) for holder, key in found if not isinstance(holder[key], dict | list)]
    for leaf, text in changes:
        holder, key = leaves[leaf % len(leaves)]
        holder[key] = text if leaf % 3 else f"{holder[key]}{text}"
    check(record)
    holder, key = found[place % len(found)]
    holder[key] = value
    check(record)


@fuzz
@given(changes=st.lists(st.tuples(places, st.none() | texts), max_size=12))
def test_xml(examples, saved, changes):
    study = ElementTree.parse(examples / "fictional_trial.xml").getroot()
    elements = list(study.iter())
    for place, text in changes:
        element = elements[place % len(elements)]
        if text is None:
            element.clear()
        elif element.attrib:
            element.set(element.keys()[place % len(element.attrib)], text)
        else:
            element.text = text
    check(saved("trial.xml", ElementTree.tostring(study)))


@fuzz
@given(lines=st.lists(texts, max_size=15), heading=st.sampled_from(SECTIONS))
def test_text(saved, lines, heading):
    check(saved("trial.txt", "\n".join([heading, *lines]).encode(errors="ignore")))


@fuzz
@given(ending=st.sampled_from(["protocol.txt", "trial.json", "trial.xml"]), place=places, noise=st.binary(max_size=8))
def test_bytes(examples, saved, ending, place, noise):
    content = (examples / f"fictional_{ending}").read_bytes()
    place %= len(content)
    check(saved(ending, content[:place] + noise + content[place + 4 :]))
