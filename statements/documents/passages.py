"""Splits a paper into passages (sentences and table rows), and decides which to check against the record."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from mgnet_ctr.statements.claims.figure_parts import read_figures
from mgnet_ctr.statements.claims.typography import plain, without_references
from mgnet_ctr.statements.documents.document import CAPTION, Block, Document
from mgnet_ctr.statements.documents.other_studies import (
    is_about_another_study,
    is_about_own_study,
    is_cited,
    registered_names,
    trial_names,
)
from mgnet_ctr.statements.documents.paper_parts import PlacedBlock, placed_blocks
from mgnet_ctr.statements.documents.placed_sentences import placed_sentences
from mgnet_ctr.statements.documents.row_wording import Source, has_figures, worded_row
from mgnet_ctr.statements.documents.section_names import PaperPart, run_in_label
from mgnet_ctr.statements.fields import MAX_STATEMENT_CHARACTERS

Reason = Literal["background", "other study", "procedure", "too long", "unread table"]

WORDS_IN_AN_ABSTRACT = 800

_ABOUT_THE_FIELD = (PaperPart.BACKGROUND, PaperPart.DISCUSSION)
_DESIGN = re.compile(
    r"(?i)random|blind|mask|open-label|placebo|eligib|exclu|inclu(?:sion|ded if)|enrol|primary|secondary|assigned"
)
_PLAN = re.compile(
    r"(?i)\bpower\b|sample size|\bto detect\b|\bassum(?:ed|ing)\b|considered (?:statistically )?significant"
)
_HEDGE = re.compile(r"\b(?:may|might|could|would|should)\b")
_FINDING = re.compile(r"(?i)significant|\b(?:higher|lower|greater|fewer|similar|superior|reduc|increas|improv)")


@dataclass(frozen=True, slots=True)
class Passage:
    statement: str
    block: int
    start: int
    end: int
    part: PaperPart
    unchecked: Reason | None
    """Why the passage is not checked against the record, or None if it is checked."""
    paragraph: int | None = None
    """The number of its paragraph within the section, from 1."""
    caption: str | None = None
    """For a table row, the table's caption."""
    sources: tuple[Source, ...] = ()
    """For a row, where each character of the statement came from."""

    @property
    def is_own(self) -> bool:
        """True where it speaks of the paper's own trial."""
        return self.unchecked not in ("background", "other study")


@dataclass(frozen=True)
class Paper:
    title: str
    blocks: tuple[PlacedBlock, ...]
    """The paper's own text, without authors, imprint and references."""
    passages: tuple[Passage, ...]

    @property
    def is_abstract(self) -> bool:
        """True for a short text without tables or a discussion, which cannot be expected to report everything."""
        has_body = any(each.block.cells or each.part is PaperPart.DISCUSSION for each in self.blocks)
        return not has_body and sum(len(each.block.text.split()) for each in self.blocks) <= WORDS_IN_AN_ABSTRACT


def read_paper(document: Document, trial_id: str = "") -> Paper:
    """Splits a document into passages. With `trial_id`, those about the paper's other trials are marked unchecked."""
    placed, title = [each for each in placed_blocks(document) if each.is_own_text], document.title
    if not title and placed and placed[0].block.kind == "heading" and placed[0].part is PaperPart.FRONT:
        title = placed[0].block.text
    opening = " ".join([title, *(each.block.text for each in placed if each.part not in _ABOUT_THE_FIELD)])[:3000]
    own_names = trial_names(opening) | set(re.findall(r"\(([A-Z][A-Za-z]*[A-Z]{2}[\w-]*)\):", title))
    passages = sorted([*_sentences(placed, own_names), *_rows(placed)], key=lambda each: each.block)
    return Paper(title, tuple(placed), tuple(_without_sister_trials(passages, placed, trial_id)))


def _without_sister_trials(passages: list[Passage], placed: list[PlacedBlock], trial_id: str) -> Iterator[Passage]:
    """Marks passages about the paper's other trials as "other study".

    A passage belongs to the trial that it names, or else to the one last named in its caption, paragraph or section.
    """
    text = ". ".join(each.block.text for each in placed)
    ids = {number.casefold(): number for number in re.findall(r"NCT\d{8}", text)} | registered_names(text)
    if trial_id not in ids.values() or len(set(ids.values())) < 2:
        yield from passages
        return
    names = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, sorted(ids, key=len, reverse=True)))})(?![\w-])")

    def trials_in(text: str) -> set[str]:
        return {ids[name] for name in names.findall(text.casefold())}

    for number, in_block in groupby(passages, key=lambda each: each.block):
        trials = trials_in(placed[number].section)
        for passage in in_block:
            trials = trials_in(passage.statement) or trials_in(passage.caption or "") or trials
            yield replace(passage, unchecked="other study") if trials and trial_id not in trials else passage


def _sentences(placed: list[PlacedBlock], own_names: set[str]) -> Iterator[Passage]:
    # Captions and notes only describe a table or figure, so they are emptied to yield no sentences.
    blocks = [Block("note", "") if each.block.kind in ("caption", "note") else each.block for each in placed]
    paragraphs: Counter[str] = Counter()
    found = list(placed_sentences(blocks))
    # If most sentences of a summary have a citation, they cite the trial itself.
    cites_itself = all(each.part is PaperPart.FRONT for each in placed) and 2 * sum(
        is_cited(each.statement) for each in found
    ) > len(found)
    for number, sentences in groupby(found, key=lambda each: each.block):
        block, part, section = placed[number]
        paragraphs[section] += 1
        label = run_in_label(block.text)
        is_elsewhere = False  # An account of another study runs on until the paper returns to its own.
        for _, start, end, statement in sentences:
            if label and start < label.end() and block.kind == "paragraph":
                start, statement = label.end(), block.text[label.end() : end]
            if not re.search(r"[^\W\d_]", statement):
                continue
            is_own = is_about_own_study(statement, own_names)
            runs_on = is_elsewhere and not is_own and part in _ABOUT_THE_FIELD
            is_elsewhere = runs_on or is_about_another_study(
                statement, PaperPart.RESULTS if cites_itself else part, own_names
            )
            reason = "other study" if is_elsewhere else _reason(statement, part, is_own)
            yield Passage(statement, number, start, end, part, reason, paragraphs[section])


def _reason(statement: str, part: PaperPart, is_own: bool) -> Reason | None:
    """Returns why a sentence should not be checked, or None if it should be."""
    if len(statement) > MAX_STATEMENT_CHARACTERS:
        return "too long"
    has_figure = bool(read_figures(without_references(plain(statement))))
    if part is PaperPart.BACKGROUND and not (is_own and (has_figure or _DESIGN.search(statement))):
        return "background"
    if part is PaperPart.DISCUSSION and (
        _HEDGE.search(statement) or not (has_figure or (is_own and _FINDING.search(statement)))
    ):
        return "background"
    if part in (PaperPart.PROCEDURE, PaperPart.REGISTRATION):
        return "procedure"
    if part is PaperPart.METHODS and (_PLAN.search(statement) or not (has_figure or _DESIGN.search(statement))):
        return "procedure"
    return None


def _rows(placed: list[PlacedBlock]) -> Iterator[Passage]:
    header: tuple[str, ...] = ()
    captions: dict[str | None, str] = {}
    caption = group = label = ""
    for number, (block, part, _) in enumerate(placed):
        if block.kind == "caption":
            first = captions.setdefault(exhibit_name(block.text), block.text)
            caption, header = (first, header) if "continued" in block.text.lower() else (block.text, ())
        elif block.kind == "heading":
            caption = ""
        elif block.kind == "header":
            header, group, label = block.cells, "", ""
        elif block.kind == "row" and not has_figures(block.cells):
            group = group if any(block.cells[1:]) else block.cells[0]
        elif block.kind == "row":
            label = block.cells[0] or label
            statement, sources = worded_row(block.cells, header, group if block.cells[0] else label, caption)
            reason: Reason | None = None
            if len(header) < len(block.cells) or not any(header[1:]):
                reason = "unread table"
            elif is_about_another_study(f"{caption} {block.text}", PaperPart.RESULTS, set()) or (
                part in _ABOUT_THE_FIELD and not block.pages and is_cited(block.cells[0])
            ):
                reason = "other study"
            elif len(statement) > MAX_STATEMENT_CHARACTERS:
                reason = "too long"
            yield Passage(statement, number, 0, len(block.text), PaperPart.RESULTS, reason, None, caption, sources)


def exhibit_name(caption: str) -> str | None:
    """Returns the name that opens a caption, such as "Table 2", or None."""
    found = CAPTION.match(caption)
    return found[0].rstrip(" .:|–—-") if found else None
