"""Finds the numbers in plain text, each with its sign, unit, bound and hedge."""

import re
from collections.abc import Iterator
from dataclasses import replace

from text_to_num import text2num

from mgnet_ctr.statements.claims.figure import Figure, Part
from mgnet_ctr.statements.claims.units import PERCENT, TIMES, UNIT, unit_name

_MORE, _LESS = "(?:more|greater|higher|older|longer|larger)", "(?:less|fewer|lower|younger|shorter|smaller)"
_BEFORE = {
    "<=": rf"<=|=<|</=|≤|at most|not? {_MORE} than|up to|within|{_LESS} than or equal to|a maximum of",
    ">=": rf">=|=>|>/=|≥|at least|not? {_LESS} than|{_MORE} than or equal to|a minimum of",
    "<": rf"<|{_LESS} than|under|below",
    ">": rf">|{_MORE} than|over|above|exceed(?:s|ed|ing)?",
}
_AFTER = {">=": rf"(?:or|and) (?:{_MORE}|over|above)", "<=": rf"(?:or|and) (?:{_LESS}|under|below)"}
_HEDGES = {
    "about": r"about|approximately|around|roughly|close to|~|≈",
    "nearly": "nearly|almost",
    "just": "just|slightly",
}

_SMALL = (
    r"(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
)
_LARGE = "(?:hundred|thousand|million)"
_WORDS = rf"(?:{_SMALL}|a(?= {_LARGE}))(?:[ -](?:{_SMALL}|{_LARGE}(?: and(?= {_SMALL}))?)\b){{0,8}}\b"
_DIGITS = r"(?:[1-9]\d{0,2}(?:[, ]\d{3}){1,4}(?!\d)|\d{1,12})(?:\.\d{1,12})?|\.\d{1,12}"
_FRACTIONS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_MULTIPLES = {"half": 0.5, "halved": 0.5, "twice": 2, "double": 2, "doubled": 2, "triple": 3, "tripled": 3}

_NUMERAL = re.compile(
    rf"(?:(?<!\w)(?P<hedge>{'|'.join(_HEDGES.values())}) ?)?"
    rf"(?:(?:(?<!\w)|(?=\W))(?P<before>{'|'.join(_BEFORE.values())}) ?)?"
    r"(?:\b(?P<multiple>(?:twice|double|triple|half)(?= as | that | the (?!particip|patient))|(?:doubl|tripl|halv)ed\b)"
    rf"|\b(?P<some>{_SMALL}|[1-9]) in (?:every )?(?P<every>{_SMALL}|[2-9]|10|20|100)\b(?![.,]\d|[ -]?{UNIT})"
    rf"|\b(?:(?P<parts>a|{_SMALL})[ -](?P<fraction>{'|'.join(_FRACTIONS)})s?(?![ -](?:arm|group|dose|line))"
    r"|(?P<half>half)(?![ -](?:li[fv]e|an? )))\b"
    rf"|(?:(?P<sign>(?<![\w%)])(?<![\d%] )[-+])?(?<![\w.])(?<![a-z]-)(?P<digits>{_DIGITS})|\b(?P<words>{_WORDS})"
    r"|(?<=[a-z] )(?P<article>an?)(?= (?:year|month|week|hour)\b)(?<!ce a)(?<!times a))"
    r"(?: ?x ?10 ?\^?\(?(?P<power>-\d\d?|[1-9]\d?|⁹)\)?|e(?P<exponent>-\d\d?))?(?P<and_a_half> and a half)?"
    rf"(?:[ -]?(?P<unit>{UNIT})|(?![\w]|\.\d)))"
    r"(?: as (?:common(?:ly)?|frequent(?:ly)?|often|likely|many|much)\b)?"
    rf"(?:(?: of age| old)? (?P<after>{'|'.join(_AFTER.values())})\b(?! than| \d))?"
)


def numerals(text: str) -> Iterator[Figure]:
    """Yields each number as an AMOUNT or a RATIO. `figure_parts` then refines its role from the words around it."""
    for found in _NUMERAL.finditer(text):
        if found[0] == "one" and text.endswith(("no ", "no-"), 0, found.start()):
            continue  # "No one" is a word for zero.
        relation = _name(found["before"], _BEFORE) or _name(found["after"], _AFTER) or "="
        hedge = _name(found["hedge"], _HEDGES)
        figure = Figure(*found.span(), Part.AMOUNT, 0, relation=relation, hedge=hedge)
        loosely = "about" if relation == "=" and hedge != "nearly" else hedge
        if found["multiple"]:
            yield replace(figure, part=Part.RATIO, value=_MULTIPLES[found["multiple"]], step=0.01, hedge=loosely)
        elif found["fraction"] or found["half"] or found["every"]:
            whole = _spelled(found["every"]) if found["every"] else _FRACTIONS[found["fraction"] or "half"]
            share = 100 * (_spelled(found["parts"] or found["some"] or "a") or 0) / (whole or 1)
            yield replace(figure, value=share, unit=PERCENT, step=0.1, hedge=loosely)
        elif (value := _value(found)) is not None:
            scale = 10.0 ** int((found["power"] or found["exponent"] or "0").replace("⁹", "9"))
            step = 10.0 ** -len((found["digits"] or "").partition(".")[2])
            unit = unit_name(found["unit"]) if found["unit"] else ""
            figure = replace(figure, value=value * scale, step=step * scale, unit=unit)
            if unit == TIMES:
                yield replace(figure, part=Part.RATIO, unit="", step=min(step, 0.1), hedge=loosely)
            else:
                yield replace(figure, hedge="") if relation == "=" and hedge == "just" else figure


def _value(found: re.Match[str]) -> float | None:
    value = float(re.sub("[, ]", "", found["digits"])) if found["digits"] else _spelled(found["words"] or "a")
    if value is None:
        return None
    return (value + 0.5 * bool(found["and_a_half"])) * (-1 if found["sign"] == "-" else 1)


def _spelled(words: str) -> float | None:
    try:
        return float(words) if words.isdigit() else text2num(re.sub(r"^a\b", "one", words), "en")
    except ValueError:  # "two three-week cycles"
        return None


def _name(words: str | None, patterns: dict[str, str]) -> str:
    return next((name for name, pattern in patterns.items() if words and re.fullmatch(pattern, words)), "")
