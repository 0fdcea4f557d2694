"""Extracts a PDF's lines in drawing order. Typesetters draw column by column, so that is also reading order."""

import ctypes
import math
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from types import ModuleType
from typing import Any, NamedTuple

from mgnet_ctr.statements.documents.document import raised, tidy
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.extras import require
from mgnet_ctr.trials.record_limits import check_limit

MAX_PAGES = 300
MAX_CHARACTERS = 1_000_000
GAP_BETWEEN_CELLS, GAP_BETWEEN_WORDS = 0.85, 0.16
"""The smallest horizontal gaps that separate two table cells and two words, in ems."""

_PDFIUM_LOCK = threading.Lock()  # PDFium must not be called from two threads at once.
_RULE = re.compile(r"[._ ·…]{3,}")
_PI_FONT = re.compile(r"AdvP|AdvMath|MathematicalPi|MathPi|Universal-?Greek")
_PI_SIGNS = {
    ",": "<",
    ".": ">",
    "1": "+",
    "2": "−",
    "3": "×",
    "5": "=",
    "6": "±",
    "#": "≤",
    "$": "≥",
    "¼": "=",
    "þ": "+",
}
"""Repairs older journals' symbol fonts, in which "P < 0.05" is extracted as "P , 0.05" and "−4" as "24"."""


class Glyph(NamedTuple):
    """One drawn character. Its coordinates follow the text's direction, so a rotated table reads like any other."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: str
    turn: int
    """The text's rotation, in quarter turns."""
    follows_space: bool


class Piece(NamedTuple):
    """A stretch of a line between wide gaps."""

    text: str
    left: float
    right: float


@dataclass(frozen=True, eq=False)
class PdfLine:
    pieces: tuple[Piece, ...]
    page: int
    baseline: float
    """The line's vertical position, which increases down the page."""
    size: float
    font: str
    turn: int
    opening: str
    """The line's first words, if the font changes after them."""

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)

    @property
    def left(self) -> float:
        return self.pieces[0].left

    @property
    def right(self) -> float:
        return self.pieces[-1].right


def pdf_lines(content: bytes) -> list[PdfLine]:
    pdfium, raw = require("pypdfium2", "documents"), require("pypdfium2.raw", "documents")
    with _PDFIUM_LOCK:
        try:
            with pdfium.PdfDocument(content) as pdf:
                check_limit(len(pdf), MAX_PAGES, "It", "pages")
                pages: list[list[Glyph]] = []
                for page in pdf:
                    text = page.get_textpage()
                    check_limit(sum(map(len, pages)) + text.count_chars(), MAX_CHARACTERS, "It", "characters")
                    pages.append(list(_glyphs(text, raw)))
                    page.close()
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InputError("It is encrypted. Open it with its password, and save a copy without one.") from None
            raise InputError("It is damaged, or is not a PDF. Download or export it again.") from None
    signs = _fonts_of_signs(pages)
    lines = (_line(run, number, signs) for number, glyphs in enumerate(pages, 1) for run in _runs(glyphs))
    return [line for line in lines if line.pieces and not _RULE.fullmatch(line.text)]


def _glyphs(text: Any, raw: ModuleType) -> Iterator[Glyph]:
    name, matrix, x, y = ctypes.create_string_buffer(200), raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    follows_space = False
    for index in range(text.count_chars()):
        code = min(raw.FPDFText_GetUnicode(text, index), 0x10FFFF)
        character = "-" if code in (2, 0xAD, 0xFFFE) else chr(code)  # PDFium's codes for a hyphen at a line's end.
        if character.isspace():
            follows_space = True
            continue
        raw.FPDFText_GetFontInfo(text, index, name, len(name), None)
        raw.FPDFText_GetMatrix(text, index, matrix)
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        angle = math.degrees(math.atan2(matrix.b, matrix.a))
        size = abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
        if not size > 0 or not abs(angle - round(angle / 90) * 90) < 5:
            continue  # A watermark across the page.
        turn, (left, bottom, right, top) = round(angle / 90) % 4, text.get_charbox(index, loose=True)
        start, end, baseline = (
            (x.value, right, -y.value),
            (y.value, top, x.value),
            (-x.value, -left, y.value),
            (-y.value, -bottom, -x.value),
        )[turn]
        font = name.value.decode("latin-1").rpartition("+" if name.value[6:7] == b"+" else "\0")[2]
        yield Glyph(character, start, end, baseline, round(size, 1) or 0.1, font, turn, follows_space)
        follows_space = False


def _fonts_of_signs(pages: list[list[Glyph]]) -> set[str]:
    """Returns the symbol fonts whose characters need `_PI_SIGNS`."""
    drawn: dict[str, set[str]] = defaultdict(set)
    for glyphs in pages:
        for glyph in glyphs:
            drawn[glyph.font].add(glyph.text)
    return {font for font, used in drawn.items() if _PI_FONT.search(font) and not re.search("[0A-Za-z]", "".join(used))}


def _runs(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    """Groups consecutive glyphs into lines."""
    run: list[Glyph] = []
    for glyph in glyphs:
        if run:
            last = run[-1]
            reach = 0.75 * max(glyph.size, last.size)
            if glyph.turn != last.turn or abs(glyph.baseline - last.baseline) > reach or glyph.left < last.left - reach:
                yield run
                run = []
        run.append(glyph)
    if run:
        yield run


def _line(run: list[Glyph], page: int, fonts_of_signs: set[str]) -> PdfLine:
    size = Counter(glyph.size for glyph in run).most_common(1)[0][0]
    font = Counter(glyph.font for glyph in run).most_common(1)[0][0]
    baseline = Counter(round(glyph.baseline, 1) for glyph in run if glyph.size == size).most_common(1)[0][0]
    run = [
        each._replace(text=_PI_SIGNS.get(each.text, each.text)) if each.font in fonts_of_signs else each for each in run
    ]
    spelled = run[:1]
    cuts = [0]
    for last, glyph in pairwise(run):
        gap = (glyph.left - last.right) / size
        if gap > GAP_BETWEEN_CELLS:
            cuts.append(len(spelled))
        # PDFium sees spaces where none shows: after a ligature or a superscript, and round a dash.
        is_ligature = len(spelled) > 1 and spelled[-2].text.endswith("f") and last.left - spelled[-2].left < 0.1 * size
        is_doubtful = is_ligature or last.text == "–" or glyph.text in "–.,;)"
        is_apart = gap > GAP_BETWEEN_WORDS + 0.06 or (
            glyph.follows_space and (gap > GAP_BETWEEN_WORDS or not is_doubtful)
        )
        spelled.append(glyph._replace(text=f" {glyph.text}") if is_apart else glyph)

    def text_of(glyphs: list[Glyph]) -> str:
        groups = groupby(glyphs, key=lambda each: each.size < 0.9 * size and each.baseline < baseline - 0.15 * size)
        return tidy(
            "".join((raised if is_up else str)("".join(each.text for each in group)) for is_up, group in groups)
        )

    pieces = [
        Piece(text, spelled[start].left, spelled[end - 1].right)
        for start, end in pairwise([*cuts, len(spelled)])
        if (text := text_of(spelled[start:end]))
    ]
    opening = list(next(groupby(spelled, key=lambda each: each.font))[1])
    return PdfLine(tuple(pieces), page, baseline, size, font, run[0].turn, text_of(opening) * (len(opening) < len(run)))
