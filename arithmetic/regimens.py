"""Doses and schedules, read in the same way from a statement and from the Intervention section."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from mgnet_ctr.arithmetic.figures import shorten
from mgnet_ctr.arithmetic.lexicon import Kind
from mgnet_ctr.arithmetic.quantities import Quantity, normalise, with_unit, written
from mgnet_ctr.arithmetic.tokens import Token, Tokens, is_dose, names_in, says, text_of, tokenise
from mgnet_ctr.arithmetic.units import TIME_UNITS
from mgnet_ctr.trials.search.wording import concepts
from mgnet_ctr.trials.trial import INTERVENTION, Line, Trial

_DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 28}
_PERIODS = {"daily": "day", "nightly": "day", "weekly": "week", "monthly": "month", "night": "day", "morning": "day"}
_PERIODS |= {"evening": "day", "h": "hour", "d": "day", "w": "week", "m": "month"}
_ABBREVIATIONS = {"qd": 1, "od": 1, "bid": 1 / 2, "bd": 1 / 2, "tid": 1 / 3, "qid": 1 / 4, "qod": 2, "qw": 7, "eow": 14}
_PERIOD = "hour|day|week|month|night|morning|evening"
_FREQUENCY = re.compile(
    rf"\b(?:(?:(?P<times>once|twice|[1-9] times)[ -](?:an? |per |each |every (?!\d|other))?"
    r"|(?:each|every|per) |(?<!\bfor )a )"
    rf"(?P<period>{_PERIOD}|daily|weekly|monthly)\b(?! (?:before|after|later|of)| \d)"
    r"|(?<!bi-)(?P<adverb>daily|nightly|weekly|monthly)\b"
    rf"|(?:once )?every (?P<every>\d{{1,3}}|other|second)[ -](?P<unit>{_PERIOD})s?\b"
    rf"|(?P<apart>\d{{1,3}}) (?P<apart_unit>{_PERIOD})s? apart"
    rf"|q ?(?P<q>\d{{1,2}}) ?(?P<q_unit>[hdwm])(?:eeks?|ours?)?\b"
    rf"|(?P<short>{'|'.join(_ABBREVIATIONS)})\b)"
)
_OTHER_NAMES = re.compile(r"^[^:]*: ([^:]*?) \(also called ([^)]*)\)")
_ABBREVIATED = re.compile(r"\b([A-Za-z]{6,30}) \(([A-Z][\w-]{1,15})®?\)")
_DRUG_ENDINGS = re.compile(
    r"\b(?:placebo|[a-z]{2,20}(?:mab|nib|taxel|platin|rubicin|zole|statin|ciclib|parib|lisib|tabine|phamide|strant|ifen"
    r"|stane|olimus|trexate|uracil|bulin|relbine|pilone|dronate|relin|sone|mycin|cillin|pril|sartan|olol|formin))\b"
)
FORMS = concepts(
    """tablet capsule pill injection injected infusion infused solution oral intravenous iv subcutaneous intramuscular
    im po topical cream gel patch spray inhaled inhalation matching plus alone daily once twice weekly
    hydrochloride sodium"""
)
"""Words in an intervention's name that do not say which drug it is."""
_NOT_DRUGS = FORMS | concepts("high low standard care control phase period week day month cycle single arm")

Aspect = Literal["dose", "interval", "for", "over"]


@dataclass(frozen=True, slots=True)
class Detail:
    """One number of a regimen: how much, how many days apart, for how long, or over what time it is infused."""

    aspect: Aspect
    quantity: Quantity
    drugs: frozenset[str]
    interval: float | None = None
    """The days between doses, where a dose has a frequency beside it."""
    is_total: bool = False
    """True for "100 mg a day", which may be given in parts."""

    def __str__(self) -> str:
        if self.aspect == "interval":
            return schedule_text(self.quantity.value)
        if self.aspect != "dose":
            return f"{self.aspect} {self.quantity}"
        return f"{self.quantity} {schedule_text(self.interval)}" if self.interval else str(self.quantity)


def schedule_text(days: float) -> str:
    period, length = ("day", 1) if days <= 1 or (days % 7 and days != 3.5 and days != 7 / 3) else ("week", 7)
    if days > length:
        return f"every {with_unit(written(days / length), period)}"
    times = round(length / days)
    return f"{ {1: 'once', 2: 'twice'}.get(times, f'{times} times') } a {period}"


def _interval(found: re.Match[str]) -> float:
    if found["short"]:
        return _ABBREVIATIONS[found["short"]]
    period = found["period"] or found["adverb"] or found["unit"] or found["apart_unit"] or found["q_unit"]
    count = found["every"] or found["apart"] or found["q"] or "1"
    times = {"once": 1, "twice": 2}.get(found["times"] or "once") or int(found["times"][0])
    return _DAYS[_PERIODS.get(period, period)] * (max(int(count), 1) if count.isdigit() else 2) / times


def dosing_tokens(text: str) -> Tokens:
    """Tokens in which each frequency is one, holding the days between doses."""
    text, tokens, done = normalise(text), list[Token](), 0
    text = re.sub(r"(?<=[a-z2]) ?/ ?(day|week)\b", r" per \1", re.sub(r"\b([qbt])\.(i\.)?d\b\.?", _undotted, text))
    text = re.sub(
        r"(?<![\w.-])(\d+(?:\.\d+)?)(?=(?:(?:,| or| and) [\d.]{1,8}){1,4} ?(mg/kg|mg/m2|mg|mcg|g)\b)", r"\1 \2", text
    )
    text = re.sub(r"\b(?:last(?:ed|ing|s)|(?:duration|period|time) of)(?= (?:about |up to )?\d)", "for", text)
    text = re.sub(r"(?<=\D)\.(?= )", ";", text)
    for found in _FREQUENCY.finditer(text):
        every = Quantity(_interval(found), unit="day")
        tokens += (*tokenise(text[done : found.start()]), Token(Kind.FREQUENCY, found[0], quantity=every))
        done = found.end()
    return (*tokens, *tokenise(text[done:]))


def _undotted(found: re.Match[str]) -> str:
    return found[0].replace(".", "")


def read_details(tokens: Tokens, drugs: dict[str, str], default: frozenset[str] = frozenset()) -> Iterator[Detail]:
    current = default
    for place, token in enumerate(tokens):
        if token.key in drugs:
            current = frozenset({drugs[token.key]})
        if (quantity := token.quantity) is None:
            continue
        if is_dose(token):
            current = _drug_after(tokens, place, drugs) or current
            every = _frequency_beside(tokens, place, drugs)
            is_total = every is not None and not re.search("once|twice|times|every|q|bid|tid", every.text)
            yield Detail(
                "dose", quantity, current, every.quantity.value if every and every.quantity else None, is_total
            )
        elif token.kind is Kind.FREQUENCY:
            yield Detail("interval", quantity, current)
        elif token.kind is Kind.NUMBER and quantity.unit in TIME_UNITS:
            if says(tokens[max(place - 1, 0) : place], "for"):
                yield Detail("for", quantity, current)
            elif token.text.startswith("over") and quantity.unit in ("minute", "hour"):
                yield Detail("over", replace(quantity, relation="="), current)


def _drug_after(tokens: Tokens, place: int, drugs: dict[str, str]) -> frozenset[str]:
    """The drug of "10 mg of oral Drugx", unless the dose follows a name directly."""
    if place and tokens[place - 1].key in drugs:
        return frozenset()
    for token in tokens[place + 1 : place + 6]:
        if token.key in drugs:
            return frozenset({drugs[token.key]})
        if token.text not in ("of", "dose") and token.key not in FORMS and token.kind is not Kind.FREQUENCY:
            break
    return frozenset()


def _frequency_beside(tokens: Tokens, place: int, drugs: dict[str, str]) -> Token | None:
    for run in (tokens[place + 1 : place + 14], tokens[max(place - 6, 0) : place][::-1]):
        for distance, token in enumerate(run):
            if token.kind is Kind.FREQUENCY:
                return token
            if (
                is_dose(token)
                or token.kind is Kind.BREAK
                or token.text == "then"
                or (token.key in drugs and distance > 3)
            ):
                break
    return None


@dataclass(frozen=True, slots=True)
class DosingLine:
    index: int
    details: tuple[Detail, ...]
    drugs: frozenset[str]
    words: frozenset[str]
    quantities: tuple[Quantity, ...]


class DosingIndex:
    def __init__(self, trial: Trial) -> None:
        lines = list({(line.context, line.text): line for line in reversed(list(trial.lines(INTERVENTION)))}.values())
        self.drugs: dict[str, str] = {}
        """Each word that names a drug, with the drug's own name."""
        names = [name for arm in trial.tables.arms for name in arm.interventions if not trial.is_extract]
        parts = {part for name in names for part in re.split(r"\+| and | plus |/(?=[A-Za-z]{4})", name)}
        for name in sorted(parts, key=lambda part: (len(part), part)):
            self._learn(name)
        for line in lines:
            if found := _OTHER_NAMES.match(line.text):
                self._learn(found[2], self.named(tokenise(found[1])))
            for word in _DRUG_ENDINGS.findall(line.text.lower()):
                self._learn(word)
            for word, short in _ABBREVIATED.findall(line.text):
                if both := self.named(tokenise(f"{word} {short}")):
                    self._learn(f"{word} {short}", both)
        self.lines = [self._line(line) for line in reversed(lines)]

    def _learn(self, name: str, known: frozenset[str] = frozenset()) -> None:
        tokens = [token for token in tokenise(name) if _is_drug(token)]
        tokens = [token for token in tokens if token.key == "placebo"] or tokens
        known = known or self.named(tuple(tokens))
        if tokens and len(known) < 2:
            own = min(known, default=shorten(text_of(tokens), 2))
            self.drugs = dict.fromkeys((token.key for token in tokens), own) | self.drugs

    def named(self, tokens: Tokens) -> frozenset[str]:
        return frozenset(self.drugs[token.key] for token in tokens if token.key in self.drugs)

    def _line(self, line: Line) -> DosingLine:
        tokens, heading = dosing_tokens(line.text), tokenise(line.context)
        return DosingLine(
            line.index,
            tuple(read_details(tokens, self.drugs, self.named(heading))),
            self.named(tokens) or self.named(heading),
            names_in(tokens + heading) | {token.key for token in heading},
            tuple(token.quantity for token in tokens if token.quantity),
        )


def _is_drug(token: Token) -> bool:
    return token.kind is Kind.NAME and token.quantity is None and len(token.text) > 1 and token.key not in _NOT_DRUGS
