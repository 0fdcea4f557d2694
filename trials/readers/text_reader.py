"""Reads a protocol in plain text or Markdown, by its section headings or else by its wording."""

import re
from collections.abc import Iterator
from itertools import groupby

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.readers.criteria_headings import WORDS_IN_LABEL, add_criteria, as_heading
from mgnet_ctr.trials.readers.registry_markup import Block
from mgnet_ctr.trials.readers.section_builder import SectionBuilder, finish_sections, new_builders
from mgnet_ctr.trials.readers.text_headings import (
    LONGEST_HEADING,
    Heading,
    section_heading,
    section_of_sentence,
    undecorated,
)
from mgnet_ctr.trials.readers.typed_lists import MARKER, indent_of, list_blocks
from mgnet_ctr.trials.record_limits import MAX_GROUPS, MAX_LINES, MAX_TEXT_CHARACTERS, check_limit
from mgnet_ctr.trials.trial import ELIGIBILITY, INTERVENTION, Trial

SHORTEST_WRAPPED_LINE = 50
UNSEEN = re.compile("[\u00ad\u200b\u2060\ufeff\x1a]")
SENTENCE_BREAK = re.compile(r"(?<=[a-z\d%)]{2}[.?!])(?<!\bvs\.)(?<!\bal\.) +(?=[A-Z\d])")
RULE = re.compile(r"[-=_*~|:+\s]*")
MARKED_TITLE = re.compile(r"\s*(?:#+ .*|\*\*[^*]+\*\*:?)")


def read_text(text: str) -> Trial:
    parts = _parts(_lines(text))
    builders, opening = new_builders(), parts[0][1]
    title = next((undecorated(line) for line in opening if line), "")
    has_no_sections = all(heading.is_general for heading, _ in parts)
    for heading, lines in parts:
        section = builders[heading.section]
        if has_no_sections:
            _add_by_wording(builders, heading, lines)
        elif heading.section == ELIGIBILITY:
            _add_criteria(section, heading, lines)
        else:
            _add_part(section, heading, lines)
    if not any(character.isalnum() for character in text):
        raise InputError("It has no words.")
    return Trial("", finish_sections(builders), title=as_heading(title))


def _lines(text: str) -> list[str]:
    check_limit(max(text.count("\n"), text.count("\r")), MAX_LINES, "It", "lines")
    lines = UNSEEN.sub("", text).splitlines()
    check_limit(max(map(len, lines), default=0), MAX_TEXT_CHARACTERS, "A line", "characters")
    return [line.rstrip() for line in lines if not line.strip() or not RULE.fullmatch(line)]


def _parts(lines: list[str]) -> list[tuple[Heading, list[str]]]:
    """Splits the lines at section headings. Text before the first heading goes to Intervention, with the design."""
    parts: list[tuple[Heading, list[str]]] = [(Heading(INTERVENTION, "", is_general=True), [])]
    for line in lines:
        heading = None if _wraps(parts[-1][1][-1:], line) or _cells(line) else section_heading(line)
        if heading is None:
            parts[-1][1].append(line)
        else:
            parts.append((heading, [undecorated(line)] if heading.has_text else []))
    return parts


def _wraps(before: list[str], line: str) -> bool:
    """Whether `line` continues the last line of `before`, as in wrapped text from an e-mail or a PDF."""
    if not before or not before[-1] or not line or MARKER.match(line.lstrip()) or _cells(line) or _cells(before[-1]):
        return False
    last, first_word = before[-1], line.split(maxsplit=1)[0]
    if last.endswith(":") or MARKED_TITLE.fullmatch(last):
        return False
    if MARKER.match(before[0].lstrip()) and indent_of(line) > indent_of(before[0]):
        return True
    is_unfinished = len(last) >= SHORTEST_WRAPPED_LINE and not last.endswith((".", ";"))
    is_dangling = last.endswith((",", " of", " to", " than", " the", " with", " in", " least", " within", " for"))
    return is_unfinished and (first_word.islower() or is_dangling)


def _paragraphs(lines: list[str]) -> Iterator[str]:
    paragraph: list[str] = []
    for line in [*lines, ""]:
        if paragraph and not _wraps(paragraph, line):
            text = " ".join(paragraph)
            check_limit(len(text), MAX_TEXT_CHARACTERS, "A paragraph", "characters")
            yield text
            paragraph = []
        if line:
            paragraph.append(line)


def _blocks(lines: list[str]) -> Iterator[Block]:
    """Turns lines into paragraphs and list items. A Markdown title becomes a label that ends in a colon."""
    return list_blocks(
        f"{undecorated(text).rstrip(':')}:" if MARKED_TITLE.fullmatch(text) else text.replace("**", "")
        for text in _paragraphs(lines)
    )


def _add_by_wording(builders: dict[str, SectionBuilder], heading: Heading, lines: list[str]) -> None:
    """Adds each sentence to the section that its keywords suggest. A list or table stays whole, with its label."""
    label: list[str] = []
    for is_laid_out, run in groupby(
        filter(None, lines), key=lambda line: bool(_cells(line) or MARKER.match(line.lstrip()))
    ):
        if is_laid_out:
            laid_out = [*label, *run]
            _add_part(builders[section_of_sentence(" ".join(laid_out))], heading, laid_out)
            label = []
            continue
        sentences = [each for paragraph in _paragraphs(list(run)) for each in SENTENCE_BREAK.split(paragraph.strip())]
        label = [sentences.pop()] if sentences and sentences[-1].endswith(":") else []
        for sentence in sentences:
            builders[section_of_sentence(sentence)].add(sentence.replace("**", ""), [heading.title])
    for text in label:
        builders[section_of_sentence(text)].add(text, [heading.title])


def _add_criteria(section: SectionBuilder, heading: Heading, lines: list[str]) -> None:
    sides = re.findall(r"(?:in|ex)clusion", heading.title, re.IGNORECASE)
    title = [Block(f"{heading.title}:")] if len(sides) == 1 and not heading.has_text else []
    add_criteria(section, [*title, *_blocks(lines)])


def _add_part(section: SectionBuilder, heading: Heading, lines: list[str]) -> None:
    title = "" if heading.title.casefold() == section.name.casefold() else heading.title
    label = ""
    for is_table, run in groupby(lines, key=lambda line: bool(_cells(line))):
        if is_table:
            _add_table(section, [_cells(line) for line in run], [title, label])
            continue
        parents: list[Block] = []
        for block in _blocks(list(run)):
            if parents and not block.depth:
                label = ""  # A label reaches to the end of its list.
            while parents and parents[-1].depth >= block.depth:
                parents.pop()
            is_label = not block.depth and block.text.endswith(":") and len(block.text) <= LONGEST_HEADING
            headings = [title, "" if is_label else label, *(as_heading(parent.text) for parent in parents)]
            section.add(block.text, headings, is_heading=is_label and len(block.text.split()) <= WORDS_IN_LABEL)
            if is_label:
                label = as_heading(block.text)
            elif block.depth:
                parents.append(block)


def _cells(line: str) -> list[str]:
    """Returns the cells of a Markdown or tab-separated table row, or [] for any other line."""
    text = line.strip()
    if MARKER.match(text) or re.match(r"[\d.]+\t", text):
        return []
    cells = text.strip("|").split("|") if text.startswith("|") or " | " in text else text.split("\t")
    cells = [" ".join(cell.replace("**", "").split()) for cell in cells]
    return cells if len(cells) > 1 else []


def _add_table(section: SectionBuilder, rows: list[list[str]], headings: list[str]) -> None:
    """Adds a line for each cell, under its column's name. If the columns are unclear, adds a line for each row."""
    header, *body = rows
    check_limit(len(header), MAX_GROUPS, "A table", "columns")
    names = header[-(len(body[0]) - 1) :] if body else []  # The corner above the rows' names may be empty.
    has_names = names and all(re.search(r"[^\W\d_]", name) for name in names)
    if not has_names or len(header) > len(names) + 1 or any(len(cells) != len(names) + 1 for cells in body):
        for cells in rows:
            section.add(" | ".join(cells), headings)
        return
    if len(names) == 1 and re.search(r"\d", names[0]):  # "Dose | 10 mg" starts a list of fields.
        for cells in rows:
            section.add(": ".join(cells), headings)
        return
    corner = header[0] if len(header) > len(names) else ""
    for label, *values in body:
        row = section.new_row()
        for name, value in zip(names, values, strict=True):
            if value:
                section.add(f"{label}: {value}", [*headings, corner, name], row=row)
