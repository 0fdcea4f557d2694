"""Finds the adverse events that a phrase names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from mgnet_ctr.arithmetic.abbreviations import Abbreviations
from mgnet_ctr.arithmetic.arm_linking import ArmIndex
from mgnet_ctr.arithmetic.figures import Figure, Match, Series
from mgnet_ctr.arithmetic.lexicon import FILLERS, Kind
from mgnet_ctr.arithmetic.near_words import near_keys
from mgnet_ctr.arithmetic.organ_systems import ORGAN_SYSTEMS, looks_like_condition
from mgnet_ctr.arithmetic.tokens import (
    Tokens,
    is_time,
    keys_of,
    names_in,
    of_kind,
    says,
    split_at,
    text_of,
    texts_of,
    time_keys,
)
from mgnet_ctr.trials.search.synonyms import EVENTS
from mgnet_ctr.trials.search.wording import concepts, plain_tokens, stem
from mgnet_ctr.trials.tables import EventRow, Group
from mgnet_ctr.trials.trial import ADVERSE_EVENTS, Trial

_SERIOUS, _NONSERIOUS, _OTHER, _DEATH = map(stem, ("serious", "nonserious", "other", "death"))
_GENERAL = concepts("adverse event serious nonserious other allcause episode toxicity")
_ADVERSE_EVENT = concepts("adverse event")
_ANOTHER_EVENT = concepts("like febrile upper lower increased decreased")
UNLISTED = "unlisted"
"""The doubt about words that are not in the table: they may describe an event that is."""
_PADDING = concepts("nos disorder condition illness symptom syndrome disease")
_KNOWN_EVENTS = frozenset(concepts(line.partition(":")[0]) for line in EVENTS.splitlines())
_TOTAL_LABELS = {"serious": "Any serious adverse event", "other": "Any non-serious adverse event", "death": "Deaths"}


@dataclass(frozen=True, slots=True)
class Term:
    kind: str
    keys: frozenset[str]
    organ_system: frozenset[str]
    text: str
    series: Series


class EventIndex:
    section = ADVERSE_EVENTS

    def __init__(self, trial: Trial, abbreviations: Abbreviations) -> None:
        self._is_extract = trial.is_extract
        self._table = trial.tables.events
        self.arms = ArmIndex(self._titled_groups(trial), trial, abbreviations)
        self.terms = [self._term(row) for row in self._table.rows if row.term]
        self._totals = {row.kind: self._series(row) for row in self._table.rows if not row.term}
        self._time_frame = keys_of(self._table.time_frame)
        self._by_key: defaultdict[str, list[Term]] = defaultdict(list)
        for term in self.terms:
            for key in term.keys:
                self._by_key[key].append(term)
        self.keys = frozenset(self._by_key) | _GENERAL | {_DEATH}

    def _titled_groups(self, trial: Trial) -> Sequence[Group]:
        """An extract's event lists have no titles; its arms stand in the same order."""
        arms = [arm.group for arm in trial.tables.arms]
        return arms if self._is_extract and len(arms) == len(self._table.groups) else self._table.groups

    def _series(self, row: EventRow) -> Series:
        if self._is_extract:
            label = row.term or "Any adverse event"
        elif row.term:
            label = f"{row.term} (serious)" if row.kind == "serious" else row.term
        else:
            label = _TOTAL_LABELS[row.kind]
        figures = {
            count.group: Figure.of_people(self.arms.name(count.group), count.affected, count.at_risk, (count.line,))
            for count in row.counts
            if count.affected is not None and count.at_risk != 0
        }
        return Series(label, ADVERSE_EVENTS, (self._zeros if self._is_extract and row.term else {}) | figures)

    @cached_property
    def _zeros(self) -> dict[int, Figure]:
        """What an extract says of an event that it does not list."""
        return {
            count.group: Figure.of_people(self.arms.name(count.group), 0, count.at_risk, ())
            for row in reversed(self._table.rows)
            for count in row.counts
            if count.at_risk
        }

    def _term(self, row: EventRow) -> Term:
        text = row.term or ""
        keys = keys_of(text) - _PADDING - FILLERS
        return Term(row.kind, keys, keys_of(row.organ_system), text, self._series(row))

    def kinds_named(self, tokens: Tokens) -> tuple[str, ...]:
        """The tables that a phrase may mean, the likelier first."""
        names = names_in(tokens)
        if self._is_extract or (_SERIOUS in names - {_NONSERIOUS} and _NONSERIOUS not in names):
            return ("serious",)
        return ("other",) if names & {_NONSERIOUS, _OTHER} else ("other", "serious")

    def is_general(self, tokens: Tokens) -> bool:
        """Whether a phrase speaks of adverse events without naming one."""
        return bool(names_in(tokens) - {_OTHER}) and names_in(tokens) <= _GENERAL

    def matches(self, tokens: Tokens) -> list[Match]:
        timely = [token for token in tokens if is_time(token) and {token.key, *time_keys(token)} & self._time_frame]
        matches = self._matches(tuple(token for token in tokens if token not in timely))
        return [replace(match, score=match.score + 0.7 * len(timely)) for match in matches]

    def _matches(self, tokens: Tokens) -> list[Match]:
        kinds = self.kinds_named(tokens)
        if self.is_general(tokens):
            return list(self._match_totals(kinds, len(names_in(tokens))))
        if not names_in(tokens) - _GENERAL - _PADDING:
            return []
        whole = list(self._match_event(tokens, kinds))
        items = [item for item in split_at(tokens, Kind.AND, Kind.OR, Kind.COMMA) if names_in(item) - _GENERAL]
        if len(items) < 2 or any(
            not match.unexplained and "not listed" not in match.series[0].label for match in whole
        ):
            return whole or list(self._match_total_with_doubts(tokens, kinds))
        firsts = [next(self._match_event(item, kinds), None) for item in items]
        found = [match for match in firsts if match]
        if len(found) < len(items):
            return whole
        unexplained = frozenset().union(*(match.unexplained for match in found))
        series, score = tuple(match.series[0] for match in found), sum(match.score for match in found)
        return [Match(series, score, unexplained, is_sure=any(match.is_sure for match in found))]

    def _match_totals(self, kinds: tuple[str, ...], words: int) -> Iterator[Match]:
        totals = [self._totals[kind] for kind in kinds if kind in self._totals]
        if len(totals) > 1:
            # Those with any event number between the larger total and the sum of both.
            totals = [self._combined("Any adverse event", totals, how) for how in ("largest", "sum")]
        return (Match((total,), words + (0.5 if len(kinds) == 1 else -0.5)) for total in totals)

    def _match_total_with_doubts(self, tokens: Tokens, kinds: tuple[str, ...]) -> Iterator[Match]:
        """The totals, for "serious adverse events in smokers"."""
        names = names_in(tokens)
        if names >= _ADVERSE_EVENT and len(doubts := names - _GENERAL) < 3 and not self._is_extract:
            yield from (replace(match, unexplained=doubts) for match in self._match_totals(kinds, len(names - doubts)))

    def _match_event(self, tokens: Tokens, kinds: tuple[str, ...]) -> Iterator[Match]:
        names = frozenset(self._respelled(key) for key in names_in(tokens) - _PADDING)
        words = names - _GENERAL
        score = len(names) + 0.5
        if words == {_DEATH} and "death" in self._totals:
            yield Match((self._totals["death"],), score)
            return
        near = list({id(term): term for key in sorted(words) for term in self._by_key.get(key, ())}.values())
        near = [term for term in near if term.kind in kinds]
        wider = [term for term in near if words <= term.keys]
        has_zeros = self._is_extract and bool(self._zeros)
        if same := [term for term in near if term.keys - _GENERAL == words]:
            yield from self._match_terms(same, tokens, kinds, score)
            if says(tokens, "related", "associated") and len(wider) > len(same):
                yield from self._match_family(f"{same[0].text} and related events", wider, score + 0.5)
        elif not _is_inflammation(tokens) and (members := self._of_organ_system(words, kinds)):
            yield from self._match_family(f"{members[0]} events", members[1], score)
        elif wider:
            yield from self._match_wider(wider, words, tokens, kinds, score)
        elif has_zeros and _names_condition(tokens, words):
            doubt = {key for term in near if term.keys <= words for key in words - term.keys}
            doubt |= {key for key in words if near_keys(key, self._by_key) or _is_part_of(key, self._by_key)}
            # "Low hemoglobin" is anemia, but may be listed as "Hemoglobin".
            doubt |= self._by_key.keys() & set(plain_tokens(" ".join(texts_of(tokens, words)))[-1:]) - words
            yield Match((self._unlisted(tokens, words),), len(names), frozenset(doubt))
        elif within := [term for term in near if term.keys <= names]:
            longest = max(within, key=lambda term: len(term.keys)).keys
            for match in self._match_terms([term for term in within if term.keys == longest], tokens, kinds, 0):
                is_sure = len(words - longest) <= len(longest) + 1
                yield replace(match, score=len(longest), unexplained=words - longest, is_sure=is_sure)
        elif has_zeros and len(words) < 5:
            is_a_name = says(tokens, "case", "cases", "instances", "no", "none", "not") and len(words) < 4
            guess = replace(self._unlisted(tokens, words), is_guess=True)
            yield Match((guess,), 0, frozenset({UNLISTED}), is_sure=is_a_name)
        elif _DEATH in words and "death" in self._totals:
            yield Match((self._totals["death"],), 1, words - {_DEATH}, is_sure=len(words) < 4)

    def _unlisted(self, tokens: Tokens, words: frozenset[str]) -> Series:
        return Series(f"{' '.join(texts_of(tokens, words)).capitalize()} (not listed)", ADVERSE_EVENTS, self._zeros)

    def _match_wider(
        self, terms: list[Term], words: frozenset[str], tokens: Tokens, kinds: tuple[str, ...], score: float
    ) -> Iterator[Match]:
        """The terms that hold the words and more, as "lumbar vertebral fracture" holds "lumbar fracture"."""
        missing = terms[0].keys - words
        if self._is_extract:
            is_doubtful = len(terms) == 1 and (missing & _ANOTHER_EVENT or len(words) > 1)
            for match in self._match_family(", ".join(term.text for term in terms[:3]), terms, score):
                yield replace(match, unexplained=missing if is_doubtful else frozenset())
        elif len({term.keys for term in terms}) == 1:
            doubt = frozenset() if len(words) > 1 == len(missing) and not missing & _ANOTHER_EVENT else missing
            for match in self._match_terms(terms, tokens, kinds, score - 1):
                yield replace(match, unexplained=doubt, is_sure=len(words) > len(missing))

    def _match_terms(self, terms: list[Term], tokens: Tokens, kinds: tuple[str, ...], score: float) -> Iterator[Match]:
        # A table may hold both "Neutropenia" and "Neutrophil count decreased": the wording decides.
        said = set(plain_tokens(text_of(tokens)))
        terms = [term for term in terms if said.issuperset(plain_tokens(term.text))] or terms
        terms = sorted(terms, key=lambda term: kinds.index(term.kind))
        for term in terms:
            yield Match((term.series,), score, is_fallback=term.kind != terms[0].kind)
        if len(terms) > 1:
            both = self._combined(terms[0].text, [term.series for term in terms], "sum")
            yield Match((both,), score, is_fallback=True)

    def _match_family(self, label: str, terms: list[Term], score: float) -> Iterator[Match]:
        # One patient may have several of the events.
        for how in ("sum", "largest") if len(terms) > 1 else ("sum",):
            yield Match((self._combined(label.capitalize(), [term.series for term in terms], how),), score - 0.5)

    def _of_organ_system(self, words: frozenset[str], kinds: tuple[str, ...]) -> tuple[str, list[Term]] | None:
        for name, (called, events) in ORGAN_SYSTEMS.items():
            if words and all(re.fullmatch(f"{called}|system", word) for word in words) and words != {"system"}:
                members = [
                    term
                    for term in self.terms
                    if term.kind in kinds
                    and any(
                        re.search(called if term.organ_system else events, key)
                        for key in term.organ_system or term.keys
                    )
                ]
                return (name, members) if members or (self._is_extract and self._zeros) else None
        return None

    def _combined(self, label: str, rows: Sequence[Series], how: str) -> Series:
        figures = dict(self._zeros) if self._is_extract else {}
        for group in sorted({group for row in rows for group in row.figures}):
            parts = [row.figures[group] for row in rows if group in row.figures]
            counts = [part.count or 0 for part in parts]
            count = min(sum(counts), parts[0].size or sum(counts)) if how == "sum" else max(counts)
            lines = tuple(line for part in sorted(parts, key=lambda part: -(part.count or 0)) for line in part.lines)
            figures[group] = Figure.of_people(parts[0].name, count, parts[0].size, lines)
        if len(rows) > 1 and not self._is_extract:
            label += " (at most)" if how == "sum" else " (at least)"
        return Series(label, ADVERSE_EVENTS, figures)

    def _respelled(self, key: str) -> str:
        if key in self.keys or len(key) < 7:
            return key
        found = process.extractOne(key, list(self._by_key), scorer=DamerauLevenshtein.distance, score_cutoff=1)
        return str(found[0]) if found else key


def _is_inflammation(tokens: Tokens) -> bool:
    """Hepatitis has the stem of "hepatic", but is one event."""
    return any(token.text.endswith("itis") for token in tokens)


def _is_part_of(key: str, keys: Iterable[str]) -> bool:
    """Whether "sepsis" may be the listed "urosepsis"."""
    return len(key) > 4 and any(key in other for other in keys if other != key)


def _names_condition(tokens: Tokens, words: frozenset[str]) -> bool:
    """Whether the words are an event's own name, so that not finding it means something."""
    if words in _KNOWN_EVENTS or words == {_DEATH}:
        return True
    named = [token for token in of_kind(tokens, Kind.NAME) if token.key in words]
    is_one_run = len(named) <= 4 and text_of(named) in text_of(tokens)
    is_medical = any(looks_like_condition(token.text) for token in named) or says(tokens, "syndrome")
    return is_one_run and is_medical and not says(tokens, "related")
