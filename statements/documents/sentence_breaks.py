"""Finds where the sentences of a paragraph begin and end."""

import re
from itertools import pairwise

import pysbd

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
SENTENCE_END = re.compile(rf"""[.!?]["'”’)\]]*{_CITATION}?$""")
UNFINISHED = re.compile(
    rf"(,|\b(an?|and|at|by|for|from|in|of|on|or|than|the|to|vs|versus|was|were|with|Figs?\.)|{_NEVER_LAST})$"
)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Returns the start and end of each sentence.

    pysbd does the splitting, after journals' abbreviations and citation marks, which it misreads, are handled here.
    """
    if len(text) > MAX_PARAGRAPH_CHARACTERS:
        cut = text.rfind(". ", 0, MAX_PARAGRAPH_CHARACTERS - 1) + 2
        cut = cut if cut > MAX_PARAGRAPH_CHARACTERS // 2 else MAX_PARAGRAPH_CHARACTERS
        return sentence_spans(text[:cut]) + [(cut + start, cut + end) for start, end in sentence_spans(text[cut:])]
    segmenter = pysbd.Segmenter(language="en", clean=False)
    shown = _ABBREVIATED.sub(lambda found: found[0].replace(".", "_"), text)
    cuts = [
        0,
        *sorted(found.end() for stop in (_CITED_STOP, _LETTERED_STOP) for found in stop.finditer(shown)),
        len(text),
    ]
    spans, place = [], 0
    for start, end in pairwise(cuts):
        for sentence in filter(str.strip, _segments(shown[start:end], segmenter)):
            # pysbd may change whitespace, so the sentence is located by its other characters.
            first = shown.index(sentence.lstrip()[0], place)
            for character in "".join(sentence.split()):
                place = shown.index(character, place) + 1
            spans.append((first, place))
    return spans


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
