"""Builds the Adverse Events section of a registry study."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mgnet_ctr.trials.readers.record_fields import Fields
from mgnet_ctr.trials.readers.registry_markup import markup_text
from mgnet_ctr.trials.readers.section_builder import SectionBuilder
from mgnet_ctr.trials.readers.study.study_groups import GroupList, percentage
from mgnet_ctr.trials.tables import EventCount, EventKind, EventRow, EventTable

HEADINGS: dict[EventKind, str] = {
    "serious": "Serious adverse events",
    "other": "Other (non-serious) adverse events",
    "death": "All-cause mortality",
}
TOTALS: tuple[tuple[EventKind, str, str], ...] = (
    ("serious", "serious", "Total with serious adverse events"),
    ("other", "other", "Total with other (non-serious) adverse events"),
    ("death", "deaths", "Deaths (all causes)"),
)
LISTED_KINDS: tuple[EventKind, ...] = ("serious", "other")


class Cell(NamedTuple):
    group_id: str
    affected: int | None
    at_risk: int | None
    events: int | None = None

    def __str__(self) -> str:
        if self.affected is None:
            text = "number affected not reported" + ("" if self.at_risk is None else f", {self.at_risk} at risk")
        elif self.at_risk is None:
            text = f"{self.affected} affected"
        else:
            text = f"{self.affected}/{self.at_risk}"
            text += f" ({percentage(self.affected, self.at_risk)})" if self.at_risk else " (nobody at risk)"
        return f"{text}, {self.events} events" if self.events and self.events != self.affected else text


def add_events(section: SectionBuilder, module: Fields) -> EventTable:
    columns = GroupList(module.children("eventGroups"))

    def add_row(
        kind: EventKind, label: str, cells: Iterable[Cell], organ_system: str = "", note: str = ""
    ) -> tuple[EventCount, ...]:
        row, counts = section.new_row(), []
        for cell in cells:
            group = columns.place(cell.group_id)
            headings = [HEADINGS[kind], organ_system, columns.groups[group].title]
            line = section.add(f"{label}: {cell}; {note}" if note else f"{label}: {cell}", headings, row=row)
            counts.append(EventCount(group, cell.affected, cell.at_risk, line, cell.events))
        return tuple(counts)

    rows = []
    time_frame, threshold = markup_text(module.raw("timeFrame")), module.text("frequencyThreshold")
    for kind, prefix, label in TOTALS:
        is_partial = kind == "other" and module.number("frequencyThreshold")
        note = f"counts only events above the {threshold}% reporting threshold, so more people may have had one"
        if counts := add_row(kind, label, _total_cells(module, prefix), note=note if is_partial else ""):
            rows.append(EventRow(kind, None, counts))
    scope = [
        time_frame and f"Time frame for adverse events: {time_frame.rstrip('.')}.",
        threshold and f"Reporting threshold for other (non-serious) adverse events: {threshold}%.",
    ]
    if any(scope):
        section.add(" ".join(filter(None, scope)))
    section.add_field("Notes on adverse events", markup_text(module.raw("description")))
    for kind in LISTED_KINDS:
        for event in module.children(f"{kind}Events"):
            term, organ_system = event.text("term") or "Unnamed event", event.text("organSystem")
            counts = add_row(kind, term, _event_cells(event), organ_system, markup_text(event.raw("notes")))
            rows.append(EventRow(kind, term, counts, organ_system))
    return EventTable(tuple(columns.groups), tuple(rows), module.number("frequencyThreshold"), time_frame)


def _total_cells(module: Fields, prefix: str) -> Iterator[Cell]:
    for group in module.children("eventGroups"):
        affected = group.count(f"{prefix}NumAffected")
        if affected is not None:
            yield Cell(group.text("id"), affected, group.count(f"{prefix}NumAtRisk"))


def _event_cells(event: Fields) -> Iterator[Cell]:
    for cell in event.children("stats"):
        yield Cell(cell.text("groupId"), cell.count("numAffected"), cell.count("numAtRisk"), cell.count("numEvents"))
