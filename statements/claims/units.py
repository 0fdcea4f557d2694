"""Units as trial reports write them, and conversion between them."""

import re
import threading
from functools import cache, lru_cache
from typing import Any

PERCENT = "%"
POINTS = "points"
"""Percentage points."""
TIMES = "times"
TIME_UNITS = ("second", "minute", "hour", "day", "week", "month", "year")

_SPELLINGS = {
    "second": "seconds?|secs?",
    "minute": "minutes?|mins?",
    "hour": "hours?|hrs?|h",
    "day": "days?|d",
    "week": "weeks?|wks?",
    "month": "months?|mos?",
    "year": "years?|yrs?",
    "kg": "kg|kilograms?|kilos?",
    "mg": "mg|milligrams?",
    "ug": "ug|μg|mcg|micrograms?",
    "ng": "ng|nanograms?",
    "pg": "pg|picograms?",
    "g": "gm?|grams?",
    "lb": "lbs?|pounds?",
    "dl": "dl|decilit(?:er|re)s?",
    "ml": "ml|cc|millilit(?:er|re)s?",
    "ul": r"ul|μl|mcl|microlit(?:er|re)s?|mm\^?3|cubic millimet(?:er|re)",
    "l": "l|lit(?:er|re)s?",
    "mmhg": "mm ?hg",
    "m2": r"m(?:eter)?(?:\^?2|²|\(2\))|square met(?:er|re)",
    "mm": "mm|millimet(?:er|re)s?",
    "cm": "cm|centimet(?:er|re)s?",
    "m": "m|met(?:er|re)s?",
    "mmol": "mmol|millimol(?:es?)?",
    "umol": "umol|μmol|micromol(?:es?)?",
    "mol": "mol",
    "meq": "meq",
    "iu": r"iu|u(?!\.)|international units?",
    "gy": "gy|gray",
    "mci": "mci",
    "msec": "ms|msec|milliseconds?",
}
_DEFINITIONS = """second = [time]; minute = 60 second; hour = 60 minute; day = 24 hour; week = 7 day; year = 365.25 day;
month = year / 12; msec = second / 1000; g = [mass]; kg = 1000 g; mg = g / 1e3; ug = g / 1e6; ng = g / 1e9;
pg = g / 1e12; lb = 453.59237 g; m = [length]; cm = m / 100; mm = m / 1000; m2 = m ** 2; l = m ** 3 / 1000;
dl = l / 10; ml = l / 1e3; ul = l / 1e6; mol = [substance]; mmol = mol / 1e3; umol = mol / 1e6"""

_BASE = "(?:{})".format("|".join(_SPELLINGS.values()))
_PER = rf"(?: ?/ ?| per )(?:1\.73 ?)?{_BASE}(?!\w)"
_NORMAL_LIMIT = r"(?:x|times)? ?(?:the )?(?:institutional )?(?:i?uln|upper limits? of (?:the )?normal(?: \(uln\))?)"
UNIT = (
    rf"(?:(?:percentage|percent|%)[ -]points?\b|%|percent\b|per cent\b|{_NORMAL_LIMIT}|times\b|fold\b|x(?!\w)"
    rf"|{_BASE}(?!\w)(?:{_PER}){{0,4}}|(?:cells|copies|platelets)?{_PER})"
)
"""A pattern for a unit, in lower case. It takes at most four divisors, since Pint recurses on each."""

_PRINTED = {
    "1": "",
    "ug": "µg",
    "ul": "µL",
    "ml": "mL",
    "dl": "dL",
    "l": "L",
    "mmhg": "mmHg",
    "uln": "x ULN",
    "iu": "IU",
    "gy": "Gy",
    "mci": "mCi",
}
_LOCK = threading.Lock()  # Pint fills its caches as it converts.


@lru_cache(maxsize=1024)
def unit_name(written: str) -> str:
    """Returns the standard name of a unit that `UNIT` matched: "milligrams per day" becomes "mg/day"."""
    if "point" in written:
        return POINTS
    if written in ("%", "percent", "per cent"):
        return PERCENT
    if re.search("uln|normal", written):
        return "uln"
    if written in ("times", "fold", "x"):
        return TIMES
    parts = [part.strip() for part in re.split(r"/|\bper\b", re.sub(r"/ ?1\.73.*", "", written))]
    return "/".join(
        next((name for name, spelling in _SPELLINGS.items() if re.fullmatch(spelling, part)), "1") for part in parts
    )


def unit_text(name: str) -> str:
    """Returns a unit's name for display: "mg/dl" becomes "mg/dL"."""
    return "/".join(_PRINTED.get(part, part) for part in name.split("/"))


@cache
def _registry() -> Any:
    # Pint is slow to import and its own definitions are slow to load, while few statements need a conversion.
    from pint import UnitRegistry

    registry: Any = UnitRegistry(None)
    for definition in _DEFINITIONS.split(";"):
        registry.define(definition.strip())
    return registry


@lru_cache(maxsize=1024)
def conversion_factor(source: str, target: str) -> float | None:
    """Returns the factor that converts `source` units to `target` units, or None if there is no conversion."""
    if source == target:
        return 1.0
    defined = {"1", *re.findall(r"(\w+) =", _DEFINITIONS)}
    if not defined.issuperset(f"{source}/{target}".split("/")):
        return None
    with _LOCK:
        one = _registry().Quantity(1.0, source)
        return float(one.to(target).magnitude) if one.is_compatible_with(target) else None
