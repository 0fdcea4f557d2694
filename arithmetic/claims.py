"""The typed claims that a clause can make."""

from dataclasses import dataclass
from typing import Literal

from mgnet_ctr.arithmetic.clauses import Clause
from mgnet_ctr.arithmetic.lexicon import Kind
from mgnet_ctr.arithmetic.quantities import Quantity

SOME = Quantity(0, ">")


@dataclass(frozen=True, slots=True)
class Value:
    """Such as "12 patients (5%) on Drugx had nausea"."""

    subject: Clause
    quantities: tuple[Quantity, ...]
    is_negated: bool = False
    """Such as "No arm had a rate over 5%"."""
    is_complement: bool = False
    """Such as "90% did not have nausea"."""
    is_respective: bool = False
    is_exclusive: bool = False
    """Such as "Rash occurred only on Drugx"."""


@dataclass(frozen=True, slots=True)
class Comparison:
    """Such as "Nausea was twice as common on Drugx as on placebo". Without `right`, `left` implies both sides."""

    left: Clause
    right: Clause | None
    relation: Kind
    margin: Quantity | None = None
    is_negated: bool = False


@dataclass(frozen=True, slots=True)
class Extreme:
    """Such as "Nausea was the most common event", or "nausea was most common on Drugx"."""

    subject: Clause
    is_highest: bool
    is_negated: bool = False
    quantities: tuple[Quantity, ...] = ()
    """What the highest or lowest figure is said to be."""


@dataclass(frozen=True, slots=True)
class Statistic:
    """Such as "The hazard ratio was 0.8", "p < 0.05", "the difference was not significant"."""

    subject: Clause
    kind: Kind
    quantity: Quantity | None = None
    is_negated: bool = False


@dataclass(frozen=True, slots=True)
class Individual:
    """Such as "No patient survived over two years", or "the longest survival was 30 months"."""

    subject: Clause
    who: Literal["none", "one", "several", "all", "lowest", "highest"]
    quantity: Quantity


@dataclass(frozen=True, slots=True)
class Unparsed:
    subject: Clause


Claim = Value | Comparison | Extreme | Statistic | Unparsed
