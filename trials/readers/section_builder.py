"""Collects the lines of a section, and numbers them and their table rows."""

from collections.abc import Iterable
from itertools import count

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.record_limits import MAX_LINES, MAX_SECTION_CHARACTERS, check_limit
from mgnet_ctr.trials.trial import SECTIONS, Line, Section


class SectionBuilder:
    def __init__(self, name: str) -> None:
        self.name = name
        self.lines: list[Line] = []
        self._rows = count()
        self._characters = 0

    def add(self, text: str, headings: Iterable[str] = (), *, is_heading: bool = False, row: int | None = None) -> int:
        """Adds a line under the headings that are not empty, and returns its index."""
        index, headings = len(self.lines), tuple(filter(None, headings))
        self._characters += len(text) + sum(map(len, headings))
        check_limit(index + 1, MAX_LINES, self.name, "lines")
        check_limit(self._characters, MAX_SECTION_CHARACTERS, self.name, "characters")
        self.lines.append(Line(self.name, index, text, headings, is_heading, row))
        return index

    def add_field(self, label: str, value: str, headings: Iterable[str] = ()) -> int | None:
        """Adds "label: value", unless the value is empty."""
        return self.add(f"{label}: {value}", headings) if value else None

    def new_row(self) -> int:
        return next(self._rows)


def new_builders() -> dict[str, SectionBuilder]:
    return {name: SectionBuilder(name) for name in SECTIONS}


def require_content(builders: dict[str, SectionBuilder]) -> None:
    if not any(line.text for builder in builders.values() for line in builder.lines):
        raise InputError(
            "It has no criteria, arms, results or adverse events. If it was downloaded, ask for all its fields."
        )


def finish_sections(builders: dict[str, SectionBuilder]) -> dict[str, Section]:
    require_content(builders)
    return {name: Section(name, tuple(builder.lines)) for name, builder in builders.items()}
