"""Finds where the sentences of a paragraph begin and end."""

import re
from itertools import islice, pairwise

import pysbd
from pysbd.lang.english import English

MAX_PARAGRAPH_CHARACTERS = 10_000  # Splitting takes time that grows with the square of a paragraph's length.
MOST_MARKS = 300
"""How many stops, closing brackets and line breaks pysbd gets at once. It may search the whole text for each."""
MOST_LIST_LETTERS = 30
"""With more markers such as "a)" than this, pysbd gets none, since its copy of the text grows with their square."""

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
_MARK = re.compile(r"[!?)\r\n]|\.(?!\d)")
_LIST_LETTER = re.compile(r"(?<!\S)(?:[a-z]|[ivx]{2,5})(?=\))")
_SEPARATORS = str.maketrans("\x1c\x1d\x1e\x1f", "    ")  # pysbd passes them to int() as spaces, and int() raises.

SENTENCE_END = re.compile(rf"""[.!?]["'”’)\]]*{_CITATION}?$""")
UNFINISHED = re.compile(
    rf"(,|\b(an?|and|at|by|for|from|in|of|on|or|than|the|to|vs|versus|was|were|with|Figs?\.)|{_NEVER_LAST})$"
)


class _English(English):
    """pysbd's rules for English, with the same results but without their slowest cases."""

    # The original backtracks exponentially on a citation such as "placebo.[11, 12, 13, ...]".
    NUMBERED_REFERENCE_REGEX = (
        r"(?<=[^\d\s])(\.|∯)((\[(\d++(?=[,\s-]),?+\s?+-?+\s?+)*\d{1,3}\])+|((\d{1,3}\s?)?\d{1,3}))(\s)(?=[A-Z])"
    )

    class AbbreviationReplacer(English.AbbreviationReplacer):
        def search_for_abbreviations_in_string(self, text: str) -> str:
            self._scanned: set[str] = set()
            return super().search_for_abbreviations_in_string(text)

        def scan_for_replacements(self, text: str, abbreviation: str, *rest: object) -> str:
            """Scans the text once for each abbreviation, and not once for each word that begins like it."""
            if abbreviation in self._scanned:
                return text
            self._scanned.add(abbreviation)
            return super().scan_for_replacements(text, abbreviation, *rest)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Returns the start and end of each sentence.

    pysbd does the splitting, after journals' abbreviations and citation marks, which it misreads, are handled here.
    """
    spans, start = [], 0
    while start < len(text):
        end = _window_end(text, start)
        spans += [(start + first, start + last) for first, last in _spans_in_window(text[start:end])]
        start = end
    return spans


def _window_end(text: str, start: int) -> int:
    """Returns the end of the next piece that is small enough for pysbd, after a full stop if there is one near."""
    limit = start + MAX_PARAGRAPH_CHARACTERS
    if one_too_many := next(islice(_MARK.finditer(text, start, limit), MOST_MARKS, None), None):
        limit = one_too_many.end()
    if limit >= len(text):
        return len(text)
    cut = text.rfind(". ", start, limit - 1) + 2
    return cut if cut > (start + limit) // 2 else limit


def _spans_in_window(text: str) -> list[tuple[int, int]]:
    segmenter = pysbd.Segmenter(language="en", clean=False)
    segmenter.language_module = _English
    shown = _ABBREVIATED.sub(lambda found: found[0].replace(".", "_"), text.translate(_SEPARATORS))
    if len(_LIST_LETTER.findall(shown)) > MOST_LIST_LETTERS:
        shown = _LIST_LETTER.sub(lambda found: "_" * len(found[0]), shown)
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
