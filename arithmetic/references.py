"""Numbers with what they measure, read in the same way from a criterion and from a statement about one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile, takewhile

from mgnet_ctr.arithmetic.lexicon import PEOPLE, Kind
from mgnet_ctr.arithmetic.quantities import Quantity
from mgnet_ctr.arithmetic.tokens import Token, Tokens, names_in, of_kind, says
from mgnet_ctr.arithmetic.units import TIME_UNITS
from mgnet_ctr.trials.search.wording import concepts

AGE = "age"
_VARIABLES = """body mass index: weight size obesity; hba1c: glycemic glucose diabetes control poor; ecog; karnofsky;
hemoglobin: anemia; platelet; neutrophil; granulocyte; white blood cell; creatinine clearance: renal; creatinine: renal;
egfr: renal; gfr; bilirubin: hepatic; alanine aminotransferase: hepatic; aspartate aminotransferase: hepatic;
alkaline phosphatase; ejection fraction: cardiac; life expectancy; systolic: pressure; diastolic: pressure; potassium;
sodium; calcium; albumin; mmse: cognitive; fev1: pulmonary predicted; ldl: cholesterol; triglyceride; cd4: cell; inr;
qtc: ecg interval; qtcf; psa; ferritin; glucose; weight: weigh light heavy size; weigh; pulse; heart rate: pulse beat"""
_TOPICS = {name.strip(): topic for name, _, topic in (entry.partition(":") for entry in _VARIABLES.split(";"))}
_NAMES = {name: concepts(name) for name in _TOPICS}
VARIABLE_WORDS = {name: concepts(f"{name} {topic}") for name, topic in _TOPICS.items()}
"""The well-known variables, each with the words by which people speak of its criterion."""
_ALIASES = {"granulocyte": "neutrophil", "gfr": "egfr", "qtcf": "qtc", "weigh": "weight", "pulse": "heart rate"}
_AGE_WORDS = re.compile(r"\b(?:aged?|ages|olds?|older|younger|birthday)\b")
_PERSONS = concepts("female male adult child") | {PEOPLE}
_OF_AGE = concepts("age old year")
_NEXT_TRAIT = ("with", "who", "whose")
_LABELS = ("item", "visit", "type", "phase", "part", "version", "cycle", "section")
_JUST_INSIDE = 1e-6


@dataclass(frozen=True, slots=True)
class Reference:
    quantity: Quantity
    variable: str
    """A well-known variable, or empty."""
    words: frozenset[str] = frozenset()
    """The words beside the number."""
    has_alternative: bool = False
    """True where "or" joins it to another limit."""


def references(tokens: Tokens) -> Iterator[Reference]:
    """`tokens` are those of `with_ranges`."""
    numbers = [
        (place, token.quantity)
        for place, token in enumerate(tokens)
        if token.quantity and token.kind is Kind.NUMBER and token.key not in ("", "no", "none", "neither")
        if not says(tokens[place - 1 : place], *_LABELS) and not _is_adjective(token)
    ]
    places = [-1, *(place for place, _ in numbers), len(tokens)]
    last: Reference | None = None
    for number, (place, quantity) in enumerate(numbers):
        earlier, later = tokens[places[number] + 1 : place], tokens[place + 1 : places[number + 2]]
        before, after = _last_phrase(earlier), _last_phrase(later[::-1], Kind.AND, Kind.OR)[::-1]
        before = _without_those_of(last, before) if last and len(before) == len(earlier) else before
        own = tuple(takewhile(lambda token: token.text not in _NEXT_TRAIT, after[:3]))
        variable = _variable(before) or _variable_after(own, quantity, before)
        words = names_in(before + after)
        if quantity.unit in ("", *TIME_UNITS) and _is_age(before, tokens[place], after, variable):
            variable, quantity = AGE, replace(quantity, unit=quantity.unit or "year")
        elif last and not variable and quantity.unit == last.quantity.unit and _goes_on(earlier, own):
            variable, words = last.variable, words | last.words  # The 36 of "over 18 but not above 36".
        if says(after[:1], "ago", "earlier", "previously") and not variable:
            words |= names_in(earlier)
        sides = ((earlier, numbers[max(number - 1, 0) : number]), (later, numbers[number + 1 : number + 2]))
        has_choice = any(says(gap, "or") and other and other[0][1].relation != "=" for gap, other in sides)
        yield (last := Reference(quantity, variable, words, has_choice))


def _without_those_of(last: Reference, gap: Tokens) -> Tokens:
    """Less the words that tell what the last number measures: the "old" of "a 50-year-old with 2 lesions"."""
    taken = _PERSONS | _OF_AGE if last.variable == AGE else _NAMES.get(last.variable, frozenset())
    return tuple(dropwhile(lambda token: token.key in taken or token.text == "of", gap))


def _goes_on(earlier: Tokens, own: Tokens) -> bool:
    """Whether a number has no words of its own, and so measures what the last one did."""
    return names_in(earlier) <= _PERSONS and not says(earlier, *_NEXT_TRAIT) and not _is_named(own)


def _is_named(following: Tokens) -> bool:
    """Whether the words straight after a number say what it counts, as in "2 measurable lesions"."""
    return bool(names_in(takewhile(lambda token: token.key and token.kind in (Kind.NAME, Kind.FILLER), following)))


def _is_adjective(token: Token) -> bool:
    """The six minutes of a walk test."""
    return token.text in ("6 minute", "6-minute", "6 minutes")


def _is_age(before: Tokens, number: Token, after: Tokens, variable: str) -> bool:
    if says(before, "gestational") or number.quantity is None:
        return False
    if _AGE_WORDS.search(" ".join(token.text for token in (*before[-3:], number, *after[:1]))):
        return True
    if variable or number.quantity.unit not in ("", "year") or number.quantity.value < 2:
        return False
    if says(before, "age") and len(names_in(before)) < 5:
        return True  # "The minimum age for entry is 22"
    follows_person = any(token.key in _PERSONS for token in before[-2:]) and not names_in(after[:1])
    is_placed = says(before[-1:], "of") or (number.quantity.relation != "=" and not says(before[-1:], "with", "for"))
    return follows_person and is_placed


def with_ranges(tokens: Tokens) -> Tokens:
    """Joins "0, 1 or 2" and "at least 18 and under 65" into ranges."""
    joined = list(tokens[:1])
    for place, token in enumerate(tokens[1:], 1):
        gap = 0
        while gap < min(2, len(joined) - 1) and joined[-1 - gap].kind in (Kind.AND, Kind.OR, Kind.COMMA):
            gap += 1
        first, second = joined[-1 - gap].quantity, token.quantity
        if first and second and token.kind is joined[-1 - gap].kind is Kind.NUMBER:
            top = first.upper if first.relation == "between" else first.value
            is_run = second.relation == "=" and first.relation in ("=", "between") and second.value == top + 1 <= 5
            is_run &= not (tokens[place - 1].kind is Kind.AND and _is_named(tokens[place + 1 : place + 4]))
            is_span = first.relation[0] == ">" and second.relation[0] == "<" and first.value < second.value
            if is_run or (is_span and not of_kind(joined[len(joined) - gap :], Kind.OR)):
                low = first.value + _JUST_INSIDE * (first.relation == ">")
                high = second.value - _JUST_INSIDE * (second.relation == "<")
                span = Quantity(low, "between", second.unit or first.unit, upper=high)
                joined[-1 - gap :] = [replace(token, quantity=span, text=f"{joined[-1 - gap].text} {token.text}")]
                continue
        joined.append(token)
    return tuple(joined)


def _last_phrase(tokens: Tokens, *also: Kind) -> Tokens:
    """The tokens after the last comma that has words after it."""
    start, has_words = len(tokens), False
    while start and not (
        tokens[start - 1].kind in (Kind.BREAK, *also) or (has_words and tokens[start - 1].text == ",")
    ):
        start -= 1
        has_words = has_words or tokens[start].kind is Kind.NAME
    return tokens[start:]


def _variable_after(own: Tokens, quantity: Quantity, before: Tokens) -> str:
    """That of "55% ejection fraction", but not the next criterion's, as in "70 years. ECOG 0-1"."""
    variable = "" if names_in(before) and not quantity.unit else _variable(own)
    return variable if quantity.unit not in TIME_UNITS or variable == "life expectancy" else ""


def _variable(tokens: Tokens) -> str:
    """The well-known variable named last."""
    keys = [token.key for token in tokens]
    found = [(max(map(keys.index, words)), len(words), name) for name, words in _NAMES.items() if words <= set(keys)]
    name = max(found)[2] if found else ""
    return _ALIASES.get(name, name)
