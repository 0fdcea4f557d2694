"""Reads values from the registry's legacy XML, and spells them as its API does."""

import re
from collections.abc import Iterator
from io import StringIO
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.readers.registry_markup import Block, as_markup
from mgnet_ctr.trials.readers.typed_lists import list_blocks
from mgnet_ctr.trials.record_limits import MAX_NESTING, MAX_TEXT_CHARACTERS, MAX_XML_TAGS, check_limit


def parse_xml(content: str) -> Element:
    check_limit(content.count("<"), MAX_XML_TAGS, "It", "tags")
    depth = 0
    try:
        for event, element in iterparse(StringIO(content.lstrip()), events=("start", "end")):
            depth += 1 if event == "start" else -1
            check_limit(depth, MAX_NESTING, "Its nesting", "levels")
            check_limit(len(element.text or ""), MAX_TEXT_CHARACTERS, "An element", "characters")
    except DefusedXmlException:
        raise InputError("It declares XML entities, which are not expanded. Download the record again.") from None
    except ParseError as error:
        raise InputError(f"It is not valid XML ({error}). Correct it, or download it again.") from None
    return element


def text(parent: Element, path: str) -> str:
    return " ".join(parent.findtext(path, "").split())


def texts(parent: Element, path: str) -> list[str]:
    return [text(element, ".") for element in parent.iterfind(path)]


def constant(words: str) -> str:
    """Spells words as the API's constant: "Placebo Comparator" becomes PLACEBO_COMPARATOR, and "N/A" becomes NA."""
    return re.sub(r"\W+", "_", words.replace("/", "").strip()).upper()


def markup(parent: Element, path: str) -> str:
    """Converts a field in which each line is a paragraph to the API's Markdown."""
    return as_markup(Block(line.strip()) for line in parent.findtext(path, "").splitlines() if line.strip())


def textblock(parent: Element, path: str) -> str:
    """Converts a wrapped and indented field, with blank lines between paragraphs, to the API's Markdown."""
    return as_markup(list_blocks(_paragraphs(parent.findtext(f"{path}/textblock", ""))))


def _paragraphs(wrapped: str) -> Iterator[str]:
    paragraph: list[str] = []
    for line in [*wrapped.splitlines(), ""]:
        # Two spaces follow the registry's markers, which tells them from a dash that wrapping has put first.
        if paragraph and (not line.strip() or re.match(r"\s*(?:-|\d+\.)  ", line)):
            yield " ".join(paragraph)
            paragraph = []
        if line.strip():
            paragraph.append(line)
