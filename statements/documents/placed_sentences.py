"""Splits blocks into sentences, and prefixes list items with the heading or lead-in that they depend on."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mgnet_ctr.statements.documents.document import Block
from mgnet_ctr.statements.documents.sentence_breaks import SENTENCE_END, sentence_spans

_TITLE = re.compile(r"(?!No )[A-Z][a-z]+( and| [A-Z][a-z]+| criteria| design| events| outcomes?| endpoints?| results)*")
_CRITERIA = re.compile(r"\b(inclusion|exclusion|excluded)\b", re.IGNORECASE)


class PlacedSentence(NamedTuple):
    block: int
    start: int
    end: int
    statement: str
    """The block's text from `start` to `end`, after any prefix from a heading or lead-in."""


def placed_sentences(blocks: Sequence[Block]) -> Iterator[PlacedSentence]:
    """Yields the sentences of the blocks, skipping headings and tables. A list item may get its heading as a prefix."""
    leads: list[Block] = []  # The headings and lead-ins above the next item, outermost first.
    for number, block in enumerate(blocks):
        if block.kind == "heading":
            leads = [block]
            continue
        leads = [lead for lead in leads if lead.level < block.level or lead.kind == "heading"]
        if block.cells or not (spans := sentence_spans(block.text)):
            continue
        last = block.text[slice(*spans[-1])]
        is_lead = number + 1 < len(blocks) and _introduces(block, last, blocks[number + 1])
        # "Of the 532 women enrolled, 12 withdrew:" introduces a list, and is a claim too.
        if is_lead and not (len(last.split()) > 5 and re.search(r"(?<!hase)(^| )\d", last)):
            spans.pop()
        for start, end in spans:
            yield PlacedSentence(number, start, end, _completed(block.text[start:end], leads, block))
        if is_lead:
            leads.append(Block(block.kind, last, block.level))


def _introduces(block: Block, sentence: str, following: Block) -> bool:
    """Whether a block's last sentence is a lead-in to what follows, such as "Exclusion criteria:"."""
    if sentence.endswith(":"):
        return True
    if SENTENCE_END.search(sentence) or len(sentence.split()) > 3:
        return False
    is_deeper = following.kind != "heading" and following.level > block.level
    return is_deeper or (block.kind == "paragraph" and bool(_TITLE.fullmatch(sentence)))


def _completed(sentence: str, leads: list[Block], block: Block) -> str:
    """Prefixes a list item with the lead-ins that it needs: "Pregnancy" becomes "Exclusion criteria: Pregnancy"."""
    is_whole = not sentence[0].islower() and len(sentence.split()) >= (4 if SENTENCE_END.search(sentence) else 8)
    needed = [
        lead.text.rstrip(": ")
        for lead in leads
        if block.kind == "item"
        and (lead.kind == "item" or _CRITERIA.search(lead.text) or (lead is leads[-1] and not is_whole))
    ]
    return ": ".join([*needed, sentence])
