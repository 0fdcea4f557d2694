"""Finds the outcome, and the row of it, that a phrase names."""

import re
from collections.abc import Iterator
from functools import cached_property

from mgnet_ctr.arithmetic.arm_linking import ArmIndex
from mgnet_ctr.arithmetic.figures import Figure, Match, Series, shorten
from mgnet_ctr.arithmetic.lexicon import FALLS, IMPROVES, RISES, Kind
from mgnet_ctr.arithmetic.quantities import normalise
from mgnet_ctr.arithmetic.tokens import Token, Tokens, keys_of, names_in, tokenise
from mgnet_ctr.arithmetic.units import PERCENT, UNIT, unit_name
from mgnet_ctr.arithmetic.wording import concepts, stem
from mgnet_ctr.trials.tables import Measurement, Outcome, OutcomeRow
from mgnet_ctr.trials.trial import RESULTS, Trial

_PEOPLE = re.compile(r"participant|patient|subject|people|women|men\b|children|infant|responder")
_COUNTED = re.compile(rf"(?:(?:number|count) of )?(?:{_PEOPLE.pattern})s?")
_UNIT = re.compile(rf"(?<![\w/]){UNIT}")
_ROW_SIZES = re.compile(r"[(,;]?\s*\bn ?= ?\d[\d,;/ ]*\)?", re.IGNORECASE)
_CHANGE, _BASELINE = stem("change"), stem("baseline")
_MOVES = FALLS | RISES | IMPROVES
_ANY_OUTCOME = concepts("outcome endpoint score time mean analyzed event")
_SIZE_WORDS = concepts("analyzed analysis")
_KIND_WORDS = {
    "primary": concepts("primary main"),
    "secondary": concepts("secondary"),
    "baseline": concepts("baseline enrolled entry start characteristic old aged year"),
    "flow": concepts("flow reason because due early"),
}
_WEIGHTS = (1.0, 0.8, 0.35)
"""Of a word found in the title or the row's label, in the time frame or unit, and in the description."""


def _own_keys(text: str) -> frozenset[str]:
    return frozenset(token.key for token in tokenise(text) if token.key and token.kind in (Kind.NAME, Kind.NUMBER))


class OutcomeIndex:
    section = RESULTS

    def __init__(self, outcome: Outcome, trial: Trial) -> None:
        self.outcome, self._trial = outcome, trial
        self._title = keys_of(outcome.title)
        self._labels = [_ROW_SIZES.sub("", row.label) for row in outcome.rows]
        self._setting = keys_of(outcome.time_frame) | keys_of(outcome.unit) | keys_of(outcome.statistic)
        self._setting |= _KIND_WORDS.get(outcome.kind, frozenset())
        self.is_change = _CHANGE in self._title | keys_of(outcome.unit)
        self.keys = self._title.union(self._setting, *map(keys_of, self._labels))

    @cached_property
    def arms(self) -> ArmIndex:
        return ArmIndex(self.outcome.groups, self._trial)

    @cached_property
    def _description(self) -> frozenset[str]:
        return keys_of(self.outcome.description)

    @cached_property
    def _rows(self) -> list[tuple[frozenset[str], frozenset[str], Series]]:
        return [
            (keys_of(label), _own_keys(label), self._series(row, label))
            for row, label in zip(self.outcome.rows, self._labels, strict=True)
        ]

    def _name(self, group: int) -> str:
        title = self.outcome.groups[group].title
        return f"cohort {group + 1} ({shorten(title, 3)})" if self._trial.is_extract else shorten(title, 6)

    def _series(self, row: OutcomeRow, label: str) -> Series:
        figures = {cell.group: self._figure(cell, cell.value) for cell in row.measurements if cell.value is not None}
        title = re.sub(
            r"^(?:Participant flow: Overall Study|(?:Number|Percentage) of \w+ With)", "", self.outcome.title
        )
        return Series(", ".join(filter(None, (shorten(title, 12), shorten(label, 7)))), RESULTS, figures, self.outcome)

    @cached_property
    def _is_proportion(self) -> bool:
        values = [cell.value or 0 for row in self.outcome.rows for cell in row.measurements]
        return bool(re.search("proportion|probability", self.outcome.unit.lower())) and max(values, default=0) <= 1

    def _figure(self, cell: Measurement, value: float) -> Figure:
        name, unit, lines = self._name(cell.group), normalise(self.outcome.unit), (cell.line,)
        is_count = self.outcome.statistic.startswith("count of") or _COUNTED.fullmatch(unit)
        if is_count and value.is_integer() and value <= (cell.analysed or value):
            return Figure.of_people(name, value, cell.analysed, lines)
        scale = 100 if self._is_proportion else 1
        if self._is_proportion or re.search("percent|%", unit):
            is_share = _PEOPLE.search(f"{unit} {self.outcome.title.lower()}") and "mean" not in self.outcome.statistic
            unit, count = PERCENT, round(value * scale * cell.analysed / 100) if is_share and cell.analysed else None
        else:
            unit, count = unit_name(found[0]) if (found := _UNIT.search(unit)) else "", None
        lower, upper = (None if limit is None else limit * scale for limit in (cell.lower, cell.upper))
        return Figure(name, value * scale, unit, count, cell.analysed, lines, lower=lower, upper=upper)

    def matches(self, tokens: Tokens) -> list[Match]:
        if (
            names_in(tokens) & _SIZE_WORDS
            and names_in(tokens) - self._title <= _ANY_OUTCOME | _SIZE_WORDS | self._setting
        ):
            return list(self._match_sizes(tokens))
        return [self._match_row(tokens, *row) for row in self._rows if row[2].figures]

    def _match_sizes(self, tokens: Tokens) -> Iterator[Match]:
        for keys, own, series in self._rows:
            sizes = {
                group: Figure(figure.name, None, count=figure.size, lines=figure.lines, is_counted=True)
                for group, figure in series.figures.items()
                if figure.size is not None
            }
            match = self._match_row(tokens, keys, own, Series(f"Analysed for {series.label}", RESULTS, sizes))
            yield Match(match.series, match.score, match.unexplained - _SIZE_WORDS)

    def _match_row(self, tokens: Tokens, label: frozenset[str], own: frozenset[str], series: Series) -> Match:
        score, unexplained = 0.0, set()
        said = {token.key: token for token in tokens if token.key}
        is_change = self.is_change or _CHANGE in label
        for key, token in said.items():
            weight = self._weight(token, label)
            if not weight and key in _MOVES and is_change:
                weight = 1
            score += weight if token.kind is Kind.NAME else weight / 10
            if not weight and token.kind is Kind.NAME and key not in _ANY_OUTCOME:
                unexplained.add(key)
        unsaid = _own_keys(self.outcome.title) - said.keys() - _ANY_OUTCOME - {_CHANGE, _BASELINE}
        score -= 0.6 * len(unsaid) / (len(unsaid) + 4) + 0.5 * min(len(own - said.keys()), 3) ** 0.5
        if is_change and not said.keys() & (_MOVES | {_CHANGE}):
            score -= 0.5
        return Match((series,), score, frozenset(unexplained))

    def _weight(self, token: Token, label: frozenset[str]) -> float:
        # A row's own time point rules out the others that the time frame lists.
        is_other_time = token.quantity is not None and any(
            key.endswith((" week", " day", " hour")) and token.key.endswith((" week", " day", " hour")) for key in label
        )
        places = (label,) if is_other_time else (self._title | label, self._setting, self._description)
        keys = {token.key}
        if token.quantity is not None and token.quantity.unit:
            keys.add(f"{token.quantity.value:g}")  # "Weeks 8, 12 and 16"
        return next((weight for weight, place in zip(_WEIGHTS, places, strict=False) if keys & place), 0)
