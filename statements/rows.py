"""Rows of statements from NLI4CT JSON, a JSON list, JSON Lines, CSV, TSV and XLSX."""

import io
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

from mgnet_ctr.statements.fields import canonical_fields, field_name, is_blank, read_query, squeezed
from mgnet_ctr.statements.query import Query
from mgnet_ctr.statements.sheets import MAX_CELLS, Record, read_delimited, read_workbook
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.json_parsing import parse_json
from mgnet_ctr.trials.library import BENCHMARK_FOLDER, TrialLibrary
from mgnet_ctr.trials.record_limits import check_limit
from mgnet_ctr.trials.text_decoding import decoded

MAX_FILE_BYTES = 200_000_000
MAX_ROWS = 1_000_000
"""A little under what an XLSX sheet holds, so that every output can be written."""
MAX_JSON_VALUES = 10_000_000
"""Small values take many times their size in memory."""
MAX_NESTING = 100


@dataclass(frozen=True, slots=True)
class Row:
    id: str
    """The NLI4CT key, else the `id` column, else the row's number among the statements, from 1."""
    fields: dict[str, Any]
    """The row with known keys renamed to their field names, and other keys kept as they are."""
    columns: dict[str, Any]
    """The user's own keys and values, untouched."""
    path: Path
    place: str
    """Where to look in the file: "line 7"."""
    problem: str | None = None
    """Why the row could not be read, if so. The file's other rows are still read."""
    is_keyed: bool = False
    """True if the id is the row's key in a JSON object, as in NLI4CT, and not one of its columns."""

    def reference(self, role: str) -> Any:
        """Returns the row's primary or secondary trial. A relative path that is not found is tried beside the file."""
        value = self.fields.get(role)
        if is_blank(value):
            return None
        if not isinstance(value, str):
            return value
        value = value.strip()
        beside = self.path.parent / value
        # Unlike Path.is_file, os.path.isfile does not raise on text that is too long to be a name.
        return str(beside) if not os.path.isfile(value) and os.path.isfile(beside) else value  # noqa: PTH113

    def query(self, library: TrialLibrary) -> Query:
        if self.problem:
            raise InputError(self.problem)
        return read_query(self.fields | {role: self.reference(role) for role in ("primary", "secondary")}, library)


def trial_folder(path: str | Path, given: str | Path | None = None) -> Path | None:
    """Returns the folder in which NCT ids are looked up first: `given`, or else `CT json` beside the file."""
    if given is not None:
        return Path(given)
    beside = Path(path).parent / BENCHMARK_FOLDER
    return beside if beside.is_dir() else None


def read_rows(path: str | Path) -> Iterator[Row]:
    path = Path(path)
    number = 0
    columns: set[str] = set()
    try:
        for number, record in enumerate(_read_records(path), 1):
            check_limit(number, MAX_ROWS, str(path), "rows")
            columns.update(record.columns)  # A table of results has every column in every row.
            check_limit(number * len(columns), MAX_CELLS, str(path), "cells")
            yield _row(record, number, path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if not number:
        raise InputError(f"{path} has no statements.")


def _read_records(path: Path) -> Iterator[Record]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes. Split it.")
    if not path.is_file():
        raise InputError(f"{path} is not a file. Name a file of statements.")
    if not path.stat().st_size:
        return iter(())
    match path.suffix.lower():
        case ".json":
            return _read_json(path, decoded(path.read_bytes()))
        case ".jsonl" | ".ndjson":
            text = _text_of_lines(path)
            is_one_list = re.match(r"\s*\[\s*\{", text)
            return _read_json(path, text) if is_one_list else _read_json_lines(text)
        case ".csv" | ".tsv" | ".tab" | ".txt":
            return read_delimited(path, _text_of_lines(path))
        case ".xlsx" | ".xlsm":
            return read_workbook(path)
    raise InputError(f"Cannot tell the format of {path}. Save it as .json, .jsonl, .csv, .tsv or .xlsx.")


def _text_of_lines(path: Path) -> str:
    text = decoded(path.read_bytes())
    check_limit(max(map(text.count, "\r\n")), MAX_ROWS, str(path), "lines")
    return text


def _read_json(path: Path, text: str) -> Iterator[Record]:
    try:
        content = parse_json(text, MAX_JSON_VALUES, MAX_NESTING)
    except InputError as error:
        advice = " A file with one object a line must end in .jsonl." if "Extra data" in str(error) else ""
        raise InputError(f"{path}: {error}{advice}") from None
    if isinstance(content, list):
        for number, entry in enumerate(content, 1):
            yield _json_record(entry, f"entry {number}")
    elif not isinstance(content, dict):
        raise InputError(f"{path} must hold a list of statements, or an object with a statement under each id.")
    elif any(field_name(key) == "statement" and isinstance(value, str) for key, value in content.items()):
        yield Record("entry 1", content)
    else:
        for key, entry in content.items():
            yield _json_record(entry, f"entry {key!r}")._replace(key=key)


def _read_json_lines(text: str) -> Iterator[Record]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            try:
                yield _json_record(parse_json(line.strip(), MAX_JSON_VALUES, MAX_NESTING), f"line {number}")
            except InputError as error:
                yield Record(f"line {number}", {"unread": line.strip()}, problem=str(error))


def _json_record(entry: Any, place: str) -> Record:
    if isinstance(entry, dict):
        return Record(place, entry)
    return Record(place, {"unread": entry}, problem="An entry must be an object with 'trial' and 'statement'.")


def _row(record: Record, number: int, path: Path) -> Row:
    problem = record.problem
    try:
        fields = canonical_fields(_inputs(record.columns))
    except InputError as error:
        fields, problem = {}, str(error)
    if "context" in fields:
        fields["context"] = _as_text(fields["context"])
    own_ids = (value for key, value in record.columns.items() if squeezed(key) == "id" and not is_blank(value))
    row_id = record.key if record.key is not None else str(next(own_ids, number)).strip()
    return Row(row_id, fields, record.columns, path, record.place, problem, record.key is not None)


def _inputs(columns: dict[str, Any]) -> dict[str, Any]:
    """Drops the `claims` that `predict` wrote, so that they are not read as the statement, and restores the user's."""
    if not (isinstance(columns.get("claims"), list) and "needs_review" in columns):
        return columns
    return {"claims" if key == "input_claims" else key: value for key, value in columns.items() if key != "claims"}


def _as_text(cell: Any) -> Any:
    """Turns a cell that a spreadsheet stored as a number or a date back into text."""
    if isinstance(cell, datetime) and cell.time() == time.min:
        cell = cell.date()
    return str(cell) if isinstance(cell, int | float | date | time | timedelta) and not is_blank(cell) else cell
