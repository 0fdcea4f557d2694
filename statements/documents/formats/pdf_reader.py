"""Reads a PDF: joins its lines into paragraphs across columns and pages, and tells those from headings and notes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from mgnet_ctr.statements.documents.document import CAPTION, Block, Document, Kind
from mgnet_ctr.statements.documents.formats.pdf_lines import PdfLine, pdf_lines
from mgnet_ctr.statements.documents.formats.pdf_tables import PdfTable, find_tables, with_captions_above
from mgnet_ctr.statements.documents.line_breaks import LineJoiner
from mgnet_ctr.statements.documents.section_names import MAIN_PARTS, PaperPart, part_named, run_in_label
from mgnet_ctr.statements.documents.sentence_breaks import SENTENCE_END
from mgnet_ctr.trials.errors import InputError

FEWEST_CHARACTERS_A_PAGE = 20
WORDS_IN_A_HEADING = 14
SMALL_PRINT = 0.87
"""Text below this fraction of the body's font size counts as small print."""

Paragraph = list[PdfLine]
_OF_PROSE = re.compile(r"\b(?:[Tt]he|of|and|in|with|to|for|was|were|had)\b")
_STOP = re.compile(r"[.!?:](?!\d)")
_BULLET = re.compile(r"[•◦▪‣●○■◼♦] ?")


def read_pdf(content: bytes) -> Document:
    drawn = pdf_lines(content)
    lines = list(_with_labels_apart(_without_line_numbers(_without_running_heads(drawn))))
    text = "\n".join(line.text for line in lines)
    if not lines or len(text) < FEWEST_CHARACTERS_A_PAGE * drawn[-1].page:
        raise InputError("It has no text to read: it is probably a scan. Run it through OCR, or get the original file.")
    if sum(map(str.isalnum, text)) < 0.4 * len(text):
        raise InputError("Its fonts do not say which letters they draw. Run it through OCR, or get another format.")
    joiner = LineJoiner(text)
    tables = [
        table for _, page in groupby(lines, key=lambda line: line.page) for table in find_tables(list(page), joiner)
    ]
    items = list(_paragraphs(lines, {line: table for table in tables for line in table.lines}))
    paragraphs = [item for item in items if isinstance(item, list)]
    if not paragraphs:
        return Document(tuple(block for table in tables for block in table.blocks))
    body = _body_style(paragraphs)
    titles = [each for each in paragraphs if each[0].page == 1 and len(_joined(each, joiner).text.split()) > 4]
    title = max(titles, key=lambda each: each[0].size, default=None)
    title = title if title and title[0].size > 1.1 * body[1] else None
    blocks = _blocks([item for item in items if item is not title], body, joiner)
    return Document(tuple(blocks), _joined(title, joiner).text if title else "")


def _without_running_heads(lines: list[PdfLine]) -> list[PdfLine]:
    """Removes page headers and footers: lines at a page's edge whose words and height repeat on other pages."""

    def key(line: PdfLine) -> tuple[str, int]:
        return "".join(sorted(re.sub(r"[\d\s]", "", line.text))), round(line.baseline / 4)

    at_edges = []
    for _, page in groupby(lines, key=lambda line: line.page):
        on_page = list(page)
        for turn in range(4):
            turned = [line for line in on_page if line.turn == turn]
            heights = sorted({round(line.baseline) for line in turned})
            at_edges += [line for line in turned if round(line.baseline) in (*heights[:2], *heights[-2:])]
    pages = defaultdict(set)
    for line in at_edges:
        pages[key(line)].add(line.page)
    needed = max(2, (lines[-1].page if lines else 0) // 4)
    heads = {line for line in at_edges if len(pages[key(line)]) >= needed and not _is_part_of_a_table(line)}
    return [line for line in lines if line not in heads]


def _is_part_of_a_table(line: PdfLine) -> bool:
    """Whether a line looks like a table's caption or header, which a long table repeats on each page."""
    return bool(CAPTION.match(line.text) or re.search(r"\b[Nn] ?= ?\d", line.text))


def _without_line_numbers(lines: list[PdfLine]) -> list[PdfLine]:
    """Removes the line numbers in the margin of a manuscript under review."""
    numbers = [
        (line, piece)
        for line in lines
        for piece in {line.pieces[0], line.pieces[-1]}
        if re.fullmatch(r"\d+", piece.text)
    ]
    margin, count = next(iter(Counter(round(piece.right / 3) for _, piece in numbers).most_common(1)), (0, 0))
    values = {int(piece.text[:6]) for _, piece in numbers if round(piece.right / 3) == margin}
    if count < 0.3 * len(lines) or sum(value + 1 in values for value in values) < 0.7 * len(values):
        return lines
    numbered = {line: piece for line, piece in numbers if round(piece.right / 3) == margin}
    kept = ((line, tuple(piece for piece in line.pieces if piece != numbered.get(line))) for line in lines)
    return [replace(line, pieces=pieces) for line, pieces in kept if pieces]


def _with_labels_apart(lines: list[PdfLine]) -> Iterator[PdfLine]:
    """Adds a colon after an abstract's label, such as "Methods", where only its font sets it off."""
    for line in lines:
        label, first = line.opening, line.pieces[0]
        rest = line.text.removeprefix(label)
        if label[:1].isupper() and label[-1].isalpha() and re.match(r" [A-Z\d]", rest) and part_named(label):
            marked = first._replace(text=first.text.replace(label, f"{label}:", 1))
            yield replace(line, pieces=(marked, *line.pieces[1:]))
        else:
            yield line


def _paragraphs(lines: list[PdfLine], tables: dict[PdfLine, PdfTable]) -> Iterator[Paragraph | PdfTable]:
    steps = Counter(round(b.baseline - a.baseline) for a, b in pairwise(lines) if a.size == b.size)
    leading = max((step for step in steps if step > 0), key=steps.__getitem__, default=0)
    paragraph: Paragraph = []
    for line in lines:
        if paragraph and (line in tables or not _goes_on(paragraph, line, leading)):
            yield paragraph
            paragraph = []
        if line not in tables:
            paragraph.append(line)
        elif line is tables[line].lines[0]:
            yield tables[line]
    if paragraph:
        yield paragraph


def _goes_on(paragraph: Paragraph, line: PdfLine, leading: float) -> bool:
    """Whether `line` continues `paragraph`. `leading` is the document's usual line spacing."""
    above = paragraph[-1]
    step, ended = line.baseline - above.baseline, bool(SENTENCE_END.search(above.text))
    is_below = line.page == above.page and line.turn == above.turn and line.left < above.right
    if not is_below or not 0 < step < max(1.75 * line.size, 1.2 * leading) or abs(line.size - above.size) > 0.6:
        return False
    if run_in_label(line.text) or _BULLET.match(line.text) or (ended and CAPTION.match(line.text)):
        return False
    if part_named(above.text) and len(paragraph) == 1 and not line.text[0].islower():
        return False
    right = max(line.right, *(each.right for each in paragraph[-3:]))
    first_word = 0.6 * line.size * (len(line.text.partition(" ")[0]) + 2)
    is_short = above.right + first_word < right
    if line.font != above.font and not line.text[0].islower():
        is_after_a_heading = len(paragraph) <= 2 and not above.opening and is_short
        if is_after_a_heading or (ended and not line.opening):
            return False
    if not ended:
        return not (is_short and len(paragraph) == 1 and line.text[0].isupper() and len(above.text.split()) <= 6)
    return not (is_short or line.left > above.left + 0.5 * line.size or step > max(1.5 * line.size, 1.2 * leading))


def _body_style(paragraphs: list[Paragraph]) -> tuple[str, float]:
    """Returns the font and size of most of the text before the references."""
    styles: Counter[tuple[str, float]] = Counter()
    for paragraph in paragraphs:
        if styles and part_named(paragraph[0].text) is PaperPart.REFERENCES:
            break
        for line in paragraph:
            styles[line.font, line.size] += len(line.text)
    return styles.most_common(1)[0][0]


def _joined(lines: Paragraph, joiner: LineJoiner, start: Block | None = None) -> Block:
    text, pages = (start.text, list(start.pages)) if start else ("", [])
    for line in lines:
        text = joiner.join(text, line.text)
        if not pages or pages[-1][1] != line.page:
            pages.append((len(text) - len(line.text), line.page))
    return replace(start or Block("paragraph", ""), text=text, pages=tuple(pages))


def _kind(paragraph: Paragraph, text: str, body: tuple[str, float]) -> Kind:
    first = paragraph[0]
    if CAPTION.match(text):
        return "caption"
    is_brief = len(paragraph) <= 3 and len(text.split()) <= WORDS_IN_A_HEADING and not SENTENCE_END.search(text)
    is_set_off = first.size > body[1] + 0.4 or (first.font != body[0] and first.size > SMALL_PRINT * body[1])
    if not text[0].islower() and (part_named(text) or (is_brief and is_set_off and re.search("[A-Za-z]{3}", text))):
        return "heading"
    if first.size < SMALL_PRINT * body[1] and not run_in_label(text):
        return "note"
    if _BULLET.match(text):
        return "item"
    return "paragraph" if _font_of(paragraph) == body[0] or _STOP.search(text) else "note"


def _blocks(items: list[Paragraph | PdfTable], body: tuple[str, float], joiner: LineJoiner) -> list[Block]:
    blocks: list[Block] = []
    openers = [item[0] for item in items if isinstance(item, list) and part_named(item[0].text) in MAIN_PARTS]
    top_style = max(((line.font, line.size) for line in openers), key=lambda style: style[1], default=None)
    # For each style, the paragraph cut off by a column, page or figure: its index in `blocks` and its last line.
    unfinished: dict[tuple[str, int], tuple[int, PdfLine]] = {}
    for item in items:
        if not isinstance(item, list):
            blocks += item.blocks
            continue
        if blocks and (label := CAPTION.match(blocks[-1].text)) and label.end() == len(blocks[-1].text):
            blocks[-1] = _joined(item, joiner, blocks[-1])  # "Table 1" on a line above its title.
            continue
        block, style = _joined(item, joiner), (_font_of(item), round(item[0].size))
        kind = _kind(item, block.text, body)
        if kind != "paragraph":
            bullet = _BULLET.match(block.text)
            level = int(kind == "item") or (kind == "heading") * (1 if (item[0].font, item[0].size) == top_style else 2)
            blocks.append(replace(block, kind=kind, level=level, text=block.text[bullet.end() if bullet else 0 :]))
            continue
        place, last = unfinished.get(style, (len(blocks), None))
        if last and last.page == item[0].page and item[0].baseline < last.baseline and item[0].left < last.right:
            blocks.append(block)  # It is higher up in the same column, so it is a side note that was drawn later.
            continue
        # A capital after a heading opens a new paragraph, whatever was left open before.
        if last and not run_in_label(block.text) and (blocks[-1].kind != "heading" or block.text[0].islower()):
            blocks[place] = _joined(item, joiner, blocks[place])
        else:
            place = len(blocks)
            blocks.append(block)
        text = blocks[place].text
        unfinished.pop(style, None)
        if _OF_PROSE.search(text) and not SENTENCE_END.search(text) and not text.endswith(":"):
            unfinished[style] = (place, item[-1])
    return with_captions_above(_without_labels_of_figures(blocks))


def _font_of(paragraph: Paragraph) -> str:
    return Counter(line.font for line in paragraph).most_common(1)[0][0]


def _without_labels_of_figures(blocks: list[Block]) -> list[Block]:
    """Removes the labels of charts and flow diagrams: short unpunctuated fragments, and headings with no text below."""
    kept: list[Block] = []
    for after, block in pairwise([None, *reversed(blocks)]):
        assert block is not None
        is_brief = block.kind == "note" or len(block.text.split()) < 2 * WORDS_IN_A_HEADING
        is_scrap = is_brief and not _STOP.search(block.text) and "NCT" not in block.text
        if block.kind == "heading":
            if part_named(block.text) or (kept and kept[-1] is after and kept[-1].kind != "caption"):
                kept.append(block)
        elif block.kind not in ("paragraph", "note") or not is_scrap or _is_a_finding(block.text):
            kept.append(block)
    return kept[::-1]


def _is_a_finding(text: str) -> bool:
    return bool(re.search(r"\d%", text) and re.search(r"\b(?:was|were|had|with|in)\b", text))
