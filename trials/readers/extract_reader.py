"""Reads a trial in NLI4CT's form: four lists of lines, cut from a registry record."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from mgnet_ctr.trials.readers.criteria_headings import add_criteria
from mgnet_ctr.trials.readers.extract_values import CohortResults, parse_event
from mgnet_ctr.trials.readers.record_fields import Fields
from mgnet_ctr.trials.readers.registry_markup import Block
from mgnet_ctr.trials.readers.section_builder import SectionBuilder, finish_sections, new_builders
from mgnet_ctr.trials.tables import (
    Arm,
    EventCount,
    EventRow,
    EventTable,
    Group,
    Measurement,
    Outcome,
    OutcomeRow,
    Tables,
)
from mgnet_ctr.trials.trial import ADVERSE_EVENTS, ELIGIBILITY, INTERVENTION, RESULTS, SECTIONS, Trial

COHORT_MARK = re.compile(r"(?:intervention|results|adverse events) (\d{1,3}):", re.IGNORECASE)
OUTCOME_MARK = "Outcome Measurement"
TIME_FRAME = "Time frame:"


class Cohort(NamedTuple):
    name: str
    mark: str
    lines: list[str]


def read_extract(record: Fields) -> Trial:
    builders = new_builders()
    texts = {name: [line.replace("\xa0", " ").strip() for line in record.raw_list(name)] for name in SECTIONS}
    add_criteria(builders[ELIGIBILITY], [Block(text) for text in texts[ELIGIBILITY]])
    tables = Tables(
        arms=tuple(_add_arms(builders[INTERVENTION], texts[INTERVENTION])),
        outcomes=_add_outcome(builders[RESULTS], texts[RESULTS]),
        events=_add_events(builders[ADVERSE_EVENTS], texts[ADVERSE_EVENTS]),
    )
    return Trial(record.text("Clinical Trial ID"), finish_sections(builders), tables, is_extract=True)


def _split_cohorts(texts: list[str]) -> tuple[list[str], list[Cohort]]:
    """Splits a section at marks such as "Results 1:", and returns the lines before the first, and the cohorts."""
    preamble: list[str] = []
    cohorts: list[Cohort] = []
    for text in texts:
        if mark := COHORT_MARK.fullmatch(text):
            cohorts.append(Cohort(f"Cohort {mark[1]}", text, []))
        else:
            (cohorts[-1].lines if cohorts else preamble).append(text)
    return preamble, cohorts


def _cohort_heading(cohort: Cohort, title: str) -> str:
    return f"{cohort.name}: {title}" if title else cohort.name


def _add_arms(section: SectionBuilder, texts: list[str]) -> Iterator[Arm]:
    preamble, cohorts = _split_cohorts(texts)
    for text in preamble:
        section.add(text)
    for cohort in cohorts:
        title, *description = cohort.lines or [""]
        headings = [_cohort_heading(cohort, title)]
        lines = [section.add(cohort.mark, headings, is_heading=True)]
        lines += [section.add(text, headings) for text in cohort.lines]
        yield Arm(Group(title or cohort.name, " ".join(description)), lines=tuple(lines))


def _add_outcome(section: SectionBuilder, texts: list[str]) -> tuple[Outcome, ...]:
    preamble, cohorts = _split_cohorts(texts)
    is_marked = bool(preamble) and preamble[0].startswith(OUTCOME_MARK)
    for place, text in enumerate(preamble):
        section.add(text, [OUTCOME_MARK] if is_marked else [], is_heading=is_marked and place == 0)
    title, *details = (preamble[1:] if is_marked else []) or [""]

    results: list[CohortResults] = []
    rows: defaultdict[tuple[str, int], list[Measurement]] = defaultdict(list)
    row_ids: defaultdict[tuple[str, int], int] = defaultdict(section.new_row)
    for group, cohort in enumerate(cohorts):
        result = CohortResults(cohort.lines, group, first_line=len(section.lines) + 1)
        results.append(result)
        row_of_line = {}
        seen: Counter[str] = Counter()
        for label, measurement in result.values:
            seen[label] += 1
            rows[label, seen[label]].append(measurement)
            row_of_line[measurement.line] = row_ids[label, seen[label]]
        headings = [title, _cohort_heading(cohort, result.title)]
        section.add(cohort.mark, headings, is_heading=True)
        for text in cohort.lines:
            section.add(text, headings, row=row_of_line.get(len(section.lines)))
    if not results:
        return ()
    outcome = Outcome(
        title,
        line=1 if title else 0,
        groups=tuple(
            Group(result.title or cohort.name, result.description)
            for cohort, result in zip(cohorts, results, strict=True)
        ),
        rows=tuple(OutcomeRow(label, tuple(measurements)) for (label, _), measurements in rows.items()),
        kind="primary",
        description=" ".join(text for text in details if not text.startswith((TIME_FRAME, "[Not Specified]"))),
        time_frame=next((text.removeprefix(TIME_FRAME).strip() for text in details if text.startswith(TIME_FRAME)), ""),
        unit=results[0].unit,
        statistic=results[0].statistic,
        dispersion=results[0].dispersion,
    )
    return (outcome,)


def _add_events(section: SectionBuilder, texts: list[str]) -> EventTable:
    preamble, cohorts = _split_cohorts(texts)
    for text in preamble:
        section.add(text)
    # Rows are matched by term, since the cohorts' lists are cut at different rows, and a term may repeat.
    rows: defaultdict[tuple[str, int], list[EventCount]] = defaultdict(list)
    row_ids: defaultdict[tuple[str, int], int] = defaultdict(section.new_row)
    for group, cohort in enumerate(cohorts):
        section.add(cohort.mark, [cohort.name], is_heading=True)
        seen: Counter[str] = Counter()
        for text in cohort.lines:
            event = parse_event(text)
            if event is None:
                section.add(text, [cohort.name])
                continue
            seen[event.term] += 1
            key = event.term, seen[event.term]
            line = section.add(text, [cohort.name], row=row_ids[key])
            rows[key].append(EventCount(group, event.affected, event.at_risk, line))
    return EventTable(
        groups=tuple(Group(cohort.name) for cohort in cohorts),
        rows=tuple(EventRow("serious", term or None, tuple(counts)) for (term, _), counts in rows.items()),
    )
