"""Finds the outcome, and the row of it, that a phrase names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from mgnet_ctr.arithmetic.abbreviations import Abbreviations
from mgnet_ctr.arithmetic.arm_linking import ArmIndex
from mgnet_ctr.arithmetic.figures import Figure, Match, Series
from mgnet_ctr.arithmetic.lexicon import BASELINE, CHANGE, FALLS, IMPROVES, MOVES, NOT, PEOPLE, PREDICATES, RISES, Kind
from mgnet_ctr.arithmetic.near_words import near_keys
from mgnet_ctr.arithmetic.outcome_rows import Row, own_keys, read_rows, row_labels
from mgnet_ctr.arithmetic.quantities import normalise
from mgnet_ctr.arithmetic.tokens import Token, Tokens, is_time, keys_of, names_in, of_kind, says, time_keys, tokenise
from mgnet_ctr.arithmetic.units import PERCENT, POINTS, TIMES, UNIT, unit_name
from mgnet_ctr.trials.search.wording import concepts
from mgnet_ctr.trials.tables import Outcome
from mgnet_ctr.trials.trial import RESULTS, Trial

_ANY_OUTCOME = concepts("outcome endpoint score time analyzed event scale analysis")
_WEAK = _ANY_OUTCOME | concepts("baseline mean median primary secondary day week month year hour daily start")
_WEAK |= concepts("continuous categorical customized")
"""Words that fit too many outcomes to identify one."""
_MUST_BE_SAID = concepts("duration drugrelated discontinuation free serious severe severity") | {NOT}
"""An outcome with such a word in its title is another measure than the one without."""
_QUALIFIERS = concepts("partial complete stable grade severe mild major minor")
_COUNTED_IN = ("analysed", "analyzed", "evaluable", "included", "includes")
_SIZE_WORDS = concepts("analyzed analysis")
_PRIMARY, _ENDPOINT = concepts("primary main"), concepts("outcome endpoint")
_LEAVING = concepts("leave left withdrew withdrawn withdrawal discontinued stopped losttofollowup")
_NOT_COMPLETED = concepts("not completed")
_KIND_WORDS = {
    "primary": _PRIMARY,
    "secondary": concepts("secondary"),
    "baseline": concepts("baseline enrolled entry start characteristic recruited"),
    "flow": _LEAVING | concepts("flow reason because due led early"),
}
_IN_NAME, _IN_SETTING, _NEAR_NAME, _IN_DESCRIPTION = 1.0, 0.9, 0.8, 0.4
"""How well a word is accounted for: by the title or row, the time frame or unit, a word like it, the description."""


@dataclass(frozen=True, slots=True)
class _Phrase:
    tokens: Tokens
    said: dict[str, Token]
    near: dict[str, set[str]]
    """For each name said, the outcome's words that are like it."""
    covered: frozenset[str]
    """All the keys that count as said."""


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
        is_of_sizes = names & _SIZE_WORDS and names - self._title <= _ANY_OUTCOME | _SIZE_WORDS | self._setting
        if is_of_sizes and PEOPLE in said and says(tokens, *_COUNTED_IN):
            rows = list(_sizes(rows))
        covered = said.keys() - {NOT} | own_keys(" ".join(names)) & {NOT}
        covered = covered.union(*near.values(), *map(time_keys, tokens))
        covered |= FALLS if covered & FALLS else RISES if covered & RISES else set()
        covered |= _NOT_COMPLETED if self.outcome.kind == "flow" and names & _LEAVING else set()
        phrase = _Phrase(tokens, said, near, self._expanded(covered))
        return [self._match_row(phrase, row) for row in rows]

    def _match_row(self, phrase: _Phrase, row: Row) -> Match:
        said, near = phrase.said, phrase.near
        weights = {key: self._weight(token, near.get(key, set()), row) for key, token in said.items()}
        score = sum(weight if key in near else weight / 20 for key, weight in weights.items())
        named = self._title | row.keys
        anchors = sum(
            bool(key in named or near[key] & named) and key not in self._too_common and said[key].quantity is None
            for key in near
        )
        unsaid_in_row = row.names - phrase.covered - {CHANGE}
        unsaid = self._names - phrase.covered - _WEAK - {CHANGE} - (self._in_rows if len(self._rows) > 1 else set())
        described = {key for key in near if weights[key] == _IN_DESCRIPTION} - _WEAK
        unexplained = {key for key in near if not weights[key]} - _ANY_OUTCOME
        unexplained |= described & _QUALIFIERS if unsaid else set()
        doubts = self._doubts(phrase, row, unsaid, unsaid_in_row)
        is_primary = self.outcome.kind == "primary"
        if self.arms.is_extract:
            # An extract has one outcome, so a statement need hardly name it.
            is_sure = anchors >= len(unexplained) / 3
            doubts = doubts & {NOT} if anchors or says(phrase.tokens, "results") else {"outcome"}
        else:
            is_by_role = bool(is_primary and said.keys() & _PRIMARY and said.keys() & _ENDPOINT)
            room = anchors + 1 if is_by_role or not unsaid else anchors / 2 + 0.5
            is_sure = bool(anchors or is_by_role) and len(unexplained) <= room
            doubts -= {CHANGE} if is_by_role else set()
            doubts |= described if len(described) > bool(anchors) else set()
        if self.outcome.kind in ("baseline", "flow"):
            # Their rows bear everyday words, such as "completed".
            is_sure = (
                is_sure
                and len(unexplained) < 2
                and bool(
                    of_kind(phrase.tokens, *PREDICATES, Kind.THAN)
                    or says(phrase.tokens, "many")
                    or len(phrase.tokens) < 8
                )
            )
        if not _suits(phrase.tokens, row.series):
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

    def _doubts(self, phrase: _Phrase, row: Row, unsaid: frozenset[str], unsaid_in_row: frozenset[str]) -> set[str]:
        """Signs that another measure was meant, though every word is found."""
        doubts = set((unsaid | unsaid_in_row if len(self._rows) == 1 else unsaid_in_row) & _MUST_BE_SAID)
        if unsaid_in_row - row.times:  # A word that another row holds was said to choose that row.
            doubts |= phrase.near.keys() & self._in_rows - row.keys - _WEAK - MOVES
        if row.series.is_change and not phrase.said.keys() & MOVES:
            doubts.add(CHANGE)
        return doubts

    def _weight(self, token: Token, near: set[str], row: Row) -> float:
        keys = {token.key, *time_keys(token)}
        if token.quantity and _is_opposed(token, self.outcome.title, row.series.row):
            return 0
        is_time_of_a_row = len(self._rows) > 1 and (row.times - {BASELINE} or keys & self._in_rows)
        if (
            token.quantity
            and is_time(token)
            and (is_time_of_a_row or (row.times == {BASELINE} and not row.series.is_change))
        ):
            # A row's own time point rules out the others that the time frame lists, but not a "6-minute walk".
            return _IN_NAME if keys & row.keys or (token.quantity.unit == "minute" and keys & self._title) else 0
        if token.key == BASELINE and len(self._rows) > 1 and self.outcome.kind != "baseline":
            return _IN_NAME if BASELINE in row.keys or row.series.is_change else 0
        if keys & row.keys or (token.key in MOVES and row.series.is_change):
            return _IN_NAME
        if keys & self._title:
            return _IN_SETTING if token.key in self._in_rows else _IN_NAME
        if token.quantity and token.quantity.relation == "<":
            return 0
        if keys & self._setting:
            return _IN_SETTING
        if near & (self._title | row.keys | self._setting) or any(
            token.key in way and way & (self._title | row.keys) for way in (FALLS, RISES)
        ):
            return _NEAR_NAME
        is_of_other_row = token.key in self.keys or token.key in MOVES - IMPROVES or token.key in ("mean", "median")
        return _IN_DESCRIPTION * (not is_of_other_row and bool(keys & self._description))


def _is_opposed(token: Token, title: str, label: str) -> bool:
    """Whether "under 65" meets a name that says "65 or over", or that gives no ceiling."""
    side = token.quantity.relation[0] if token.quantity else ""
    name = label if side == "=" else f"{title} {label}"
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
