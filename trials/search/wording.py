"""Reduces words to stems and synonyms to one standard term (a concept), so that different wordings match."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

from Stemmer import Stemmer

from mgnet_ctr.trials.search.synonyms import SYNONYMS

_STOP_WORDS = """a an the of in on at to for from by with as and or is are was were be been being has have had having do
does did it its this that these those there their they them he she his her who whom whose which what will would
shall can could may might into also such s"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

_WORD = re.compile(
    r"\d+(?:\.\d+)?|[^\W\d_](?:[^\W_]|[\u0300-\u036f])*"
)  # An accent may be saved apart from its letter.
_BRITISH = (
    (re.compile(r"(?<=.)ae(?=..)|^ae(?=tio)|oe(?=a|dem|soph|str|tal|tus|lia)"), "e"),
    (re.compile(r"(?<=...)our(?=s?$|al|ab|ed)"), "or"),
    (re.compile(r"(?<=...[iy])s(?=e[ds]?$|ing$|ation)"), "z"),
    (re.compile(r"(?<=..[tb])re(?=s?$)"), "er"),
    (re.compile(r"^leuc"), "leuk"),
    (re.compile(r"(?<=^enrol)(?=ment|s?$)"), "l"),
)
_STEMMER = Stemmer("english")
_STEMMER_LOCK = threading.Lock()  # A Stemmer has internal state.


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """Returns the stem of a lower-case word, in American spelling and without accents."""
    word = "".join(letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))
    for british, american in _BRITISH:
        word = british.sub(american, word)
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(word))


def plain_tokens(text: str) -> list[str]:
    """Returns a text's stems and numbers, without stop words. Synonyms are not replaced."""
    return [stem(word) for word in _WORD.findall(text.casefold()) if word not in STOP_WORDS]


@cache
def _wordings() -> dict[str, list[tuple[list[str], list[str]]]]:
    """Indexes the (synonym, concept) pairs by the synonym's first token, with the longest synonym first."""
    wordings: dict[str, list[tuple[list[str], list[str]]]] = {}
    for line in filter(None, SYNONYMS.splitlines()):
        concept, others = line.split(":")
        for wording in map(plain_tokens, others.split(",")):
            wordings.setdefault(wording[0], []).append((wording, plain_tokens(concept)))
    return {first: sorted(found, key=lambda pair: -len(pair[0])) for first, found in wordings.items()}


def concept_spans(tokens: list[str]) -> Iterator[tuple[int, int, list[str]]]:
    """Yields (start, end, concept's tokens) for each synonym in `tokens`. Any other token is its own concept."""
    wordings = _wordings()
    start = 0
    while start < len(tokens):
        matched = concept = [tokens[start]]
        for wording, meaning in wordings.get(tokens[start], ()):
            if tokens[start : start + len(wording)] == wording:
                matched, concept = wording, meaning
                break
        yield start, start + len(matched), concept
        start += len(matched)


def concept_tokens(text: str) -> list[str]:
    """Like `plain_tokens`, with lay terms and abbreviations replaced by their concept's tokens."""
    return [token for _, _, concept in concept_spans(plain_tokens(text)) for token in concept]


def concepts(text: str) -> frozenset[str]:
    return frozenset(concept_tokens(text))


def placed_concepts(text: str, start: int, end: int) -> Iterator[tuple[str, int, int]]:
    """Yields the `concept_tokens` of a span of lower-case text, each with the start and end of its source words."""
    words = [word for word in _WORD.finditer(text, start, end) if word[0] not in STOP_WORDS]
    for first, last, concept in concept_spans([stem(word[0]) for word in words]):
        yield from ((token, words[first].start(), words[last - 1].end()) for token in concept)
