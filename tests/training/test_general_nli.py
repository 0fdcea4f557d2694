"""A local folder in the Hub's layout stands in for MultiNLI."""

import json
from collections import Counter

import pytest
from datasets import Dataset

from mgnet_ctr import InputError
from mgnet_ctr.statements.query import FALSE, NEUTRAL, TRUE
from mgnet_ctr.training.arguments import RunArguments
from mgnet_ctr.training.examples import general_nli
from mgnet_ctr.training.examples.corpus import Corpus
from mgnet_ctr.training.examples.pair_instances import pair_instances
from mgnet_ctr.training.recipe_files import DataRecipe, load_recipe
from mgnet_ctr.training.run import train

HYPOTHESES = {0: "Some dogs ran.", 1: "The dogs were brown.", 2: "No dog ran.", -1: "Dogs may run."}


@pytest.fixture(autouse=True)
def hub_copy(monkeypatch, tmp_path):
    """Missing until a test writes it."""
    monkeypatch.setattr(general_nli, "MULTINLI_ON_THE_HUB", str(tmp_path / "multi_nli"))
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr("datasets.config.HF_UPDATE_DOWNLOAD_COUNTS", False)
    return tmp_path / "multi_nli"


@pytest.fixture
def multinli(hub_copy):
    rows = [
        {"premise": f"{count} dogs ran.", "hypothesis": hypothesis, "label": label}
        for count in range(2, 7)
        for label, hypothesis in HYPOTHESES.items()
    ]
    Dataset.from_list(rows).to_parquet(hub_copy / "data" / "train-00000-of-00001.parquet")


@pytest.mark.parametrize("recipe", ["evidencescl-2l", "evidencescl-3l", "pairscl-2l", "pairscl-3l"])
@pytest.mark.parametrize(
    ("typed", "mixed_in"),
    [([], ["multinli"]), (["none"], []), (["a.jsonl"], ["a.jsonl"]), (["multinli", "a.jsonl"],) * 2],
)
def test_only_the_first_stage_mixes_in_general_data(recipe, typed, mixed_in):
    (member,) = load_recipe(RunArguments(recipe, nli=typed)).members.values()
    assert [list(stage.data.nli_files) for stage in member.stages] == [mixed_in, []]


def test_a_part_of_multinli_and_a_file_join_the_training_pairs(multinli, fictional_examples, tmp_path):
    row = {"sentence1": "A fictional note.", "sentence2": "It is a note.", "gold_label": "entailment"}
    (tmp_path / "notes.jsonl").write_text(json.dumps(row))
    corpus = Corpus(tmp_path, fictional_examples[:20], fictional_examples[20:])
    alone, held_out = pair_instances(corpus, DataRecipe(), 3, seed=0)
    data = DataRecipe(nli_files=["multinli", str(tmp_path / "notes.jsonl")], pairs_of_a_file=6)
    mixed, also_held_out = pair_instances(corpus, data, 3, seed=0)
    assert Counter((each.case.query.statement, each.label, *each.evidence_labels) for each in mixed[len(alone) :]) == {
        (HYPOTHESES[0], TRUE, 1): 2,
        (HYPOTHESES[1], NEUTRAL, 0): 2,
        (HYPOTHESES[2], FALSE, 1): 2,
        (row["sentence2"], TRUE, 1): 1,
    }
    assert len(also_held_out) == len(held_out)


def test_offline_the_recipe_says_so_and_still_trains(command_line, tmp_path, caplog):
    train(command_line("evidencescl-3l", tmp_path / "run", "--nli", "multinli"))
    assert "Training without MultiNLI" in caplog.text
    assert (tmp_path / "run" / "model.safetensors").is_file()


def test_the_mix_trains(multinli, command_line, tmp_path):
    train(command_line("evidencescl-3l", tmp_path / "run", "--nli", "multinli"))
    assert (tmp_path / "run" / "model.safetensors").is_file()


@pytest.mark.parametrize(
    "line",
    [
        "premise,hypothesis,label",
        '{"premise": "A."}',
        '{"premise": null, "hypothesis": "B.", "label": 0}',
        '{"premise": "A.", "hypothesis": "B.", "label": "yes"}',
    ],
)
def test_a_bad_file_is_refused(tmp_path, line):
    (tmp_path / "bad.jsonl").write_text(line)
    with pytest.raises(InputError, match=r"Cannot read .*bad\.jsonl"):
        list(general_nli.nli_pairs(str(tmp_path / "bad.jsonl")))
