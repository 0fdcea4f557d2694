"""Builds the Results section of a registry study: enrolment, outcomes, participant flow and baseline."""

from collections.abc import Iterator

from mgnet_ctr.trials.readers.record_fields import Fields, parse_count, parse_number
from mgnet_ctr.trials.readers.registry_markup import markup_text
from mgnet_ctr.trials.readers.section_builder import SectionBuilder
from mgnet_ctr.trials.readers.study.study_groups import GroupList
from mgnet_ctr.trials.readers.study.study_measures import (
    add_analysis,
    add_values,
    count_text,
    dispersion_of,
    with_notes,
)
from mgnet_ctr.trials.tables import Enrolment, Measurement, Outcome, OutcomeRow

KINDS = {"other pre specified": "other pre-specified", "post hoc": "post-hoc"}
PLANNED_KINDS = {"primaryOutcomes": "primary", "secondaryOutcomes": "secondary", "otherOutcomes": "other pre-specified"}
RESULT_TABLES = {
    "participantFlowModule": "periods",
    "baselineCharacteristicsModule": "measures",
    "outcomeMeasuresModule": "outcomeMeasures",
    "adverseEventsModule": "eventGroups",
}
FLOW = "Participant flow"
BASELINE = "Baseline characteristic"


def add_enrolment(section: SectionBuilder, protocol: Fields) -> Enrolment | None:
    enrolment = protocol.child("designModule").child("enrollmentInfo")
    count, kind = enrolment.count("count"), enrolment.words("type")
    if count is None:
        return None
    if kind == "estimated":
        line = section.add(f"Planned enrolment: {count} participants (a target; the number enrolled is not posted)")
    else:
        line = section.add(f"Enrolment: {count} participants" + (f" ({kind})" if kind else ""))
    return Enrolment(count, kind != "estimated", line)


def add_caveats(section: SectionBuilder, results: Fields) -> int | None:
    """Adds the study's caveats. If it has no results, adds a line that says so and returns that line's index."""
    caveats = results.child("moreInfoModule").child("limitationsAndCaveats")
    section.add_field("Limitations and caveats", markup_text(caveats.raw("description")))
    has_results = any(results.child(module).children(key) for module, key in RESULT_TABLES.items())
    return None if has_results else section.add("No results are posted for this study.")


def add_results(section: SectionBuilder, protocol: Fields, results: Fields) -> tuple[Outcome, ...]:
    outcomes = []
    for measure in results.child("outcomeMeasuresModule").children("outcomeMeasures"):
        kind = KINDS.get(measure.words("type"), measure.words("type"))
        outcomes.append(_add_outcome(section, measure, measure.text("title"), kind))
    if not outcomes:
        for key, kind in PLANNED_KINDS.items():
            planned = protocol.child("outcomesModule").children(key)
            outcomes += [_add_outcome(section, measure, measure.text("measure"), kind) for measure in planned]
    outcomes += _add_flow(section, results.child("participantFlowModule"))
    outcomes += _add_baseline(section, results.child("baselineCharacteristicsModule"))
    return tuple(outcomes)


def _add_outcome(section: SectionBuilder, measure: Fields, title: str, kind: str) -> Outcome:
    heading = f"{kind} outcome".strip().capitalize() + f": {title}"
    return _add_measure(section, measure, title, kind, heading, GroupList(measure.children("groups")), Fields(None))


def _add_baseline(section: SectionBuilder, module: Fields) -> Iterator[Outcome]:
    columns = GroupList(module.children("groups"))
    section.add_field("Baseline population", markup_text(module.raw("populationDescription")))
    for measure in module.children("measures"):
        title = measure.text("title")
        yield _add_measure(section, measure, title, "baseline", f"{BASELINE}: {title}", columns, module)


def _add_measure(
    section: SectionBuilder, measure: Fields, title: str, kind: str, heading: str, columns: GroupList, module: Fields
) -> Outcome:
    time_frame, description = measure.text("timeFrame"), markup_text(measure.raw("description"))
    line = section.add(
        f"{heading} (time frame: {time_frame})" if time_frame else heading, is_heading=kind == "baseline"
    )
    section.add_field("Description", description, [heading])
    population = markup_text(measure.raw("populationDescription"))
    section.add_field("Analysis population", population, [heading])
    headings = [heading, time_frame and f"Time frame: {time_frame}"]
    rows = tuple(add_values(section, measure, columns, headings, module))
    if not rows:
        section.add("No values are posted.", headings)
    analyses = tuple(add_analysis(section, analysis, columns, headings) for analysis in measure.children("analyses"))
    return Outcome(
        title,
        line,
        tuple(columns.groups),
        rows,
        analyses,
        kind=kind,
        description=description,
        population=population,
        time_frame=time_frame,
        unit=measure.text("unitOfMeasure"),
        statistic=measure.words("paramType"),
        dispersion=dispersion_of(measure),
    )


def _add_flow(section: SectionBuilder, module: Fields) -> Iterator[Outcome]:
    columns = GroupList(module.children("groups"))
    section.add_field("Recruitment", markup_text(module.raw("recruitmentDetails")), [FLOW])
    section.add_field("Before assignment", markup_text(module.raw("preAssignmentDetails")), [FLOW])
    for period in module.children("periods"):
        title = f"{FLOW}: {period.text('title') or 'Overall Study'}"
        line = section.add(title, is_heading=True)
        rows = tuple(_add_flow_rows(section, period, columns, title, module.words("typeUnitsAnalyzed")))
        yield Outcome(
            title,
            line,
            tuple(columns.groups),
            rows,
            kind="flow",
            unit="Participants",
            statistic="count of participants",
        )


def _add_flow_rows(
    section: SectionBuilder, period: Fields, columns: GroupList, title: str, units: str
) -> Iterator[OutcomeRow]:
    """Adds and yields one period's rows of participant flow. "Started" is the denominator of the rows after it."""
    steps = [(step.text("type"), step, "achievements") for step in period.children("milestones")]
    steps += [
        (f"Not completed, reason: {step.text('type')}", step, "reasons") for step in period.children("dropWithdraws")
    ]
    started: dict[int, int | None] = {}
    for name, step, cells_key in steps:
        label = name.capitalize() if name.isupper() else name
        row, measurements = section.new_row(), []
        for cell in step.children(cells_key):
            group, written = columns.place(cell.text("groupId")), cell.text("numSubjects") or "NA"
            count, total = parse_count(written), started.get(group)
            text = f"{label}: {written if count is None else count_text(count, total, 'participants')}"
            if units and cell.has("numUnits"):
                text += f", {cell.text('numUnits')} {units}"
            text = with_notes(with_notes(text, step, "comment"), cell, "comment")
            line = section.add(text, [title, columns.groups[group].title], row=row)
            measurements.append(Measurement(group, written, parse_number(written), line, total))
            if label == "Started":
                started[group] = count
        if measurements:
            yield OutcomeRow(label, tuple(measurements))
