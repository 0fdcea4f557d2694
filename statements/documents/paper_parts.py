"""Assigns each block to a part of the paper (methods, results, ...), and marks front and back matter."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from mgnet_ctr.statements.documents.document import CAPTION, Block, Document
from mgnet_ctr.statements.documents.section_names import MAIN_PARTS, PaperPart, part_labelled, part_named, run_in_label
from mgnet_ctr.statements.documents.sentence_breaks import SENTENCE_END

LOWEST_LEVEL = 6
_IMPRINT = re.compile(
    r"©|\bdoi\b|\S@\w|https?://|^\W*(?:Correspond\w+|Address for|Received\b.*\b(?:19|20)\d\d|Published\b|Copyright)"
    r"|\b(?:19|20)\d\d[^;]{0,12}; ?\d+ ?[(:]"
)
_RESULT = re.compile(r"\d ?%|[=<>±≤≥]|\d\.\d")


class PlacedBlock(NamedTuple):
    block: Block
    part: PaperPart
    section: str
    """The headings above it, outermost first."""

    @property
    def is_own_text(self) -> bool:
        """False for authors, imprint, acknowledgements and references. Tables count even after the references."""
        block, text = self.block, self.block.text
        if block.cells or block.kind == "caption":
            return True
        if self.part in (PaperPart.BACK, PaperPart.REFERENCES):
            return False
        if self.part is not PaperPart.FRONT or block.kind == "item":
            return True
        words = re.findall(r"[^\W\d_]+", text)
        is_names = "," in text and sum(word[0].isupper() for word in words) > 0.6 * len(words) > 2
        is_imprint = _IMPRINT.search(text) and len(words) < 40 and not re.search("NCT|%", text)
        return block.kind != "note" and not is_imprint and not (is_names and not _RESULT.search(text))


class _Heading(NamedTuple):
    level: int
    text: str
    part: PaperPart | None


def placed_blocks(document: Document) -> list[PlacedBlock]:
    blocks = [_as_heading_or_caption(block) for block in document.blocks if block.cells or block.text]
    if any(block.kind == "heading" for block in blocks):
        blocks = [_as_subheading(block, after) for block, after in zip(blocks, [*blocks[1:], None], strict=True)]
    placed = list(_placed([piece for block in blocks for piece in _split_at_labels(block)]))
    if any(each.part in (PaperPart.METHODS, PaperPart.RESULTS) for each in placed):
        return placed
    # Nothing says where this text's introduction ends.
    return [each._replace(part=PaperPart.FRONT) if each.part is PaperPart.BACKGROUND else each for each in placed]


def _split_at_labels(block: Block) -> Iterator[Block]:
    """Splits a paragraph before each label such as "RESULTS:", since a pasted abstract is often one paragraph."""
    starts = re.finditer(r"(?<=[.)\]] )[A-Z]", block.text if block.kind == "paragraph" else "")
    cuts = [found.start() for found in starts if run_in_label(block.text[found.start() : found.start() + 60])]
    for start, end in pairwise([0, *cuts, len(block.text)]):
        pages = tuple((max(place - start, 0), page) for place, page in block.pages if place < end)
        yield replace(block, text=block.text[start:end].rstrip(), pages=pages) if cuts else block


def _as_heading_or_caption(block: Block) -> Block:
    """Recognises a heading or a caption by its words, since plain text marks neither."""
    if block.kind in ("paragraph", "item", "heading") and CAPTION.match(block.text):
        return replace(block, kind="caption", level=0)
    is_unmarked = block.kind == "paragraph" or (block.kind == "item" and not SENTENCE_END.search(block.text))
    if is_unmarked and block.text[0].isupper() and part_named(block.text):
        block = replace(block, kind="heading", level=LOWEST_LEVEL)
    if block.kind == "heading" and block.level == LOWEST_LEVEL:
        return replace(block, level=1 if part_named(block.text) in MAIN_PARTS else LOWEST_LEVEL)
    return block


def _as_subheading(block: Block, after: Block | None) -> Block:
    """Turns a few words without a full stop into a subheading, if a paragraph of prose follows them."""
    is_brief = block.kind == "paragraph" and re.fullmatch(
        r"(?:\d[\d.]* )?[A-Z][a-zA-Z-]*(?:,? [a-zA-Z-]+){0,4}", block.text
    )
    is_above_prose = after and after.kind == "paragraph" and SENTENCE_END.search(after.text)
    return replace(block, kind="heading", level=LOWEST_LEVEL) if is_brief and is_above_prose else block


def _placed(blocks: list[Block]) -> Iterator[PlacedBlock]:
    names = [part_named(block.text) if block.kind == "heading" else None for block in blocks]
    last_methods = max((number for number, part in enumerate(names) if part is PaperPart.METHODS), default=0)
    last_results = max((number for number, part in enumerate(names) if part is PaperPart.RESULTS), default=0)
    headings: list[_Heading] = []
    label: _Heading | None = None  # An abstract's "Results:", or a box in the midst of the text.
    for number, (block, named) in enumerate(zip(blocks, names, strict=True)):
        if named in (PaperPart.BACK, PaperPart.REGISTRATION) and number < last_results:
            label = _Heading(0, block.text, named)
        elif block.kind == "heading":
            # A PDF's sizes of heading are guesses, so only a part's name ends the part before.
            kept = [each for each in headings if each.part in MAIN_PARTS][:1] if block.pages and not named else []
            headings = [each for each in headings if each.level < block.level or each in kept]
            headings, label = [*headings, _Heading(block.level, block.text, named)], None
        elif block.kind == "paragraph" and (found := run_in_label(block.text)) and _may_be_labelled(headings, found[1]):
            label = _Heading(LOWEST_LEVEL, found[1].capitalize(), part_labelled(found[1]))
        elif block.kind == "paragraph" and label and label.level and label.part in _CLOSING:
            # What follows an abstract, before the methods, is an introduction without a heading.
            goes_on = label if label.part is PaperPart.CONCLUSION else None
            label = _Heading(0, "", PaperPart.BACKGROUND) if number < last_methods else goes_on
        is_in_an_abstract = label and label.level and label.part in MAIN_PARTS  # Its labels follow one another.
        above = [each for each in headings if each.part is PaperPart.ABSTRACT or not is_in_an_abstract]
        above += [label] if label else []
        known = [each for each in above if each.part]
        path = above[above.index(known[0]) :] if known else above[-1:]
        path = [each for each in path if each.text and (each is above[-1] or each.part is not PaperPart.BACK)]
        section = " > ".join(dict.fromkeys(each.text.rstrip(":") for each in path))
        yield PlacedBlock(block, _part_of(known), section)


_CLOSING = (PaperPart.CONCLUSION, PaperPart.BACK, PaperPart.REGISTRATION)


def _may_be_labelled(headings: list[_Heading], name: str) -> bool:
    """Whether a label such as "Objective:" may open a new part here.

    Inside the methods or results, "Objective:" and "Patients:" are ordinary text.
    """
    parts = {each.part for each in headings}
    is_in_the_body = parts & {PaperPart.METHODS, PaperPart.RESULTS} and PaperPart.ABSTRACT not in parts
    opens = part_labelled(name) in (PaperPart.BACKGROUND, PaperPart.METHODS)
    return not (is_in_the_body and opens) and PaperPart.REFERENCES not in parts


def _part_of(known: list[_Heading]) -> PaperPart:
    """Returns the part that the innermost known heading names.

    `_NOT_NESTED` lists the exceptions: "Objectives" under Methods stays methods, and is not background.
    """
    part = PaperPart.FRONT
    for heading in known:
        assert heading.part is not None
        is_nested = heading.level and (part, heading.part) in _NOT_NESTED
        part = part if is_nested else heading.part
    return part


_NOT_NESTED = {
    (PaperPart.METHODS, PaperPart.BACKGROUND),
    (PaperPart.RESULTS, PaperPart.PROCEDURE),
    *(
        (outer, inner)
        for outer in (PaperPart.RESULTS, PaperPart.DISCUSSION)
        for inner in (PaperPart.ABSTRACT, PaperPart.BACKGROUND)
    ),
    (PaperPart.DISCUSSION, PaperPart.RESULTS),
}
