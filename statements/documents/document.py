"""A document as every reader gives it: blocks of text in reading order."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["heading", "paragraph", "item", "caption", "header", "row", "note"]
CELL_BREAK = " | "


@dataclass(frozen=True, slots=True)
class Block:
    kind: Kind
    text: str
    level: int = 0
    """From 1, for a heading or a list's item."""
    cells: tuple[str, ...] = ()
    """For a table's header or row."""
    pages: tuple[tuple[int, int], ...] = ()
    """Each page that it stands on, after the place in `text` at which that page begins."""

    def page_at(self, place: int) -> int | None:
        return next((page for start, page in reversed(self.pages) if start <= place), None)


@dataclass(frozen=True, slots=True)
class Document:
    blocks: tuple[Block, ...]
    title: str = ""
    registrations: tuple[str, ...] = ()
    """The trials that its metadata names as its own."""
