"""A record's numbers in one shape: rows of cells, whichever table or line they come from."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from mgnet_ctr.statements.claims.figure import Part
from mgnet_ctr.statements.query import LineKey, Role


class RowKind(Enum):
    OUTCOME = auto()
    ANALYSIS = auto()
    BASELINE = auto()
    SIZES = auto()
    """The enrolment, or the number who started a period."""
    FLOW = auto()
    EVENT = auto()
    EVENT_TOTAL = auto()
    TEXT = auto()


class Origin(Enum):
    POSTED = auto()
    DERIVED = auto()
    """Worked out from one arm's numbers, as a share is from a count."""
    COMPLEMENT = auto()
    """The participants who did not have the event."""
    BETWEEN_ARMS = auto()
    HEADING = auto()
    """A time point or threshold in the row's label, title or time frame."""
    TEXT = auto()


@dataclass(frozen=True, slots=True)
class ArmName:
    """A column of a table, with the words that a writer may call it by."""

    title: str
    words: frozenset[str]
    described: frozenset[str] = frozenset()
    """The words of its description, which count only where no arm's title has them."""
    trial: Role = "primary"
    position: int = 0
    """The column's number from 1, as in "cohort 2", or 0 for the total of all arms."""


class Cell(NamedTuple):
    """One number of a row. It is a tuple, which is quick to build, since a large record has 100,000 of them."""

    part: Part
    value: float
    text: str
    """What the record says, such as "62/200 (31.0%)"."""
    lines: tuple[LineKey, ...]
    arms: tuple[int, ...] = ()
    """Indices into the row's `arms`. In a comparison, the first arm is compared with the second."""
    step: float = 0
    """The precision of the posted value, such as 0.1 for "31.0", or 0 for an exact value."""
    unit: str = ""
    relation: str = "="
    origin: Origin = Origin.POSTED
    counts_people: bool = False
    is_unclear: bool = False
    """True where a figure may be about this cell, and yet the cell cannot settle it."""
    near: frozenset[str] = frozenset()
    """For a number in a text, the words next to it."""
    noun: str = ""
    """For a number in a text, the first word after it: what it counts."""


@dataclass(eq=False)
class Row:
    kind: RowKind
    name: str
    line: LineKey
    """The line that names it."""
    label: frozenset[str]
    """The words that distinguish it from the other rows of its table."""
    title: frozenset[str] = frozenset()
    details: frozenset[str] = frozenset()
    """The words of its time frame, unit and statistic."""
    arms: tuple[ArmName, ...] = ()
    cells: list[Cell] = field(default_factory=list)
    statistic: str = ""
    remark: str = ""
    """A caveat about its numbers, such as that they are only a lower bound."""
    described: frozenset[str] = frozenset()
    """The words of its description and population, which help to find it but do not name it."""
    baseline: Row | None = None
    """The row of its table from which a change can be worked out."""

    @cached_property
    def names(self) -> frozenset[str]:
        return self.label | self.title | self.details

    @cached_property
    def words(self) -> frozenset[str]:
        return self.names | self.described

    @property
    def table(self) -> object:
        """A key for the row's table, which an outcome's rows and analyses share."""
        return self.line

    def arm_text(self, cell: Cell) -> str:
        return " vs ".join(self.arms[place].title for place in cell.arms)
