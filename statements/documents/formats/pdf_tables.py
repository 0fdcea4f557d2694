"""Finds the tables on a PDF page from how their numbers line up, since journals' tables have no grid lines."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from mgnet_ctr.statements.documents.document import CAPTION, Block, table_block
from mgnet_ctr.statements.documents.formats.pdf_lines import PdfLine, Piece
from mgnet_ctr.statements.documents.line_breaks import LineJoiner

WORDS_IN_A_LINE_OF_PROSE = 8
TALLEST_GAP = 4.5
"""The largest vertical gap between two lines of one table, in ems."""
MOST_HEADER_LINES = 6

_FIGURE = re.compile(r"(?:[Pp] ?)?[^A-Za-z]*\d[^A-Za-z]*(?:(?:to|CI|NA|NR|NE|[Pp])[^A-Za-z]*)*")


class PdfTable(NamedTuple):
    blocks: list[Block]
    lines: list[PdfLine]


class _Row(NamedTuple):
    """All the text on one baseline."""

    pieces: list[Piece]
    lines: list[PdfLine]

    @property
    def has_figures(self) -> bool:
        return any(_FIGURE.fullmatch(piece.text) for piece in self.pieces[1:])

    @property
    def is_data(self) -> bool:
        return self.has_figures and bool(re.search("[A-Za-z]", self.pieces[0].text) or len(self.pieces) > 2)


def find_tables(lines: list[PdfLine], joiner: LineJoiner) -> Iterator[PdfTable]:
    """Yields the tables among one page's lines. A table's lines are consecutive, so prose or a caption ends it."""
    marks = [False, *map(_is_prose, lines), False]
    # A lone long line without a full stop is the label of a group of rows, not prose.
    prose = {
        line
        for number, line in enumerate(lines, 1)
        if marks[number] and (marks[number - 1] or marks[number + 1] or "." in line.text or CAPTION.match(line.text))
    }
    for (is_prose, _), run in groupby(lines, key=lambda line: (line in prose, line.turn)):
        if not is_prose:
            for rows in _close_together(_rows(list(run))):
                if table := _table(rows, joiner):
                    yield table


def _is_prose(line: PdfLine) -> bool:
    has_a_figure_apart = any(_FIGURE.fullmatch(piece.text) for piece in line.pieces[1:])
    is_long = any(len(piece.text.split()) >= WORDS_IN_A_LINE_OF_PROSE for piece in line.pieces)
    ends_a_sentence = len(line.pieces) == 1 and bool(re.search(r"[a-z)]{3}\.$", line.text))
    is_a_label = len(line.pieces) == 1 and re.search(r"\(%\)\W*$|%$", line.text)
    is_long = is_long and not is_a_label and len(line.pieces) < 3
    return bool(CAPTION.match(line.text)) or ((is_long or ends_a_sentence) and not has_a_figure_apart)


def _rows(lines: list[PdfLine]) -> list[_Row]:
    rows: list[_Row] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if not rows or line.baseline - rows[-1].lines[0].baseline > 0.4 * line.size:
            rows.append(_Row([], []))
        rows[-1].lines.append(line)
        rows[-1].pieces.extend(part for piece in line.pieces if piece.text.strip(". ·…_") for part in _parted(piece))
        rows[-1].pieces.sort(key=lambda piece: piece.left)
    return [row for row in rows if row.pieces]


def _parted(piece: Piece) -> Iterator[Piece]:
    """Splits cells that have hardly a gap between them: "3.6 (1.0; 6.3) 2.2 (0.4; 4.0)" becomes two pieces."""
    width = (piece.right - piece.left) / len(piece.text)
    parts = list(re.finditer(r"[^ A-Za-z()]+ ?\([^()]+\)", piece.text))
    if " ".join(part[0] for part in parts) != piece.text:
        yield piece
    else:
        yield from (
            Piece(part[0], piece.left + width * part.start(), piece.left + width * part.end()) for part in parts
        )


def _close_together(rows: list[_Row]) -> Iterator[list[_Row]]:
    start = 0
    for number, row in enumerate(rows[1:], 1):
        if row.lines[0].baseline - rows[number - 1].lines[0].baseline > TALLEST_GAP * row.lines[0].size:
            yield rows[start:number]
            start = number
    yield rows[start:]


def _table(rows: list[_Row], joiner: LineJoiner) -> PdfTable | None:
    data = [number for number, row in enumerate(rows) if row.is_data]
    if not any(re.search("[A-Za-z]{2}", rows[number].pieces[0].text) for number in data):
        return None  # Only a chart's axis.
    columns = _columns([rows[number] for number in data])
    if len(columns) < 2:
        return None
    first, last = data[0], data[-1]
    size = rows[first].lines[0].size
    while last + 1 < len(rows) and _runs_on(_cells(rows[last + 1], columns)) and rows[last + 1].lines[0].size == size:
        last += 1
    while first and not any(_cells(rows[first - 1], columns)[1:]) and first > data[0] - 3:
        first -= 1  # The name of the first group of rows.
    top = first
    while top > max(first - MOST_HEADER_LINES, 0) and any(_cells(rows[top - 1], columns)[1:]):
        top -= 1
    if top == first:
        top = first = data[0]
        if len(data) < 2:
            return None
    page = rows[first].lines[0].page
    header = [table_block("header", _header(rows[top:first], columns, joiner), page=page)] * (top < first)
    body = [table_block("row", cells, page=page) for cells in _body(rows[first : last + 1], columns, joiner)]
    return PdfTable(header + body, [line for row in rows[top : last + 1] for line in row.lines])


def _columns(rows: list[_Row]) -> list[tuple[float, float]]:
    """Returns each column's left and right edge. The fullest rows go first, and a piece that overlaps none adds one."""
    columns: list[tuple[float, float]] = []
    for row in sorted(rows, key=lambda row: -len(row.pieces)):
        for _, left, right in row.pieces:
            touched = [number for number, (start, end) in enumerate(columns) if left < end and start < right]
            if not touched:
                columns.append((left, right))
            elif len(touched) == 1:
                start, end = columns[touched[0]]
                columns[touched[0]] = (min(start, left), max(end, right))
    return sorted(columns)


def _column_of(piece: Piece, columns: list[tuple[float, float]]) -> int:
    if piece.left < columns[0][0] + 0.5 * (columns[0][1] - columns[0][0]):
        return 0
    overlaps = [min(piece.right, end) - max(piece.left, start) for start, end in columns]
    return overlaps.index(max(overlaps))


def _cells(row: _Row, columns: list[tuple[float, float]]) -> list[str]:
    cells = [""] * len(columns)
    for piece in row.pieces:
        column = _column_of(piece, columns)
        cells[column] = f"{cells[column]} {piece.text}".strip()
    return cells


def _header(rows: list[_Row], columns: list[tuple[float, float]], joiner: LineJoiner) -> list[str]:
    """Merges the header rows into one title for each column.

    Where the lower titles repeat, as "Baseline" does under each arm, each upper title spans one set of them.
    """
    heads = [""] * len(columns)
    for row in reversed(rows):
        cells = _cells(row, columns)
        spanning = [cell for cell in cells[1:] if cell]
        repeats = [column for column in range(1, len(heads)) if heads[column] and heads[column] == heads[1]]
        width = repeats[1] - repeats[0] if len(repeats) > 1 else 1
        if width > 1 and len(repeats) <= len(spanning) < len(repeats) * width:
            for column in range(1, min(1 + len(repeats) * width, len(cells))):
                cells[column] = spanning[(column - 1) // width]
        heads = [joiner.join(cell, head) if cell else head for cell, head in zip(cells, heads, strict=True)]
    return heads


def _runs_on(cells: list[str]) -> bool:
    """True for the second line of a row whose label or figures wrapped."""
    return not cells[0] or (not any(cells[1:]) and (cells[0][0].islower() or cells[0][0] == "("))


def _body(rows: list[_Row], columns: list[tuple[float, float]], joiner: LineJoiner) -> list[list[str]]:
    body: list[list[str]] = []
    for cells in (_cells(row, columns) for row in rows):
        above = body[-1] if body else None
        is_open = above and any(cell.count("(") > cell.count(")") for cell in above[1:])
        ends_a_label = above and not any(above[1:]) and (cells[0][:1] == "(" or re.match(r"[a-z]+\b", cells[0]))
        is_bracketed = any(cells[1:]) and all(cell[:1] in "([" for cell in cells[1:])
        is_own_row = above and not cells[0] and any(above[1:]) and not is_open and not is_bracketed
        if above and not is_own_row and (_runs_on(cells) or is_open or ends_a_label or is_bracketed):
            body[-1] = [joiner.join(old, new) if new else old for old, new in zip(above, cells, strict=True)]
        else:
            body.append(cells)
    return body


def with_captions_above(blocks: list[Block]) -> list[Block]:
    """Moves a caption that follows its table above it, and drops a chart's numbers that were read as table rows."""
    ordered: list[Block] = []
    for block in blocks:
        caption = CAPTION.match(block.text) if block.kind == "caption" else None
        end = len(ordered)
        while caption and end and ordered[end - 1].kind == "note":
            end -= 1
        start = end
        while caption and start and ordered[start - 1].kind == "row" and ordered[start - 1].pages == block.pages:
            start -= 1
        has_header = start < end and start > 0 and ordered[start - 1].kind == "header"
        start -= has_header
        above = CAPTION.match(ordered[start - 1].text) if start else None
        if not caption or start == end or (above and "tab" in above["exhibit"].lower()):
            ordered.append(block)
        elif "tab" in caption["exhibit"].lower() and has_header:
            ordered.insert(start, block)
        elif "fig" in caption["exhibit"].lower() and not has_header:
            ordered[start:] = [*ordered[end:], block]
        else:
            ordered.append(block)
    return ordered
