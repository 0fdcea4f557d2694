"""Finds which groups of a table a phrase names: by number, title, drug, dose or role."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from mgnet_ctr.arithmetic.abbreviations import Abbreviations
from mgnet_ctr.arithmetic.figures import shorten
from mgnet_ctr.arithmetic.lexicon import Kind
from mgnet_ctr.arithmetic.near_words import near_keys
from mgnet_ctr.arithmetic.tokens import Token, Tokens, is_dose, keys_of, names_in, says, tokenise
from mgnet_ctr.trials.search.wording import concepts
from mgnet_ctr.trials.tables import Arm, Group
from mgnet_ctr.trials.trial import INTERVENTION, Trial

Mention = tuple[int, ...]
"""The groups that one name fits. Empty where it names a group that the table lacks."""

_INACTIVE = concepts("placebo sham vehicle")
_CONTROL = concepts("control comparator")
_ACTIVE = concepts("active experimental intervention drug test")
_PERIODS = concepts("extension open label crossover cross long term period phase switched")
_ALONE = concepts("alone monotherapy only")
_COMBINED = concepts("combination combined")
_JOINERS = ("+", "/", "plus", "with", "of", "at", "the", "(", ")", "dose", "doses", "then", "followed", "by", "to")
_BEFORE_ARM = ("on", "with", "after", "given", "taking", "receiving", "received", "to", "than", "versus", "under", "as")
_AFTER_ARM = concepts("arm recipient treated user participant")
_ADDED = re.compile(r"\+|:| - | plus | and ", re.IGNORECASE)
_USUAL_CARE = re.compile(
    r"(?:usual|standard(?: of)?|best supportive) care|treatment as usual|wait.?list", re.IGNORECASE
)
_LATER = re.compile(r"switch|extension|open.label|cross(?:ed)?.?over|follow.up|long.term", re.IGNORECASE)
_OTHER_NAMES = re.compile(r"\(also called ([^)]*)\)")


@dataclass(frozen=True, slots=True)
class Division:
    mentions: tuple[Mention, ...]
    rest: Tokens
    guesses: frozenset[str]
    """The words that were found only in the groups' descriptions."""


def _title_keys(text: str) -> frozenset[str]:
    return frozenset(token.key for token in tokenise(text) if token.kind in (Kind.NAME, Kind.NUMBER, Kind.COHORT))


def _is_the_trial(after_name: Tokens) -> bool:
    """In "the Drugx trial", unlike "the Drugx study arm", the drug names no group."""
    return says(after_name[:1], "trial", "study") and not any(token.key == "arm" for token in after_name[1:])


def narrowed(mentions: Sequence[Mention], others: Sequence[Mention]) -> tuple[Mention, ...]:
    """Names that overlap speak of the groups that both fit: "on placebo in the first period"."""
    results = []
    for mention in mentions:
        for other in others:
            mention = tuple(place for place in mention if place in other) or mention
        results.append(mention)
    return tuple(dict.fromkeys(results))


class ArmIndex:
    def __init__(self, groups: Sequence[Group], trial: Trial, abbreviations: Abbreviations) -> None:
        self.groups, self._trial, self._abbreviations = groups, trial, abbreviations
        self.is_extract = trial.is_extract
        self.total = next((place for place, group in enumerate(groups) if group.is_total), None)
        self.places = tuple(place for place in range(len(groups)) if place != self.total)
        self._titles = {place: _title_keys(groups[place].title) for place in self.places}
        self._title_words = frozenset().union(*self._titles.values())

    def name(self, place: int) -> str:
        return f"cohort {place + 1}" if self.is_extract else shorten(self.groups[place].title, 7)

    @cached_property
    def _given(self) -> frozenset[str]:
        names = (name for arm in self._trial.tables.arms for name in arm.interventions)
        return frozenset().union(*(names_in(tokenise(name)) for name in names))

    @cached_property
    def drugs(self) -> frozenset[str]:
        """The words of the groups' titles that name an intervention."""
        return self._given & self._title_words

    @cached_property
    def _aliases(self) -> dict[int, frozenset[str]]:
        """What else each group is called: its drugs and doses, and what the protocol's matching arm is given."""
        aliases = {}
        for place, title in self._titles.items():
            tokens = tokenise(self.groups[place].description)
            keys = {token.key for token in tokens if token.key in self._given or is_dose(token)}
            keys |= self._abbreviations.expanded(title)
            keys |= (
                _CONTROL
                if _USUAL_CARE.match(self.groups[place].title) or _USUAL_CARE.match(self.groups[place].description)
                else set()
            )
            if arm := self._protocol_arm(place):
                keys.update(*map(_title_keys, (arm.group.title, *arm.interventions, *self._other_names(arm))))
                keys |= _CONTROL if re.search("comparator|no intervention", arm.kind.lower()) else set()
            aliases[place] = frozenset(keys | _CONTROL if title & _INACTIVE else keys)
        titled = [place for place in aliases if self._titles[place] & (_CONTROL | _INACTIVE)]
        ranks = self._dose_ranks()
        return {
            place: (keys - _CONTROL if titled and place not in titled else keys) | ranks.get(place, set())
            for place, keys in aliases.items()
        }

    def _dose_ranks(self) -> dict[int, set[str]]:
        """Which groups are "the low dose" and "the high dose"."""
        doses = {place: [t.quantity for t in tokenise(self.groups[place].title) if is_dose(t)] for place in self.places}
        firsts = {
            place: found[0]
            for place, found in doses.items()
            if found and found[0] and not self._titles[place] & _INACTIVE
        }
        amounts = sorted({dose.value for dose in firsts.values()})
        if len(amounts) < 2 or len({dose.unit for dose in firsts.values()}) > 1:
            return {}
        names = {amounts[0]: {"low"}, amounts[-1]: {"high"}} | ({amounts[1]: {"middl"}} if len(amounts) == 3 else {})
        return {place: names.get(dose.value, set()) for place, dose in firsts.items()}

    @cached_property
    def _described(self) -> dict[int, frozenset[str]]:
        return {
            place: aliases.union(
                keys_of(self.groups[place].description),
                keys_of(arm.group.description if (arm := self._protocol_arm(place)) else ""),
            )
            for place, aliases in self._aliases.items()
        }

    @cached_property
    def keys(self) -> frozenset[str]:
        return _INACTIVE.union(_CONTROL, *self._aliases.values())

    def _protocol_arm(self, place: int) -> Arm | None:
        title, arms = self._titles[place], self._trial.tables.arms
        labels = [_title_keys(arm.group.title) for arm in arms]
        shares = [len(title & label) / len(title | label) if title else 0 for label in labels]
        best = [arm for arm, share in zip(arms, shares, strict=True) if share == max(shares) >= 0.5]
        return best[0] if len(best) == 1 else arms[0] if len(arms) == len(self.places) == 1 else None

    def _other_names(self, arm: Arm) -> list[str]:
        lines = self._trial.sections[INTERVENTION].lines
        return [names for line in arm.lines for names in _OTHER_NAMES.findall(lines[line].text)]

    def divide(self, tokens: Tokens, measure_keys: frozenset[str]) -> Division:
        """Takes the names of groups out of a phrase. A word that could also name the measure needs to fit well."""
        mentions: list[Mention] = []
        rest: list[Token] = []
        start = 0
        while start < len(tokens):
            end, mention = self._longest_name(tokens, start, measure_keys)
            if mention is None:
                rest.append(tokens[start])
            elif not _is_the_trial(tokens[end : end + 2]):
                mentions.append(mention)
            start = end
        if numbered := [self._numbered(token) for token in tokens if token.kind is Kind.COHORT]:
            mentions = numbered
        rest = [token for token in rest if token.kind is not Kind.COHORT]
        named = narrowed(mentions, mentions)
        for token in list(rest) if any(len(mention) > 1 for mention in named) else ():
            # A word apart from the name may still choose among its groups: "on placebo, in the extension".
            having = tuple(place for place in self.places if token.key in self._titles[place] - measure_keys)
            if token.kind is Kind.NAME and having and all(set(having) & set(mention) for mention in named):
                named = narrowed(named, [having])
                rest.remove(token)
        if not self.is_extract and not names_in(tokens) & _PERIODS:
            # A bare name means the arm as randomised, not those who joined it later.
            named = narrowed(named, [tuple(p for p in self.places if not _LATER.search(self.groups[p].title))])
        return Division(named, tuple(rest), names_in(tokens) - names_in(rest) - self.keys)

    def _numbered(self, token: Token) -> Mention:
        titled = tuple(place for place, title in self._titles.items() if token.key in title)
        place = "123456789abcd".index(token.key[-1]) % 9
        # NLI4CT numbers cohorts by position, whatever their titles say.
        if titled and not (self.is_extract and token.key[-1].isdigit()):
            return titled
        return (place,) if place in self.places else ()

    def _longest_name(self, tokens: Tokens, start: int, measure_keys: frozenset[str]) -> tuple[int, Mention | None]:
        best: tuple[int, Mention | None] = start + 1, None
        before = [token.text for token in tokens[max(start - 2, 0) : start] if token.text != "the"][-1:]
        is_introduced = bool(before) and before[0] in _BEFORE_ARM
        if tokens[start].kind is not Kind.NAME:
            return start + 1, self._by_role(tokens[start : start + 2], is_introduced)
        keys: set[str] = set()
        is_given = says(tokens[max(start - 2, 0) : start], "treated", "given", "receiving", "taking", "on")
        is_list = says(tokens[max(start - 3, 0) : start], "both", "between", "neither", "either")
        for end, token in enumerate(tokens[start:], start + 1):
            if token.text in _JOINERS or (token.kind is Kind.AND and not is_list):
                continue
            if token.kind is Kind.NAME and (token.key in self.keys or token.key not in measure_keys):
                keys |= {self._as_titled(token.key)} - _ALONE - _COMBINED
            elif token.key not in _ALONE | _COMBINED:
                break
            is_marked = any(token.key in _AFTER_ARM for token in tokens[end : end + 1])
            fitting = self._fitting(keys, token.key) if keys else ()
            if not fitting:
                break
            is_whole = any(frozenset() < self._titles[place] <= keys for place in fitting)
            is_partial = len(fitting) < len(self.places)
            if keys & self.keys:
                is_name = is_whole or is_marked or not keys <= measure_keys or (is_partial and is_introduced)
            else:  # Words from a description alone.
                is_name = (is_marked and (is_partial or len(fitting) == 1)) or (is_introduced and is_partial)
                is_name = is_name or (is_given and not keys & measure_keys)
            if is_name:
                best = end, fitting
        return best if best[1] else (start + 1, self._by_role(tokens[start : start + 2], is_introduced))

    def _as_titled(self, key: str) -> str:
        return key if key in self.keys else min(near_keys(key, self._title_words), default=key)

    def _by_role(self, words: Tokens, is_introduced: bool) -> Mention | None:
        """The groups meant by "the active arm" or "on the drug"."""
        is_marked = any(token.key == "arm" for token in words[1:])
        if not (words[0].key in _ACTIVE and (is_marked or is_introduced)) and not (
            words[0].text == "treatment" and is_marked
        ):
            return None
        active = tuple(place for place in self.places if not self._aliases[place] & _CONTROL)
        if active and (len(active) < len(self.places) or len(active) == 1):
            return active
        return () if is_marked and words[1].text[-1] != "s" else None

    def _fitting(self, keys: set[str], last_key: str) -> Mention:
        tiers = (self._titles, self._aliases, self._described)
        places = next(filter(None, ([place for place in self.places if keys <= tier[place]] for tier in tiers)), [])
        if last_key in _COMBINED:
            return tuple([place for place in places if self._titles[place] != keys] or places)
        if exact := [place for place in places if self._titles[place] == keys]:
            return tuple(exact)
        is_shared = len(places) == len(self.places) and all(_ADDED.search(self.groups[p].title) for p in places)
        if (
            not keys & (_INACTIVE | _CONTROL)
            and not is_shared
            and (self.is_extract or keys & self._given or min(keys)[0].isdigit())
        ):  # "Placebo to Drugx" is not Drugx.
            places = [place for place in places if not self._titles[place] & _INACTIVE] or places
        if last_key in _ALONE and places:
            marked = [place for place in places if keys_of(self.groups[place].title) & _ALONE]
            return tuple(marked or [min(places, key=lambda place: len(self._titles[place]))])
        return tuple(places)
