"""Typed tables of a trial's numbers. Each `line` is an index into the section that shows the number."""

from dataclasses import dataclass
from typing import Literal

EventKind = Literal["serious", "other", "death"]


@dataclass(frozen=True, slots=True)
class Group:
    """An arm as one table names it. Groups differ between tables, in number and in order."""

    title: str
    description: str = ""

    @property
    def is_total(self) -> bool:
        """True for a column that adds up the others, as baseline tables have; leave it out of sums."""
        return self.title.casefold() == "total"


@dataclass(frozen=True, slots=True)
class Arm:
    """An arm of the protocol; `lines` are in Intervention."""

    group: Group
    kind: str = ""
    interventions: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class EventCount:
    group: int
    affected: int | None
    at_risk: int | None
    line: int
    events: int | None = None


@dataclass(frozen=True, slots=True)
class EventRow:
    """One event across groups. Without a `term`, it counts everyone with an event of its kind."""

    kind: EventKind
    term: str | None
    counts: tuple[EventCount, ...]
    organ_system: str = ""


@dataclass(frozen=True, slots=True)
class EventTable:
    groups: tuple[Group, ...] = ()
    rows: tuple[EventRow, ...] = ()
    frequency_threshold: float | None = None
    """Other events are listed only above this percentage, so absence is not zero."""
    time_frame: str = ""


@dataclass(frozen=True, slots=True)
class Measurement:
    """One group's value in an outcome's row. `value` is None if `written` is not a plain number ("NA", "< 0.001")."""

    group: int
    written: str
    value: float | None
    line: int
    analysed: int | None = None
    spread: float | None = None
    lower: float | None = None
    upper: float | None = None


@dataclass(frozen=True, slots=True)
class OutcomeRow:
    """One class and category of an outcome (often a time point) across groups."""

    label: str
    measurements: tuple[Measurement, ...]


@dataclass(frozen=True, slots=True)
class Analysis:
    groups: tuple[int, ...]
    line: int
    description: str = ""
    p_value: float | None = None
    p_relation: str = "="
    """How the true p-value stands to `p_value`: one of =, <, <=, >, >=."""
    parameter: str = ""
    estimate: float | None = None
    confidence_level: float | None = None
    lower: float | None = None
    upper: float | None = None
    spread: float | None = None
    is_one_sided: bool = False
    """Whether the confidence interval is one-sided."""
    hypothesis: str = ""
    """The type of test, in lower case: superiority, non inferiority, equivalence, other, ..."""
    notes: str = ""
    """All its comments, which may hold a margin, a significance level or counts."""


@dataclass(frozen=True, slots=True)
class Outcome:
    title: str
    line: int
    groups: tuple[Group, ...] = ()
    rows: tuple[OutcomeRow, ...] = ()
    analyses: tuple[Analysis, ...] = ()
    kind: str = ""
    """One of primary, secondary, other pre-specified and post-hoc; or flow or baseline for those tables."""
    description: str = ""
    population: str = ""
    time_frame: str = ""
    unit: str = ""
    statistic: str = ""
    """The type of value, in lower case: mean, median, number, count of participants, ..."""
    dispersion: str = ""


@dataclass(frozen=True, slots=True)
class AgeLimit:
    """An inclusive limit from the structured fields; `line` is in Eligibility."""

    years: float
    line: int


@dataclass(frozen=True, slots=True)
class Enrolment:
    """The actual or planned number of participants; `line` is in Results."""

    count: int
    is_actual: bool
    line: int


@dataclass(frozen=True, slots=True)
class SexLimit:
    """The sex that may take part; `line` is in Eligibility."""

    admitted: Literal["all", "female", "male"]
    line: int


@dataclass(frozen=True, slots=True)
class Tables:
    arms: tuple[Arm, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    events: EventTable = EventTable()
    enrolment: Enrolment | None = None
    minimum_age: AgeLimit | None = None
    maximum_age: AgeLimit | None = None
    sex: SexLimit | None = None
    no_results_line: int | None = None
    """The index of the line in Results that says that no results are posted, if there is one."""
