import csv
import errno
import gc
import hashlib
import json
import re
import resource
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest

from mgnet_ctr import EXAMPLE_TRIAL, CtrEntailmentPipeline, load_pipeline, load_trial
from mgnet_ctr.statements.answers import WRITERS
from mgnet_ctr.statements.rows import read_rows
from mgnet_ctr_app.batch import worker
from mgnet_ctr_app.batch.job import Job

TRUE = "More patients had nausea on Fictumab than on placebo."


def write_claims(rows, path="claims.csv"):
    with Path(path).open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def results_in(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def assert_same(found, expected):
    for key in ("label", "rectified", "calculation"):
        assert [each[key] for each in found] == [each[key] for each in expected]
    assert [each["score"] for each in found] == pytest.approx([each["score"] for each in expected], abs=1e-4)


@pytest.fixture
def asked(monkeypatch):
    """The statements that reach the model."""
    statements = []
    forward = CtrEntailmentPipeline._forward

    def watched(self, queries, options):
        statements.extend(query.statement for query in queries)
        return forward(self, queries, options)

    monkeypatch.setattr(CtrEntailmentPipeline, "_forward", watched)
    return statements


@pytest.mark.parametrize("ending", [".csv", ".tsv", ".xlsx", ".jsonl", ".json", ".html"])
def test_bad_rows_keep_their_place_and_the_others_are_checked(predict, ending):
    rows = [["example", "", "=1+1"], ["example", TRUE, "b"], ["missing.json", TRUE, "c"]]
    write_claims([["trial", "statement", "note"], *rows])
    done = predict("claims.csv", "--out", f"out{ending}")
    assert (done.status, done.out) == (1, "")
    assert "line 2: The statement is empty" in done.err and "1 of 3 rows checked" in done.err
    assert sorted(path.name for path in Path().iterdir()) == ["claims.csv", f"out{ending}"]
    if ending == ".html":
        assert "missing.json" in Path("out.html").read_text()
    elif ending == ".json":
        assert [list(entry) for entry in json.loads(Path("out.json").read_text()).values()] == [
            *(["Error"], ["Prediction"], ["Error"])
        ]
    else:
        empty, good, missing = (row.columns for row in read_rows(f"out{ending}"))
        assert (good["label"], good["note"]) == ("Entailment", "b")
        assert "empty" in empty["error"] and "missing.json" in missing["error"]


def test_a_submission_is_binary_and_can_be_scored(predict, run, fictional_benchmark):
    gold = fictional_benchmark / "dev.json"
    assert predict(gold, "--out", "out.json").status == 0
    said = {name: entry["Prediction"] for name, entry in json.loads(Path("out.json").read_text()).items()}
    assert set(said.values()) == {"Entailment", "Contradiction"}
    right = sum(said[name] == row["Label"] for name, row in json.loads(gold.read_text()).items())
    assert json.loads(run("score", gold, "out.json", "--json").out)["entailment"]["accuracy"] == right / 8
    table = [line.split() for line in run("score", gold, "out.json").out.splitlines()]
    assert ["Always", "Entailment", "8", "0.667", "0.500", "1.000", "0.500", "0.500"] in table


def test_a_trial_that_the_rows_name_is_not_overwritten(predict, fictional_benchmark, asked):
    shutil.copytree(fictional_benchmark / "CT json", "CT json")
    write_claims([["trial", "statement"], ["NCT99990001", TRUE]])
    done = predict("claims.csv", "--out", "CT json/NCT99990001.json")
    assert (done.status, asked) == (2, [])
    assert "also an input" in done.err


def test_a_full_disk_keeps_the_old_output_and_the_work(predict, monkeypatch, asked):
    def fill_the_disk(answers, path):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    write_claims([["trial", "statement"], ["example", TRUE]])
    Path("out.csv").write_text("old")
    with monkeypatch.context() as patch:
        patch.setitem(WRITERS, ".csv", fill_the_disk)
        done = predict("claims.csv", "--out", "out.csv")
    assert (done.status, Path("out.csv").read_text()) == (2, "old")
    assert "disk is full" in done.err
    assert (predict("claims.csv", "--out", "out.csv").status, asked) == (0, [TRUE])


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("room", [100, 8_000])
@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_a_write_that_fails_halfway_leaves_no_output_and_no_traceback(predict, monkeypatch, ending, room):
    """With little room the journal fails, and with more the output."""
    write_claims([["trial", "statement", "note"], ["example", TRUE, "long " * 6_000]])
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        done = predict("claims.csv", "--out", f"out{ending}")
        gc.collect()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (done.status, Path(f"out{ending}").exists()) == (2, False)
    assert "File too large" in done.err


def test_all_spellings_of_a_trial_are_one_premise(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("a.json", "b.json"):
        shutil.copy(EXAMPLE_TRIAL, tmp_path / name)
    spellings = ["NCT99990001", "a.json", "~/b.json", "nct 99990001", "~/a.json", "Example", "example"]
    write_claims([["trial", "statement"], *([trial, TRUE] for trial in spellings)], tmp_path / "claims.csv")
    with closing(sqlite3.connect("")) as database:
        job = Job(read_rows(tmp_path / "claims.csv"), database)
        job.take_share(0, 1)
        assert sorted([number for number, _ in rows] for rows in job.premises()) == [[0, 3], [1, 4], [2], [5, 6]]


@pytest.mark.parametrize("change", ["statement", "context", "trial", "option"])
def test_saved_work_is_not_used_after_a_change(predict, monkeypatch, fictional_benchmark, asked, change):
    def interrupt(answers, path):
        raise KeyboardInterrupt

    shutil.copy(fictional_benchmark / "CT json" / "NCT99990001.json", "trial.json")
    write_claims([["trial", "statement", "context"], ["trial.json", TRUE, "One write-up."]])
    with monkeypatch.context() as patch:
        patch.setitem(WRITERS, ".csv", interrupt)
        assert predict("claims.csv", "--out", "out.csv").status == 130
    if change == "statement":
        write_claims([["trial", "statement", "context"], ["trial.json", "Nobody died.", "One write-up."]])
    if change == "context":
        write_claims([["trial", "statement", "context"], ["trial.json", TRUE, "Another write-up."]])
    if change == "trial":
        Path("trial.json").write_text(Path("trial.json").read_text().replace("Nausea", "Gout"))
    assert predict("claims.csv", "--out", "out.csv", *["--binary"] * (change == "option")).status == 0
    assert len(asked) == 2


def test_each_row_takes_its_own_context_to_the_model(predict, queries):
    contexts = ["One write-up.", "Another.", 2019, None]
    rows = [{"trial": "example", "statement": TRUE, "Context": context} for context in contexts]
    Path("claims.json").write_text(json.dumps(rows))
    assert predict("claims.json", "--out", "out.jsonl").status == 0
    assert [query.context for query in queries] == ["One write-up.", "Another.", "2019", ""]
    assert [(each["Context"], bool(each["claims"])) for each in results_in("out.jsonl")] == [
        (c, True) for c in contexts
    ]


def test_a_journal_from_before_claims_is_not_resumed(predict, tiny_checkpoint):
    write_claims([["trial", "statement"], ["example", TRUE]])
    content = hashlib.sha256(Path("claims.csv").read_bytes()).hexdigest()
    parts = (content, False, load_pipeline(tiny_checkpoint).model.version, version("mgnet-ctr"))
    job = hashlib.sha256(repr(parts).encode()).hexdigest()[:16]  # As release 0.1.0 named it.
    saved = {f"0 {worker._fingerprint(load_trial(EXAMPLE_TRIAL))}": {"label": "Stale", "evidence": []}}
    Path("out.jsonl.journal").mkdir()
    Path(f"out.jsonl.journal/{job}.0.results").write_text(json.dumps(saved))
    assert "Starting anew" in predict("claims.csv", "--out", "out.jsonl", "--rectify", "none").err
    (result,) = results_in("out.jsonl")
    assert result["label"] == "Entailment" and result["claims"]


def test_a_killed_run_goes_on_without_losing_or_repeating_a_row(
    predict, command, tiny_checkpoint, fictional_benchmark, asked
):
    statements = [f"Exactly {n} patients in cohort 1 had a rash." for n in range(4 * worker.CHUNK)]
    rows = [[f"NCT9999000{n % 4}", statement, "Adverse Events"] for n, statement in enumerate(statements)]
    write_claims([["trial", "statement", "section"], *rows])
    words = ["claims.csv", "--out", "out.jsonl", "--trials", fictional_benchmark / "CT json"]
    with subprocess.Popen([*command, "predict", *words, "--model", tiny_checkpoint]) as process:
        while not any(path.stat().st_size for path in Path().glob("out.jsonl.journal/*.results")):
            assert process.poll() is None
            time.sleep(0.01)
        time.sleep(0.05)
        process.kill()
    assert not Path("out.jsonl").exists()
    with next(Path("out.jsonl.journal").iterdir()).open("a") as file:
        file.write('\n{"cut sho')

    progress = predict(*words).err
    assert "Resuming" in progress and f"{len(rows)}/{len(rows)}" in progress
    assert 0 < len(asked) == len(set(asked)) < len(rows)
    results = results_in("out.jsonl")
    assert [each["statement"] for each in results] == statements
    assert all(
        any(re.search(rf"\b{n}$", part["text"]) for part in each["claims"]) for n, each in enumerate(results) if n > 1
    )
    assert not Path("out.jsonl.journal").exists()


@pytest.fixture(scope="module")
def scattered(tmp_path_factory, fictional_benchmark, tiny_checkpoint):
    """A file in which a premise's statements stand apart, and what one call of the pipeline makes of it."""
    rows = sorted(json.loads((fictional_benchmark / "train.json").read_text()).values(), key=lambda row: row["Label"])
    path = tmp_path_factory.mktemp("scattered") / "rows.json"
    path.write_text(json.dumps(rows))
    trials = fictional_benchmark / "CT json"
    check = load_pipeline(tiny_checkpoint, trials=trials, binary=True)
    expected = check(rows, rectify="paper")
    assert [each["score"] for each in expected] != [each["score"] for each in check(rows, rectify="none")]
    return [path, "--trials", trials, "--rectify", "paper"], expected


def test_chunks_do_not_split_a_premise(predict, monkeypatch, scattered):
    words, expected = scattered
    monkeypatch.setattr(worker, "CHUNK", 3)
    assert predict(*words, "--out", "out.jsonl").status == 0
    assert_same(results_in("out.jsonl"), expected)


def test_default_rectification_is_that_of_the_pipeline(predict, scattered, tiny_checkpoint):
    (path, _, trials, *_), _ = scattered
    assert predict(path, "--trials", trials, "--out", "out.jsonl").status == 0
    assert_same(results_in("out.jsonl"), load_pipeline(tiny_checkpoint)(json.loads(path.read_text()), trials=trials))


def test_two_processes_give_the_answers_of_one(launch, tiny_checkpoint, scattered, tmp_path):
    words, expected = scattered
    done = launch("-m", "mgnet_ctr_app", "predict", *words, "--out", tmp_path / "out.jsonl", "--model", tiny_checkpoint)
    assert "20/20" in done.stderr and done.stderr.count("Wrote") == 1
    assert_same(results_in(tmp_path / "out.jsonl"), expected)
    assert [path.name for path in tmp_path.iterdir()] == ["out.jsonl"]


def test_a_second_run_on_one_output_is_refused_before_torch_loads(predict, monkeypatch):
    write, second = WRITERS[".csv"], []

    def start_another_run(answers, path):
        words = [sys.executable, "-X", "importtime", "-m", "mgnet_ctr_app", "predict", "other.csv", "--out", "link.csv"]
        second.append(subprocess.run(words, capture_output=True, text=True))
        write(answers, path)

    write_claims([["trial", "statement"], ["example", TRUE]])
    write_claims([["trial", "statement"], ["example", "Nobody died."]], "other.csv")
    Path("link.csv").symlink_to("out.csv")
    monkeypatch.setitem(WRITERS, ".csv", start_another_run)
    assert predict("claims.csv", "--out", "out.csv").status == 0
    assert second[0].returncode == 2
    assert "Another run is writing link.csv" in second[0].stderr and "torch" not in second[0].stderr
    assert [row.columns["statement"] for row in read_rows("out.csv")] == [TRUE]
    assert sorted(path.name for path in Path().iterdir()) == ["claims.csv", "link.csv", "other.csv", "out.csv"]
