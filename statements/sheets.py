"""Reads the table in a CSV, TSV or XLSX file, which it finds by its header."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from mgnet_ctr.statements.fields import field_name, is_blank
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.extras import require
from mgnet_ctr.trials.record_limits import check_limit

MAX_ROWS_ABOVE_HEADER = 50
MAX_UNPACKED_BYTES = 500_000_000
MAX_SHEET_ROWS = 1_048_576
MAX_COLUMNS = 16_384
"""The limits on rows and columns are Excel's."""
MAX_CELLS = 50_000_000
"""The limit on rows times columns. A small file with a wide header and short rows would otherwise fill the memory."""
SEPARATORS = (",", "\t", ";", "|")


class Record(NamedTuple):
    """One entry of a file, with its keys as the user spelled them."""

    place: str
    columns: dict[str, Any]
    key: str | None = None
    problem: str | None = None


def read_delimited(path: Path, text: str) -> Iterator[Record]:
    """Reads a CSV or TSV file, using whichever separator reveals a header, whatever the file's extension."""
    check_limit(max(map(text.count, SEPARATORS)), MAX_CELLS, str(path), "cells")
    file = io.StringIO(text, newline="")
    for separator in SEPARATORS:
        file.seek(0)
        with suppress(csv.Error):
            top = islice(csv.reader(file, delimiter=separator), MAX_ROWS_ABOVE_HEADER + 1)
            if header := next(filter(_is_header, top), None):
                break
    else:
        raise _no_header(path)
    check_limit(len(header) * max(map(text.count, "\r\n")), MAX_CELLS, str(path), "cells")

    def numbered_rows() -> Iterator[tuple[int, Sequence[Any]]]:
        file.seek(0)
        # Without `strict`, a quotation mark that is never closed would swallow the rows below it.
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
        start = 1
        try:
            for cells in reader:
                yield start, cells
                start = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{path}, line {start}: {error}. A cell that begins with a quotation mark must end with one, "
                f"double those inside it, and have at most {csv.field_size_limit():,} characters."
            ) from None

    yield from _records(numbered_rows(), "line", separator)


def read_workbook(path: Path) -> Iterator[Record]:
    """Yields the rows of every visible sheet that has a header. Formulas give the values that were last saved."""
    openpyxl = require("openpyxl", "documents")
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes. Split it.")
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which are not read.
            workbook = openpyxl.load_workbook(path, read_only=True, data_only=True)
        with closing(workbook):
            sheets = []
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()  # Some programs save a wrong size, which would hide rows.
                top = sheet.iter_rows(max_row=MAX_ROWS_ABOVE_HEADER + 1, values_only=True)
                if sheet.sheet_state == "visible" and any(map(_is_header, top)):
                    sheets.append(sheet)
            if not sheets:
                raise _no_header(path)
            for sheet in sheets:
                unit = f"sheet {sheet.title!r}, row" if len(sheets) > 1 else "row"
                yield from _records(enumerate(sheet.iter_rows(values_only=True), 1), unit)
    except InputError:
        raise
    except Exception as error:  # openpyxl has no exception of its own for a damaged file.
        raise InputError(f"{path} is not a readable XLSX workbook ({error}). Save it again as .xlsx or .csv.") from None


def _is_header(cells: Sequence[Any]) -> bool:
    return {"statement", "primary"} <= set(map(field_name, filter(None, cells[:MAX_COLUMNS])))


def _is_empty(cells: Sequence[Any]) -> bool:
    """Whether all cells are blank. It tries `count` first for speed, since a row can have thousands of empty cells."""
    return cells.count(None) == len(cells) or cells.count("") == len(cells) or all(map(is_blank, cells))


def _no_header(path: Path) -> InputError:
    return InputError(
        f"{path} has no header with the columns 'trial' and 'statement' in its first {MAX_ROWS_ABOVE_HEADER} rows. "
        "Name the column of NCT ids or paths 'trial', and the column of claims 'statement'."
    )


def _records(rows: Iterable[tuple[int, Sequence[Any]]], unit: str, separator: str | None = None) -> Iterator[Record]:
    rows = iter(rows)
    header = next((cells for _, cells in rows if _is_header(cells)), ())
    check_limit(len(header), MAX_COLUMNS, "The header", "columns")
    names = _column_names(header)
    unnamed = {name for name, title in zip(names, header, strict=True) if is_blank(title)}
    for number, cells in rows:
        check_limit(number, MAX_SHEET_ROWS, "The table", "rows")  # A workbook can claim billions of empty ones.
        check_limit(len(cells), MAX_COLUMNS, f"The table's {unit} {number}", "columns")
        if _is_empty(cells) or _is_header(cells):  # Files that were joined repeat their header.
            continue
        columns = {
            name: cell
            for name, cell in zip_longest(names, cells[: len(names)])
            if not (name in unnamed and is_blank(cell))
        }
        rest = () if _is_empty(cells[len(names) :]) else cells[len(names) :]
        beyond = {f"column {n}": cell for n, cell in enumerate(rest, len(names) + 1) if not is_blank(cell)}
        problem = None
        if beyond and separator:
            problem = f"The row has more cells than the header. Put quotation marks around text that has {separator!r}."
        yield Record(f"{unit} {number}", columns | beyond, problem=problem)


def _column_names(header: Sequence[Any]) -> list[str]:
    """Returns a distinct name for each column, so that unnamed and repeated columns are kept."""
    names: dict[str, None] = {}
    for number, title in enumerate(header, 1):
        name = f"column {number}" if is_blank(title) else str(title)
        while name in names:
            if field_name(name) in ("statement", "primary", "secondary", "section", "context"):
                raise InputError(f"The header has two columns named {name!r}. Rename the one that is not to be read.")
            name = f"{name} (column {number})"
        names[name] = None
    return list(names)
