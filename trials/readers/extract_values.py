"""Recovers the numbers from NLI4CT's lines, which were scraped from the registry's web tables."""

import re
from typing import NamedTuple

from mgnet_ctr.trials.readers.record_fields import parse_count, parse_number
from mgnet_ctr.trials.tables import Measurement

LONGEST_ROW = 600
TOTAL = re.compile(r"Total: ?(?P<affected>\d{1,9})?(?:/(?P<at_risk>\d{1,9}))?(?: \([\d.]+%\))?")
EVENT_COUNTS = re.compile(r"(?P<affected>\d{1,9})/(?P<at_risk>\d{1,9})(?: \((?P<percent>\d+(?:\.\d+)?)%\))?$")
FOOTNOTE = re.compile(r"[*†]\d?|\[\d+\]")
VALUE = re.compile(
    r"(?:(?P<label>.*):\s+)?(?P<value>NA|[<>]?-?[\d.,]+(?:[eE]-?\d+)?)(?:\s+\[\d+\])?(?:\s+[\d.]+%)?"
    r"(?:\s+\((?P<spread>[^()]*)\))?(?:\s+\[\d+\])?"
)
ROW_DENOMINATOR = re.compile(r"(?:(?P<label>.*):\s+)?(?P<count>\d+) participants")
STATISTIC = re.compile(r"(?:Measure Type: )?(?P<statistic>[^()]*)(?:\((?P<dispersion>.*)\))?")
UNIT_MARK = "Unit of Measure:"
OTHER_UNITS_MARK = "Type of Units Analyzed:"


class Event(NamedTuple):
    term: str
    """The event's name, or "" for the row of totals."""
    affected: int | None
    at_risk: int | None


def parse_event(text: str) -> Event | None:
    if total := TOTAL.fullmatch(text):
        return Event("", parse_count(total["affected"] or ""), parse_count(total["at_risk"] or ""))
    counts = EVENT_COUNTS.search(text) if len(text) <= LONGEST_ROW else None
    if counts is None:
        return None
    term = " ".join(FOOTNOTE.sub(" ", text[: counts.start()]).split()).rstrip(":")
    digits, at_risk = counts["affected"], int(counts["at_risk"])
    # A footnote's number may be glued to the count: "21/52 (1.92%)" is footnote 2 and 1 of 52.
    readings = [int(digits[start:]) for start in range(len(digits))]
    if counts["percent"] and at_risk:
        readings.sort(key=lambda affected: abs(100 * affected / at_risk - float(counts["percent"])))
    return Event(term, readings[0], at_risk) if term else None


class CohortResults:
    """Parses one cohort's lines, under "Results N:", into its title, unit, statistic and values."""

    def __init__(self, lines: list[str], group: int, first_line: int) -> None:
        self.title = self.description = self.unit = self.statistic = self.dispersion = ""
        self.values: list[tuple[str, Measurement]] = []
        self._analysed: int | None = None
        table_start = next((place for place, text in enumerate(lines) if UNIT_MARK in text), len(lines))
        self._read_header(lines[:table_start])
        if table_start < len(lines):
            first_cell = self._read_unit(lines[table_start])
            self._read_cells([first_cell, *lines[table_start + 1 :]], group, first_line + table_start)

    def _read_header(self, lines: list[str]) -> None:
        description = []
        is_described = False
        for text in lines:
            name, _, value = text.partition(":")
            if name == "Arm/Group Title":
                self.title = value.strip()
            elif name == "Overall Number of Participants Analyzed":
                self._analysed, is_described = parse_count(value.strip()), True
            elif is_described:
                self._read_statistic(text)
            else:
                description.append(text.removeprefix("Arm/Group Description:").strip())
        self.description = " ".join(description)

    def _read_statistic(self, text: str) -> None:
        if match := STATISTIC.fullmatch(text):
            self.statistic, self.dispersion = match["statistic"].strip().lower(), (match["dispersion"] or "").lower()

    def _read_unit(self, text: str) -> str:
        """Reads the unit of measure, and returns the table's first cell, which is on the same line."""
        before, _, after = text.partition(UNIT_MARK)
        separator = "  "
        if before.startswith(OTHER_UNITS_MARK):
            # Lesions or breasts were counted, and the extract has lost how many.
            self._read_statistic(before.partition("  ")[2])
            self._analysed, separator = None, ": "
        self.unit, _, cell = after.strip().partition(separator)
        return cell.strip()

    def _read_cells(self, cells: list[str], group: int, first_line: int) -> None:
        label, analysed = "", self._analysed
        for line, cell in enumerate(cells, first_line):
            if len(cell) > LONGEST_ROW:
                continue
            if denominator := ROW_DENOMINATOR.fullmatch(cell):
                label, analysed = denominator["label"] or "", parse_count(denominator["count"])
            elif match := VALUE.fullmatch(cell):
                lower, is_range, upper = (match["spread"] or "").partition(" to ")
                measurement = Measurement(
                    group,
                    match["value"],
                    parse_number(match["value"]),
                    line,
                    analysed,
                    spread=None if is_range else parse_number(lower.rstrip("%")),
                    lower=parse_number(lower) if is_range else None,
                    upper=parse_number(upper),
                )
                self.values.append((", ".join(filter(None, (label, match["label"]))), measurement))
