import ast
import json
import os
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from huggingface_hub import ModelCard
from transformers import pipeline

from mgnet_ctr import EXAMPLE_TRIAL, EnsembleModel, InputError
from mgnet_ctr.training.run import train

STATEMENTS = ("More than 1,000 patients were enrolled.", "Smokers could take part.", "Smokers were excluded.")
ROWS = [{"statement": text, "primary": str(EXAMPLE_TRIAL)} for text in STATEMENTS]
COME_WITH_TRANSFORMERS = {"huggingface-hub", "numpy", "safetensors", "tokenizers"}


def test_a_pushed_model_answers_the_same_without_the_package_and_saves_again(hub, tiny_checkpoint, tmp_path):
    check = pipeline("ctr-entailment", model=tiny_checkpoint)
    check.push_to_hub("fictional/ensemble")
    expected = check(ROWS)
    assert expected[0]["calculation"]

    settings = {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path / "home"), "HF_HUB_DISABLE_XET": "1"}
    environment = {name: value for name, value in os.environ.items() if name != "HF_HUB_CACHE"} | settings
    script = Path(__file__).with_name("without_the_package.py")
    command = [sys.executable, script, "fictional/ensemble", tmp_path / "again", json.dumps(ROWS)]
    done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    for results in (*json.loads(done.stdout), pipeline("ctr-entailment", model=tmp_path / "again")(ROWS)):
        for result, other in zip(results, expected, strict=True):
            assert result["scores"] == pytest.approx(other["scores"], abs=1e-5)
            assert result["calculation"] == other["calculation"]
            assert [line["text"] for line in result["evidence"]] == [line["text"] for line in other["evidence"]]
    assert hub.repositories["fictional/again"].keys() == hub.repositories["fictional/ensemble"].keys()


def test_training_pushes_weights_code_and_a_card(hub, tiny_backbone, fictional_benchmark, tmp_path):
    arguments = ["--recipe", "cls", "--backbone", tiny_backbone(), "--data", fictional_benchmark, "--use_cpu"]
    arguments += ["--output_dir", tmp_path, "--max_steps", 1, "--push_to_hub", "--hub_model_id", "fictional/cls"]
    train(list(map(str, arguments)))
    files = hub.repositories["fictional/cls"]
    assert {"model.safetensors", "ctr_entailment.py", "backbones/0/model.safetensors"} <= files.keys()
    assert not [name for name in files if name.startswith("members/") or name.endswith((".bin", ".pt"))]
    card = ModelCard(files["README.md"].decode())
    assert card.data.library_name == "transformers"
    assert all(
        words in card.text for words in ("not for clinical decisions", "train.json", "| Accuracy |", "## Limits")
    )
    assert json.loads(files["config.json"])["format_version"] == 2
    assert not [name for name in ("README.md", "config.json") if str(tmp_path.parent).encode() in files[name]]


def test_the_requirements_name_every_library_that_the_code_imports(tiny_checkpoint):
    nodes = [node for file in tiny_checkpoint.glob("*.py") for node in ast.walk(ast.parse(file.read_text()))]
    modules = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    modules |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    packages = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names
    providers = packages_distributions()
    needed = {providers[package][0].lower().replace("_", "-") for package in packages}
    named = set(re.findall(r"^[\w-]+", (tiny_checkpoint / "requirements.txt").read_text().lower(), re.MULTILINE))
    assert needed - COME_WITH_TRANSFORMERS == named
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert set((tiny_checkpoint / "requirements.txt").read_text().split()) <= set(project["dependencies"])


def test_a_cached_model_costs_one_request_and_a_damaged_one_names_the_folder_to_delete(hub, tiny_checkpoint, tmp_path):
    EnsembleModel.from_pretrained(tiny_checkpoint).push_to_hub("fictional/cached")

    def load():
        EnsembleModel.from_pretrained("fictional/cached", cache_dir=tmp_path).load_members()

    load()
    hub.requests.clear()
    load()
    assert hub.requests == ["/fictional/cached/resolve/main/config.json"]
    cached = tmp_path / "models--fictional--cached"
    for file in ("backbones/0/model.safetensors", "model.safetensors"):
        os.truncate(next(cached.glob(f"snapshots/*/{file}")), 100)
        with pytest.raises(InputError, match=re.escape(f"delete {cached} and")):
            load()
