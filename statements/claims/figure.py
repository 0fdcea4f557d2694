"""Defines `Figure`, a number in a sentence, and `Part`, its role there (count, p-value, dose, ...)."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from mgnet_ctr.statements.claims.units import PERCENT, conversion_factor

SLACK = 1e-9


class Part(Enum):
    AMOUNT = auto()
    """A count, a mean or any other number without a more specific role."""
    SHARE = auto()
    """A percentage: the 31% in "62 (31%)"."""
    SIZE = auto()
    """A denominator: the 200 in "62 of 200" or "n = 200"."""
    SPREAD = auto()
    LOWER = auto()
    UPPER = auto()
    LEVEL = auto()
    """The 95 in "95% CI"."""
    ESTIMATE = auto()
    P_VALUE = auto()
    DIFFERENCE = auto()
    RATIO = auto()
    DOSE = auto()
    TIME = auto()
    COMPARISON = auto()
    """A word such as "more" (1), "less" (-1) or "same" (0). This part and those below are words read as numbers."""
    CHANGE = auto()
    """A word such as "rose" (1) or "fell" (-1)."""
    SIGNIFICANCE = auto()
    OUTCOME_RANK = auto()
    """A primary (1) or secondary (2) outcome."""


VERBAL = frozenset({Part.COMPARISON, Part.CHANGE, Part.SIGNIFICANCE, Part.OUTCOME_RANK})
OF_ONE_ARM = frozenset({Part.AMOUNT, Part.SHARE, Part.SIZE})


@dataclass(frozen=True, slots=True)
class Figure:
    start: int
    end: int
    part: Part
    value: float
    step: float = 1.0
    """The place of the last written digit: 0.1 for 24.6."""
    unit: str = ""
    relation: str = "="
    """One of =, <, <=, >, >= and, for a negated word, !=."""
    hedge: str = ""
    """One of "about", "nearly" and "just" (as in "just under"), or none."""
    run: int = -1
    """An id shared by the figures that describe one table cell, as in "62 of 200 (31%)"."""
    is_implied: bool = False
    """True where a word stands for the number, as "no" does for 0."""
    is_denied: bool = False
    """True for a bound after a negation ("neither arm had over 3%"), since rules cannot tell the negation's scope."""

    @property
    def is_exact(self) -> bool:
        return self.relation == "=" and not self.hedge and not self.is_implied

    def admits(self, value: float, step: float = 0) -> bool | None:
        """Whether this figure describes `value`, which was rounded to `step`. Returns None for a borderline case.

        "About 30%" admits 32 and rejects 40, and 35 is borderline.
        """
        gap = value - self.value
        if self.relation == "!=":
            return gap != 0
        if self.relation != "=":
            holds = {"<": gap < -SLACK, "<=": gap <= SLACK, ">": gap > SLACK, ">=": gap >= -SLACK}[self.relation]
            return None if holds and self.hedge == "just" and abs(gap) > 0.15 * abs(self.value) else holds
        if self.value == 0 and self.step == 1 and not self.hedge:
            return value == 0
        if abs(gap) <= max(self.step, step) / 2 + SLACK:
            return True
        if not self.hedge:
            return None if abs(gap) < 0.999 * self.step else False  # Perhaps cut off, or rounded twice.
        reach = min(abs(self.value), abs(100 - self.value) + 10) if self.unit == PERCENT else abs(self.value)
        if abs(gap) <= 0.1 * reach:
            return None if self.hedge == "nearly" and gap * self.value > 0 else True
        return None if abs(gap) <= 0.2 * reach else False

    def in_unit(self, unit: str) -> Figure | None:
        """Converts the figure to `unit`, or returns None if it cannot. A figure without a unit fits any unit."""
        if not self.unit or not unit or self.unit == unit:
            return self
        if (factor := conversion_factor(self.unit, unit)) is None:
            return None
        # A converted time gets a wide tolerance, so that "4 weeks" (0.92 months) matches 1 month.
        step = self.step * factor if self.part is not Part.TIME else 0.18 * self.value * factor
        return replace(self, value=self.value * factor, step=step, unit=unit)
