"""Builds rows from a trial's outcomes, analyses, participant flow, baseline and adverse events."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from mgnet_ctr.arithmetic.checks.significance import is_significant
from mgnet_ctr.arithmetic.linking.cells import ArmName, Cell, Origin, Row, RowKind
from mgnet_ctr.arithmetic.linking.contrast_cells import CHANGE
from mgnet_ctr.arithmetic.linking.rows.arm_cells import count_behind, count_cells, total_cells, written
from mgnet_ctr.arithmetic.linking.rows.text_rows import text_cells
from mgnet_ctr.statements.claims.figure import Part
from mgnet_ctr.statements.claims.typography import plain
from mgnet_ctr.statements.claims.units import PERCENT, UNIT, unit_name
from mgnet_ctr.statements.query import LineKey, Role
from mgnet_ctr.trials.readers.study.study_measures import PEOPLE, SIZES_IN_LABEL
from mgnet_ctr.trials.search.wording import concepts
from mgnet_ctr.trials.tables import Analysis, Group, Measurement, Outcome
from mgnet_ctr.trials.trial import ADVERSE_EVENTS, RESULTS, Trial

# What the registry's own terms mean, after its definitions of them.
STARTED = "participants enrolled, randomized or assigned"
NOT_COMPLETED = "discontinued, withdrew"
EVENT_TOTALS = {"serious": "Serious adverse events", "other": "Non-serious adverse events", "death": "Deaths"}
CONTROL_SIGNS = (
    r"\bcontrol|no intervention",
    "placebo|sham",
    "comparator|usual|standard",
    r"\b(?:only|alone|off|without)\b",
)
TESTED = "intervention experimental active treated drug medicine device"
"""What writers call an arm that is not the control."""
KINDS = {"flow": RowKind.FLOW, "baseline": RowKind.BASELINE}
BASELINE = concepts("baseline")
RANKS = {"primary": 1, "secondary": 2}
_DECIMALS = re.compile(r"-?\d*\.(\d+)")


def table_rows(trial: Trial, role: Role) -> Iterator[Row]:
    tables = trial.tables
    if (enrolment := tables.enrolment) and enrolment.is_actual:
        line = LineKey(role, RESULTS, enrolment.line)
        cell = Cell(Part.AMOUNT, enrolment.count, str(enrolment.count), (line,), (0,), counts_people=True)
        yield Row(RowKind.SIZES, "Enrolled", line, frozenset(), concepts(STARTED), arms=(_total(role),), cells=[cell])
    for outcome in tables.outcomes:
        yield from _outcome_rows(trial, role, outcome)
    yield from _event_rows(trial, role)


def _total(role: Role) -> ArmName:
    return ArmName("all arms", concepts("across both combined"), trial=role)


@lru_cache(maxsize=1024)
def _words(text: str) -> frozenset[str]:
    return concepts(text)


def _arm_names(trial: Trial, role: Role, groups: Sequence[Group]) -> tuple[ArmName, ...]:
    """Returns the table's columns, and adds one for the total if there are several and none is a total."""
    names = []
    protocol = {arm.group.title.casefold(): arm for arm in trial.tables.arms}
    kinds = [f"{group.title.lower()} {getattr(protocol.get(group.title.casefold()), 'kind', '')}" for group in groups]
    # Records often type both arms as comparators, so use the clearest sign of a control that only some arms have.
    sign = next(
        (sign for sign in CONTROL_SIGNS if 0 < sum(bool(re.search(sign, kind)) for kind in kinds) < len(kinds)),
        CONTROL_SIGNS[0],
    )
    for place, group in enumerate(groups):
        arm = protocol.get(group.title.casefold())
        if trial.is_extract and not group.description and place < len(trial.tables.arms):
            arm = trial.tables.arms[place]  # An extract's event tables only number their cohorts.
        described = " ".join([group.description[:300], *((arm.group.title, *arm.interventions) if arm else ())])
        described += " control comparison comparator" if re.search(sign, kinds[place]) else f" {TESTED}"
        described += " combination" * bool(re.search(r"\+|\b(?:plus|and|with)\b", group.title.lower()))
        words = frozenset() if re.fullmatch(r"Cohort \d", group.title) else _words(group.title)
        names.append(
            _total(role) if group.is_total else ArmName(group.title, words, _words(described), role, place + 1)
        )
    has_total = len(groups) < 2 or any(group.is_total for group in groups)
    return (*names, *(() if has_total else (_total(role),)))


def _with_total(row: Row) -> Row:
    total = next((place for place, arm in enumerate(row.arms) if not arm.position), None)
    present = list(dict.fromkeys(cell.arms[0] for cell in row.cells if cell.arms and cell.origin is not Origin.HEADING))
    if total is not None and total not in present and len(present) > 1:
        row.cells += list(total_cells(row.cells, present, total))
    return row


def _outcome_rows(trial: Trial, role: Role, outcome: Outcome) -> Iterator[Row]:
    line, arms = LineKey(role, RESULTS, outcome.line), _arm_names(trial, role, outcome.groups)
    kind = KINDS.get(outcome.kind, RowKind.OUTCOME)
    title = "" if kind is RowKind.FLOW else outcome.title
    details = f"{outcome.title} {outcome.time_frame}"
    detail_words = concepts(f"{details} {outcome.unit} {outcome.statistic} {outcome.dispersion} {outcome.kind}")
    shared = [*_heading_cells(outcome.title, line), *_heading_cells(outcome.time_frame, line)]
    shared += [
        cell._replace(arms=(place,))
        for place, arm in enumerate(arms)
        for cell in _heading_cells(arm.title, line)
        if cell.part is Part.DOSE
    ]
    if kind is RowKind.OUTCOME and not trial.is_extract:
        shared.append(Cell(Part.OUTCOME_RANK, RANKS.get(outcome.kind, 3), f"a {outcome.kind} outcome", (line,)))
        detail_words |= concepts("outcome end point endpoint")
    template = Row(kind, title, line, frozenset(), concepts(title), detail_words, arms, shared, outcome.statistic)
    template.described = concepts(f"{outcome.description[:600]} {outcome.population[:200]}")
    if not outcome.rows:
        yield template
    for posted in outcome.rows:
        label = re.sub(r" ?\(\W*\)", "", SIZES_IN_LABEL.sub("", posted.label))
        row = replace(template, name=", ".join(filter(None, (title, label))), label=concepts(label))
        own = list(_heading_cells(label, line))
        has_own_time = any(cell.part is Part.TIME for cell in own)
        row.cells = [cell for each in posted.measurements for cell in _value_cells(each, outcome, role)]
        row.cells += own + [cell for cell in shared if not (has_own_time and cell.part is Part.TIME)]
        if kind is RowKind.FLOW:
            _name_flow_row(row, label, outcome.title)
        if row.label == BASELINE and CHANGE not in row.title:
            template = replace(template, baseline=row)
        yield _with_total(row)
    for analysis in outcome.analyses:
        own_line = LineKey(role, RESULTS, analysis.line)
        described = analysis.description if len(analysis.description) < 120 else ""
        yield replace(
            template,
            kind=RowKind.ANALYSIS,
            label=concepts(described),
            details=detail_words | concepts(f"{analysis.parameter} {analysis.hypothesis} confidence interval p value"),
            cells=[*_analysis_cells(analysis, own_line, trial), *text_cells(analysis.notes, own_line), *shared],
            statistic=analysis.parameter.lower(),
        )


def _name_flow_row(row: Row, label: str, period: str) -> None:
    if label == "Started":
        row.kind, row.label, row.title = RowKind.SIZES, frozenset(), concepts(STARTED)
    elif label.startswith("Not completed"):
        row.label, row.title = concepts(label.partition("reason:")[2]), concepts(NOT_COMPLETED)
        row.details |= concepts(label)
    if not period.endswith("Overall Study"):
        row.name = f"{label} ({period.partition(': ')[2]})"


def _heading_cells(text: str, line: LineKey) -> Iterator[Cell]:
    return (cell._replace(origin=Origin.HEADING) for cell in text_cells(text, line))


def _step(text: str) -> float:
    return 10.0 ** -len(text.partition(".")[2])


@lru_cache(maxsize=256)
def _unit(posted: str) -> str:
    text = plain(posted)
    if re.search("percent|%", text) and not re.search(r"per \d", text):
        return PERCENT
    found = re.search(rf"(?<![\w/-]){UNIT}", text)
    return (
        unit_name(found[0]) if found and not re.search(r"(?:per|/) ?(?:\d+ )?(?:\w+ )?$", text[: found.start()]) else ""
    )


def _value_cells(posted: Measurement, outcome: Outcome, role: Role) -> Iterator[Cell]:
    lines, size = (LineKey(role, RESULTS, posted.line),), posted.analysed
    if posted.value is None:
        return
    counts_people = outcome.statistic.startswith("count of") or PEOPLE.fullmatch(outcome.unit)
    if counts_people and posted.value.is_integer() and posted.value >= 0 and posted.spread is None:
        yield from count_cells(int(posted.value), size, posted.group, lines)
        return
    unit = _unit(outcome.unit)
    text = f"{posted.written}%" if unit == PERCENT else f"{posted.written} {outcome.unit[:40]}".strip()
    cell = Cell(
        Part.SHARE if unit == PERCENT else Part.AMOUNT,
        posted.value,
        text,
        lines,
        (posted.group,),
        _step(posted.written),
        unit,
    )
    yield cell
    if re.search("proportion|probability", outcome.unit.lower()) and 0 <= posted.value <= 1:
        cell = cell._replace(
            part=Part.SHARE, value=100 * cell.value, step=100 * cell.step, unit=PERCENT, origin=Origin.DERIVED
        )
        yield cell
    if size:
        yield Cell(Part.SIZE, size, f"{size} analysed", lines, cell.arms, counts_people=True)
        if cell.unit == PERCENT and outcome.statistic in ("number", "") and cell.value >= 0:
            yield from count_behind(cell, size)
    limits = f"{written(posted.lower)} to {written(posted.upper)}"
    scale = 100 if cell.origin is Origin.DERIVED else 1
    for part, value in ((Part.SPREAD, posted.spread), (Part.LOWER, posted.lower), (Part.UPPER, posted.upper)):
        if value is not None:
            shown = f"{text} ({outcome.dispersion} {written(value) if part is Part.SPREAD else limits})"
            yield cell._replace(
                part=part, value=value * scale, text=shown, step=min(cell.step, scale * _step(written(value)))
            )
    if outcome.dispersion[:1].isdigit() and (level := re.match(r"\d+(?:\.\d+)?", outcome.dispersion)):
        yield Cell(Part.LEVEL, float(level[0]), outcome.dispersion, lines, cell.arms, unit=PERCENT)


def _analysis_cells(analysis: Analysis, line: LineKey, trial: Trial) -> Iterator[Cell]:
    # A float forgets its trailing zeros, so the posted precision is read from the line.
    posted = trial.sections[RESULTS].lines[analysis.line].text
    steps = {float(found[0]): 10.0 ** -len(found[1]) for found in _DECIMALS.finditer(posted)}
    estimate = f"{analysis.parameter[:40] or 'estimate'} {written(analysis.estimate)}"
    level = "" if analysis.confidence_level is None else f"{written(analysis.confidence_level)}% "
    interval = f"{level}CI {written(analysis.lower)} to {written(analysis.upper)}"
    for part, value, text in (
        (Part.ESTIMATE, analysis.estimate, estimate),
        (Part.LOWER, analysis.lower, interval),
        (Part.UPPER, analysis.upper, interval),
        (Part.LEVEL, analysis.confidence_level, interval),
        (Part.SPREAD, analysis.spread, f"{estimate} ± {written(analysis.spread)}"),
    ):
        if value is not None:
            yield Cell(
                part, value, text, (line,), analysis.groups, steps.get(value, 1 if part is not Part.LEVEL else 0)
            )
    if (p := analysis.p_value) is not None:
        text = f"p {analysis.p_relation} {written(analysis.p_value)}"
        yield Cell(Part.P_VALUE, p, text, (line,), analysis.groups, steps.get(p, 0), relation=analysis.p_relation)
    if verdict := is_significant(analysis):
        yield Cell(Part.SIGNIFICANCE, verdict[0], verdict[1], (line,), analysis.groups, origin=Origin.DERIVED)


def _event_rows(trial: Trial, role: Role) -> Iterator[Row]:
    events = trial.tables.events
    arms = _arm_names(trial, role, events.groups)
    for event in events.rows:
        counts = [count for count in event.counts if count.affected is not None and count.at_risk != 0]
        if not counts:
            continue
        cells = [
            cell
            for count in counts
            for cell in count_cells(
                count.affected or 0, count.at_risk, count.group, (LineKey(role, ADVERSE_EVENTS, count.line),)
            )
        ]
        kind_name = "Adverse events" if trial.is_extract else EVENT_TOTALS[event.kind]
        line = cells[0].lines[0]
        if event.term:
            name = f"{event.term} (serious)" if event.kind == "serious" and not trial.is_extract else event.term
            details = _words(f"{kind_name} {event.organ_system}")
            row = Row(RowKind.EVENT, name, line, concepts(event.term), details=details, arms=arms, cells=cells)
        else:
            details = _words("total any cause all" + " serious" * trial.is_extract)
            row = Row(
                RowKind.EVENT_TOTAL, kind_name, line, concepts(kind_name), details=details, arms=arms, cells=cells
            )
        if event.kind == "other" and not event.term and events.frequency_threshold:
            row.remark = f"only a floor, since events under {written(events.frequency_threshold)}% are not listed"
            row.cells = [
                cell if cell.part is Part.SIZE else cell._replace(relation=">=")
                for cell in cells
                if cell.origin is not Origin.COMPLEMENT
            ]
        yield _with_total(row)
