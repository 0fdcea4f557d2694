import json

import pytest

from mgnet_ctr.evaluate_metrics.scoring import score_files
from mgnet_ctr.statements.answers import WRITERS, Answer
from mgnet_ctr.statements.rows import read_rows
from mgnet_ctr.trials.errors import InputError

E, C = "Entailment", "Contradiction"
TABLE = "trial,claim,Label,score\nNCT99990001,-One holds.,entailment,7\nNCT99990001,Two holds.,not addressed,8\n"


def result(label, section="Eligibility"):
    evidence = [{"trial": "primary", "section": section, "index": 3, "text": "A line", "context": ""}]
    return {"label": label, "score": 0.75, "needs_review": label == C, "evidence": evidence}


def write(gold, path, results):
    WRITERS[path.suffix]([Answer(*pair) for pair in zip(read_rows(gold), results, strict=True)], path)
    return path


def dump(path, content):
    path.write_text(json.dumps(content))
    return path


@pytest.mark.parametrize("ending", WRITERS)
def test_every_output_format_gives_the_same_figures(fictional_benchmark, tmp_path, ending):
    gold = fictional_benchmark / "dev.json"
    labels = [E, C, E, E] * 2  # The last of each four is wrong.
    results = [result(label, row.fields["section"]) for label, row in zip(labels, read_rows(gold), strict=True)]
    report = score_files(gold, write(gold, tmp_path / f"out{ending}", results))

    entailment = report["entailment"]
    assert (entailment["accuracy"], entailment["f1"]) == (0.75, 0.8)
    assert entailment["by_section"]["Eligibility"]["accuracy"] == 0.5
    assert entailment["baselines"]["Always Entailment"]["f1"] == pytest.approx(2 / 3)
    if ending in (".json", ".jsonl"):
        assert (report["evidence"]["precision"], report["evidence"]["recall"]) == (0.5, 0.25)
        assert report["evidence"]["baselines"]["Every line"]["precision"] == 16 / (4 * 16 + 4 * 6)
    else:
        assert "evidence" not in report
    if ending != ".json":
        assert report["calibration"]["ece"] == 0
        assert report["review"]["unflagged_accuracy"] == pytest.approx(4 / 6)


@pytest.mark.parametrize("ending", [".jsonl", ".csv", ".xlsx"])
def test_a_users_own_labels_are_not_taken_for_predictions(tmp_path, ending):
    gold = tmp_path / "gold.csv"
    gold.write_text(TABLE)
    report = score_files(gold, write(gold, tmp_path / f"out{ending}", [result(C), result(C)]))
    assert (report["entailment"]["accuracy"], report["entailment"]["three_way_accuracy"]) == (0.5, 0)
    assert report["calibration"]["mean_confidence"] == 0.75
    with pytest.raises(InputError, match="has an error for the id '2'"):
        score_files(gold, write(gold, tmp_path / f"out{ending}", [result(C), {"error": "No such trial."}]))


def test_rows_that_were_sorted_are_noticed(tmp_path):
    gold = tmp_path / "gold.csv"
    gold.write_text(TABLE)
    out = write(gold, tmp_path / "out.tsv", [result(E), result(C)])
    header, *rows = out.read_text().splitlines()
    out.write_text("\n".join([header, *reversed(rows)]))
    with pytest.raises(InputError, match="same order"):
        score_files(gold, out)


def test_a_contrast_set_keeps_its_rewrites_out_of_the_f1(tmp_path):
    gold = {
        "a": {"Label": E},
        "b": {"Label": E, "Causal_type": ["Preserving", "a"]},
        "c": {"Label": C, "Causal_type": ["Altering", "a"]},
    }
    said = dump(tmp_path / "said.json", {name: {"Prediction": C} for name in "abcd"})
    report = score_files(dump(tmp_path / "gold.json", gold), said)
    assert (report["entailment"]["statements"], report["extra_ids"]) == (1, ["d"])
    assert [report["contrast"][key] for key in ("faithfulness", "consistency", "balanced_accuracy")] == [1, 1, 0.5]
    assert report["contrast"]["baselines"]["Always Entailment"]["faithfulness"] == 0


@pytest.mark.parametrize(
    ("gold", "said", "message"),
    [
        ({"a": {"Label": E}, "b": {"Label": E}}, {"a": {"Prediction": E}, "z": {}}, "lacks the id 'b'.*the id 'z'"),
        ({"a": {"Label": E}}, {"a": {"Label": E}}, "no predicted labels"),
        ({"a": {"Prediction": E}}, {"a": {"Label": E}}, "entry 'a': The label is missing"),
        ({"a": {"Label": E}}, {"a": {"Prediction": 1}}, "Unknown label 1"),
        ({"a": {"Label": E, "Causal_type": "x"}}, {"a": {"Prediction": E}}, "Causal_type"),
        ({"a": {"Label": E, "Causal_type": ["Altering", "q"]}}, {"a": {"Prediction": E}}, "rewrites of the id 'q'"),
        ([{"id": 1, "label": E}] * 2, [{"id": 1, "label": E}], "stands twice"),
        ([{"label": E}], [{"label": E, "evidence": [3]}], "not a result"),
    ],
)
def test_files_that_do_not_match_are_refused(tmp_path, gold, said, message):
    with pytest.raises(InputError, match=message):
        score_files(dump(tmp_path / "gold.json", gold), dump(tmp_path / "said.json", said))


def test_an_evidence_submission_needs_no_labels(tmp_path):
    gold = {"a": {"Label": E, "Section_id": "Results", "Primary_evidence_index": [0, 1, 1]}}
    said = {"a": {"Primary_evidence_index": [1], "Secondary_evidence_index": [0]}}
    report = score_files(dump(tmp_path / "gold.json", gold), dump(tmp_path / "said.json", said))
    assert (list(report), report["evidence"]["f1"]) == (["evidence", "extra_ids"], 0.5)
