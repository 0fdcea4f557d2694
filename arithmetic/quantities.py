"""Numbers as people write them: bounded, hedged, ranged, as fractions and with units."""

import math
import re
import unicodedata
from dataclasses import dataclass, replace

from text_to_num import alpha2digit

from mgnet_ctr.arithmetic.units import PERCENT, TIMES, UNIT, conversion_factor, unit_name, unit_text

_SLACK = 1e-9


@dataclass(frozen=True, slots=True)
class Quantity:
    value: float
    relation: str = "="
    """One of =, <, <=, >, >=, or "between" `value` and `upper`."""
    unit: str = ""
    hedge: str = ""
    """One of "about", "nearly", "just" (as in "just under"), or none."""
    step: float = 1.0
    """The last written digit's place: 0.1 for 24.6."""
    upper: float = math.inf
    out_of: float | None = None

    @property
    def is_exact(self) -> bool:
        """Whether a figure is unlikely to fit by chance."""
        return self.relation == "=" and self.value != 0

    def admits(self, figure: float) -> bool | None:
        """Whether the words describe the figure; None where readers would differ."""
        gap = figure - self.value
        share = abs(gap) / max(abs(self.value), _SLACK)
        if self.relation == "between":
            return self.value - _SLACK <= figure <= self.upper + _SLACK
        if self.relation != "=":
            holds = {"<": gap < -_SLACK, "<=": gap <= _SLACK, ">": gap > _SLACK, ">=": gap >= -_SLACK}[self.relation]
            return None if holds and self.hedge == "just" and share > 0.15 else holds
        if self.value == 0 and not self.hedge and self.step == 1:
            return figure == 0
        if abs(gap) <= self.step / 2 + _SLACK:
            return True
        if not self.hedge:
            return None if abs(gap) < self.step - _SLACK else False  # Cut off rather than rounded.
        if self.hedge == "nearly" and gap * self.value > 0:
            return None if share < 0.1 else False
        reach = min(abs(self.value), abs(100 - self.value) + 10) if self.unit == PERCENT else abs(self.value)
        if abs(gap) <= 0.1 * reach:
            return True
        return None if abs(gap) <= 0.2 * reach else False

    def in_unit(self, unit: str) -> Quantity | None:
        """The same quantity in another unit. A number without a unit is taken to be in any."""
        factor = conversion_factor(self.unit, unit) if self.unit and unit else 1.0
        if factor is None:
            return None
        return replace(self, value=self.value * factor, upper=self.upper * factor, step=self.step * factor, unit=unit)

    def predicate(self, fits: bool) -> str:
        """What to say of a figure: "is under 25%", "does not match 12"."""
        if self.value == 0 and self.relation in ("=", ">") and not self.hedge:
            return "is zero" if fits == (self.relation == "=") else "is not zero"
        if self.relation == "=" and not self.hedge:
            return f"{'matches' if fits else 'does not match'} {self}"
        return f"is {'' if fits else 'not '}{self}"

    def __str__(self) -> str:
        amount = written(self.value)
        if self.relation == "between":
            amount += f" to {written(self.upper)}"
        if self.out_of is not None:
            amount += f"/{written(self.out_of)}"
        relation = {"<": "under", "<=": "at most", ">": "over", ">=": "at least"}.get(self.relation, "")
        return " ".join(filter(None, (self.hedge, relation, with_unit(amount, self.unit, self.value != 1))))


def written(number: float) -> str:
    return f"{number:.0f}" if abs(number) >= 1e5 else f"{number + 0.0:.6g}"


def with_unit(amount: str, unit: str, plural: bool = True) -> str:
    if unit in ("", PERCENT):
        return amount + unit
    ending = "s" if plural and re.fullmatch("second|minute|hour|day|week|month|year", unit) else ""
    return f"{amount} {unit_text(unit)}{ending}"


_BEFORE = {
    "<=": r"<=|=<|</=|≤|at most|(?:no|not) (?:more|greater|higher|older|longer|larger) than|up to|within"
    r"|(?:less|lower|fewer|younger) (?:than )?or equal to|equal (?:to )?or (?:less|lower) (?:than|to)|at or below"
    r"|not (?:to )?exceed(?:ing)?|a maximum of",
    ">=": r">=|=>|>/=|≥|at least|(?:no|not) (?:less|fewer|lower|younger) than|a minimum of|at or above"
    r"|(?:more|greater|higher|older) (?:than )?or equal to|equal (?:to )?or (?:more|greater|higher|older) (?:than|to)",
    "<": r"<|(?:less|fewer|lower|younger|shorter|smaller) than|under|below",
    ">": r">|(?:more|greater|higher|older|longer|larger) than|over|above|exceed(?:s|ed|ing)?|in excess of|beyond",
}
_AFTER = {
    ">=": r"(?:or|and) (?:more|older|over|above|higher|greater|longer|up)(?! (?:than )?\d)",
    "<=": r"(?:or|and) (?:less|fewer|younger|under|below|lower|shorter)(?! (?:than )?\d)",
}
_HEDGES = {
    "about": r"about|approximately|approx\.?|around|roughly|close to|~",
    "nearly": r"nearly|almost",
    "just": r"just|slightly|a little|marginally",
    "": r"exactly|precisely|only|well|far",
}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_SHARES = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "nine": 9}
_FRACTION = re.compile(
    rf"\b(?:({'|'.join(_SHARES)})[ -]({'|'.join(_PARTS)})s?|half)\b"
    r"(?![ -]li[fv]e| dose| dialys| visit| cycle| week| month| day| year| line)"
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[−–—‐]", "-"),
        (r"×", "x"),
        (r"(?<=m)/s\b", "/sec"),
        (r"(?<=\d) ?(?:bpm|beats(?: per | a |/)min(?:ute)?)\b", ""),
        (r"\\(?=\W)", ""),
        (r"(?<=\d),(?=\d{3}(?!\d))", ""),
        (r"\bno[ -]one\b|\bnobody\b|\bnot (?:a single|one)\b", "none"),
        (r"\b(?:a single(?: one)?|a lone)\b", "1"),
        (r"\b(?:a )?dozen\b", "a dozen"),
        (r"\btwo a dozen\b", "24"),
        (r"\bhalf a dozen\b", "6"),
        (r"\ba dozen\b", "12"),
        (r"\bhalf a year\b", "6 months"),
        (r"\bhalf an hour\b", "30 minutes"),
        (r"\b(?:a )?quarter of an hour\b", "15 minutes"),
        (r"\b(\d+)(?:st|nd|rd|th) (day|week|month|year)\b", r"\2 \1"),
        (r"(?<=\d)\+(?= (?:patient|participant|year))", " or more"),
        (r"(?<=[a-z])-(?=(?:year|month|week|day|hour|minute|fold)s?\b)", " "),
        (
            r"\b(than|over|under|about|almost|nearly|least|within|after|for|of|by|at) an? "
            r"(?:full )?(?=year|month|week|day|hour|point)",
            r"\1 1 ",
        ),
        (r"\b(?:twice|double)(?= (?:as|the|that|more|higher)\b)|\bdoubled\b", "2 times"),
        (r"\b(?:thrice|triple)(?= (?:as|the|that)\b)|\btripled\b", "3 times"),
        (r"\bhalf(?= as\b| that\b| the (?:rate|number|dose|risk|incidence)\b)", "0.5 times"),
    )
]
_NUMBER = r"(?:\d{1,12}(?:\.\d{1,12})?|\.\d{1,12})"
_SIGNED = rf"(?:(?<![\w%)])[-+])?{_NUMBER}"


def _either(wordings: dict[str, str]) -> str:
    return "|".join(wordings.values())


QUANTITY = (
    rf"(?:(?<!\w)(?P<hedge>{_either(_HEDGES)}) ?)?"
    rf"(?:(?P<before>(?:(?<!\w)|(?=\W))(?:{_either(_BEFORE)})) ?(?:a |the (?=age))?(?:ages? (?:of )?)?)?"
    rf"(?P<between>between (?:the ages of )?)?(?P<fraction>≈)?(?<![\w.])(?P<value>{_SIGNED})"
    rf"(?:(?: ?{UNIT})?(?(between) ?(?:and|to|-) ?|(?: ?- ?| to | through ))(?P<upper>{_SIGNED})"
    rf"|(?: ?/ ?|(?: patients| participants| subjects)? (?:out )?of (?:the |all )?)"
    rf"(?P<out_of>\d{{1,9}})(?![\d.]*%|\.\d)"
    rf"| in (?:every )?(?P<in_every>(?:[2-9]|10|20|25|50|100|1000))\b(?! ?{UNIT}))?"
    rf"(?: ?x ?10 ?[\^e*]?(?P<power>\d{{1,2}}))?"
    rf"(?:[ -]?(?P<unit>{UNIT})|(?![\w]))(?P<age>[ -]olds?\b| of age\b)?"
    rf"(?: (?P<after>{_either(_AFTER)})\b(?! than)(?: ?(?P<late_unit>{UNIT}))?)?"
)
"""A pattern for normalised text, whose match `read_quantity` reads."""


def normalise(text: str) -> str:
    """Lower case, no accents, plain signs and digits for number words."""
    text = " ".join(unicodedata.normalize("NFKD", text.replace("10⁹", "10^9")).casefold().split())
    text = re.sub("[\u0300-\u036f]", "", text).encode(errors="replace").decode()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = text.replace(" and a half", " ½")
    text = _FRACTION.sub(lambda found: f"≈{100 * _SHARES[found[1] or 'a'] / _PARTS[found[2] or 'half']:.3g}%", text)
    # Ordinals stay words: "second" is also a unit, and "first dose" is no amount.
    pieces = re.split(r"\b(first|second|third|fourth)\b", text)
    text = "".join(piece if place % 2 else alpha2digit(piece, "en", threshold=0) for place, piece in enumerate(pieces))
    return re.sub(r"\ba (?=1000*\b)", "", text.replace(" ½", ".5"))


def _name_of(words: str | None, wordings: dict[str, str]) -> str:
    return next((name for name, pattern in wordings.items() if words and re.fullmatch(pattern, words)), "")


def read_quantity(found: re.Match[str]) -> Quantity:
    scale = 10 ** int(found["power"] or 0)
    unit = found["unit"] or found["late_unit"]
    quantity = Quantity(
        value=float(found["value"]) * scale,
        relation=_name_of(found["before"], _BEFORE) or _name_of(found["after"], _AFTER) or "=",
        unit=unit_name(unit) if unit else "",
        hedge=_name_of(found["hedge"], _HEDGES),
        step=10.0 ** -len(found["value"].partition(".")[2]) * scale,
        out_of=float(found["out_of"]) if found["out_of"] else None,
    )
    if found["upper"]:
        low, high = sorted((quantity.value, float(found["upper"]) * scale))
        return replace(quantity, relation="between", value=low, upper=high)
    if found["in_every"]:
        quantity = replace(quantity, value=100 * quantity.value / int(found["in_every"]), unit=PERCENT)
    if quantity.relation != "=":
        return quantity
    if found["fraction"] or found["in_every"] or quantity.unit == TIMES:
        return replace(quantity, hedge=quantity.hedge or "about", step=0.01)
    return replace(quantity, hedge="") if quantity.hedge == "just" else quantity
