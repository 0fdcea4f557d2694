"""Damaged files of statements give rows that every writer takes, or an InputError."""

import io
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mgnet_ctr.statements.answers import WRITERS, Answer
from mgnet_ctr.statements.rows import read_rows
from mgnet_ctr.trials.errors import InputError

ROW = '{"trial": "NCT99999901", "statement": "Nobody died.", "note": [1, {"a": 2}]}'
PIECES = [b"", b'"', b",", b"\n", b"\r", b"\0", b"\xff", b"[", b"}", b"=", b"\\ud800", b"1e999", b"9" * 5000, b"XFD"]


def workbook_parts():
    workbook = openpyxl.Workbook()
    for cells in (["trial", "statement", "note"], ["NCT99999901", "Nobody died.", 3.5]):
        workbook.active.append(cells)
    workbook.save(packed := io.BytesIO())
    with zipfile.ZipFile(packed) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


PARTS, SHEET = workbook_parts(), "xl/worksheets/sheet1.xml"
CLEAN = {
    ".csv": b'trial,statement,note\nNCT99999901,"Nobody, at all, died.",3\nNCT99999902,Few died.,\n',
    ".json": f'{{"a": {ROW}, "b": {ROW}}}'.encode(),
    ".jsonl": f"{ROW}\n{ROW}\n".encode(),
    ".xlsx": PARTS[SHEET],
}


@pytest.mark.parametrize("ending", CLEAN)
@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(changes=st.lists(st.tuples(st.integers(0, 2000), st.integers(0, 2), st.sampled_from(PIECES)), max_size=3))
def test_what_is_read_can_be_written(tmp_path_factory, ending, changes):
    content, path = bytearray(CLEAN[ending]), tmp_path_factory.getbasetemp() / f"damaged{ending}"
    for place, length, piece in changes:
        start = place % len(content)
        content[start : start + length] = piece
    if ending == ".xlsx":
        with zipfile.ZipFile(path, "w") as archive:
            for name, part in (PARTS | {SHEET: bytes(content)}).items():
                archive.writestr(name, part)
    else:
        path.write_bytes(content)
    answers = []
    with suppress(InputError):
        answers = [Answer(row, {"error": "Not checked."}) for row in read_rows(path)]
    assert answers or changes
    for written, write in WRITERS.items() if answers else ():
        write(answers, output := path.with_name(f"written{written}"))
        assert output.stat().st_size
