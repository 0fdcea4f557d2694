"""The examples in the docs of release 0.1.0 (commit 4ea1507), with a tiny model in place of the shipped one.

Those that push to the Hub are in tests/hub. Training, `serve` and `accelerate launch` run in their own tests, so here
only their command lines are checked.
"""

import json
import shlex
import shutil
from importlib import import_module
from pathlib import Path

import pytest
from transformers import pipeline
from transformers.pipelines import PIPELINE_REGISTRY

import mgnet_ctr
from mgnet_ctr.training.arguments import parse_arguments
from mgnet_ctr.training.recipe_files import load_recipe
from mgnet_ctr_app.main import main

REPOSITORY = Path(__file__).parents[2]
CHECKPOINT = Path(__file__).with_name("checkpoint")
NAUSEA, PREGNANT = "More patients had nausea on Fictumab than on placebo.", "Pregnant women could take part."
PUBLIC_NAMES = """EXAMPLE_TRIAL SHIPPED_MODEL ClassifierConfig ClassifierModel CtrEntailmentPipeline EnsembleConfig
EnsembleModel EvidenceSCLConfig EvidenceSCLModel GenerativeConfig GenerativeModel InputError JointConfig JointModel Line
MGNetConfig MGNetModel PairSCLConfig PairSCLModel Section Trial TrialLibrary load_pipeline load_trial read_trials"""
RECIPES = """m-512-bi-bi-mul m-512-tf-bi-cl m-1024-tf-bi-mul m-512-tf-bi m-512-bi-bi m-512-bi-max scifive joint
evidencescl-2l evidencescl-3l pairscl-2l pairscl-3l thifly default tfidf bm25 cls prompted"""
OWN_RECIPE = """based_on: m-512-bi-bi-mul
backbone: answerdotai/ModernBERT-base
model: {truncates: false, lora_rank: 16, frozen_layers: 14, head_size: 128}
training: {learning_rate: 5.0e-4, num_train_epochs: 3}
"""


@pytest.fixture(autouse=True)
def users_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(
        PIPELINE_REGISTRY.supported_tasks["ctr-entailment"]["default"], "model", (str(CHECKPOINT), None)
    )
    monkeypatch.setattr("mgnet_ctr.registration.SHIPPED_MODEL", CHECKPOINT)


def run(command):
    assert main(shlex.split(command)[1:]) == 0


def test_the_public_names_remain():
    assert all(hasattr(mgnet_ctr, name) for name in PUBLIC_NAMES.split())


def test_the_pipeline():
    check = pipeline("ctr-entailment")
    result = check({"statement": NAUSEA, "primary": mgnet_ctr.EXAMPLE_TRIAL})
    assert result.keys() >= {"label", "score", "scores", "needs_review", "rectified", "calculation", "evidence"}
    assert result["evidence"][0].keys() >= {"trial", "section", "index", "text", "context", "score"}
    check.save_pretrained("my-checkpoint")
    assert Path("my-checkpoint/requirements.txt").exists()


def test_trials():
    lines = mgnet_ctr.load_trial(mgnet_ctr.EXAMPLE_TRIAL).lines("Adverse Events")
    context = "Other (non-serious) adverse events > Gastrointestinal disorders > Fictumab"
    assert (context, "Nausea: 62/200 (31.0%)") in [(line.context, line.text) for line in lines]
    Path("records").mkdir()
    shutil.copy(mgnet_ctr.EXAMPLE_TRIAL, "records/NCT01234567.json")
    assert mgnet_ctr.load_trial("NCT01234567", trials="records/", refresh=True).updated == "2025-01-15"


def test_the_arithmetic():
    from mgnet_ctr.arithmetic.calculator import calculate
    from mgnet_ctr.statements.query import Query
    from mgnet_ctr.trials.library import TrialLibrary

    trial = TrialLibrary().get(str(REPOSITORY / "api/examples/fictional_trial.json"))
    found = calculate(Query("Fewer than 20% of fictumab patients had a serious adverse event.", trial))
    assert found.holds is True and "38/200 (19.0%)" in found.text and found.lines


def test_check(capsys):
    run(f'mgnet-ctr check example "{NAUSEA}" "{PREGNANT}"')
    assert PREGNANT in capsys.readouterr().out
    Path("summary.md").write_text(f"# Summary\n\n{NAUSEA} {PREGNANT}\n")
    run("mgnet-ctr check example --text summary.md --html report.html")
    assert "Pregnant women" in Path("report.html").read_text(encoding="utf-8")


def test_predict():
    from openpyxl import load_workbook

    Path("claims.csv").write_text(f"trial,statement,note\nexample,{NAUSEA},from the abstract\nexample,{PREGNANT},\n")
    run("mgnet-ctr predict claims.csv --out verdicts.xlsx")
    header, first, _ = load_workbook("verdicts.xlsx").active.values
    assert header[:5] == ("trial", "statement", "note", "label", "score") and first[2] == "from the abstract"


def test_metrics(fictional_benchmark, capsys):
    from mgnet_ctr.evaluate_metrics.loader import load_metric
    from mgnet_ctr.evaluate_metrics.scoring import score_files

    shutil.copytree(fictional_benchmark, ".", dirs_exist_ok=True)
    run("mgnet-ctr predict dev.json --out predictions.jsonl")
    run("mgnet-ctr score dev.json predictions.jsonl")
    assert f"{score_files('dev.json', 'predictions.jsonl')['entailment']['accuracy']:.3f}" in capsys.readouterr().out
    scores = load_metric("entailment").compute(
        predictions=["Entailment", "Entailment"],
        references=["Entailment", "Contradiction"],
        sections=["Results", "Eligibility"],
    )
    assert scores["accuracy"] == 0.5 and json.dumps(scores["by_section"])


@pytest.mark.parametrize(
    "options",
    [
        *(f"--recipe {name}" for name in RECIPES.split()),
        "--recipe mine.yaml",
        "--recipe default --only verdict --set data.written=false data.generated.extracts=0 data.generated.records=0 "
        "data.reworded=0 loss.labels_in_data=2",
        "--recipe m-512-bi-bi --backbone cross-encoder/ms-marco-MiniLM-L6-v2 --num_train_epochs 3 --learning_rate 5e-4 "
        "--head_learning_rate 2e-3 --per_device_train_batch_size 8 --gradient_accumulation_steps 1 "
        "--backbone_dropout 0 --batches_like_lengths --set model.lora_rank=16 model.frozen_layers=3 model.head_size=96",
    ],
    ids=lambda options: options[len("--recipe ") :][:25],
)
def test_training_commands_give_a_recipe(options):
    Path("mine.yaml").write_text(OWN_RECIPE)
    arguments, _ = parse_arguments(["--output_dir", "runs/mine", *options.split()])
    assert load_recipe(arguments).members


def test_the_other_commands_are_where_they_were():
    arguments, _ = parse_arguments(["--init_from", "shipped", "--data", "mine.csv", "--output_dir", "runs/mine"])
    assert arguments.init_from == "shipped"
    assert all(import_module(f"mgnet_ctr.training.{name}").run_command for name in ("run", "assemble", "ablate"))
    assert all((REPOSITORY / name).exists() for name in ("training/launch/ddp.yaml", "app/__main__.py"))
