import json

import pytest

from mgnet_ctr.statements.labelled import read_examples
from mgnet_ctr.statements.query import LineKey
from mgnet_ctr.trials.errors import InputError

ENTRY = {"Primary_id": "NCT99999901", "Statement": "s", "Section_id": "Eligibility", "Label": "Entailment"}


def test_a_table_with_its_trials_beside_it(tmp_path, trial_file):
    path = tmp_path / "gold.csv"
    path.write_text(
        "trial,statement,section,label,Primary evidence index\n"
        'NCT99999901,a,eligibility,ENTAILMENT,"3, 1, 3"\n'
        "NCT99999901,b,,not addressed,\n"
        "NCT99999901,c,Results,contradiction ,[]\n"
    )
    assert [(example.label, example.evidence) for example in read_examples(path)] == [
        ("Entailment", {LineKey("primary", "Eligibility", 1), LineKey("primary", "Eligibility", 3)}),
        ("NotAddressed", None),
        ("Contradiction", frozenset()),
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"Label": "maybe"}, "Unknown label 'maybe'"),
        ({"Label": None}, "label is missing"),
        ({"Primary_evidence_index": [4]}, "has 4 lines"),
        ({"Primary_evidence_index": [-1]}, "whole numbers"),
        ({"Primary_evidence_index": [0], "Section_id": ""}, "one section"),
        ({"Secondary_evidence_index": [0]}, "no secondary trial"),
    ],
)
def test_a_bad_entry_is_named(tmp_path, library, change, cause):
    path = tmp_path / "gold.json"
    path.write_text(json.dumps({"good": ENTRY, "bad": ENTRY | change}))
    with pytest.raises(InputError, match=f"entry 'bad': .*{cause}"):
        read_examples(path, library)
