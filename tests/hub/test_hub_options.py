"""The options of `from_pretrained`, on a private checkpoint that names a private backbone."""

import json
from pathlib import Path

import pytest
from huggingface_hub import constants
from transformers import pipeline

from mgnet_ctr import EXAMPLE_TRIAL, EnsembleModel, InputError, load_pipeline

MODEL, BACKBONE, TOKEN = "fictional/private", "fictional/backbone", "hf_fictional_token"
ROW = {"statement": "Smokers could take part.", "primary": EXAMPLE_TRIAL}


@pytest.fixture(autouse=True)
def private_repositories(hub, tiny_checkpoint, tiny_backbone, monkeypatch, tmp_path):
    def checkpoint(recipe):
        config = json.loads((tiny_checkpoint / "config.json").read_text())
        config["backbones"] = {key: {"name": BACKBONE, "revision": hub.commit} for key in config["backbones"]}
        config["card"]["recipe"] = recipe
        weights = (tiny_checkpoint / "model.safetensors").read_bytes()
        return {"config.json": json.dumps(config).encode(), "model.safetensors": weights}

    hub.repositories[BACKBONE] = {file.name: file.read_bytes() for file in Path(tiny_backbone()).iterdir()}
    hub.repositories[MODEL], hub.tagged[MODEL] = checkpoint("newest"), checkpoint("tagged")
    hub.tokens |= {MODEL: TOKEN, BACKBONE: TOKEN}
    hub.requests.clear()
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "default"))


def by_transformers(name, cache_dir, **options):
    return pipeline("ctr-entailment", model=name, model_kwargs={"cache_dir": cache_dir}, **options)


@pytest.mark.parametrize("load", [by_transformers, load_pipeline])
def test_they_reach_the_backbones_which_keep_their_own_commit(hub, tmp_path, load):
    cache = tmp_path / "mine"
    check = load(MODEL, revision="v1", token=TOKEN, cache_dir=cache)
    assert check.model.config.card["recipe"] == "tagged"
    assert f"/{BACKBONE}/resolve/{hub.commit}/model.safetensors" in hub.requests
    assert [folder.parent for folder in tmp_path.glob("*/models--fictional--backbone")] == [cache]

    hub.requests.clear()
    offline = load(MODEL, revision="v1", local_files_only=True, cache_dir=cache)
    assert offline(ROW)["scores"] == pytest.approx(check(ROW)["scores"])
    check.save_pretrained(tmp_path / "saved")
    assert not hub.requests
    assert (tmp_path / "saved" / "backbones" / "0" / "model.safetensors").exists()
    assert not [file for file in (tmp_path / "saved").rglob("*.*") if TOKEN.encode() in file.read_bytes()]
    assert TOKEN not in repr(check.model.sources)


def test_local_files_only_downloads_no_backbone(hub, tmp_path):
    EnsembleModel.from_pretrained(MODEL, token=TOKEN, cache_dir=tmp_path)
    hub.requests.clear()
    with pytest.raises(InputError, match=f"(?s){BACKBONE}.*once without local_files_only"):
        load_pipeline(MODEL, token=TOKEN, cache_dir=tmp_path, local_files_only=True)
    assert not hub.requests


def test_a_backbone_that_the_token_does_not_open_is_named(hub, tmp_path):
    hub.tokens[BACKBONE] = "another"
    with pytest.raises(InputError, match=f"Cannot load the backbone {BACKBONE}"):
        load_pipeline(MODEL, token=TOKEN, cache_dir=tmp_path)
