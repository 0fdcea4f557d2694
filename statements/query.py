"""A statement with the trials that it is checked against, and its gold answer where one is known."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mgnet_ctr.trials.trial import Line, Trial

CONTRADICTION = "Contradiction"
ENTAILMENT = "Entailment"
NOT_ADDRESSED = "NotAddressed"
LABELS = (CONTRADICTION, ENTAILMENT, NOT_ADDRESSED)
"""In the order of every verdict head. The first two are the benchmark's."""
FALSE, TRUE, NEUTRAL = range(len(LABELS))
"""Their places in that order."""

Role = Literal["primary", "secondary"]


class LineKey(NamedTuple):
    """Where a line stands among a statement's trials."""

    trial: Role
    section: str
    position: int


@dataclass(frozen=True, slots=True)
class Query:
    statement: str
    primary: Trial
    secondary: Trial | None = None
    section: str | None = None
    context: str = field(default="", repr=False)
    """The text that the statement stands in."""
    typed: str = field(default="", repr=False)
    """The statement as the user gave it, where its spaces have been tidied."""

    @property
    def trials(self) -> dict[Role, Trial]:
        if self.secondary is None:
            return {"primary": self.primary}
        return {"primary": self.primary, "secondary": self.secondary}

    @property
    def has_extracts(self) -> bool:
        return any(trial.is_extract for trial in self.trials.values())

    def line_keys(self) -> Iterator[LineKey]:
        """Every line of the premise, in reading order."""
        for role, trial in self.trials.items():
            for line in trial.lines(self.section):
                yield LineKey(role, line.section, line.index)

    def line(self, key: LineKey) -> Line:
        return self.trials[key.trial].sections[key.section].lines[key.position]


class Mark(NamedTuple):
    """A stretch of a statement that the record does not confirm."""

    start: int
    end: int
    label: str
    kind: str = ""
    """For an error: number, arms, direction, ..."""
    was: str = ""
    """For an error: the true words."""


@dataclass(frozen=True, slots=True)
class Example:
    """`evidence` is None where no lines were marked, and empty where none is relevant."""

    id: str
    query: Query
    label: str
    evidence: frozenset[LineKey] | None = None
    marks: tuple[Mark, ...] | None = None
    """None where only the whole statement is labelled."""

    def label_of(self, start: int, end: int) -> str:
        """The label of a stretch of a marked statement."""
        text, labels = self.query.statement, set()
        for mark in self.marks or ():
            shared = text[max(start, mark.start) : min(end, mark.end)]
            # An error may be a word left out, and a mark often takes in the "and" before its clause.
            if start <= mark.start == mark.end <= end or any(map(str.isalnum, shared.replace("and ", ""))):
                labels.add(mark.label)
        return next((label for label in (CONTRADICTION, NOT_ADDRESSED) if label in labels), ENTAILMENT)
