"""Reads the values and analyses of one outcome or baseline measure, as lines and as numbers."""

import re
from collections.abc import Iterator, Sequence

from mgnet_ctr.trials.readers.record_fields import Fields, parse_count, parse_number
from mgnet_ctr.trials.readers.registry_markup import markup_text
from mgnet_ctr.trials.readers.section_builder import SectionBuilder
from mgnet_ctr.trials.readers.study.study_groups import GroupList, percentage
from mgnet_ctr.trials.tables import Analysis, Measurement, OutcomeRow

PEOPLE = re.compile(r"(?:(?:number|count) of )?(?:participant|subject|patient)s?", re.IGNORECASE)
P_VALUE = re.compile(r"(?:p ?)?(?P<relation>[<>]=?|[≤≥=])? ?(?P<number>.*)", re.IGNORECASE)
SIZES_IN_LABEL = re.compile(
    r"\bn ?= ?\d{1,9}(?: ?, ?(?:n ?= ?)?\d{1,9}){0,99}(?= ?(?:[):;]|$|, [^\W\d]))", re.IGNORECASE
)
RELATIONS = {None: "=", "≤": "<=", "≥": ">="}
HYPOTHESES = ("superiority", "non inferiority", "equivalence", "non inferiority or equivalence")
ANALYSIS_NOTES = (
    "groupDescription",
    "estimateComment",
    "pValueComment",
    "statisticalComment",
    "nonInferiorityComment",
    "ciLowerLimitComment",
    "ciUpperLimitComment",
    "otherAnalysisDescription",
)


def dispersion_of(measure: Fields) -> str:
    """Returns the dispersion type in one spelling, for both "Inter-Quartile Range" and INTER_QUARTILE_RANGE."""
    return measure.words("dispersionType").replace("inter quartile", "inter-quartile")


def count_text(count: int, total: int | None, units: str) -> str:
    if total and count <= total:
        return f"{count} of {total} {units} ({percentage(count, total)})"
    return f"{count} {units}"


def add_values(
    section: SectionBuilder, measure: Fields, columns: GroupList, headings: Sequence[str], module: Fields
) -> Iterator[OutcomeRow]:
    """Adds a line for each value of a measure, and yields its rows.

    A row's own denominators override the measure's, which override the module's.
    """
    units = (measure.text("denomUnitsSelected") or measure.text("typeUnitsAnalyzed") or "participants").lower()
    overall = _denominators(module, units) | _denominators(measure, units)
    statistic, unit, dispersion = measure.words("paramType"), measure.text("unitOfMeasure"), dispersion_of(measure)
    counts_units = statistic.startswith("count of") or (
        statistic == "number" and units == "participants" and PEOPLE.fullmatch(unit)
    )
    prefix = "" if statistic in ("", "number") or counts_units else f"{statistic} "
    for measured_class in measure.children("classes"):
        own = _denominators(measured_class, units)
        for category in measured_class.children("categories"):
            label = ", ".join(filter(None, (measured_class.text("title"), category.text("title"))))
            denominators = overall | (own or _denominators_in_label(label, columns.ids, overall))
            row, measurements = section.new_row(), []
            for cell in category.children("measurements"):
                group_id, written = cell.text("groupId"), cell.text("value") or "NA"
                group, analysed = columns.place(group_id), denominators.get(group_id)
                figures = _dispersion_figures(cell, dispersion)
                spread = _spread_text(dispersion, *figures)
                count = parse_count(written) if counts_units and not spread else None
                if count is not None and analysed and count <= analysed:
                    text = count_text(count, analysed, units)
                else:
                    text = f"{prefix}{written}{spread} {unit}".rstrip()
                    text += "" if analysed is None else f", {analysed} {units} analysed"
                text = with_notes(f"{label}: {text}" if label else text, cell, "comment")
                line = section.add(text, [*headings, columns.groups[group].title], row=row)
                limits = map(parse_number, figures)
                measurements.append(Measurement(group, written, parse_number(written), line, analysed, *limits))
            if measurements:
                yield OutcomeRow(label, tuple(measurements))


def add_analysis(section: SectionBuilder, analysis: Fields, columns: GroupList, headings: Sequence[str]) -> Analysis:
    groups = tuple(columns.place(group_id) for group_id in analysis.texts("groupIds"))
    p_value = P_VALUE.fullmatch(analysis.text("pValue"))
    assert p_value is not None  # The pattern takes any single line.
    relation = RELATIONS.get(p_value["relation"], p_value["relation"])
    hypothesis = analysis.words("nonInferiorityType").removesuffix(" legacy")
    parts = [
        _estimate_text(analysis),
        p_value["number"] and f"p {relation} {p_value['number']}",
        analysis.text("statisticalMethod") and f"method: {analysis.text('statisticalMethod')}",
        f"test of {hypothesis.replace('non ', 'non-')}" if hypothesis in HYPOTHESES else "",
    ]
    compared = " vs ".join(columns.groups[group].title for group in groups)
    text = f"Analysis{compared and ' of '}{compared}: {', '.join(filter(None, parts)) or 'no estimate given'}"
    return Analysis(
        groups,
        section.add(with_notes(text, analysis, *ANALYSIS_NOTES), headings),
        description=markup_text(analysis.raw("groupDescription")),
        p_value=parse_number(p_value["number"]),
        p_relation=relation,
        parameter=analysis.text("paramType"),
        estimate=analysis.number("paramValue"),
        confidence_level=analysis.number("ciPctValue"),
        lower=analysis.number("ciLowerLimit"),
        upper=analysis.number("ciUpperLimit"),
        spread=analysis.number("dispersionValue"),
        is_one_sided=analysis.words("ciNumSides") == "one sided",
        hypothesis=hypothesis,
        notes=with_notes("", analysis, *ANALYSIS_NOTES).removeprefix("; "),
    )


def with_notes(text: str, fields: Fields, *keys: str) -> str:
    notes = (markup_text(note) for key in keys if (note := fields.raw(key)))
    return "; ".join(dict.fromkeys([text, *filter(None, notes)]))


def _denominators(holder: Fields, units: str) -> dict[str, int | None]:
    return {
        count.text("groupId"): count.count("value")
        for denominator in holder.children("denoms")
        if (denominator.text("units").lower() or "participants") == units
        for count in denominator.children("counts")
    }


def _denominators_in_label(label: str, group_ids: list[str], overall: dict[str, int | None]) -> dict[str, int | None]:
    """Reads each group's denominator from a label such as "Week 4 (n=18, 20)", as older records give them."""
    found = SIZES_IN_LABEL.findall(label)
    sizes = [int(size) for size in re.findall(r"\d+", found[0])] if len(found) == 1 else []
    if len(sizes) != len(group_ids):
        return {}
    given = list(zip(group_ids, sizes, strict=True))
    return dict(given) if all(size <= (overall.get(group_id) or 0) for group_id, size in given) else {}


def _dispersion_figures(cell: Fields, dispersion: str) -> tuple[str, str, str]:
    """Returns (spread, lower, upper). Those that the dispersion type does not use are blank, as they may be stale."""
    if "range" in dispersion or "confidence" in dispersion:
        return "", cell.text("lowerLimit"), cell.text("upperLimit")
    return "" if dispersion in ("", "na") else cell.text("spread"), "", ""


def _spread_text(name: str, spread: str, lower: str = "", upper: str = "") -> str:
    if lower or upper:
        return f" ({name} {lower or 'NA'} to {upper or 'NA'})"
    return f" ({name or 'spread'} {spread})" if spread else ""


def _estimate_text(analysis: Fields) -> str:
    level = analysis.text("ciPctValue")
    sides = "one-sided " if analysis.words("ciNumSides") == "one sided" else ""
    interval = f"{sides}{level}{level and '% '}confidence interval"
    figures = (
        analysis.text("paramValue")
        + _spread_text(interval, "", analysis.text("ciLowerLimit"), analysis.text("ciUpperLimit"))
        + _spread_text(analysis.words("dispersionType"), analysis.text("dispersionValue"))
    )
    return figures and f"{analysis.text('paramType') or 'Estimate'} {figures.strip()}"
