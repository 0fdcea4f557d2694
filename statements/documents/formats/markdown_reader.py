"""Reads Markdown and plain text, as people and language models write it and as it is copied from a PDF."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median_high

from markdown_it import MarkdownIt
from markdown_it.token import Token

from mgnet_ctr.statements.documents.document import CAPTION, Block, legible, table_block
from mgnet_ctr.statements.documents.line_breaks import LineJoiner
from mgnet_ctr.statements.documents.section_names import part_named, run_in_label
from mgnet_ctr.statements.documents.sentence_breaks import SENTENCE_END, UNFINISHED

NARROWEST_COLUMN = 35
"""The fewest characters in a line of wrapped prose. Shorter lines are read as a list."""
LEVEL_OF_A_BOLD_LINE = 6


def markdown_blocks(text: str) -> Iterator[Block]:
    text = "\n".join(_with_tables(legible(re.sub(r"\u00ad(?=[ \t\r]*\n)", "-", text)).splitlines()))
    joiner = LineJoiner(text)
    # At the start of a line, ">" more often means "over" than a quotation, and indentation does not mean code.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).enable("table")
    tokens = parser.disable(["blockquote", "code", "fence", "reference"]).parse(_as_markdown(text))

    is_markdown = any(token.type == "heading_open" for token in tokens)
    depth = 0
    cells: list[str] = []
    for before, token in pairwise(tokens):
        if token.type in ("list_item_open", "list_item_close"):
            depth += token.nesting
        elif token.type == "tr_close":
            yield table_block("header" if before.type == "th_close" else "row", cells, depth)
            cells = []
        elif token.type == "inline" and before.type in ("th_open", "td_open"):
            cells.append(" ".join(line for line, _ in _lines(token)))
        elif token.type == "inline":
            level = int(before.tag[1]) if before.type == "heading_open" else 0
            lines = _unwrapped(_lines(token), joiner)
            if is_markdown and not depth and all(SENTENCE_END.search(line) and line[0].isupper() for line, _ in lines):
                lines = [(" ".join(line for line, _ in lines), False)]  # One paragraph, written a sentence to a line.
            for line, is_bold in lines:
                # A line that is set apart but ends as a sentence, or gives a percentage, is a claim.
                if (level or (is_bold and not depth)) and not SENTENCE_END.search(line) and "%" not in line:
                    yield Block("heading", line, level or LEVEL_OF_A_BOLD_LINE)
                else:
                    yield Block("item" if depth else "paragraph", line, depth)


def _as_markdown(text: str) -> str:
    text = text.replace("\u00a0", " ")
    text = re.sub(r"(?m)^[ \t]*(```|~~~)\w*[ \t]*$", "", text)  # A whole answer is often fenced.
    text = re.sub(r"(?m)^([ \t]*)[•◦▪‣●○■·][ \t]*", r"\1- ", text)
    # A wrapped sentence can put its last number first on a line, where it would open a list.
    text = re.sub(r"(?<=[a-z=,] \n)(\d+)(?=[.)]\s)|(?<=[a-z=,]\n)(\d+)(?=[.)]\s)", _unlisted, text)
    text = re.sub(r"(?<=[a-z,])[ \t]*\n(?:[ \t]*\n)+(?=[a-z]+[ ,.])|(?<=[a-z]-)[ \t]*\n\s*\n(?=[a-z])", "\n", text)
    return re.sub(r"(?<=\d)\*(?=\d)", r"\\*", text)  # 10*9/L is not emphasis.


def _unlisted(number: re.Match[str]) -> str:
    """Escapes a number that line wrapping put at the start of a line, so that Markdown does not open a list there."""
    above = number.string[number.string.rfind("\n", 0, number.start() - 1) + 1 : number.start()]
    is_wrapped = len(above) >= NARROWEST_COLUMN and not re.match(r"\s*(?:\d+[.)]|[-*+#]+) ", above)
    return f"{number[0]}\\" if is_wrapped and UNFINISHED.search(above.rstrip()) else number[0]


def _with_tables(lines: list[str]) -> Iterator[str]:
    """Rewrites runs of tab-separated lines, as pasted from Word or a spreadsheet, as Markdown tables."""
    for has_cells, run in groupby(lines, key=lambda line: bool(re.search(r"[^\s.•)*-]\t+\S|[%\d]\)\t", line))):
        rows = list(run)
        if not has_cells or len(rows) < 2:
            yield from rows
            continue
        table = [row.rstrip().replace("|", r"\|").split("\t") for row in rows]
        width = max(map(len, table))
        header = [""] * (width - len(table[0])) + table[0]
        yield from ("", *(f"|{'|'.join(cells)}|" for cells in (header, ["-"] * width, *table[1:])), "")


def _lines(inline: Token) -> list[tuple[str, bool]]:
    """Returns each line without its markup, and whether all its words are bold."""
    lines: list[list[tuple[str, bool]]] = [[]]
    bold = 0
    for child in inline.children or ():
        if child.type in ("softbreak", "hardbreak"):
            lines.append([])
        elif child.tag == "strong":
            bold += child.nesting
        else:
            lines[-1].append((child.content, bold > 0 or not child.content.strip(": ")))
    return [(" ".join("".join(text for text, _ in line).split()), all(b for _, b in line)) for line in lines]


def _unwrapped(lines: list[tuple[str, bool]], joiner: LineJoiner) -> list[tuple[str, bool]]:
    """Joins the lines that an editor or a page wrapped, and leaves apart those that hold a statement each."""
    lengths = [len(line) for line, _ in lines]
    # In proportional type, full lines differ in their number of characters.
    width = min(max(lengths), 0.9 * median_high(lengths[:-1] or lengths))
    has_a_stop = any(re.search(r"[a-z)%]\. [A-Z]", line) for line, _ in lines) or SENTENCE_END.search(lines[-1][0])
    is_wrapped_prose = width >= NARROWEST_COLUMN and bool(has_a_stop)
    joined = lines[:1]
    for (above, _), (line, is_bold) in pairwise(lines):
        was_full = is_wrapped_prose and len(above) + len(line.partition(" ")[0]) >= width
        runs_on = was_full or line[:1].islower() or line[:1] in "([" or (above.endswith(":") and line[:1].isdigit())
        is_open = not joined[-1][1] and not SENTENCE_END.search(above) and not part_named(above)
        is_new = not line[:1].islower() and (part_named(line) or run_in_label(line) or CAPTION.match(line))
        if UNFINISHED.search(above) or re.search(r"\w[-–=]$| =$", above) or (runs_on and is_open and not is_new):
            joined[-1] = (joiner.join(joined[-1][0], line), False)
        else:
            joined.append((line, is_bold))
    return joined
