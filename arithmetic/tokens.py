"""Text as a row of typed tokens. Statements and the record's own names are read in the same way."""

import re
from collections.abc import Collection, Container, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from mgnet_ctr.arithmetic.lexicon import BASELINE, FILLER_FORMS, FILLERS, GRAMMAR_WORDS, Kind
from mgnet_ctr.arithmetic.quantities import QUANTITY, Quantity, normalise, read_quantity, written
from mgnet_ctr.arithmetic.rewrites import ARM, OF_PEOPLE, TRIAL, rewritten
from mgnet_ctr.arithmetic.units import PERCENT, TIME_UNITS, UNIT
from mgnet_ctr.statements.query import Role
from mgnet_ctr.trials.search.wording import STOP_WORDS, concept_spans, stem


@dataclass(frozen=True, slots=True)
class Token:
    kind: Kind
    text: str
    key: str = ""
    """What is looked for in the record; empty for stop words and signs."""
    quantity: Quantity | None = None


Tokens = tuple[Token, ...]

_PHRASES = {
    Kind.TRIAL: rf"\b(?:primary|secondary) {TRIAL}\b",
    Kind.COHORT: rf"\b{ARM} (?:[1-9]|[b-d]|a(?! [a-z]+er\b| total| mean| median))\b(?![%/]|\.\d| of \d)",
    Kind.P_VALUE: r"\bp(?:[ -]?values?\b|(?= ?[<=>≤≥]))",
    Kind.RATIO: r"\b(?:hazard ratio|odds ratio|risk ratio|rate ratio|relative risk|hr(?= (?:of |= ?)?\d))\b",
    Kind.INTERVAL: r"\b(?:\d\d(?:\.\d+)?% )?(?:confidence interval|ci)\b",
}
_SCANNER = re.compile(
    "|".join(f"(?P<{kind.name}>{pattern})" for kind, pattern in _PHRASES.items())
    + rf"|\b(?P<time_unit>{'|'.join(TIME_UNITS[2:])})s?[ -]?(?P<time>\d{{1,5}}(?:\.\d)?)\b(?![%/])"
    + r"|(?P<code>(?<=[a-z]-)\d+\b(?![%/]|\.\d| ?m?g\b)|\b0\d+\b(?![.:]\d)"
    + rf"|\b\d+(?=-(?!{UNIT}|to|and)[a-z]{{3}})|\b\d\d?(?::\d\d)?(?= ?[ap]m\b)|\b\d\d?:\d\d?\b)"
    + rf"|(?P<number>{QUANTITY})|(?P<everyone>\b(?:(?:all|every)(?: single)?{OF_PEOPLE}|everyone\b))"
    + r"|(?P<word>[^\W_]+)|(?P<sign>[,;:()\[\]+/])"
)
_SIGNS = {",": Kind.COMMA, ":": Kind.COMMA, ";": Kind.BREAK, "+": Kind.FILLER, "/": Kind.FILLER}
_NONE = frozenset({"no", "none", "neither"})
_OFTEN_MISTYPED = ["patients", "participants", "adverse", "cohorts", "observed", "experienced", "experiencing"]
_OFTEN_MISTYPED += ["eligible", "diagnosed", "administered", "percentage", "occurrence", "suffered"]
_WEEKS = {"day": 1 / 7, "week": 1, "month": 52 / 12, "year": 52}


def _key(quantity: Quantity) -> str:
    """The same for "week 52", "12 months" and "1 year"."""
    weeks = quantity.value * _WEEKS.get(quantity.unit, 0)
    if weeks and (quantity.unit != "day" or quantity.value % 7 == 0):
        return f"{weeks:.3g} week"
    if quantity.unit == "g":
        return f"{written(1000 * quantity.value)} mg"
    return f"{written(quantity.value)} {quantity.unit}".strip()


def is_time(token: Token) -> bool:
    return token.key == BASELINE or (token.quantity is not None and token.quantity.unit in TIME_UNITS)


def is_dose(token: Token) -> bool:
    amount, _, per = token.quantity.unit.partition("/") if token.quantity else ("", "", "")
    return amount in ("mg", "ug", "g", "iu", "gy", "mci") and per not in ("dl", "l", "ul", "ml", "mol")


def time_keys(token: Token) -> set[str]:
    """Other ways to write a time point: six months is week 24 too."""
    if token.quantity is None or token.quantity.unit not in TIME_UNITS:
        return set()
    value, unit = token.quantity.value, token.quantity.unit
    rough = {
        "month": (Quantity(4 * value, unit="week"), Quantity(30 * value, unit="day")),
        "week": (Quantity(value / 4, unit="month"), Quantity(7 * value + 1, unit="day")),
    }
    return set(map(_key, rough.get(unit, ())))


@lru_cache(maxsize=65536)
def _respelled(word: str) -> str:
    found = process.extractOne(word, _OFTEN_MISTYPED, scorer=DamerauLevenshtein.distance, score_cutoff=1)
    return str(found[0]) if found and not found[0].startswith(word) else word


def _scan(text: str) -> Iterator[Token]:
    for found in _SCANNER.finditer(text):
        words = found[0]
        if kind := next((kind for kind in _PHRASES if found[kind.name]), None):
            yield Token(kind, words, f"arm {words[-1]}" if kind is Kind.COHORT else "")
        elif found["time"]:
            moment = Quantity(float(found["time"]), unit=found["time_unit"])
            yield Token(Kind.NAME, words, _key(moment), moment)
        elif found["code"]:
            yield Token(Kind.NAME, words, words)
        elif found["number"]:
            quantity = read_quantity(found)
            yield Token(Kind.NUMBER, words, _key(quantity), quantity)
            if found["age"] or re.search(r"older|younger|\bage", words):
                yield Token(Kind.NAME, "age", "age")
        elif found["everyone"]:
            yield Token(Kind.NUMBER, words, "", Quantity(100, unit=PERCENT, step=1e-6))
        elif found["sign"]:
            yield Token(_SIGNS.get(words, Kind.BRACKET), words)
        elif words in ("older", "younger", "oldest", "youngest"):
            yield from (Token(GRAMMAR_WORDS[words], words), Token(Kind.NAME, "age", "age"))
        elif words in _NONE:
            yield Token(Kind.NUMBER, words, words, Quantity(0))
        else:
            yield Token(GRAMMAR_WORDS.get(words, Kind.NAME), words, "" if words in STOP_WORDS else stem(words))


def _with_concepts(tokens: list[Token]) -> Iterator[Token]:
    # Signs and conjunctions take part, so that no concept reaches across one.
    places = [place for place, token in enumerate(tokens) if token.key or token.kind is not Kind.NAME]
    done = 0
    for start, end, concept in concept_spans([tokens[place].key for place in places]):
        first, last = places[start], places[end - 1]
        yield from tokens[done:first]
        if first == last and len(concept) == 1:
            yield replace(tokens[first], key=concept[0])
        else:
            words = " ".join(token.text for token in tokens[first : last + 1])
            yield from (Token(Kind.NAME, words, key) for key in concept)
        done = last + 1
    yield from tokens[done:]


@lru_cache(maxsize=8192)
def tokenise(text: str) -> Tokens:
    text = re.sub(r"[a-z]{7,}", lambda found: _respelled(found[0]), normalise(text))
    return tuple(
        replace(token, kind=Kind.FILLER)
        if token.kind is Kind.NAME and (not token.key or token.key in FILLERS or token.text in FILLER_FORMS)
        else token
        for token in _with_concepts(list(_scan(rewritten(text))))
    )


def keys_of(text: str) -> frozenset[str]:
    return frozenset(token.key for token in tokenise(text) if token.key)


def names_in(tokens: Iterable[Token]) -> frozenset[str]:
    """The keys that carry meaning of their own."""
    return frozenset(token.key for token in tokens if token.kind is Kind.NAME)


def texts_of(tokens: Iterable[Token], keys: Container[str]) -> list[str]:
    """Those keys as they were written."""
    return list(dict.fromkeys(token.text for token in tokens if token.key and token.key in keys))


def roles_named(tokens: Iterable[Token], roles: Collection[Role]) -> list[Role]:
    """The trials that the tokens name, or else all; none if one that they name is missing."""
    named = {token.text.split()[0] for token in of_kind(tokens, Kind.TRIAL)}
    return [role for role in roles if role in named or not named] if named.issubset(roles) else []


def of_kind(tokens: Iterable[Token], *kinds: Kind) -> Tokens:
    return tuple(token for token in tokens if token.kind in kinds)


def text_of(tokens: Iterable[Token]) -> str:
    return " ".join(token.text for token in tokens)


def says(tokens: Iterable[Token], *words: str) -> bool:
    return any(token.text in words for token in tokens)


def split_at(tokens: Tokens, *kinds: Kind) -> list[Tokens]:
    """The runs between tokens of those kinds, without empty ones."""
    cuts = [-1, *(place for place, token in enumerate(tokens) if token.kind in kinds), len(tokens)]
    return [tokens[start + 1 : end] for start, end in pairwise(cuts) if end > start + 1]
