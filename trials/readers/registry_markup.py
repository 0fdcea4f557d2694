"""The registry's CommonMark, as plain paragraphs."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from markdown_it import MarkdownIt

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.record_limits import MAX_NESTING

# The registry writes only lists and escapes. With other rules on, "<5 or >9" and "2*3*4" could lose characters.
# A list and its item are a level each, and the parser drops whatever lies below `maxNesting`.
PARSER = MarkdownIt("zero", {"maxNesting": 2 * MAX_NESTING + 4}).enable(["list", "escape", "entity"])
PLAIN_PARAGRAPH = re.compile(r"[A-Za-z][^\\&\r\n\0]*")
SPECIAL = re.compile(r"(?P<digits>^\d+(?=[.)]))?(?P<sign>(?(digits)[.)]|(?:^[-+*]|[\\&])))")


class Block(NamedTuple):
    text: str
    depth: int = 0
    """How many lists it stands in."""


@lru_cache(maxsize=256)  # Every outcome repeats its groups' descriptions.
def markup_blocks(markup: str) -> tuple[Block, ...]:
    """Each paragraph and list item, without its marker and escapes."""
    if PLAIN_PARAGRAPH.fullmatch(markup):  # Most fields; the parser takes many times as long.
        return (Block(" ".join(markup.split())),)
    blocks: list[Block] = []
    for token in PARSER.parse(markup):
        if token.level // 2 > MAX_NESTING:
            raise InputError(f"A list is nested deeper than the limit of {MAX_NESTING} levels.")
        lines = "".join(child.content for child in token.children or ()).split("\n")
        blocks.extend(Block(" ".join(line.split()), token.level // 2) for line in lines if line.strip())
    return tuple(blocks)


def as_markup(blocks: Iterable[Block]) -> str:
    """The reverse of `markup_blocks`."""
    return "\n\n".join(
        "  " * (block.depth - 1) + "* " * (block.depth > 0) + SPECIAL.sub(r"\g<digits>\\\g<sign>", block.text)
        for block in blocks
    )


def markup_text(markup: str) -> str:
    """The whole text on one line."""
    return markup and " ".join(block.text for block in markup_blocks(markup))
