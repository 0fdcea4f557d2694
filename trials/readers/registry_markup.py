"""Converts the registry's CommonMark or HTML to plain paragraphs."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from markdown_it import MarkdownIt

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.record_limits import MAX_NESTING

# The registry writes only lists and escapes. With other rules on, "<5 or >9" and "2*3*4" could lose characters.
# A list and its item are a level each, and the parser drops whatever lies below `maxNesting`.
PARSER = MarkdownIt("zero", {"maxNesting": 2 * MAX_NESTING + 4}).enable(["list", "escape", "entity"])
PLAIN_PARAGRAPH = re.compile(r"[A-Za-z][^\\&\r\n\0]*")
# The old registry indented its items by eight spaces or more, and wrapped them at a fixed width.
LEGACY_ITEM = re.compile(r"^ {8,}(?:-|\d+\.)  ?\S.*\n {10,}\w", re.MULTILINE)
HARD_WRAP = re.compile(r"(?<=\S)\n {8,}(?![-*•] |\d+[.)] )(?=\S)")
HTML_START = re.compile(r"\s*<(?:p|ul|ol|div)[ >]", re.IGNORECASE)
# An HTML parser would also take "<LLN or >ULN" for a tag, and drop it.
HTML_TAG = re.compile(r"""<(/?(?:p|ul|ol|li|div|br|b|i|u|em|strong|span|a|sub|sup))(?: [\w-]+="[^"<>]*")* ?/?>""", re.I)
BREAKING_TAGS = ("p", "ul", "ol", "li", "div", "br")
SPECIAL = re.compile(r"(?P<digits>^\d+(?=[.)]))?(?P<sign>(?(digits)[.)]|(?:^[-+*]|[\\&])))")


class Block(NamedTuple):
    text: str
    depth: int = 0
    """Its depth in nested lists, or 0 outside a list."""


@lru_cache(maxsize=256)  # Every outcome repeats its groups' descriptions.
def markup_blocks(markup: str) -> tuple[Block, ...]:
    """Returns each paragraph and list item as plain text, without its list marker and escapes."""
    if PLAIN_PARAGRAPH.fullmatch(markup):  # Most fields; the parser takes many times as long.
        return (Block(" ".join(markup.split())),)
    blocks = []
    for text, depth in (_html_blocks if HTML_START.match(markup) else _commonmark_blocks)(markup):
        if depth > MAX_NESTING:
            raise InputError(f"A list is nested deeper than the limit of {MAX_NESTING} levels.")
        if words := text.split():
            blocks.append(Block(" ".join(words), depth))
    return tuple(blocks)


def _commonmark_blocks(markup: str) -> Iterator[Block]:
    for token in PARSER.parse(HARD_WRAP.sub(" ", markup) if LEGACY_ITEM.search(markup) else markup):
        for line in "".join(child.content for child in token.children or ()).split("\n"):
            yield Block(line, token.level // 2)


def _html_blocks(markup: str) -> Iterator[Block]:
    """Yields the paragraphs and list items of HTML, which some copies of records hold in place of CommonMark."""
    pieces = HTML_TAG.split(f"{markup}<br>")
    text, depth = "", 0
    for before, tag in zip(pieces[:-1:2], map(str.lower, pieces[1::2]), strict=True):
        text += html.unescape(before) + "^" * (tag == "sup")
        if tag.removeprefix("/") in BREAKING_TAGS:
            yield Block(text, depth)
            text, depth = "", max(depth + (tag in ("ul", "ol")) - (tag in ("/ul", "/ol")), 0)


def as_markup(blocks: Iterable[Block]) -> str:
    """Writes blocks as CommonMark. It is the inverse of `markup_blocks`."""
    return "\n\n".join(
        "  " * (block.depth - 1) + "* " * (block.depth > 0) + SPECIAL.sub(r"\g<digits>\\\g<sign>", block.text)
        for block in blocks
    )


def markup_text(markup: str) -> str:
    """Returns the markup as plain text on one line."""
    return markup and " ".join(block.text for block in markup_blocks(markup))
