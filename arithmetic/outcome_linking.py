"""Finds the outcome, and the row of it, that a phrase names."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from mgnet_ctr.arithmetic.abbreviations import Abbreviations
from mgnet_ctr.arithmetic.arm_linking import ArmIndex
from mgnet_ctr.arithmetic.figures import Figure, Match, Series
from mgnet_ctr.arithmetic.lexicon import BASELINE, CHANGE, FALLS, IMPROVES, MOVES, NOT, RISES, Kind
from mgnet_ctr.arithmetic.near_words import near_keys
from mgnet_ctr.arithmetic.outcome_rows import Row, own_keys, read_rows, row_labels
from mgnet_ctr.arithmetic.quantities import normalise
from mgnet_ctr.arithmetic.tokens import Token, Tokens, is_time, keys_of, names_in, of_kind, says, time_keys, tokenise
from mgnet_ctr.arithmetic.units import PERCENT, POINTS, TIMES, UNIT, unit_name
from mgnet_ctr.arithmetic.wording import concepts
from mgnet_ctr.trials.tables import Outcome
from mgnet_ctr.trials.trial import RESULTS, Trial

_ANY_OUTCOME = concepts("outcome endpoint score time analyzed event scale analysis")
_WEAK = _ANY_OUTCOME | concepts("baseline mean median primary secondary day week month year hour daily start")
"""Words that fit too many outcomes to identify one."""
_MUST_BE_SAID = concepts("duration drugrelated discontinuation free serious severe severity") | {NOT}
"""An outcome with such a word in its title is another measure than the one without."""
_QUALIFIERS = concepts("partial complete stable grade severe mild major minor")
_COUNTED_IN = ("analysed", "analyzed", "evaluable", "included", "includes")
_SIZE_WORDS = concepts("analyzed analysis")
_MEAN, _PRIMARY = concepts("mean"), concepts("primary main")
_KIND_WORDS = {
    "primary": _PRIMARY,
    "secondary": concepts("secondary"),
    "baseline": concepts("baseline enrolled entry start characteristic recruited"),
    "flow": concepts("flow reason because due led early leave left withdrew withdrawn withdrawal discontinued stopped"),
}
_IN_NAME, _IN_SETTING, _NEAR_NAME, _IN_DESCRIPTION = 1.0, 0.9, 0.8, 0.4
"""How well a word is accounted for: by the title or row, the time frame or unit, a word like it, the description."""


def _wordings(text: str) -> frozenset[str]:
    """The keys, and "acr20" for "ACR 20"."""
    tokens = [token for token in tokenise(text) if token.key]
    joined = (first.text + second.text for first, second in pairwise(tokens) if second.text.isdigit())
    return keys_of(text).union(joined, (word for word in concepts(text) if word.isalpha()))


def _initials(text: str) -> frozenset[str]:
    letters = "".join(word[0] for word in re.findall(r"[a-z]+", text.lower()) if word not in ("of", "the", "in"))
    return frozenset(letters[start : start + size] for size in (2, 3, 4) for start in range(len(letters) - size + 1))


class OutcomeIndex:
    section = RESULTS

    def __init__(self, outcome: Outcome, trial: Trial, abbreviations: Abbreviations) -> None:
        self.outcome, self.arms = outcome, ArmIndex(outcome.groups, trial, abbreviations)
        self._expanded = abbreviations.expanded
        title = "" if outcome.title == "Participant flow: Overall Study" else outcome.title
        self._title, self._names = (
            self._expanded(_wordings(title)),
            own_keys(re.sub(r"\(.*?\)|^Participant flow", "", title)),
        )
        self._setting = keys_of(outcome.time_frame) | _wordings(outcome.unit) | keys_of(outcome.statistic)
        self._setting |= _KIND_WORDS.get(outcome.kind, frozenset())
        self._in_rows = self._expanded(frozenset().union(*map(keys_of, row_labels(outcome))))
        self.keys = self._title | self._setting | self._in_rows

    @cached_property
    def _description(self) -> frozenset[str]:
        return _wordings(self.outcome.description) | _initials(self.outcome.title)

    @cached_property
    def _too_common(self) -> frozenset[str]:
        return _WEAK | MOVES | self.arms.drugs

    @cached_property
    def _rows(self) -> list[Row]:
        return [replace(row, keys=self._expanded(row.keys)) for row in read_rows(self.outcome, self.arms)]

    def matches(self, tokens: Tokens) -> list[Match]:
        said = {token.key: token for token in tokens if token.key}
        names = names_in(tokens)
        near = {key: near_keys(key, self.keys) for key in names}
        is_of_change = bool(said.keys() & MOVES)
        rows = [row for row in self._rows if is_of_change or not row.is_derived]
        if names & _SIZE_WORDS and names - self._title <= _ANY_OUTCOME | _SIZE_WORDS | self._setting:
            if any(token.key == "particip" for token in tokens) and says(tokens, *_COUNTED_IN):
                rows = list(_sizes(rows))
        return [self._match_row(tokens, said, near, row) for row in rows]

    def _match_row(self, tokens: Tokens, said: dict[str, Token], near: dict[str, set[str]], row: Row) -> Match:
        weights = {key: self._weight(token, near.get(key, set()), row) for key, token in said.items()}
        names = {key: weights[key] for key in near}
        score = sum(names.values()) + sum(weight for key, weight in weights.items() if key not in names) / 20
        unexplained = {key for key, weight in names.items() if not weight and key not in _ANY_OUTCOME}
        named = self._title | row.keys
        anchors = sum(
            bool(key in named or near[key] & named) and key not in self._too_common and said[key].quantity is None
            for key in names
        )
        covered = said.keys() | {key for token in said.values() for key in time_keys(token)}
        covered = covered.union(*near.values()) - {NOT} | ({NOT} if NOT in own_keys(" ".join(names)) else set())
        covered = set(self._expanded(covered))
        covered |= FALLS if covered & FALLS else RISES if covered & RISES else set()
        unsaid, unsaid_in_row = (
            self._names - covered - _WEAK - {CHANGE} - (self._in_rows if len(self._rows) > 1 else frozenset()),
            row.names - covered - {CHANGE},
        )
        is_primary = self.outcome.kind == "primary"
        is_by_role = bool(is_primary and said.keys() & _PRIMARY and said.keys() & concepts("outcome endpoint"))
        doubts = (unsaid & _MUST_BE_SAID if len(self._rows) == 1 else frozenset()) | unsaid_in_row & _MUST_BE_SAID
        # A word that another row holds was said to choose that row.
        doubts |= {
            key for key in names if key in self._in_rows - row.keys - _WEAK - MOVES and unsaid_in_row - row.times
        }
        described = {key for key, weight in names.items() if weight == _IN_DESCRIPTION} - _WEAK
        if len(described) > (1 if anchors else 0) and not self.arms.is_extract:
            doubts |= described
        unexplained |= described & _QUALIFIERS if unsaid else set()
        if row.series.is_change and not said.keys() & MOVES:
            doubts |= {CHANGE}
        if self.arms.is_extract:
            # An extract has one outcome, so a statement need hardly name it.
            is_sure = anchors >= len(unexplained) / 3
            doubts = doubts & {NOT} if anchors or says(tokens, "results") else frozenset({"outcome"})
        elif is_by_role:
            is_sure, doubts = len(unexplained) <= anchors + 1, doubts - {CHANGE}
        else:
            is_sure = bool(anchors) and len(unexplained) <= (anchors + 1 if not unsaid else anchors / 2 + 0.5)
        if self.outcome.kind in ("baseline", "flow"):
            is_sure = (
                is_sure
                and len(unexplained) < 2
                and bool(
                    of_kind(tokens, Kind.NUMBER, Kind.MORE, Kind.LESS, Kind.HIGHEST)
                    or (self.outcome.kind == "baseline" and not unexplained and len(tokens) < 8)
                )
            )
        if not _suits(tokens, row.series):
            doubts, is_sure = doubts | {"unit"}, is_sure and self.arms.is_extract
        return Match(
            (row.series,),
            score + len(doubts) / 4 - row.is_derived / 10,
            frozenset(unexplained | doubts),
            is_sure=is_sure,
            unsaid=unsaid | unsaid_in_row,
            is_primary=is_primary,
            is_vague=bool(unsaid_in_row - row.times - _WEAK) and unsaid_in_row >= row.names - row.times - self._title,
        )

    def _weight(self, token: Token, near: set[str], row: Row) -> float:
        keys = {token.key, *time_keys(token)}
        name = (
            row.series.row
            if token.quantity and token.quantity.relation == "="
            else f"{self.outcome.title} {row.series.row}"
        )
        if token.quantity and _is_opposed(token, name):
            return 0
        if (
            (row.times - {BASELINE} or keys & self._in_rows)
            and token.quantity
            and is_time(token)
            and len(self._rows) > 1
        ):
            # A row's own time point rules out the others that the time frame lists.
            is_of_name = token.quantity.unit == "minute" and keys & self._title
            return _IN_NAME if keys & row.keys or is_of_name else 0
        if token.key == BASELINE and len(self._rows) > 1 and self.outcome.kind != "baseline":
            return _IN_NAME if BASELINE in row.keys or row.series.is_change else 0
        if row.times == {BASELINE} and token.quantity and is_time(token) and not row.series.is_change:
            return _IN_NAME * (token.quantity.unit == "minute" and bool(keys & self._title))
        if keys & row.keys or (token.key in MOVES and row.series.is_change):
            return _IN_NAME
        if keys & self._title:
            return _IN_SETTING if token.key in self._in_rows else _IN_NAME
        if token.quantity and token.quantity.relation == "<" and not keys & self._title:
            return 0
        if keys & self._setting or (token.key in _MEAN and "median" in self.outcome.statistic and token.text != "mean"):
            return _IN_SETTING
        if near & (self._title | row.keys | self._setting) or any(
            token.key in way and way & (self._title | row.keys) for way in (FALLS, RISES)
        ):
            return _NEAR_NAME
        is_of_other_row = token.key in self.keys or token.key in MOVES - IMPROVES or token.key in ("mean", "median")
        return _IN_DESCRIPTION * (not is_of_other_row and bool(keys & self._description))


def _is_opposed(token: Token, name: str) -> bool:
    """Whether "under 65" meets a name that says "65 or over", or that gives no ceiling."""
    side = token.quantity.relation[0] if token.quantity else ""
    sides = {other.quantity.relation[0] for other in tokenise(name) if other.quantity and other.key == token.key}
    if side == "=":
        return bool(sides) and sides <= {">"}
    is_window = token.text.startswith(("within", "up to", "over"))
    return (
        side not in sides
        and (bool(sides - {"="}) or side == "<")
        and not (is_window and is_time(token) and sides <= {"=", "<"})
    )


def _sizes(rows: list[Row]) -> Iterator[Row]:
    for row in rows:
        sizes = {
            group: Figure(figure.name, None, count=figure.size, lines=figure.lines, is_counted=True)
            for group, figure in row.series.figures.items()
            if figure.size is not None
        }
        if sizes:
            yield replace(row, series=Series(f"Analysed for {row.series.label}", RESULTS, sizes))


def _suits(tokens: Tokens, series: Series) -> bool:
    """Whether the row is in the units that are spoken of."""
    unit = next(iter(series.figures.values())).unit
    is_relative = of_kind(tokens, Kind.MORE, Kind.LESS, Kind.P_VALUE, Kind.RATIO, Kind.SIGNIFICANT)
    stated = [token.quantity for token in of_kind(tokens, Kind.NUMBER) if token.quantity and token.quantity.unit]
    name = normalise(f"{series.outcome.unit} {series.outcome.title}") if series.outcome and stated and not unit else ""
    written = {unit_name(found) for found in re.findall(rf"(?<![a-z]){UNIT}", name)}
    return all(
        quantity.unit == TIMES
        or (quantity.unit in (PERCENT, POINTS) and (unit == PERCENT or is_relative))
        or (quantity.in_unit(unit) if unit else quantity.unit in written)
        for quantity in stated
    )
