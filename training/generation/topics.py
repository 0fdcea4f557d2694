"""A topic is one question about a trial, and a stance is one answer to it. Together they make a claim."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from mgnet_ctr.statements.query import LineKey
from mgnet_ctr.training.generation.phrasing import Slots, fill

_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven")
_ROUND_NUMBERS = sorted({n * scale for scale in (1, 10, 100) for n in (*range(1, 11), 12, 15, 25, 35, 45, 75)})


class Stance(NamedTuple):
    """An answer that allows the values from `low` to `high`. Two stances are exclusive if their ranges are apart."""

    low: float
    high: float
    words: tuple[str, ...] = ("",)


YES, NO = Stance(1, 1), Stance(0, 0)


@dataclass(frozen=True, slots=True)
class Topic:
    matter: str
    """What is asked about: an event, an outcome, a criterion."""
    who: frozenset[str]
    """The arms that the question is about."""
    template: str
    """A template for `fill` whose wordings all mean the same. The stance fills `{n}`, or picks from `<yes~no>`."""
    slots: Slots
    evidence: frozenset[LineKey]
    stances: Sequence[Stance]
    """The true stance, then a false one that differs from it minimally, then any others."""

    def say(self, stance: Stance, wording: int) -> str:
        return fill(self.template, Random(wording), {**self.slots, "n": stance.words}, affirm=stance != NO)


def yes_or_no(holds: bool) -> tuple[Stance, Stance]:
    return (YES, NO) if holds else (NO, YES)


def one_of(options: Sequence[tuple[str, ...]]) -> list[Stance]:
    """Returns mutually exclusive stances, one for each tuple of wordings."""
    return [Stance(place + 2, place + 2, words) for place, words in enumerate(options)]


def exactly(value: float, decimals: int = 0, spell: bool = False) -> Stance:
    digits = f"{value:.{decimals}f}"
    words = (digits, digits, _NUMBER_WORDS[int(value)]) if spell and 0 < value < len(_NUMBER_WORDS) else (digits,)
    return Stance(float(digits), float(digits), words)


def mistaken(value: float, rng: Random, rivals: Sequence[float] = (), step: float = 1, most: float = math.inf) -> float:
    """Returns a plausible wrong value: one of `rivals` from the same table, or `value` moved up or down at random."""
    usable = [rival for rival in rivals if abs(rival - value) > step * 0.99 and rival <= most]
    if usable and rng.random() < 0.6:
        return rng.choice(usable)
    shift = max(1, round(abs(value) * (2 ** rng.uniform(0.1, 1) - 1) / step / 1.5)) * step
    wrong = [other for other in (value - shift, value + shift) if other <= most and (other >= 0 or value < 0)]
    return rng.choice(wrong) if wrong else value + step


def amounts(
    value: float,
    rng: Random,
    rivals: Sequence[float] = (),
    decimals: int = 0,
    spell: bool = False,
    most: float = math.inf,
) -> list[Stance]:
    """Returns stances on a number: the exact value, two wrong values, and a true bound if there is one."""
    wrong = (mistaken(value, rng, rivals, 10**-decimals, most) for _ in range(2))
    return [exactly(number, decimals, spell) for number in (value, *wrong)] + bounds(value, rng, spell, most)[:1]


def bounds(value: float, rng: Random, spell: bool = False, most: float = math.inf) -> list[Stance]:
    """Returns stances such as "more than 20": a true one, a false one, then others. Empty if no round bound fits."""
    below = [n for n in _ROUND_NUMBERS if n < value - 0.1][-3:]
    above = [n for n in _ROUND_NUMBERS if value + 0.1 < n < most][:3]
    if not above or value <= 0:
        return []
    upward, strict = rng.random() < 0.5, rng.random() < 0.7
    if not below:
        return [_bound(above[0], False, strict, spell), _bound(above[0], True, strict, spell)]
    holding, failing = (below, above) if upward else (above, below)
    limit = rng.choice(holding)
    moved, turned = _bound(rng.choice(failing), upward, strict, spell), _bound(limit, not upward, strict, spell)
    wrong = rng.sample([moved, turned], 2)
    return [_bound(limit, upward, strict, spell), *wrong, _bound(rng.choice(holding), upward, strict, spell)]


def _bound(limit: int, upward: bool, strict: bool, whole: bool) -> Stance:
    phrases = {
        (True, True): ("more than", "more than", "over"),
        (True, False): ("at least", "at least", "no fewer than" if whole else "no less than"),
        (False, True): ("fewer than" if whole else "less than", "less than", "under"),
        (False, False): ("at most", "no more than", "no more than"),
    }[upward, strict]
    words = tuple(f"{phrase} {number}" for phrase in phrases for number in exactly(limit, spell=whole).words)
    gap = (1 if whole else 1e-6) * strict
    return Stance(limit + gap, math.inf, words) if upward else Stance(-math.inf, limit - gap, words)
