"""Reads abbreviations, arm nicknames and earlier sentences from the text around a statement, never as evidence."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from mgnet_ctr.statements.claims.clauses import SENTENCE_BREAK
from mgnet_ctr.statements.claims.figure import Figure, Part
from mgnet_ctr.statements.claims.figure_parts import PEOPLE_AFTER, read_figures
from mgnet_ctr.statements.claims.typography import plain, without_references
from mgnet_ctr.trials.search.wording import concepts

LONGEST_DEFINITION = 120
"""How many characters before a bracketed abbreviation or nickname are searched for its meaning."""
SENTENCES_BEFORE = 3
LONGEST_SEARCHED, MOST_TELLING = 100_000, 60

_ABBREVIATION = re.compile(r"[(\[]((?=[\w-]*[A-Z][\w-]*[A-Z\d]|\d\w*[A-Z])[\w-]{2,10})[)\];,]")
_NICKNAME = re.compile(r"[(\[](?:the )?([\w-]+(?: [\w-]+)?) (?:group|arm)[)\];,]")
_NAMES_PRIMARY_OUTCOME = re.compile(r"primary(?: [\w-]+){0,3} (?:outcome|end[ -]?point)[^.]{0,60}? (?:was|is) ([^.]+)")


@dataclass(frozen=True)
class Context:
    abbreviations: dict[str, str]
    """Maps each abbreviation to its long form, as written."""
    nicknames: dict[str, frozenset[str]]
    """Maps an arm's nickname to the stems that define it: in "a stent (device group)", "device" stands for "stent"."""
    primary_outcome: frozenset[str]
    """The stems of the words with which the text defines its primary outcome."""


@lru_cache(maxsize=4)
def read_context(text: str) -> Context:
    nicknames = {
        key: concepts(re.split(r"\b(?:or|and|to|versus|vs)\b|[,;)]", _text_before(text, found))[-1])
        for found in _NICKNAME.finditer(text)
        for key in concepts(found[1])
    }
    definition = _NAMES_PRIMARY_OUTCOME.search(text)
    return Context(abbreviations([text]), nicknames, concepts(definition[1] if definition else ""))


@lru_cache(maxsize=8)
def _figures(text: str) -> tuple[str, list[Figure]]:
    text = without_references(plain(text[:LONGEST_SEARCHED]))
    return text, read_figures(text)


@lru_cache(maxsize=8)
def group_sizes(text: str) -> Counter[float]:
    """Counts how often the text gives each number as a number of people or as a denominator."""
    text, figures = _figures(text)
    return Counter(each.value for each in figures if each.part is Part.SIZE or PEOPLE_AFTER.match(text, each.end))


@lru_cache(maxsize=8)
def telling_figures(text: str) -> list[Figure]:
    """Returns the text's exact results with three or more significant digits, which seldom match a record by chance."""
    results = (each for each in _figures(text)[1] if each.is_exact and each.part not in (Part.TIME, Part.DOSE))
    return [each for each in results if abs(each.value) / each.step >= 100][:MOST_TELLING]


def sentences_before(statement: str, context: str) -> list[str]:
    """Returns the sentences just before the statement, nearest first, to resolve references such as "the former"."""
    place = context.find(statement[:80])
    return SENTENCE_BREAK.split(context[max(place - 2000, 0) : max(place, 0)].rstrip())[: -SENTENCES_BEFORE - 1 : -1]


def abbreviations(texts: Iterable[str]) -> dict[str, str]:
    """Finds definitions such as "triple-negative breast cancer (TNBC)"."""
    defined: dict[str, str] = {}
    for text in texts:
        for found in _ABBREVIATION.finditer(text):
            short = found[1].removesuffix("s")
            letters, before = (
                re.sub(r"\W", "", short.lower()),
                re.split(r"[.;:] |[(\[]", _text_before(text, found))[-1].rstrip(),
            )
            # A hyphenated word is tried whole first: "ST-segment elevation", not "segment elevation".
            nearest = slice(None, -len(letters) - 5, -1)
            starts = [
                word.start() for form in (r"\w[\w-]*", r"\w+") for word in list(re.finditer(form, before))[nearest]
            ]
            if short not in defined and (
                long := next((before[n:] for n in starts if _spells(letters, before[n:])), "")
            ):
                defined[short] = long
    return defined


def _text_before(text: str, found: re.Match[str]) -> str:
    return text[max(found.start() - LONGEST_DEFINITION, 0) : found.start()]


def _spells(letters: str, long: str) -> bool:
    """Whether `long` starts with an abbreviation's first letter and contains all its letters in order."""
    rest = iter(long.lower())
    return long[0].lower() == letters[0] and all(letter in rest for letter in letters)
