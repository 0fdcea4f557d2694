"""Rows of any table in one shape, so that one set of checks serves events and outcomes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from mgnet_ctr.arithmetic.quantities import with_unit, written
from mgnet_ctr.arithmetic.units import PERCENT
from mgnet_ctr.statements.query import LineKey, Query, Role
from mgnet_ctr.trials.tables import Outcome


@dataclass(frozen=True, slots=True)
class Figure:
    """One group's number. A count of people is also a percentage, held in `value`."""

    name: str
    value: float | None
    unit: str = ""
    count: float | None = None
    size: int | None = None
    lines: tuple[int, ...] = ()
    is_counted: bool = False
    """False where `count` was worked back from a percentage."""
    lower: float | None = None
    upper: float | None = None
    is_proportion: bool = False
    """True where the record gives 0.25 for the 25 in `value`."""

    @classmethod
    def of_people(cls, name: str, count: float, size: int | None, lines: tuple[int, ...]) -> Figure:
        return cls(name, 100 * count / size if size else None, PERCENT, count, size, lines, is_counted=True)

    def complement(self) -> Figure | None:
        """Those who are not counted."""
        if self.count is None or self.size is None or self.value is None:
            return None
        return replace(self, name=f"{self.name}, without it,", value=100 - self.value, count=self.size - self.count)

    @property
    def amount(self) -> str:
        if self.is_counted and self.count is not None:
            share = "" if self.value is None else f"/{self.size} ({percentage(self.value)})"
            return written(self.count) + share
        return with_unit(written(self.value or 0), self.unit, self.value != 1)


def percentage(value: float) -> str:
    return f"{value:.2f}%" if 0 < abs(value) < 1 else f"{value:.1f}%"


def pooled(figures: Sequence[Figure], name: str = "in all") -> Figure | None:
    """Separate groups as one; None unless they count people."""
    if len(figures) == 1:
        return figures[0]
    if not figures or any(figure.count is None for figure in figures):
        return None
    size = sum(figure.size or 0 for figure in figures) if all(figure.size for figure in figures) else None
    lines = tuple(line for figure in figures for line in figure.lines)
    return Figure.of_people(name, sum(figure.count or 0 for figure in figures), size, lines)


@dataclass(frozen=True, slots=True, eq=False)
class Series:
    """One measure across the groups of a table."""

    label: str
    section: str
    figures: dict[int, Figure]
    """By the group's place in the table. Groups without a number are left out."""
    outcome: Outcome | None = None
    row: str = ""
    """The row's own label within the outcome."""
    is_change: bool = False
    is_guess: bool = False
    """True for the zeros of an event that may be listed under another name."""


@dataclass(frozen=True, slots=True)
class Match:
    """One way to find a phrase's words in a table."""

    series: tuple[Series, ...]
    """Several where the phrase lists several."""
    score: float
    unexplained: frozenset[str] = frozenset()
    is_fallback: bool = False
    """True for a reading that few would intend, which can only stop a number from being called wrong."""
    is_sure: bool = True
    """False where too few words fit even to show the row as a fact."""
    unsaid: frozenset[str] = frozenset()
    """The words of the row's name that the phrase leaves out."""
    is_primary: bool = False
    is_vague: bool = False
    """True where the phrase does not say which of an outcome's categories it means."""


@dataclass(slots=True)
class Finding:
    """What one check found: the rows that it read, and what it made of them."""

    holds: bool | None = None
    facts: dict[str, str] = field(default_factory=dict)
    """Each row's numbers, by its label."""
    lines: list[LineKey] = field(default_factory=list)
    work: str = ""
    notes: dict[str, str] = field(default_factory=dict)
    """Differences and totals, by the row's label, for a reader who is given no verdict."""
    unchecked: list[str] = field(default_factory=list)
    """The statement's words that the rows do not account for."""


def trial_prefix(role: Role, query: Query) -> str:
    return f"{role.capitalize()} trial, " if query.secondary else ""


AGREES, DISAGREES = "as stated", "contrary to the statement"


def judged(work: str, holds: bool | None) -> str:
    """Every step ends in one of two phrases, which a small model can learn to read."""
    return "" if holds is None or not work else f"{work}, {AGREES if holds else DISAGREES}"


_LOOSE_END = re.compile(r"(?:[\s,;:+/-]|\b(?:of|in|at|to|the|and|or|with|for|by|as|from|on)\b)+$", re.IGNORECASE)


def shorten(text: str, words: int) -> str:
    """At most that many words, with no bracket left open and no dangling "of"."""
    parts = text.split()
    if len(parts) <= words:
        return " ".join(parts)
    return _LOOSE_END.sub("", re.sub(r" \([^)]*$", "", " ".join(parts[:words])))


def all_of(results: Sequence[bool | None]) -> bool | None:
    if False in results:
        return False
    return True if results and None not in results else None


def agreed(results: Sequence[bool | None]) -> bool | None:
    return results[0] if len(set(results)) == 1 else None
