import hashlib
import json
import shutil
from collections import Counter
from zipfile import ZipFile

import pytest
import torch

from mgnet_ctr import InputError, TrialLibrary
from mgnet_ctr.statements.query import NEUTRAL, TRUE, Example, Query
from mgnet_ctr.training.arguments import RunArguments
from mgnet_ctr.training.examples.back_translation import back_translate
from mgnet_ctr.training.examples.corpus import Corpus, load_corpus
from mgnet_ctr.training.examples.folds import folds
from mgnet_ctr.training.examples.nli4ct_data import download_archive, training_file
from mgnet_ctr.training.examples.pair_instances import pair_instances
from mgnet_ctr.training.examples.write_ups import unmarked
from mgnet_ctr.training.examples.written_statements import FOR_TRAINING, HELD_OUT, WRITTEN, written_examples
from mgnet_ctr.training.recipe_files import DataRecipe, load_recipe


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.utils._cache_assets.HF_ASSETS_CACHE", str(tmp_path / "cache" / "assets"))


def test_the_archive_is_verified_and_cannot_write_outside_its_folder(fictional_benchmark, tmp_path):
    archive = tmp_path / "data.zip"
    with ZipFile(archive, "w") as zipped:
        zipped.write(fictional_benchmark / "train.json", "training_data/train.json")
        zipped.writestr("__MACOSX/train.json", "resource fork")
        zipped.writestr("../../escaped", "outside")
    with pytest.raises(InputError, match="checksum"):
        download_archive(archive.as_uri(), "0" * 64)
    file = training_file(str(download_archive(archive.as_uri(), hashlib.sha256(archive.read_bytes()).hexdigest())))
    assert file.read_bytes() == (fictional_benchmark / "train.json").read_bytes()
    assert list(tmp_path.rglob("escaped")) == [file.parents[1] / "escaped"]
    archive.write_bytes(b"cut short")
    with pytest.raises(InputError, match="damaged"):
        training_file(str(archive))


def test_folds_keep_a_premises_statements_together(fictional_examples):
    parts = folds(fictional_examples, 3)
    assert sorted(each.id for part in parts for each in part) == sorted(each.id for each in fictional_examples)
    assert sum(len({each.query.primary.id for each in part}) for part in parts) == 10


def test_nothing_is_generated_from_a_dev_trial(fictional_benchmark, tmp_path):
    folder = shutil.copytree(fictional_benchmark, tmp_path / "data")
    run = RunArguments("cls", data=str(folder))
    measured = load_corpus(run, load_recipe(run)).trials("extracts")[0].id
    (folder / "dev.json").write_text(json.dumps({"a": {"Statement": "Anything.", "Primary_id": measured}}))
    assert measured not in {trial.id for trial in load_corpus(run, load_recipe(run)).trials("extracts")}


def test_pair_datasets_are_balanced_grouped_and_take_nli_files(fictional_examples, tmp_path):
    corpus = Corpus(tmp_path, fictional_examples, [])
    three, _ = pair_instances(corpus, DataRecipe(), 3, seed=0)
    assert len(set(Counter(instance.label for instance in three).values())) == 1
    assert all((instance.label == NEUTRAL) == (instance.evidence_labels == [0]) for instance in three)
    couples = [(a, b) for a, b in zip(three, three[1:], strict=False) if a.pair == b.pair]  # noqa: RUF007
    assert couples and all(a.evidence_labels != b.evidence_labels and a.case.query is b.case.query for a, b in couples)

    labels = ("neutral", "contradiction", "-")
    rows = [{"sentence1": "A fictional note.", "sentence2": label, "gold_label": label} for label in labels]
    (tmp_path / "nli.jsonl").write_text("\n".join(map(json.dumps, rows)))
    two, _ = pair_instances(corpus, DataRecipe(nli_files=[str(tmp_path / "nli.jsonl")]), 2, seed=0)
    assert {(instance.label, *instance.evidence_labels) for instance in two} == {(0, 0), (0, 1), (1, 0), (1, 1)}
    assert [(instance.label, instance.evidence_labels) for instance in two[-2:]] == [(TRUE, [0]), (0, [1])]


def test_back_translation_keeps_only_paraphrases_with_the_same_numbers():
    statements = ["The study has 20 patients.", "There were 3 deaths."]
    paraphrases = back_translate(statements, "google/flan-t5-small", torch.device("cpu"))
    assert paraphrases
    assert all(("20" if "20" in original else "3") in text for original, text in paraphrases.items())


def test_written_statements_find_their_lines_and_avoid_the_measured_trials(shared):
    library = TrialLibrary(shared / "registry" / "v2")
    train, held_out = (written_examples(files, library) for files in (FOR_TRAINING, HELD_OUT))
    assert len(train) + len(held_out) == sum(
        len(file.read_text().splitlines()) for file in WRITTEN.glob("registry_*.jsonl")
    )
    measured = {
        json.loads(line)["trial"] for line in (shared / "registry" / "statements.jsonl").read_text().splitlines()
    }
    trained, fitted = ({each.query.primary.id for each in part} for part in (train, held_out))
    assert not trained & fitted and not (trained | fitted) & measured


def test_write_ups_avoid_the_measured_trials(shared):
    written = {
        json.loads(line)["trial"] for file in WRITTEN.glob("write_ups_*") for line in file.read_text().splitlines()
    }
    files = ("registry/statements.jsonl", "faults/statements.jsonl", "abstracts/measure.jsonl", "abstracts/study.jsonl")
    measured = {json.loads(line)["trial"] for file in files for line in (shared / file).read_text().splitlines()}
    assert len(written) > 200 and not written & measured


def test_a_write_ups_markup_gives_each_stretch_its_label():
    marked = "<<After a year, >>nausea hit {{62|72|number}} on {{fictumab|placebo|arms}}."
    assert unmarked(marked)[0] == "After a year, nausea hit 62 on fictumab."
    text, marks = unmarked(marked, marked.index("{{62"))
    example = Example("", Query(text, None), "Contradiction", marks=marks)
    labels = {
        word: example.label_of(text.index(word), text.index(word) + len(word)) for word in ("year", "nausea", "72")
    }
    assert labels == {"year": "NotAddressed", "nausea": "Entailment", "72": "Contradiction"}
