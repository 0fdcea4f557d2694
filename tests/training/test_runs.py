import csv
import json
import shutil
import subprocess
import sys
import time

import pytest
import torch
from safetensors.torch import load_file
from transformers import pipeline

from mgnet_ctr import EnsembleModel, InputError
from mgnet_ctr.training.arguments import RunArguments
from mgnet_ctr.training.assemble import assemble_and_fit
from mgnet_ctr.training.recipe_files import load_recipe
from mgnet_ctr.training.run import train

ADAPTERS = ("--set", "model.lora_rank=2", "model.frozen_layers=1")


def history(folder, stage=1):
    (file,) = folder.glob(f"members/*/stage-{stage}/log.json")
    return json.loads(file.read_text())["history"]


def test_a_killed_run_ends_with_the_weights_of_one_left_alone(command_line, tmp_path):
    schedule = [*ADAPTERS, "--max_steps", 30, "--save_strategy", "steps", "--save_steps", 3, "--eval_strategy", "no"]
    schedule += ["--batches_like_lengths", "--learning_rate", 1e-2]
    killed = command_line("m-512-bi-bi-mul", tmp_path / "killed", *schedule)
    with subprocess.Popen(
        [sys.executable, "-m", "mgnet_ctr.training.run", *killed], stdout=subprocess.DEVNULL
    ) as process:
        while not list(tmp_path.glob("killed/**/checkpoint-9")):
            assert process.poll() is None
            time.sleep(0.005)
        process.kill()
    assert not list(tmp_path.glob("killed/**/log.json"))
    train(killed)
    train(command_line("m-512-bi-bi-mul", tmp_path / "alone", *schedule))
    resumed, alone = (load_file(tmp_path / name / "model.safetensors") for name in ("killed", "alone"))
    torch.testing.assert_close(resumed, alone, atol=1e-6, rtol=0)


def test_training_learns_the_evidence(command_line, fictional_examples, tmp_path):
    schedule = ["--max_steps", 300, "--warmup_steps", 10, "--learning_rate", 5e-3, "--eval_strategy", "no"]
    train(command_line("m-512-bi-max", tmp_path, *schedule, "--save_strategy", "no"))
    example = next(example for example in fictional_examples if example.query.section == "Eligibility")
    assert {line["index"] for line in pipeline("ctr-entailment", model=tmp_path)(example.query)["evidence"]} == {3, 5}


def test_jobs_take_a_fold_each_and_the_two_best_checkpoints_are_kept(command_line, tmp_path):
    arguments = command_line("m-512-bi-max", tmp_path, *ADAPTERS, "--folds", 2, "--keeps_best", 2, "--max_examples", 24)
    arguments += ["--max_steps", "-1", "--num_train_epochs", "3", "--learning_rate", "1e-2"]
    train([*arguments, "--only", "*-fold1"])
    scores = {entry["step"]: entry["eval_f1"] for entry in history(tmp_path) if "eval_f1" in entry}
    (log,) = tmp_path.glob("members/*/stage-1/log.json")
    best = sorted(scores, key=scores.get, reverse=True)[:2]
    assert json.loads(log.read_text())["kept"] == [f"checkpoints/best/step-{step}.safetensors" for step in best]
    finished = log.stat().st_mtime_ns
    train(arguments)
    assert log.stat().st_mtime_ns == finished
    model = EnsembleModel.from_pretrained(tmp_path)
    assert (len(model.config.evidence_weights), len(model.config.backbones)) == (4, 1)
    with pytest.raises(InputError, match="holds a run with other training"):
        train([*arguments, "--learning_rate", "1"])


def test_thifly_is_the_published_system():
    members = load_recipe(RunArguments("thifly")).members.values()
    verdicts = [member for member in members if member.loss.trains_labels and member.model["model_type"] != "ctr-joint"]
    evidence = [member for member in members if member.loss.evidence and member.votes_on_evidence]
    assert (len(verdicts), sum(member.training.get("keeps_best", 1) for member in evidence)) == (40, 63)


def test_evidencescl_restarts_each_epoch_stops_early_and_trains_a_second_stage(command_line, tmp_path):
    arguments = ["--max_steps", -1, "--num_train_epochs", 3, "--logging_strategy", "steps", "--logging_steps", 1]
    train(command_line("evidencescl-3l", tmp_path / "whole", *ADAPTERS, *arguments, "--stops_within", 0))
    rates = [entry["learning_rate"] for entry in history(tmp_path / "whole") if "learning_rate" in entry]
    assert rates[:3] * 3 == pytest.approx(rates) and rates[0] > rates[1] > rates[2]
    assert history(tmp_path / "whole", stage=2)
    train(command_line("evidencescl-3l", tmp_path / "stopped", *ADAPTERS, *arguments, "--stops_within", 100))
    assert history(tmp_path / "stopped")[-1]["epoch"] == 1


def test_evidencescl_learns_verdicts_that_the_unanimous_rule_hides(command_line, fictional_examples, tmp_path):
    schedule = ["--max_steps", 120, "--per_device_train_batch_size", 8, "--learning_rate", 5e-3, "--max_examples", 60]
    schedule += ["--eval_strategy", "no", "--save_strategy", "no", "--low_precision_backbone", "false"]
    schedule += ["--backbone_dropout", 0, "--lr_scheduler_type", "constant"]
    train(command_line("evidencescl-3l", tmp_path, *schedule))
    examples = [example for example in fictional_examples if example.query.section == "Eligibility"][:2]

    def verdicts(aggregation):
        model = EnsembleModel.from_pretrained(tmp_path)
        model.config.members["evidencescl-3l"]["aggregation"] = aggregation
        return [result["label"] for result in pipeline("ctr-entailment", model=model)([e.query for e in examples])]

    assert verdicts("majority") == [example.label for example in examples] == ["Entailment", "Contradiction"]
    assert verdicts("unanimous") == ["Entailment", "Entailment"]  # Four of the six lines are neutral.


def test_any_folders_assemble_into_one_fitted_ensemble(command_line, fictional_benchmark, fictional_examples, tmp_path):
    recipes = ("cls", "tfidf", "bm25", "joint")
    for recipe in recipes:
        train(command_line(recipe, tmp_path / recipe))
    folders = [str(tmp_path / recipe) for recipe in recipes]
    assemble_and_fit(
        [
            *folders,
            "--data",
            str(fictional_benchmark / "dev.json"),
            "--held_out",
            "1",
            "--output_dir",
            str(tmp_path / "all"),
        ]
    )
    for folder in folders:
        shutil.rmtree(folder)
    check = pipeline("ctr-entailment", model=tmp_path / "all")
    votes = check.model.config.verdict_weights
    assert sum(votes.values()) == pytest.approx(1) and votes["cls"] != votes["tfidf"]
    assert all(
        each["label"] and each["evidence"] for each in check([e.query for e in fictional_examples[:4]], rectify="paper")
    )
    assert "scikit-learn" in (tmp_path / "all" / "requirements.txt").read_text()


def test_init_from_tunes_the_verdict_member_and_keeps_the_rest(
    tiny_checkpoint, fictional_benchmark, fictional_examples, tmp_path, capsys
):
    with (tmp_path / "mine.csv").open("w", newline="") as file:
        rows = [(each.query.primary.id, each.query.statement, each.label.lower()) for each in fictional_examples[:24]]
        csv.writer(file, delimiter=";").writerows([("Trial", "Statement", "Label"), *rows])
    arguments = [
        "--init_from",
        str(tiny_checkpoint),
        "--data",
        str(tmp_path / "mine.csv"),
        "--use_cpu",
        "--max_steps",
        "3",
    ]
    arguments += ["--trials", str(fictional_benchmark / "CT json")]
    train([*arguments, "--output_dir", str(tmp_path / "tuned")])
    printed = capsys.readouterr().out
    assert "Before" in printed and "After" in printed
    old, new = (EnsembleModel.from_pretrained(folder) for folder in (tiny_checkpoint, tmp_path / "tuned"))
    moved = {
        name: max((w.float() - new.weights[name][key]).abs().max() for key, w in own.items())
        for name, own in old.weights.items()
    }
    assert {name for name, distance in moved.items() if distance} == {"verdict"}
    assert moved["verdict"] < 1e-2
    assert new.config.calibration["benchmark"] == old.config.calibration["benchmark"]
    assert new.config.calibration["record"] != old.config.calibration.get("record")
    with pytest.raises(InputError, match="overwrite"):
        train([*arguments, "--output_dir", str(tiny_checkpoint)])


@pytest.mark.parametrize(
    ("more", "named"),
    [
        (["--recipe", "m-512"], "Unknown recipe"),
        (["--set", "model.lora_rnk=2"], "lora_rnk"),
        (["--set", "loss.verdict=0"], "loss.verdict"),
        (["--only", "nobody"], "nobody"),
        (["--data", "nowhere"], "nowhere"),
        (["--folds", "1"], "--folds"),
        (["--learning_rate", "-1"], "--learning_rate"),
        (["--per_device_train_batch_size", "0"], "--per_device_train_batch_size"),
        (["--metric_for_best_model", "auc"], "--metric_for_best_model"),
        (["--deepspeed", "none.json"], "(?i)deepspeed"),
        (["--set", "model.lora_rank=eight"], "lora_rank"),
        (["--set", "model.max_length=2"], "max_length"),
        (["--set", "model.reads=evidenc"], "reads"),
        (["--set", "model.x=["], "recipe"),
        (["--set", "data.generated.record=3"], "'extracts' or 'records'"),
        (["--set", "loss.verdcit=1"], "verdcit: there is no such setting"),
        (["--set", "loss.l1=0.1"], "loss.l1"),
        (["--set", "frozen=("], "regular expression"),
    ],
)
def test_a_mistake_is_named(command_line, tmp_path, more, named):
    with pytest.raises(InputError, match=named):
        train(command_line("cls", tmp_path, *more))


@pytest.mark.parametrize(
    ("text", "named"),
    [("based_on: {file}", "based on itself"), ("hello", "dictionary"), ("based_on: cls\nheld_out: 2", "held_out")],
)
def test_a_broken_recipe_file_is_named(tmp_path, text, named):
    (file := tmp_path / "mine.yaml").write_text(text.format(file=file))
    with pytest.raises(InputError, match=named):
        load_recipe(RunArguments(str(file)))


def test_a_number_that_yaml_reads_as_text_is_a_number():
    (member,) = load_recipe(RunArguments("m-512-bi-bi-mul", set=["loss.evidence=1e-2"])).members.values()
    assert member.loss.evidence == 0.01


def test_an_encoder_member_refuses_a_sequence_to_sequence_backbone(command_line, tiny_backbone, tmp_path):
    with pytest.raises(InputError, match="needs an encoder"):
        train(command_line("cls", tmp_path, "--backbone", tiny_backbone("t5")))


@pytest.mark.parametrize("role", ["--backbone", "--translator"])
def test_pickled_weights_are_not_loaded(command_line, tiny_backbone, tmp_path, role):
    folder = shutil.copytree(tiny_backbone("bert" if role == "--backbone" else "t5"), tmp_path / "pickled")
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    with pytest.raises(InputError, match="safetensors"):
        train(command_line("joint", tmp_path / "run", role, folder))
