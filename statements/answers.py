"""Writes each result beside its input row, as JSON, JSON Lines, CSV, TSV or XLSX.

The table writers iterate over `answers` twice, so it must be a list or another iterable that can start again.
"""

import csv
import errno
import io
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from mgnet_ctr.statements.fields import field_name, is_blank, squeezed
from mgnet_ctr.statements.labelled import EVIDENCE_FIELDS
from mgnet_ctr.statements.query import CONTRADICTION, NOT_ADDRESSED
from mgnet_ctr.statements.rows import Row
from mgnet_ctr.trials.extras import require

VERDICT_COLUMNS = ("label", "score", "needs_review", "rectified", "calculation", "evidence", "error")
CLAIM_COLUMNS = ("wrong_figures", "record_says")
"""These columns come last, so that programs that read the others by position keep working."""
_LONG_COLUMNS = ("calculation", "evidence", "error", "record_says")
_RESULT_KEYS = set(map(squeezed, (*VERDICT_COLUMNS, "scores")))
_MAX_CELL_CHARACTERS = 32_767  # Excel's limit.
_FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d*[.,]?\d+(e[+-]?\d+)?%?|-", re.IGNORECASE)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Answer(NamedTuple):
    row: Row
    result: dict[str, Any]
    """The pipeline's result, or only `error`."""


def write_submission(answers: Iterable[Answer], path: Path) -> None:
    """Writes a SemEval submission file that serves both tasks: the verdict and the evidence indexes."""
    with _open_text(path) as file:
        file.write("{")
        for number, answer in enumerate(answers):
            file.write(f"{',' if number else ''}\n  {_json(answer.row.id)}: {_json(_submission_entry(answer))}")
        file.write("\n}\n")


def write_json_lines(answers: Iterable[Answer], path: Path) -> None:
    with _open_text(path) as file:
        for row, result in answers:
            line = {"id": row.id}
            for key, value in row.columns.items():
                # A gold label must not pass for a prediction, least of all in a row that has none.
                clashes = squeezed(key) in _RESULT_KEYS or key == "claims" or (key == "id" and str(value) != row.id)
                line[_free_name(f"input_{key}", row.columns) if clashes else key] = value
            file.write(_json(line | result) + "\n")


def write_delimited(answers: Iterable[Answer], path: Path, separator: str) -> None:
    # Without the byte order mark, Excel reads "≥" as three other characters.
    with _open_text(path, "utf-8-sig") as file:
        csv.writer(file, delimiter=separator).writerows(map(_defused, cells) for cells, _ in _table(answers))


def write_workbook(answers: Iterable[Answer], path: Path) -> None:
    workbook = require("openpyxl", "documents").Workbook(write_only=True)
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    sheet = workbook.create_sheet("Verdicts")
    sheet.freeze_panes = "A2"

    def as_cell(value: Any, answer: Answer | None = None) -> Any:
        if not isinstance(value, str):
            return value
        text = _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", value)
        is_marked = answer and value == answer.row.fields.get("statement") and _wrong_claims(answer.result)
        cell = WriteOnlyCell(sheet, _marked(text, answer.result) if answer and is_marked else text)
        cell.data_type = "s"  # Left to itself, openpyxl takes text that begins with "=" for a formula.
        return cell

    rows = _table(answers)
    header, _ = next(rows)
    for column, name in enumerate(header, 1):
        is_long = field_name(name) == "statement" or name in _LONG_COLUMNS
        sheet.column_dimensions[get_column_letter(column)].width = 60 if is_long else 16
    # When a write fails, openpyxl leaves its files open, and they print tracebacks later. Hence closing and BytesIO.
    with _lxml_errors_as_os_errors(), closing(sheet):
        sheet.append([as_cell(name) for name in header])
        for cells, answer in rows:
            sheet.append([as_cell(cell, answer) for cell in cells])
    workbook.save(packed := io.BytesIO())
    path.write_bytes(packed.getbuffer())


WRITERS: dict[str, Callable[[Iterable[Answer], Path], None]] = {
    ".json": write_submission,
    ".jsonl": write_json_lines,
    ".csv": partial(write_delimited, separator=","),
    ".tsv": partial(write_delimited, separator="\t"),
    ".xlsx": write_workbook,
}


@contextmanager
def _lxml_errors_as_os_errors() -> Iterator[None]:
    """Turns lxml's write errors into OSError: under openpyxl, a full disk raises SerialisationError("IO_ENOSPC")."""
    failed_write = require("lxml.etree", "documents").SerialisationError
    try:
        yield
    except failed_write as error:
        number = getattr(errno, str(error).removeprefix("IO_"), errno.EIO)
        raise OSError(number, os.strerror(number)) from error


def _open_text(path: Path, encoding: str = "utf-8") -> TextIO:
    return path.open("w", encoding=encoding, errors="backslashreplace", newline="")


def _json(value: object) -> str:
    return json.dumps(value, default=str)


def _submission_entry(answer: Answer) -> dict[str, Any]:
    row, result = answer
    if "error" in result:
        return {"Error": result["error"]}
    entry = {} if result["label"] is None else {"Prediction": result["label"]}
    # An index counts the lines of one section, so it means nothing for a row that names none.
    if result["evidence"] and not is_blank(row.fields.get("section")):
        for role, name in EVIDENCE_FIELDS.items():
            if not is_blank(row.fields.get(role)):
                entry[name.capitalize()] = sorted(line["index"] for line in result["evidence"] if line["trial"] == role)
    return entry


def _table(answers: Iterable[Answer]) -> Iterator[tuple[list[Any], Answer | None]]:
    """Yields the header, then each row's input cells and result cells, paired with the answer that they show."""
    own: dict[str, None] = {}
    is_keyed = False
    for row, _ in answers:
        own.update(dict.fromkeys(row.columns))
        is_keyed = is_keyed or row.is_keyed
    taken = set(map(squeezed, own))
    added = [*(["id"] if is_keyed else []), *VERDICT_COLUMNS, *CLAIM_COLUMNS]
    yield [*own, *(_free_name(f"predicted_{name}", own) if squeezed(name) in taken else name for name in added)], None
    for answer in answers:
        row, result = answer
        ours = result | {"id": row.id, "evidence": _evidence_text(row, result)} | _claim_cells(result)
        if result.get("score") is not None:
            ours["score"] = round(result["score"], 4)
        cells = [*(row.columns.get(name) for name in own), *(ours.get(name) for name in added)]
        yield (
            [json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict) else cell for cell in cells],
            answer,
        )


def _free_name(name: str, taken: Iterable[str]) -> str:
    """Returns `name`, or the first of `name_2`, `name_3`, ... that is not taken."""
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name}_{number}"
    return free


def _evidence_text(row: Row, result: dict[str, Any]) -> str | None:
    has_two_trials = not is_blank(row.fields.get("secondary"))
    lines = []
    for line in result.get("evidence", ()):
        place = [line["trial"] if has_two_trials else "", line["section"], line["context"]]
        lines.append(f"[{' > '.join(filter(None, place))}] {line['text'].strip()}")
    return _cell_text(lines)


def _wrong_claims(result: dict[str, Any]) -> list[dict[str, Any]]:
    return [claim for claim in result.get("claims", ()) if claim["label"] == CONTRADICTION]


def _claim_cells(result: dict[str, Any]) -> dict[str, str | None]:
    """Returns the `wrong_figures` and `record_says` cells, with one line for each contradicted claim.

    If no claim is contradicted, `record_says` holds the reasons why the record cannot answer.
    """
    wrong = _wrong_claims(result)
    reasons = (claim["record"] for claim in result.get("claims", ()) if claim["label"] == NOT_ADDRESSED)
    records = [claim["record"] or "" for claim in wrong] or dict.fromkeys(filter(None, reasons))
    return {
        "wrong_figures": _cell_text(" ".join(claim["text"].split()) for claim in wrong),
        "record_says": _cell_text(records),
    }


def _marked(statement: str, result: dict[str, Any]) -> Any:
    """Returns the statement as rich text, with its contradicted claims bold, red and underlined."""
    from openpyxl.cell.rich_text import CellRichText, TextBlock
    from openpyxl.cell.text import InlineFont

    is_wrong = [False] * len(statement)
    for claim in sorted(result["claims"], key=lambda claim: -len(claim["text"])):  # A figure wins over its clause.
        is_wrong[claim["start"] : claim["end"]] = [claim["label"] == CONTRADICTION] * len(claim["text"])
    font, runs = InlineFont(b=True, u="single", color="FFB42318"), []
    # Each character takes its spaces along, since Excel would drop a run of nothing but spaces.
    for wrong, run in groupby(
        re.finditer(r"\s*\S\s*", statement), lambda found: is_wrong[found.end() - len(found[0].lstrip())]
    ):
        text = "".join(found[0] for found in run)
        runs.append(TextBlock(font, text) if wrong else text)
    return CellRichText(runs)


def _cell_text(lines: Iterable[str]) -> str | None:
    text = "\n".join(lines).rstrip()
    return text[: _MAX_CELL_CHARACTERS - 1] + "…" if len(text) > _MAX_CELL_CHARACTERS else text or None


def _defused(cell: Any) -> Any:
    """Puts an apostrophe before a cell that begins like a formula, so that a spreadsheet does not run it."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell
