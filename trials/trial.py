"""Defines `Trial`: four sections of lines, and the typed tables behind them."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.tables import Tables

ELIGIBILITY = "Eligibility"
INTERVENTION = "Intervention"
RESULTS = "Results"
ADVERSE_EVENTS = "Adverse Events"
SECTIONS = (ELIGIBILITY, INTERVENTION, RESULTS, ADVERSE_EVENTS)
OVERVIEW = "About the study"
"""The heading of the lines about the study as a whole, which come at the end of Intervention."""


def section_name(typed: object) -> str:
    """Returns the section that `typed` names, whatever its letter case and spacing."""
    words = str(typed).replace("_", " ").casefold().split()
    for name in SECTIONS:
        if words == name.casefold().split():
            return name
    raise InputError(f"Unknown section {typed!r}. Use one of {', '.join(SECTIONS)}, or leave it out.")


@dataclass(frozen=True, slots=True)
class Line:
    """One line of a section: the unit of evidence."""

    section: str
    index: int
    text: str
    headings: tuple[str, ...] = ()
    """The headings above the line, outermost first: outcome, arm, inclusion or exclusion."""
    is_heading: bool = False
    """True where the line only introduces the lines below it."""
    row: int | None = None
    """An id shared by the lines of a section that give one table row for different arms."""

    @property
    def context(self) -> str:
        return " > ".join(self.headings)

    @property
    def fingerprint(self) -> str:
        """A short hash that identifies the line without quoting it. It changes if the text or headings change."""
        content = "\n".join((self.section, *self.headings, self.text))
        return hashlib.sha256(content.encode()).hexdigest()[:10]


@dataclass(frozen=True, slots=True)
class Section:
    name: str
    lines: tuple[Line, ...] = ()


@dataclass(frozen=True, eq=False)
class Trial:
    """One trial's record. Trials compare by identity, so that work on one can be cached without hashing its lines."""

    id: str
    sections: dict[str, Section] = field(repr=False)
    """All four sections, some of which may be empty."""
    tables: Tables = field(default_factory=Tables, repr=False)
    title: str = ""
    updated: str | None = None
    """The date on which the registry last posted a change, as YYYY-MM-DD, or YYYY-MM if it gives no day."""
    is_extract: bool = False
    """True for an NLI4CT extract, whose labels assume that an unlisted event did not occur."""

    def lines(self, section: str | None = None) -> Iterator[Line]:
        """Yields the lines of one section, or of all."""
        for name in SECTIONS if section is None else (section,):
            yield from self.sections[name].lines
