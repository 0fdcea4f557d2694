"""An outcome's rows as series of figures, with the changes from baseline that they imply."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mgnet_ctr.arithmetic.arm_linking import ArmIndex
from mgnet_ctr.arithmetic.figures import Figure, Series, shorten
from mgnet_ctr.arithmetic.lexicon import BASELINE, CHANGE, FALLS, NOT, Kind
from mgnet_ctr.arithmetic.quantities import Quantity, normalise
from mgnet_ctr.arithmetic.tokens import is_time, keys_of, tokenise
from mgnet_ctr.arithmetic.units import PERCENT, UNIT, unit_name
from mgnet_ctr.trials.search.wording import concepts
from mgnet_ctr.trials.tables import Measurement, Outcome
from mgnet_ctr.trials.trial import RESULTS

_PEOPLE = re.compile(r"participant|patient|subject|people|women|men\b|children|infant|responder")
_COUNTED = re.compile(rf"(?:(?:number|count) of )?(?:{_PEOPLE.pattern})s?(?: with .*)?")
_ROW_SIZES = re.compile(r"[(,;]?\s*\bn ?= ?\d[\d,;/ ]*\)?", re.IGNORECASE)
_PREAMBLE = re.compile(
    r"^Participant flow:(?: Overall Study)?|(?:The )?(?:Number|Percentage) of \w+ With(?: an?)?\b| From Baseline", re.I
)
_NO_NEWS = concepts("yes overall total post after treatment end")


@dataclass(frozen=True, slots=True)
class Row:
    series: Series
    keys: frozenset[str]
    names: frozenset[str]
    """The keys that tell it from the outcome's other rows."""
    times: frozenset[str]
    is_derived: bool = False


def own_keys(text: str) -> frozenset[str]:
    """The words that a name cannot lose, with one key for every kind of denial."""
    return frozenset(
        NOT if token.kind is Kind.NOT or token.text in ("no", "non") else token.key
        for token in tokenise(text)
        if token.key and token.kind in (Kind.NAME, Kind.NUMBER, Kind.NOT) and token.quantity != Quantity(1, ">=")
    )


def row_labels(outcome: Outcome) -> list[str]:
    return [_ROW_SIZES.sub("", row.label) for row in outcome.rows]


def read_rows(outcome: Outcome, arms: ArmIndex) -> list[Row]:
    labels = row_labels(outcome)
    names = [own_keys(label) for label in labels]
    common = frozenset.intersection(*names) - {NOT}
    values = [cell.value or 0 for row in outcome.rows for cell in row.measurements]
    scale = 100 if re.search("proportion|probability", outcome.unit.lower()) and max(values, default=0) <= 1 else 1
    title = _PREAMBLE.sub("", outcome.title)
    title = shorten(re.sub(r" \(.*?\)", "", title) if len(title.split()) > 10 else title, 11)
    is_of_change = CHANGE in keys_of(outcome.title) | keys_of(outcome.unit) or outcome.time_frame.startswith("Change")
    is_of_change |= "from baseline" in outcome.time_frame.lower() and min(values, default=0) < 0
    is_ratio = re.search(r"\bratio\b|fold", outcome.unit, re.IGNORECASE) and min(values, default=0) > 0
    rows = []
    for row, label, own in zip(outcome.rows, labels, names, strict=True):
        figures = {
            c.group: _figure(c, c.value * scale, scale, outcome, arms) for c in row.measurements if c.value is not None
        }
        keys, times = keys_of(label) | own, frozenset(token.key for token in tokenise(label) if is_time(token))
        is_change = CHANGE in keys or (is_of_change and BASELINE not in keys)
        is_change = is_change and not is_ratio and all(figure.count is None for figure in figures.values())
        series = Series(
            ", ".join(filter(None, (title, shorten(label, 7)))), RESULTS, figures, outcome, label, is_change
        )
        rows += [Row(series, keys, own - common - _NO_NEWS, times)] * bool(figures)
    return rows + list(_changes(rows))


def _changes(rows: list[Row]) -> Iterator[Row]:
    starts = {row.names - row.times: row for row in rows if BASELINE in row.times and not row.series.is_change}
    for row in rows:
        start = starts.get(row.names - row.times)
        if start is None or BASELINE in row.times or row.series.is_change:
            continue
        figures = {
            group: Figure(end.name, round(end.value - first.value, 9), end.unit, lines=end.lines + first.lines)
            for group, end in row.series.figures.items()
            if (first := start.series.figures.get(group)) and end.value is not None and first.value is not None
        }
        series = replace(row.series, label=f"{row.series.label}, change from baseline", figures=figures, is_change=True)
        if figures:
            yield replace(row, series=series, keys=row.keys | {BASELINE}, is_derived=True)


def states_falls(series: Series) -> bool:
    """Whether a positive number already means a fall, as under the title "Reduction in pain"."""
    if series.outcome is None:
        return False
    is_reversed = re.search(
        r"(?<!post.)\bbaseline[\w ]{0,20} minus(?!.{0,20}baseline)", series.outcome.description, re.IGNORECASE
    )
    return bool(is_reversed or keys_of(f"{series.outcome.title} {series.row}") & FALLS)


def _unit_of(text: str) -> str:
    """The unit, if the whole text or a bracket in it is one: "beats per minute" is not minutes."""
    parts = [part.strip() for part in re.split(r"[()]", text)]
    parts = parts[:1] if " per " in parts[0] and "/" not in text else parts
    return next((unit_name(part) for part in parts if re.fullmatch(UNIT, part)), "")


def _figure(cell: Measurement, value: float, scale: int, outcome: Outcome, arms: ArmIndex) -> Figure:
    name, unit, lines = arms.name(cell.group), normalise(outcome.unit), (cell.line,)
    if arms.is_extract:
        name += f" ({shorten(outcome.groups[cell.group].title, 4)})"
    is_count = outcome.statistic.startswith("count of") or _COUNTED.fullmatch(unit)
    if is_count and value.is_integer() and 0 <= value <= (cell.analysed or value):
        return Figure.of_people(name, value, cell.analysed, lines)
    if scale != 1 or re.search("percent|%", unit):
        is_share = _PEOPLE.search(f"{unit} {outcome.title.lower()}") and not re.search("me[ad]", outcome.statistic)
        is_share = is_share and 0 <= value <= 100
        unit, count = PERCENT, round(value * cell.analysed / 100) if is_share and cell.analysed else None
    else:
        unit, count = "" if re.search(r"\bratio\b", unit) else _unit_of(unit), None
    lower, upper = (None if limit is None else limit * scale for limit in (cell.lower, cell.upper))
    return Figure(name, value, unit, count, cell.analysed, lines, lower=lower, upper=upper, is_proportion=scale != 1)
