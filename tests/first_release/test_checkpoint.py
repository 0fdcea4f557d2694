"""checkpoint/ has format version 1. Release 0.1.0 (commit 4ea1507) saved it; its code and card are left out.

It is that release's default recipe, trained for three steps on fictional trials and a random BERT of width 8.
"""

import json
from pathlib import Path

import pytest
from transformers import pipeline

from mgnet_ctr import EXAMPLE_TRIAL, EnsembleModel
from mgnet_ctr.modeling_mgnet.configuration_ensemble import FORMAT_VERSION
from mgnet_ctr.modeling_mgnet.members.member_input import MemberInput

CHECKPOINT = Path(__file__).with_name("checkpoint")
STATEMENTS = ("Smokers could take part.", "Smokers were excluded.", "Nausea occurred in 62 of 200 fictumab patients.")
ROWS = [{"statement": statement, "primary": EXAMPLE_TRIAL} for statement in STATEMENTS]
GIVEN_BY_THE_RELEASE = {"verdict": [0.342961, 0.373758, 0.283282], "joint": [0.307277, 0.396376, 0.296347]}


def format_version(folder):
    return json.loads((folder / "config.json").read_text())["format_version"]


def test_its_members_give_the_probabilities_that_they_gave_in_the_release():
    text = MemberInput(STATEMENTS[0], premise="Exclusion: smokers.", other_statement=STATEMENTS[1])
    predictions = EnsembleModel.from_pretrained(CHECKPOINT)(GIVEN_BY_THE_RELEASE, lambda config: [text])
    for name, expected in GIVEN_BY_THE_RELEASE.items():
        assert predictions[name][0].labels == pytest.approx(expected, abs=1e-5)


def test_it_answers_and_saving_brings_it_to_the_present_format(tmp_path):
    check = pipeline("ctr-entailment", model=CHECKPOINT)
    results = check(ROWS)
    assert all(result["evidence"] and sum(result["scores"].values()) == pytest.approx(1) for result in results)
    assert "62" in results[2]["calculation"]
    check.save_pretrained(tmp_path)
    assert (format_version(CHECKPOINT), format_version(tmp_path)) == (1, FORMAT_VERSION)
    assert pipeline("ctr-entailment", model=tmp_path)(ROWS) == results
