"""Defines `Document`, which every format's reader returns: blocks of text in reading order."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Kind = Literal["heading", "paragraph", "item", "caption", "header", "row", "note"]
CELL_BREAK = " | "
CAPTION = re.compile(
    r"(?i:(?:supplementa(?:ry|l) )?(?P<exhibit>e?table|e?fig(?:ure|\.)?)) ?(?P<number>S?\d+|[IVX]+)[A-Za-z]?"
    r"(?:$|[.:|](?!\d)| ?[–—-] ?(?=\D)| (?=[A-Z(|]))"
)
"""Matches "Table 2. Adverse events", but not "Table 2 shows"."""

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u2060\ufeff\ud800-\udfff]")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


@dataclass(frozen=True, slots=True)
class Block:
    kind: Kind
    text: str
    level: int = 0
    """A heading's level, or the block's depth in nested lists."""
    cells: tuple[str, ...] = ()
    """The cells of a table's header or row. Other blocks have none."""
    pages: tuple[tuple[int, int], ...] = ()
    """One (offset in `text`, page number) pair for each page that the block is on."""

    def page_at(self, place: int) -> int | None:
        return next((page for start, page in reversed(self.pages) if start <= place), None)


@dataclass(frozen=True, slots=True)
class Document:
    blocks: tuple[Block, ...]
    title: str = ""
    registrations: tuple[str, ...] = ()
    """The NCT ids that the document's metadata gives as its own trials."""


def table_block(kind: Kind, cells: Iterable[str], level: int = 0, page: int | None = None) -> Block:
    cells = tuple(cells)
    return Block(kind, CELL_BREAK.join(cells), level, cells, ((0, page),) if page else ())


def legible(text: str) -> str:
    """Expands ligatures and removes invisible characters."""
    return _UNSEEN.sub("", text).translate(_LIGATURES)


def tidy(text: str) -> str:
    return " ".join(legible(text).split())


def raised(text: str) -> str:
    """Writes a superscript with Unicode superscript digits, so that a citation or a power is not read as a figure.

    A footnote's letter is dropped, since it would run into the word before it.
    """
    return "" if re.fullmatch(r"[\s,]*[a-z](?:\s*,\s*[a-z])*\s*", text) else text.translate(_RAISED)
