"""Finds the outcome, and the row of it, that a phrase names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from mgnet_ctr.arithmetic.arm_linking import ArmIndex
from mgnet_ctr.arithmetic.figures import Figure, Match, Series, shorten
from mgnet_ctr.arithmetic.lexicon import FALLS, IMPROVES, RISES, Kind
from mgnet_ctr.arithmetic.quantities import normalise
from mgnet_ctr.arithmetic.tokens import Token, Tokens, is_time, keys_of, names_in, of_kind, time_keys, tokenise
from mgnet_ctr.arithmetic.units import PERCENT, POINTS, TIMES, UNIT, unit_name
from mgnet_ctr.arithmetic.wording import concepts, stem
from mgnet_ctr.trials.tables import Measurement, Outcome, OutcomeRow
from mgnet_ctr.trials.trial import RESULTS, Trial

_PEOPLE = re.compile(r"participant|patient|subject|people|women|men\b|children|infant|responder")
_COUNTED = re.compile(rf"(?:(?:number|count) of )?(?:{_PEOPLE.pattern})s?")
_ROW_SIZES = re.compile(r"[(,;]?\s*\bn ?= ?\d[\d,;/ ]*\)?", re.IGNORECASE)
_PREAMBLE = re.compile(r"^Participant flow:(?: Overall Study)?|(?:Number|Percentage) of \w+ With| From Baseline", re.I)
_CHANGE, _BASELINE = stem("change"), stem("baseline")
_MOVES = FALLS | RISES | IMPROVES | {_CHANGE}
_ANY_OUTCOME = concepts("outcome endpoint score time mean analyzed event scale")
_WEAK = _ANY_OUTCOME | concepts("baseline median primary secondary day week month year hour daily start")
"""Words that fit too many outcomes to identify one."""
_MUST_BE_SAID = concepts("duration related leading discontinuation free serious")
"""An outcome with such a word in its title is another measure than the one without."""
_SIZE_WORDS = concepts("analyzed analysis")
_KIND_WORDS = {
    "primary": concepts("primary main"),
    "secondary": concepts("secondary"),
    "baseline": concepts("baseline enrolled entry start characteristic"),
    "flow": concepts("flow reason because due early leave left withdrew withdrawn withdrawal discontinued stopped"),
}
_WEIGHTS = (1.0, 0.8, 0.35)
"""Of a word found in the title or the row's label, in the time frame or unit, and in the description."""


@dataclass(frozen=True, slots=True)
class Row:
    series: Series
    keys: frozenset[str]
    names: frozenset[str]
    """The keys that tell it from the outcome's other rows."""
    has_time: bool


def _own_keys(text: str) -> frozenset[str]:
    kinds = (Kind.NAME, Kind.NUMBER, Kind.NOT)
    return frozenset(token.key for token in tokenise(text) if token.key and token.kind in kinds)


def _unit_of(text: str) -> str:
    """The unit, if the whole text or a bracket in it is one: "beats per minute" is not minutes."""
    parts = (part.strip() for part in re.split(r"[()]", text))
    return next((unit_name(part) for part in parts if re.fullmatch(UNIT, part)), "")


class OutcomeIndex:
    section = RESULTS

    def __init__(self, outcome: Outcome, trial: Trial) -> None:
        self.outcome, self.arms = outcome, ArmIndex(outcome.groups, trial)
        title = "" if outcome.title == "Participant flow: Overall Study" else outcome.title
        self._title, self._names = keys_of(title), _own_keys(re.sub(r"\(.*?\)|^Participant flow", "", title))
        self._labels = [_ROW_SIZES.sub("", row.label) for row in outcome.rows]
        self._setting = keys_of(outcome.time_frame) | keys_of(outcome.unit) | keys_of(outcome.statistic)
        self._setting |= _KIND_WORDS.get(outcome.kind, frozenset())
        self.keys = self._title.union(self._setting, *map(keys_of, self._labels))

    @cached_property
    def _description(self) -> frozenset[str]:
        return keys_of(self.outcome.description)

    @cached_property
    def _rows(self) -> list[Row]:
        names = [_own_keys(label) for label in self._labels]
        common = frozenset.intersection(*names)
        return [
            Row(self._series(row, label), keys_of(label), own - common, any(map(is_time, tokenise(label))))
            for row, label, own in zip(self.outcome.rows, self._labels, names, strict=True)
        ]

    def _series(self, row: OutcomeRow, label: str) -> Series:
        figures = {cell.group: self._figure(cell, cell.value) for cell in row.measurements if cell.value is not None}
        title = _PREAMBLE.sub("", self.outcome.title)
        title = re.sub(r" \(.*?\)", "", title) if len(title.split()) > 10 else title
        is_change = _CHANGE in keys_of(label) or (
            _CHANGE in self._title | keys_of(self.outcome.unit) and _BASELINE not in keys_of(label)
        )
        name = ", ".join(filter(None, (shorten(title, 11), shorten(label, 7))))
        return Series(name, RESULTS, figures, self.outcome, label, is_change)

    @cached_property
    def _is_proportion(self) -> bool:
        values = [cell.value or 0 for row in self.outcome.rows for cell in row.measurements]
        return bool(re.search("proportion|probability", self.outcome.unit.lower())) and max(values, default=0) <= 1

    def _figure(self, cell: Measurement, value: float) -> Figure:
        name, unit, lines = self.arms.name(cell.group), normalise(self.outcome.unit), (cell.line,)
        if self.arms.is_extract:
            name += f" ({shorten(self.outcome.groups[cell.group].title, 4)})"
        is_count = self.outcome.statistic.startswith("count of") or _COUNTED.fullmatch(unit)
        if is_count and value.is_integer() and value <= (cell.analysed or value):
            return Figure.of_people(name, value, cell.analysed, lines)
        scale = 100 if self._is_proportion else 1
        if self._is_proportion or re.search("percent|%", unit):
            is_share = _PEOPLE.search(f"{unit} {self.outcome.title.lower()}") and "mean" not in self.outcome.statistic
            unit, count = PERCENT, round(value * scale * cell.analysed / 100) if is_share and cell.analysed else None
        else:
            unit, count = _unit_of(unit), None
        lower, upper = (None if limit is None else limit * scale for limit in (cell.lower, cell.upper))
        return Figure(name, value * scale, unit, count, cell.analysed, lines, lower=lower, upper=upper)

    def matches(self, tokens: Tokens) -> list[Match]:
        names = names_in(tokens)
        if names & _SIZE_WORDS and names - self._title <= _ANY_OUTCOME | _SIZE_WORDS | self._setting:
            return list(self._match_sizes(tokens))
        return [self._match_row(tokens, row) for row in self._rows if row.series.figures]

    def _match_sizes(self, tokens: Tokens) -> Iterator[Match]:
        for row in self._rows:
            sizes = {
                group: Figure(figure.name, None, count=figure.size, lines=figure.lines, is_counted=True)
                for group, figure in row.series.figures.items()
                if figure.size is not None
            }
            series = Series(f"Analysed for {row.series.label}", RESULTS, sizes)
            if sizes:
                match = self._match_row(tokens, replace(row, series=series))
                yield replace(match, unexplained=match.unexplained - _SIZE_WORDS)

    def _match_row(self, tokens: Tokens, row: Row) -> Match:
        score, unexplained, anchors = 0.0, set(), 0
        said = {token.key: token for token in tokens if token.key}
        for key, token in said.items():
            weight = self._weight(token, row) or float(key in _MOVES and row.series.is_change)
            score += weight if token.kind is Kind.NAME else weight / 10
            if token.kind is Kind.NAME:
                anchors += weight == 1 and key not in _WEAK and token.quantity is None and key in self.keys
                unexplained |= set() if weight or key in _ANY_OUTCOME else {key}
        said_keys = said.keys() | {key for token in said.values() for key in time_keys(token)}
        unsaid = self._names - said_keys - _WEAK - {_CHANGE}
        score -= len(unsaid) / (len(unsaid) + 4) + 0.5 * min(len(row.names - said_keys), 3) ** 0.5
        score += 0.1 * (self.outcome.kind == "primary")
        is_primary = self.outcome.kind == "primary" and {"primari"} < said.keys() & concepts("primary outcome endpoint")
        is_sure = bool(anchors or is_primary) and len(unexplained) <= (anchors + 1 if not unsaid else anchors / 2)
        if self.arms.is_extract:
            return Match((row.series,), score, frozenset(unexplained), is_sure=anchors >= len(unexplained) / 3)
        doubts = (unsaid & _MUST_BE_SAID if len(self._rows) == 1 else frozenset()) | (row.names - said_keys) & {"not"}
        if row.series.is_change and not said.keys() & _MOVES and not is_primary:
            doubts |= {_CHANGE}
        if self.outcome.kind in ("baseline", "flow"):
            is_sure = is_sure and not unexplained and bool(of_kind(tokens, Kind.NUMBER, Kind.MORE, Kind.LESS))
        if not _suits(tokens, row.series):
            score, is_sure = score - 1, False
        return Match((row.series,), score + len(doubts) / 2, frozenset(unexplained | doubts), is_sure=is_sure)

    def _weight(self, token: Token, row: Row) -> float:
        # A row's own time point rules out the others that the time frame lists.
        is_other_time = row.has_time and is_time(token) and len(self._rows) > 1
        places = (row.keys,) if is_other_time else (self._title | row.keys, self._setting, self._description)
        keys = {token.key, *time_keys(token)}
        return next((weight for weight, place in zip(_WEIGHTS, places, strict=False) if keys & place), 0)


def _suits(tokens: Tokens, series: Series) -> bool:
    """Whether the row is in the units that are spoken of."""
    unit = next(iter(series.figures.values())).unit
    is_relative = of_kind(tokens, Kind.MORE, Kind.LESS, Kind.P_VALUE, Kind.RATIO, Kind.SIGNIFICANT)
    stated = [token.quantity for token in of_kind(tokens, Kind.NUMBER) if token.quantity and token.quantity.unit]
    return bool(is_relative) or all(
        quantity.unit == TIMES or (unit == PERCENT if quantity.unit in (PERCENT, POINTS) else quantity.in_unit(unit))
        for quantity in stated
    )
