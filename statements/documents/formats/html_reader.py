"""Reads an article in HTML. DOCX and JATS are turned into HTML, and are read here too."""

import re
from collections.abc import Iterator

from bs4 import BeautifulSoup, NavigableString, Tag

from mgnet_ctr.statements.documents.document import Block, Document, Kind, raised, table_block, tidy
from mgnet_ctr.statements.documents.sentence_breaks import SENTENCE_END
from mgnet_ctr.trials.extras import require
from mgnet_ctr.trials.record_limits import MAX_GROUPS, check_limit

MAX_TAGS = 200_000
MAX_NESTING = 150
MAX_TABLE_CELLS = 100_000
LONGEST_BOLD_HEADING = 120
LEVEL_OF_A_BOLD_LINE = 6

UNREAD = ("head", "script", "style", "noscript", "template", "nav", "footer", "button", "select", "svg", "del")
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
KINDS: dict[str, Kind] = {"caption": "caption", "figcaption": "caption", "aside": "note", "li": "item"}
BLOCKS = frozenset(
    {*HEADINGS, *KINDS, "html", "body", "main", "article", "section", "header", "form", "center", "div", "p", "pre"}
    | {"blockquote", "figure", "details", "summary", "ul", "ol", "dl", "dt", "dd", "table", "tbody", "tr", "td", "th"}
)
_REFERENCE_LIST = re.compile(r"(?i)^(?:ref-list|references?(?:-list)?|bibliography)$")
_FIGURE = re.compile(r"[^A-Za-z]*\d[^A-Za-z]*(?:(?:to|NA|NR|NE)[^A-Za-z]*)*")


def read_web_page(content: str) -> Document:
    """Reads a web page with lxml, which closes unclosed tags as a browser does."""
    require("lxml", "documents")
    return read_html(content, "lxml")


def read_html(content: str, parser: str = "html.parser") -> Document:
    check_limit(content.count("<"), MAX_TAGS, "It", "tags")
    page = BeautifulSoup(re.sub(r"^\s*<\?xml[^>]*>", "", content), parser)
    depths: dict[int, int] = {}
    for tag in page.find_all():
        depths[id(tag)] = depths.get(id(tag.parent), 0) + 1
        check_limit(depths[id(tag)], MAX_NESTING, "Its nesting", "levels")
    for tag in [*page.find_all(UNREAD), *page.find_all(["ol", "ul", "div", "section"], class_=_REFERENCE_LIST)]:
        tag.extract()
    articles = page.find_all("article")
    root = page.find("main") or (articles[0] if len(articles) == 1 else page)
    return Document(tuple(_blocks(root, "paragraph", 0)))


def _blocks(tag: Tag, kind: Kind, depth: int) -> Iterator[Block]:
    if tag.name in HEADINGS:
        yield Block("heading" if kind in ("paragraph", "item") else kind, tidy(_text(tag)), int(tag.name[1]))
        return
    if tag.name == "table" and not tag.find(["table", *HEADINGS]) and len(tag.find_all(["td", "th"], limit=2)) > 1:
        yield from _table(tag)  # Any other table is only page layout.
        return
    depth += tag.name == "li"
    kind = KINDS.get(tag.name, kind) if kind != "note" else kind
    run: list[Tag | NavigableString] = []
    for child in [*tag.children, None]:
        if child is None or (isinstance(child, Tag) and (child.name in BLOCKS or child.find(BLOCKS))):
            if text := tidy("".join(map(_text, run))):
                is_heading = kind == "paragraph" and _is_a_bold_line(text, run)
                yield Block("heading", text, LEVEL_OF_A_BOLD_LINE) if is_heading else Block(kind, text, depth)
            run = []
            yield from _blocks(child, kind, depth) if child else ()
        elif isinstance(child, Tag | NavigableString):
            run.append(child)


def _is_a_bold_line(text: str, run: list[Tag | NavigableString]) -> bool:
    """Whether a paragraph is a short, all-bold line, which most manuscripts use in place of a heading style."""
    is_bold = all(each.name in ("b", "strong") or not _text(each).strip(": \n") for each in run)
    return is_bold and len(text) <= LONGEST_BOLD_HEADING and not SENTENCE_END.search(text) and "%" not in text


def _text(node: object) -> str:
    if not isinstance(node, Tag):
        return str(node) if type(node) is NavigableString else ""  # Comments are strings too.
    inner = "".join(map(_text, node.children))
    if node.name == "sup":
        return raised(inner)
    return f" {inner} " if node.name == "br" or node.name in BLOCKS else inner


def _table(table: Tag) -> Iterator[Block]:
    for caption in table.find_all("caption"):
        yield Block("caption", tidy(_text(caption)))
    rows = table.find_all("tr")
    grid = _grid(rows)
    heads = sum(row.find_parent("thead") is not None for row in rows)
    if not heads:  # Word marks no header, so take the rows above the first number or group label.
        is_body = [any(_FIGURE.fullmatch(text) for text, _ in cells[1:]) or _is_label(cells) for cells in grid]
        heads = is_body.index(True, 1) if True in is_body[1:] else 1
    if heads and grid:
        columns = zip(*grid[:heads], strict=True)
        yield table_block("header", (" ".join(dict.fromkeys(text for text, _ in each if text)) for each in columns))
    for cells in grid[heads:]:
        if any(text for text, _ in cells):
            yield table_block("row", (text if is_own else "" for text, is_own in cells))


def _is_label(cells: list[tuple[str, bool]]) -> bool:
    return not any(text and is_own for text, is_own in cells[1:])


def _grid(rows: list[Tag]) -> list[list[tuple[str, bool]]]:
    """Expands row and column spans into a grid of (text, whether a cell begins here).

    A first-column label that spans several rows begins again in each.
    """
    places: dict[tuple[int, int], tuple[str, bool]] = {}
    for row, tag in enumerate(rows):
        column = 0
        for cell in tag.find_all(["td", "th"], recursive=False):
            while (row, column) in places:
                column += 1
            text = tidy(_text(cell))
            for down in range(min(_span(cell, "rowspan"), len(rows) - row)):
                for across in range(_span(cell, "colspan")):
                    places[row + down, column + across] = (text, not across and not (down and column))
                check_limit(len(places), MAX_TABLE_CELLS, "A table", "cells")
    width = max((column + 1 for _, column in places), default=0)
    check_limit(width * len(rows), MAX_TABLE_CELLS, "A table", "cells")
    return [[places.get((row, column), ("", True)) for column in range(width)] for row in range(len(rows))]


def _span(cell: Tag, name: str) -> int:
    typed = str(cell.get(name, "")).strip()[:6]
    return min(max(int(typed), 1), MAX_GROUPS) if typed.isdecimal() else 1
