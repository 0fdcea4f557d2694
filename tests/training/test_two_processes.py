"""One launch of two real processes trains every recipe, and takes the steps whose gradients are compared."""

import json
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from transformers import pipeline

from mgnet_ctr import EnsembleModel, InputError
from mgnet_ctr.training.ablate import ablate
from mgnet_ctr.training.recipe_files import recipe_names
from mgnet_ctr.training.run import train

EXTRA = {"default": ["--set", "data.written=false"], "thifly": ["--folds", 2, "--max_steps", 1]}
EVIDENCE_ONLY = (
    "bm25",
    "m-512-tf-bi",
    "m-512-bi-bi",
    "m-512-bi-max",
    "m-512-bi-bi-no-token",
    "m-512-bi-bi-no-sentence",
)
VERDICT_ONLY = ("tfidf", "cls", "scifive", "prompted", "m-512-tf-bi-cl")
CONTRASTED = ("m-512-bi-bi-mul", "m-512-tf-bi-cl")
# With plain descent at rate 1 and no dropout, the change in the weights is the gradient.
ONE_STEP = [
    *("--max_steps", 1, "--optim", "sgd", "--learning_rate", 1, "--head_learning_rate", 1, "--warmup_steps", 0),
    *("--low_precision_backbone", "false"),
    *("--max_grad_norm", 0, "--backbone_dropout", 0, "--eval_strategy", "no", "--set", "model.head_dropout=0.0"),
]


@pytest.fixture(scope="module")
def runs(launch, command_line, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    lines = [command_line(name, folder / name, *EXTRA.get(name, ())) for name in recipe_names()]
    lines += [
        command_line(name, folder / f"step-{name}", *ONE_STEP, "--per_device_train_batch_size", 4)
        for name in CONTRASTED
    ]
    done = launch(Path(__file__).with_name("several_runs.py"), json.dumps(lines))
    assert done.stdout.count("processes: 2") == 2
    return folder


@pytest.mark.parametrize("recipe", recipe_names())
def test_every_recipe_loads_in_the_pipeline_and_no_untrained_head_speaks(runs, fictional_examples, recipe):
    check = pipeline("ctr-entailment", model=runs / recipe)
    queries = [example.query for example in fictional_examples[:2]]
    result = check(queries)[0]
    assert (result["label"] is None) == (result["scores"] is None) == (recipe in (*EVIDENCE_ONLY, "joint"))
    assert (not result["evidence"]) == (recipe in (*VERDICT_ONLY, "joint"))
    if recipe not in ("default", "thifly"):
        with pytest.raises(InputError, match="joint network"):
            check(queries, rectify="logic")


def all_weights(folder):
    model = EnsembleModel.from_pretrained(folder)
    backbones = {
        f"backbone{key}": load_file(Path(source.name, "model.safetensors")) for key, source in model.sources.items()
    }
    parts = model.weights | backbones
    return {f"{part}.{name}": tensor for part, weights in parts.items() for name, tensor in weights.items()}


@pytest.mark.parametrize(
    ("recipe", "batch"),
    [(name, ["--per_device_train_batch_size", 8]) for name in CONTRASTED]
    + [(CONTRASTED[0], ["--per_device_train_batch_size", 4, "--gradient_accumulation_steps", 2])]
    + [(CONTRASTED[0], ["--per_device_train_batch_size", 8, "--activation_checkpointing"])],
)
def test_two_processes_give_the_gradient_of_one(runs, command_line, tmp_path, recipe, batch):
    train(command_line(recipe, tmp_path / "one", *ONE_STEP, *batch))
    train(command_line(recipe, tmp_path / "none", *ONE_STEP, "--learning_rate", 1e-30, "--head_learning_rate", 1e-30))
    one, two, start = map(all_weights, (tmp_path / "one", runs / f"step-{recipe}", tmp_path / "none"))
    assert max((one[name] - start[name]).abs().max() for name in one if "backbone" in name) > 1e-3
    torch.testing.assert_close(two, one, atol=1e-5, rtol=0)


def test_thifly_keeps_the_tasks_members_apart_and_gives_no_dev_figure(runs):
    config = EnsembleModel.from_pretrained(runs / "thifly").config
    assert (len(config.verdict_weights), len(config.evidence_weights), config.joint_member) == (
        4 * 2,
        3 * 2 + 3,
        "joint",
    )
    assert not config.verdict_weights.keys() & config.evidence_weights.keys()
    assert config.card["figures"] == []


def test_leaving_members_out_needs_only_the_saved_predictions(runs, fictional_benchmark, tmp_path, capsys, monkeypatch):
    arguments = [
        str(runs / "thifly"),
        str(fictional_benchmark / "dev.json"),
        "--predictions",
        str(tmp_path / "said.json"),
    ]
    ablate(arguments)
    tables = capsys.readouterr().out
    assert (tables.count("| without scifive |"), tables.count("| without m-512-bi-max |")) == (2, 1)
    assert tables.count("| all members, Eligibility |") == 3
    monkeypatch.delattr(EnsembleModel, "_load")
    ablate(arguments)
    assert capsys.readouterr().out == tables
