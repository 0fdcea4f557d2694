"""Results written beside the rows that they answer.

The table writers go through `answers` twice, so it must be a list or another iterable that can start again.
"""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from mgnet_ctr.statements.fields import field_name, is_blank, squeezed
from mgnet_ctr.statements.labelled import EVIDENCE_FIELDS
from mgnet_ctr.statements.rows import Row

VERDICT_COLUMNS = ("label", "score", "needs_review", "rectified", "calculation", "evidence", "error")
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
    """SemEval's form, for both of its tasks at once."""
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
                clashes = squeezed(key) in _RESULT_KEYS or (key == "id" and str(value) != row.id)
                line[_free_name(f"input_{key}", row.columns) if clashes else key] = value
            file.write(_json(line | result) + "\n")


def write_delimited(answers: Iterable[Answer], path: Path, separator: str) -> None:
    # Without the byte order mark, Excel reads "≥" as three other characters.
    with _open_text(path, "utf-8-sig") as file:
        csv.writer(file, delimiter=separator).writerows(map(_defused, cells) for cells in _table(answers))


def write_workbook(answers: Iterable[Answer], path: Path) -> None:
    from openpyxl import Workbook  # Slow to import, and most runs need none of it.
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Verdicts")
    sheet.freeze_panes = "A2"

    def as_text(text: str) -> Any:
        cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text))
        cell.data_type = "s"  # Left to itself, openpyxl takes text that begins with "=" for a formula.
        return cell

    rows = _table(answers)
    header = next(rows)
    for column, name in enumerate(header, 1):
        is_long = field_name(name) == "statement" or name in ("calculation", "evidence", "error")
        sheet.column_dimensions[get_column_letter(column)].width = 60 if is_long else 16
    # When a write fails, openpyxl leaves its files open, and they print tracebacks later. Hence closing and BytesIO.
    with closing(sheet):
        for cells in chain([header], rows):
            sheet.append([as_text(cell) if isinstance(cell, str) else cell for cell in cells])
    workbook.save(packed := io.BytesIO())
    path.write_bytes(packed.getbuffer())


WRITERS: dict[str, Callable[[Iterable[Answer], Path], None]] = {
    ".json": write_submission,
    ".jsonl": write_json_lines,
    ".csv": partial(write_delimited, separator=","),
    ".tsv": partial(write_delimited, separator="\t"),
    ".xlsx": write_workbook,
}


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


def _table(answers: Iterable[Answer]) -> Iterator[list[Any]]:
    """The header, then the user's cells and ours for each row."""
    own: dict[str, None] = {}
    is_keyed = False
    for row, _ in answers:
        own.update(dict.fromkeys(row.columns))
        is_keyed = is_keyed or row.is_keyed
    taken = set(map(squeezed, own))
    added = [*(["id"] if is_keyed else []), *VERDICT_COLUMNS]
    yield [*own, *(_free_name(f"predicted_{name}", own) if squeezed(name) in taken else name for name in added)]
    for row, result in answers:
        ours = result | {"id": row.id, "evidence": _evidence_text(row, result)}
        if result.get("score") is not None:
            ours["score"] = round(result["score"], 4)
        cells = [*(row.columns.get(name) for name in own), *(ours.get(name) for name in added)]
        yield [json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict) else cell for cell in cells]


def _free_name(name: str, taken: Iterable[str]) -> str:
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
    text = "\n".join(lines)
    return text[: _MAX_CELL_CHARACTERS - 1] + "…" if len(text) > _MAX_CELL_CHARACTERS else text or None


def _defused(cell: Any) -> Any:
    """A spreadsheet runs a CSV cell that begins like a formula, unless an apostrophe comes first."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell
