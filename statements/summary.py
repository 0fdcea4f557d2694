"""The statements in a summary, which may be Markdown as language models write it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

import pysbd
from markdown_it import MarkdownIt
from markdown_it.token import Token

from mgnet_ctr.trials.errors import InputError

MAX_SUMMARY_CHARACTERS = 100_000
MAX_PARAGRAPH_CHARACTERS = 10_000  # Splitting takes time that grows with the square of a paragraph's length.

_NUMBERS = r"\d{1,3}(?:(?:, ?|[–-])\d{1,3}){0,20}"
_RAISED = "[⁰¹²³⁴⁵⁶⁷⁸⁹][⁰¹²³⁴⁵⁶⁷⁸⁹,⁻–-]{0,40}"
# Plain digits are a citation only after a word or a bracket: "placebo.12", but not "0.12" or "p.12".
_CITATION = (
    rf"(?:(?: ?\[{_NUMBERS}\],?){{1,20}}|\({_NUMBERS}\)|{_RAISED}"
    rf"|(?:(?<=[^\W\d]{{2}}\.)|(?<=\d[A-Za-z]\.)|(?<=[%)\]”]\.)|(?<=/[A-Za-z]\.)){_NUMBERS})"
)
_CITED_STOP = re.compile(rf"[.!?]{_CITATION} (?=[A-Z]|[a-z]+[A-Z]|\d+%? [a-z])")
# pysbd takes every lone capital for an initial, as in "F. Hoffmann".
_LETTERED_STOP = re.compile(
    r"\b(?i:arm|group|cohort|part|regimen|type|class|stage|phase|vitamin|hepatitis|factor|protein|troponin) "
    r"(?:[A-Z](?:,|,? and|,? or) )*[A-Z]\. (?=[A-Z][a-z ])"
)
_NEVER_LAST = r"\b(?:et al|[Vv]s|[Cc]f|viz|e\.g|i\.e|[Aa]pprox|[Ii]ncl|[Ee]xcl|Drs?|Prof|Suppl?)\."
_BEFORE_A_NUMBER = (
    r"\b(?i:figs?|tabs?|nos?|nr|refs?|eqs?|vol|pp?|ca|ver|jan|feb|mar|apr|ju[nl]|aug|sept?|oct|nov|dec)\."
)
_ABBREVIATED = re.compile(rf"{_NEVER_LAST}|{_BEFORE_A_NUMBER}(?= ?[A-Ze]{{0,3}}-?\d)")
_SENTENCE_END = re.compile(rf"""[.!?]["'”’)\]]*{_CITATION}?$""")
_UNFINISHED = re.compile(
    rf"(,|\b(an?|and|at|by|for|from|in|of|on|or|than|the|to|vs|versus|was|were|with|Figs?\.)|{_NEVER_LAST})$"
)
_TITLE = re.compile(r"(?!No )[A-Z][a-z]+( and| [A-Z][a-z]+| criteria| design| events| outcomes?| endpoints?| results)*")
_CRITERIA = re.compile(r"\b(inclusion|exclusion|excluded)\b", re.IGNORECASE)


class Block(NamedTuple):
    kind: Literal["heading", "prose", "item", "row"]
    text: str
    depth: int = 0
    """How many lists it stands in."""


def split_summary(text: str) -> list[str]:
    """One statement a sentence. Headings are not checked, but they complete the fragments listed under them."""
    if len(text) > MAX_SUMMARY_CHARACTERS:
        raise InputError(f"The text has {len(text):,} characters; the limit is {MAX_SUMMARY_CHARACTERS:,}. Split it.")
    segmenter = pysbd.Segmenter(language="en", clean=False)
    statements = []
    leads: list[Block] = []  # What the next item stands under, outermost first.
    blocks = [block for block in _blocks(text) if any(map(str.isalnum, block.text))]
    for block, following in pairwise([*blocks, None]):
        assert block is not None
        if len(block.text) > MAX_PARAGRAPH_CHARACTERS:
            raise InputError(
                f"The paragraph {block.text[:40]!r}... is longer than the limit of {MAX_PARAGRAPH_CHARACTERS:,} "
                "characters. Break it up with blank lines."
            )
        if block.kind == "heading":
            leads = [block]
            continue
        leads = [lead for lead in leads if lead.depth < block.depth or lead.kind == "heading"]
        sentences = [block.text] if block.kind == "row" else _sentences(block.text, segmenter)
        own_lead = sentences[-1] if following and _introduces(block, sentences[-1], following) else None
        # "Of the 532 women enrolled, 12 withdrew:" introduces a list, and is a claim too.
        if own_lead and not (len(own_lead.split()) > 5 and re.search(r"(?<!hase)(^| )\d", own_lead)):
            sentences.pop()
        statements += [_completed(sentence, leads, block) for sentence in sentences]
        if own_lead:
            leads.append(block._replace(text=own_lead))
    return statements


def context_of(statements: list[str]) -> str:
    """The write-up that `statements` were split from, which holds each of them as it is checked."""
    return " ".join(statements) if len(statements) > 1 else ""


def _sentences(text: str, segmenter: pysbd.Segmenter) -> list[str]:
    """pysbd knows too few of journals' abbreviations and citation marks, so it is shown neither."""
    shown = _ABBREVIATED.sub(lambda found: found[0].replace(".", "_"), text)
    cuts = [
        0,
        *sorted(found.end() for stop in (_CITED_STOP, _LETTERED_STOP) for found in stop.finditer(shown)),
        len(text),
    ]
    sentences, place = [], 0
    for start, end in pairwise(cuts):
        for sentence in _segments(shown[start:end], segmenter):
            # Only stops were hidden, so the sentence's other characters lead to its end in the real text.
            first = place
            for character in "".join(sentence.split()):
                place = shown.index(character, place) + 1
            sentences.append(text[first:place].strip())
    return sentences


def _segments(text: str, segmenter: pysbd.Segmenter) -> list[str]:
    pieces = [piece.strip() for piece in segmenter.segment(text)]
    if "".join("".join(pieces).split()) != "".join(text.split()):
        return [text]  # pysbd drops a sentence that holds one of the rare characters that it uses as markers.
    sentences = pieces[:1]
    for piece in pieces[1:]:
        # A stop before a word in lower case ends an abbreviation that pysbd does not know: "532 pts. with cancer".
        if re.match(rf"[a-z]+\b|\W*$|(?:{_CITATION}|{_NUMBERS})$", piece) or not any(map(str.isalnum, sentences[-1])):
            sentences[-1] += f" {piece}"
        else:
            sentences.append(piece)
    return sentences


def _introduces(block: Block, sentence: str, following: Block) -> bool:
    if block.kind == "row":
        return False
    if sentence.endswith(":"):
        return True
    if _SENTENCE_END.search(sentence) or len(sentence.split()) > 3:
        return False
    return following.depth > block.depth or (block.kind == "prose" and bool(_TITLE.fullmatch(sentence)))


def _completed(sentence: str, leads: list[Block], block: Block) -> str:
    """Under "Exclusion criteria", the item "Pregnancy" says something; alone it does not."""
    is_whole = not sentence[0].islower() and len(sentence.split()) >= (4 if _SENTENCE_END.search(sentence) else 8)
    needed = [
        lead.text.rstrip(": ")
        for lead in leads
        if block.kind == "item"
        and (lead.kind == "item" or _CRITERIA.search(lead.text) or (lead is leads[-1] and not is_whole))
    ]
    return ": ".join([*needed, sentence])


def _blocks(text: str) -> Iterator[Block]:
    text = re.sub(r"(?m)^[ \t]*(```|~~~)\w*[ \t\r]*$", "", text)  # A whole answer is often fenced.
    text = re.sub(r"(?m)^([ \t]*)[•◦▪‣●○■·][ \t]*", r"\1- ", text)
    text = re.sub(r"(?<=\d)\*(?=\d)", r"\\*", text)  # 10*9/L is not emphasis.
    # At the start of a line, ">" more often means "over" than a quotation, and indentation does not mean code.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).enable("table")
    tokens = parser.disable(["blockquote", "code", "fence", "reference"]).parse(text)

    depth = 0
    header: list[str] = []
    cells: list[str] = []
    for before, token in pairwise(tokens):
        if token.type in ("list_item_open", "list_item_close"):
            depth += token.nesting
        elif token.type == "thead_open":
            header = []
        elif token.type == "tr_close" and cells:
            values = [f"{title} {cell}".strip() for title, cell in zip(header[1:], cells[1:], strict=True) if cell]
            yield Block("row", f"{cells[0]}: {', '.join(values)}".strip(": "), depth)
            cells = []
        elif token.type == "inline" and before.type in ("th_open", "td_open"):
            (header if before.type == "th_open" else cells).append(" ".join(line for line, _ in _lines(token)))
        elif token.type == "inline":
            for line, is_bold in _unwrapped(_lines(token)):
                is_set_apart = before.type == "heading_open" or (is_bold and not depth)
                # A line that is set apart but ends as a sentence, or gives a percentage, is a claim.
                if is_set_apart and not _SENTENCE_END.search(line) and "%" not in line:
                    yield Block("heading", line)
                else:
                    yield Block("item" if depth else "prose", line, depth)


def _lines(inline: Token) -> list[tuple[str, bool]]:
    """Each line without its markup, and whether all its words are bold."""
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


def _unwrapped(lines: list[tuple[str, bool]]) -> list[tuple[str, bool]]:
    """Join the lines that an editor wrapped, and leave apart those that hold a statement each."""
    width = max(len(line) for line, _ in lines)
    is_wrapped_prose = width >= 55 and bool(_SENTENCE_END.search(lines[-1][0]))
    joined = lines[:1]
    for (above, _), (line, is_bold) in pairwise(lines):
        was_full = is_wrapped_prose and len(above) + len(line.partition(" ")[0]) >= width
        runs_on = was_full or line[:1].islower() or line[:1] == "(" or (above.endswith(":") and line[:1].isdigit())
        if _UNFINISHED.search(above) or (runs_on and not joined[-1][1] and not _SENTENCE_END.search(above)):
            joined[-1] = (f"{joined[-1][0]} {line}", False)
        else:
            joined.append((line, is_bold))
    return joined
