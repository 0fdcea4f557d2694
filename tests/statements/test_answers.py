import csv
import json
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from openpyxl.cell.rich_text import TextBlock

from mgnet_ctr.statements.answers import WRITERS, Answer
from mgnet_ctr.statements.fields import canonical_fields
from mgnet_ctr.statements.rows import Row, read_rows


def line(trial, index):
    return {"trial": trial, "section": "Results", "index": index, "text": " ≥ 3 ", "context": "Arm A", "score": 0.9}


RESULT = {
    "label": "Entailment",
    "score": 0.75,
    "scores": {"Entailment": 0.75, "Contradiction": 0.25},
    "needs_review": True,
    "rectified": False,
    "calculation": None,
    "evidence": [line("primary", 5), line("primary", 2)],
}
COLUMNS = {"trial": "t", "statement": "s", "section": "Results"}
STATEMENT = "=Nausea  hit 34 (17%)\x1b of 200."


def claim(text, label, record=None):
    start = STATEMENT.index(text)
    return {"start": start, "end": start + len(text), "text": text, "label": label, "record": record}


WRONG = RESULT | {
    "label": "Contradiction",
    "claims": [
        claim(STATEMENT[:-1], "NotAddressed"),
        claim("34", "Contradiction", "=Nausea: 30/200"),
        claim("(17%)", "Contradiction", "Nausea: 15%"),
        claim("200", "Entailment", "Placebo: 200"),
    ],
}


def written(tmp_path, ending, *pairs):
    answers = [
        Answer(Row(str(number), canonical_fields(columns), columns, Path(), ""), result)
        for number, (columns, result) in enumerate(pairs, 1)
    ]
    WRITERS[ending](answers, path := tmp_path / f"out{ending}")
    return path


def table(path):
    if path.suffix == ".xlsx":
        header, *rows = openpyxl.load_workbook(path).active.values
        return [dict(zip(header, row, strict=True)) for row in rows]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


def test_a_submission_holds_only_what_the_model_gave(tmp_path):
    path = written(
        tmp_path,
        ".json",
        (COLUMNS | {"secondary": "u"}, RESULT),
        (COLUMNS, RESULT | {"label": None}),
        (COLUMNS, RESULT | {"evidence": []}),
        (COLUMNS | {"section": ""}, RESULT),
        (COLUMNS, {"error": "No trial."}),
    )
    assert json.loads(path.read_text()) == {
        "1": {"Prediction": "Entailment", "Primary_evidence_index": [2, 5], "Secondary_evidence_index": []},
        "2": {"Primary_evidence_index": [2, 5]},
        "3": {"Prediction": "Entailment"},
        "4": {"Prediction": "Entailment"},
        "5": {"Error": "No trial."},
    }


def test_a_gold_label_never_passes_for_a_prediction(tmp_path):
    columns = COLUMNS | {"label": "Contradiction"}
    path = written(tmp_path, ".jsonl", (columns, RESULT), (columns, {"error": "No trial."}))
    assert list(map(json.loads, path.read_text().splitlines())) == [
        {"id": "1", **COLUMNS, "input_label": "Contradiction", **RESULT},
        {"id": "2", **COLUMNS, "input_label": "Contradiction", "error": "No trial."},
    ]


@pytest.mark.parametrize("ending", [".csv", ".tsv", ".xlsx"])
def test_the_users_columns_are_kept_even_under_our_names(tmp_path, ending):
    own = COLUMNS | {"Label": "mine", "predicted_label": "older", "note": "a,b\tc\nd"}
    first, second = table(written(tmp_path, ending, (own, RESULT), (COLUMNS | {"late": "x"}, {"error": "No trial."})))
    assert {name: first[name] for name in own} == own
    assert (first["predicted_label_2"], float(first["score"])) == ("Entailment", 0.75)
    assert first["evidence"] == "[Results > Arm A] ≥ 3\n[Results > Arm A] ≥ 3"
    assert (second["late"], second["error"]) == ("x", "No trial.")


def test_formulas_stay_text_in_csv_and_numbers_stay_numbers(tmp_path):
    (row,) = table(written(tmp_path, ".csv", ({"=A1": "@SUM(1)", "a": "-2+3", "b": "-2.5"}, RESULT)))
    assert (row["'=A1"], row["a"], row["b"]) == ("'@SUM(1)", "'-2+3", "-2.5")


def test_a_workbook_keeps_types_and_holds_no_formula(tmp_path):
    own = {"=A1": "=1+1", "when": datetime(2020, 1, 2), "n": 7, "odd": "a\x1bb", "list": [1]}
    path = written(tmp_path, ".xlsx", (own, RESULT))
    assert {name: table(path)[0][name] for name in own} == own | {"odd": "a\ufffdb", "list": "[1]"}
    assert "f" not in {cell.data_type for row in openpyxl.load_workbook(path).active for cell in row}


@pytest.mark.parametrize("ending", [".csv", ".tsv", ".xlsx"])
def test_wrong_figures_and_the_record_follow_the_released_columns(tmp_path, ending):
    silent = RESULT | {
        "label": "NotAddressed",
        "claims": [claim(n, "NotAddressed", "No results.") for n in ("34", "200")],
    }
    columns = COLUMNS | {"statement": STATEMENT}
    wrong, unanswered, older = table(written(tmp_path, ending, (columns, WRONG), (columns, silent), (columns, RESULT)))
    released = ["label", "score", "needs_review", "rectified", "calculation", "evidence", "error"]
    assert list(wrong) == [*COLUMNS, *released, "wrong_figures", "record_says"]
    assert wrong["wrong_figures"] == "34\n(17%)"
    assert wrong["record_says"] == "'" * (ending != ".xlsx") + "=Nausea: 30/200\nNausea: 15%"
    assert (unanswered["wrong_figures"] or None, unanswered["record_says"]) == (None, "No results.")
    assert not older["wrong_figures"] and not older["record_says"]


def test_a_workbook_marks_the_wrong_figures_in_the_statement(tmp_path):
    path = written(tmp_path, ".xlsx", (COLUMNS | {"statement": STATEMENT}, WRONG))
    sheet = openpyxl.load_workbook(path, rich_text=True).active
    assert [run.text for run in sheet["B2"].value if isinstance(run, TextBlock)] == ["34 (17%)"]
    assert "f" not in {cell.data_type for row in sheet for cell in row}
    assert next(read_rows(path)).fields["statement"] == STATEMENT.replace("\x1b", "\ufffd")


@pytest.mark.parametrize("name", ["statement", "claims", "hypothesis"])
def test_json_lines_carry_the_claims_and_can_be_read_again(tmp_path, name):
    path = written(tmp_path, ".jsonl", ({"trial": "t", name: STATEMENT}, WRONG))
    assert json.loads(path.read_text())["claims"] == WRONG["claims"]
    assert next(read_rows(path)).fields["statement"] == STATEMENT
