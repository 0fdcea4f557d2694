"""Parses lists as people type them: a marker before each item, and indentation for nesting."""

import re
from collections.abc import Iterable, Iterator

from mgnet_ctr.trials.readers.registry_markup import Block
from mgnet_ctr.trials.record_limits import MAX_NESTING, check_limit

# A number takes at most two digits, so that "2019. The ..." and "10.5 mg" stay whole. Word pastes U+F0B7 and "o".
MARKER = re.compile(
    r"(?:[•·▪■●○◦‣\uf0b7\uf0a7]\s*|[-–—*+]\s+|[-*](?=[^\W\d_])|o(?:\t|\s{2})\s*"
    r"|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})\)\s+|(?:\d{1,2}|[a-z]|[ivx]{2,4})\.\s+)(?=\S)"
)


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def list_blocks(paragraphs: Iterable[str]) -> Iterator[Block]:
    """Yields a block for each paragraph, without its marker. An unmarked, indented one belongs to the item above."""
    indents: list[int] = []
    for paragraph in paragraphs:
        indent, text = indent_of(paragraph), paragraph.strip()
        while indents and indents[-1] >= indent:
            indents.pop()
        if marker := MARKER.match(text):
            indents.append(indent)
            check_limit(len(indents), MAX_NESTING, "A list", "levels")
        yield Block(" ".join(text[marker.end() if marker else 0 :].split()), len(indents))
