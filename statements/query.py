"""A statement with the trials that it is checked against, and its gold answer where one is known."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mgnet_ctr.trials.trial import Line, Trial

CONTRADICTION = "Contradiction"
ENTAILMENT = "Entailment"
NOT_ADDRESSED = "NotAddressed"
LABELS = (CONTRADICTION, ENTAILMENT, NOT_ADDRESSED)
"""The labels in the order of every verdict head's outputs. NLI4CT uses only the first two."""
FALSE, TRUE, NEUTRAL = range(len(LABELS))
"""The labels' indexes in `LABELS`."""

Role = Literal["primary", "secondary"]


class LineKey(NamedTuple):
    """Identifies one line in a statement's trials."""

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
    """The text around the statement, such as the paper that it comes from."""
    typed: str = field(default="", repr=False)
    """The statement as the user gave it, if its spaces or capitals have been tidied."""

    @property
    def trials(self) -> dict[Role, Trial]:
        if self.secondary is None:
            return {"primary": self.primary}
        return {"primary": self.primary, "secondary": self.secondary}

    @property
    def has_extracts(self) -> bool:
        return any(trial.is_extract for trial in self.trials.values())

    def line_keys(self) -> Iterator[LineKey]:
        """Yields the key of every line of the premise, in reading order."""
        for role, trial in self.trials.items():
            for line in trial.lines(self.section):
                yield LineKey(role, line.section, line.index)

    def line(self, key: LineKey) -> Line:
        return self.trials[key.trial].sections[key.section].lines[key.position]


class Mark(NamedTuple):
    """A labelled span of a statement that the record does not confirm."""

    start: int
    end: int
    label: str
    kind: str = ""
    """The type of error, if it is one: number, arms, direction, ..."""
    was: str = ""
    """The correct words that the error replaced."""


@dataclass(frozen=True, slots=True)
class Example:
    """A labelled statement. `evidence` is None if no lines were annotated, and empty if none is relevant."""

    id: str
    query: Query
    label: str
    evidence: frozenset[LineKey] | None = None
    marks: tuple[Mark, ...] | None = None
    """The labelled spans, or None if only the whole statement is labelled."""

    def label_of(self, start: int, end: int) -> str:
        """Returns the gold label of a span, from the marks that overlap it. Contradiction wins over NotAddressed."""
        text, labels = self.query.statement, set()
        for mark in self.marks or ():
            shared = text[max(start, mark.start) : min(end, mark.end)]
            # An error may be a word left out, and a mark often takes in the "and" before its clause.
            if start <= mark.start == mark.end <= end or any(map(str.isalnum, shared.replace("and ", ""))):
                labels.add(mark.label)
        return next((label for label in (CONTRADICTION, NOT_ADDRESSED) if label in labels), ENTAILMENT)
