import json

import pytest

from mgnet_ctr.trials.library import load_trial
from mgnet_ctr.trials.readers.extract_values import parse_event
from mgnet_ctr.trials.trial import SECTIONS


@pytest.mark.parametrize("space", [" ", "\xa0"])
def test_an_extract_keeps_its_line_numbers_and_gains_tables(examples, space):
    record = json.loads((examples / "fictional_extract.json").read_bytes())
    trial = load_trial({name: [line.replace(" ", space) for line in record[name]] for name in SECTIONS})
    assert trial.is_extract
    assert [line.text for line in trial.lines()] == [line.strip() for name in SECTIONS for line in record[name]]
    assert trial.sections["Eligibility"].lines[5].context == "Exclusion Criteria"
    assert [(each.value, each.analysed) for each in trial.tables.outcomes[0].rows[0].measurements] == [
        (27, 60),
        (12, 60),
    ]
    events = {row.term: [count.affected for count in row.counts] for row in trial.tables.events.rows}
    assert events == {None: [12, 6], "Nausea": [4, 1], "Anaemia": [5, 2], "Pneumonia": [3, 3]}


@pytest.mark.parametrize(
    ("line", "event"),
    [
        ("Rash * 21/40 (2.50%)", ("Rash", 1, 40)),
        ("Rash [1]21/40 (52.50%)", ("Rash", 21, 40)),
        ("Total: 0/0", ("", 0, 0)),
        ("Not collected", None),
    ],
)
def test_footnotes_are_told_from_counts(line, event):
    assert parse_event(line) == event
