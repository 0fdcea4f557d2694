import csv
import io
import json
import zipfile
from contextlib import suppress
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mgnet_ctr.statements import rows, sheets
from mgnet_ctr.statements.rows import read_rows
from mgnet_ctr.trials.errors import InputError

TABLE = [
    ["Trial", "Statement", "Note"],
    ["NCT99999901", 'Doses of 5 µg, or "more", were given; café too.', "one\ntwo"],
    ["NCT99999902", "Nobody died – not one.", "007"],
]
EXPECTED = [dict(zip(TABLE[0], cells, strict=True)) for cells in TABLE[1:]]


def delimited(table, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(table)
    return text.getvalue()


def rows_of(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_rows(path))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_tables_as_spreadsheets_save_them(tmp_path, separator, encoding):
    untidy = [["Claims, to check; by Friday"], [], TABLE[0], TABLE[1], ["", "", ""], TABLE[0], TABLE[2], []]
    found = rows_of(tmp_path / "claims.CSV", delimited(untidy, separator).encode(encoding))
    assert [row.columns for row in found] == EXPECTED
    assert [(row.id, row.place, row.problem) for row in found] == [("1", "line 4", None), ("2", "line 8", None)]


@pytest.mark.parametrize(
    ("name", "content", "ids"),
    [
        ("a.json", json.dumps(dict(zip("xy", EXPECTED, strict=True))), ["x", "y"]),
        ("a.json", json.dumps(EXPECTED), ["1", "2"]),
        ("a.jsonl", json.dumps(EXPECTED, indent=2), ["1", "2"]),
        ("a.jsonl", "\r\n\r\n".join(map(json.dumps, EXPECTED)), ["1", "2"]),
    ],
)
def test_json_forms(tmp_path, name, content, ids):
    found = rows_of(tmp_path / name, content)
    assert [row.columns for row in found] == EXPECTED
    assert [row.id for row in found] == ids
    assert found[1].fields == {"primary": "NCT99999902", "statement": TABLE[2][1], "Note": "007"}


def test_a_workbook_gives_every_visible_sheet_with_a_header(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    for title, cells in (("A", TABLE[1]), ("Old", TABLE[1]), ("B", TABLE[2])):
        sheet = workbook.create_sheet(title)
        for line in (["A title"], [], [None, *TABLE[0]], [None, *cells]):
            sheet.append(line)
    workbook["Old"].sheet_state = "hidden"
    workbook.save(tmp_path / "a.xlsx")
    found = list(read_rows(tmp_path / "a.xlsx"))
    assert [row.columns for row in found] == EXPECTED
    assert found[1].place == "sheet 'B', row 4"


def test_no_column_is_lost(tmp_path):
    (row,) = rows_of(tmp_path / "a.csv", "ID,trial,statement,note,note,\nc7,t,s,a,b,c\n")
    assert (row.id, list(row.columns.values())) == ("c7", ["c7", "t", "s", "a", "b", "c"])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "trial,statement\nt,Nausea, then rash\nt,fine\n", "more cells"),
        ("a.jsonl", '{"trial": \n{"trial": "t", "statement": "fine"}', "not valid JSON"),
        ("a.json", '[3, {"trial": "t", "statement": "fine"}]', "must be an object"),
    ],
)
def test_a_bad_row_leaves_the_next_alone(tmp_path, name, content, cause):
    bad, good = rows_of(tmp_path / name, content)
    assert cause in bad.problem
    assert (good.problem, good.fields["statement"]) == (None, "fine")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "study,text\nt,s\n", "no header with the columns 'trial' and 'statement'"),
        ("a.csv", "trial,statement\n", "no statements"),
        ("a.csv", 'trial,statement\nt,"never closed\nt,s\n', "line 2"),
        ("a.csv", "trial,statement,statement\nt,a,b\n", "two columns"),
        ("a.json", '{"x": {}, "x": {}}', "'x' is given twice"),
        pytest.param("a.json", "[" * 5000, "100 levels", id="very deep"),
        pytest.param("a.json", "[" * 101 + "]" * 101, "100 levels", id="deep"),
        pytest.param("a.json", "[" + "0," * 10_000_000, "10,000,000 values", id="values"),
        pytest.param("a.csv", "trial,statement" + "\nt,s" * 1_000_001, "1,000,000 lines", id="lines"),
        pytest.param("a.csv", "trial,statement" + ",x" * 16_384, "16,384 columns", id="columns"),
        pytest.param("a.csv", "trial,statement\nt,s" + "," * 16_384, "line 2.*16,384 columns", id="long row"),
        pytest.param("a.csv", "trial,statement" + ",x" * 9_999 + "\nt,s" * 5_000, "50,000,000 cells", id="wide"),
        pytest.param("a.jsonl", "".join(f'{{"k{n}": 1}}\n' for n in range(7_100)), "50,000,000 cells", id="keys"),
        ("a.json", "{}\n{}", r"\.jsonl"),
        ("a.xlsx", "not a workbook", "not a readable XLSX"),
        ("a.xls", "old", "Save it as"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        rows_of(tmp_path / name, content)


def test_size_limits(tmp_path, monkeypatch):
    openpyxl.Workbook().save(tmp_path / "a.xlsx")
    monkeypatch.setattr(sheets, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="limit of 1,000 bytes"):
        list(read_rows(tmp_path / "a.xlsx"))
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(rows.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 200,000,000 bytes"):
        list(read_rows(tmp_path / "a.csv"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("<worksheet", '<!DOCTYPE w [<!ENTITY a "b">]><worksheet', "not a readable XLSX"),
        ('<row r="2"', '<row r="2000000000"', "1,048,576 rows"),
    ],
)
def test_a_workbook_that_no_spreadsheet_wrote_is_refused(tmp_path, old, new, cause):
    workbook = openpyxl.Workbook()
    for cells in TABLE[:2]:
        workbook.active.append(cells)
    workbook.save(tmp_path / "clean.xlsx")
    with zipfile.ZipFile(tmp_path / "clean.xlsx") as clean, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as changed:
        for name in clean.namelist():
            changed.writestr(name, clean.read(name).decode().replace(old, new))
    with pytest.raises(InputError, match=cause):
        list(read_rows(tmp_path / "a.xlsx"))


def test_a_relative_path_is_also_tried_beside_the_file(tmp_path, library):
    (row,) = rows_of(tmp_path / "a.csv", "trial,statement\nCT json/NCT99999901.json,Nobody died.\n")
    assert row.query(library).primary.id == "NCT99999901"


QUICK = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@QUICK
@given(st.lists(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")), min_size=1, max_size=4))
def test_any_cell_survives(tmp_path_factory, cells):
    table = [["trial", "statement"], *(["t", f"s{cell}"] for cell in cells)]
    found = rows_of(tmp_path_factory.getbasetemp() / "cells.csv", delimited(table))
    assert [row.fields["statement"] for row in found] == [line[1] for line in table[1:]]


@QUICK
@given(
    st.sampled_from([".csv", ".json", ".jsonl", ".xlsx"]),
    st.sampled_from([b"", b"trial,statement\n", b'{"a": {"trial": ', b"\xff\xfe", b"PK\x03\x04"]),
    st.binary(max_size=40),
)
def test_any_bytes_give_rows_or_an_input_error(tmp_path_factory, ending, start, rest):
    with suppress(InputError):
        assert rows_of(tmp_path_factory.getbasetemp() / f"bytes{ending}", start + rest)


def test_a_number_or_date_under_context_is_text(tmp_path, library):
    cells = {2019: "2019", 0.5: "0.5", datetime(2020, 1, 2): "2020-01-02", "A write-up.": "A write-up.", None: ""}
    workbook = openpyxl.Workbook()
    for row in [["trial", "statement", "Context"], *(["NCT99999901", "Nobody died.", cell] for cell in cells)]:
        workbook.active.append(row)
    workbook.save(path := tmp_path / "claims.xlsx")
    assert [(row.columns["Context"], row.query(library).context) for row in read_rows(path)] == list(cells.items())


def test_two_context_columns_are_refused(tmp_path):
    (path := tmp_path / "claims.csv").write_text("trial,statement,context,context\nt,s,a,b")
    with pytest.raises(InputError, match="two columns named 'context'"):
        list(read_rows(path))
