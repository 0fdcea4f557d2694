"""Finds which groups of a table a phrase names: by number, title, drug, dose or role."""

from collections.abc import Sequence
from dataclasses import dataclass

from mgnet_ctr.arithmetic.lexicon import Kind
from mgnet_ctr.arithmetic.tokens import Token, Tokens, keys_of, names_in, says, tokenise
from mgnet_ctr.arithmetic.wording import concepts
from mgnet_ctr.trials.tables import Group
from mgnet_ctr.trials.trial import Trial

Mention = tuple[int, ...]
"""The groups that one name fits. Empty where it names a group that the table lacks."""

_INACTIVE = concepts("placebo sham vehicle")
_CONTROL = concepts("control comparator")
_ALONE = concepts("alone monotherapy only")
_COMBINED = concepts("combination")
_JOINERS = ("+", "/", "plus", "with", "of", "at", "the", "(", ")", "dose", "then", "followed", "by")


@dataclass(frozen=True, slots=True)
class Division:
    mentions: tuple[Mention, ...]
    rest: Tokens


def _title_keys(text: str) -> frozenset[str]:
    return frozenset(token.key for token in tokenise(text) if token.kind in (Kind.NAME, Kind.NUMBER, Kind.COHORT))


class ArmIndex:
    def __init__(self, groups: Sequence[Group], trial: Trial) -> None:
        self.groups = groups
        self.is_extract = trial.is_extract
        self.total = next((place for place, group in enumerate(groups) if group.is_total), None)
        self.places = tuple(place for place in range(len(groups)) if place != self.total)
        self._titles = {place: _title_keys(groups[place].title) for place in self.places}
        drugs = frozenset().union(
            *(names_in(tokenise(name)) for arm in trial.tables.arms for name in arm.interventions)
        )
        self._described = {place: self._aliases(place, trial, drugs) for place in self.places}
        self._mentioned = frozenset().union(*(keys_of(group.description) for group in groups))
        self.keys = frozenset().union(*self._titles.values(), *self._described.values(), _CONTROL, _INACTIVE)

    def _aliases(self, place: int, trial: Trial, drugs: frozenset[str]) -> frozenset[str]:
        """What else a group is called: its drugs and doses, and what the protocol's arm of that title is given."""
        title, tokens = self._titles[place], tokenise(self.groups[place].description)
        aliases = {token.key for token in tokens if token.key in drugs or _is_dose(token)} | title
        for arm in trial.tables.arms:
            if title and _title_keys(arm.group.title) == title:
                aliases.update(*(_title_keys(name) for name in arm.interventions))
                if "comparator" in arm.kind.lower() or "no intervention" in arm.kind.lower():
                    aliases |= _CONTROL
        return frozenset(aliases | _CONTROL if title & _INACTIVE else aliases)

    def divide(self, tokens: Tokens, measure_keys: frozenset[str]) -> Division:
        """Takes the names of groups out of a phrase. A word that could also name the measure needs to fit well."""
        mentions: list[Mention] = []
        rest: list[Token] = []
        start = 0
        while start < len(tokens):
            end, mention = self._longest_name(tokens, start, measure_keys)
            if mention is None:
                rest.append(tokens[start])
            else:
                mentions.append(mention)
            start = end
        if numbered := [self._numbered(token) for token in tokens if token.kind is Kind.COHORT]:
            mentions = numbered
        return Division(tuple(dict.fromkeys(mentions)), tuple(token for token in rest if token.kind is not Kind.COHORT))

    def _numbered(self, token: Token) -> Mention:
        titled = tuple(place for place, title in self._titles.items() if token.key in title)
        place = "123456789abcd".index(token.key[-1]) % 9
        # NLI4CT numbers cohorts by position, whatever their titles say.
        if titled and not (self.is_extract and token.key[-1].isdigit()):
            return titled
        return (place,) if place in self.places else ()

    def _longest_name(self, tokens: Tokens, start: int, measure_keys: frozenset[str]) -> tuple[int, Mention | None]:
        best: tuple[int, Mention | None] = start + 1, None
        if tokens[start].kind is not Kind.NAME or tokens[start].key not in self.keys:
            return best
        keys: set[str] = set()
        is_list = says(tokens[max(start - 3, 0) : start], "both", "between", "neither", "either")
        for end, token in enumerate(tokens[start:], start + 1):
            if token.text in _JOINERS or (token.kind is Kind.AND and not is_list):
                continue
            is_detail = token.key in self._mentioned and token.key not in measure_keys
            if token.key in self.keys and token.kind is Kind.NAME:
                keys.add(token.key)
            elif token.key not in _ALONE | _COMBINED and not (token.kind is Kind.NAME and is_detail):
                break
            fitting = self._fitting(keys, alone=token.key in _ALONE)
            if not fitting:
                break
            is_whole = any(self._titles[place] <= keys for place in fitting)
            is_marked = any(token.key == "arm" for token in tokens[end : end + 1])
            if is_whole or is_marked or not keys <= measure_keys or len(fitting) < len(self.places) < len(keys) + 2:
                best = end, fitting
        return best

    def _fitting(self, keys: set[str], alone: bool) -> Mention:
        places = [place for place in self.places if keys <= self._titles[place]] or [
            place for place in self.places if keys <= self._described[place]
        ]
        if exact := [place for place in places if self._titles[place] == keys]:
            return tuple(exact)
        if not keys & (_INACTIVE | _CONTROL):  # "Placebo to Drugx" is not Drugx.
            places = [place for place in places if not self._titles[place] & _INACTIVE] or places
        if alone and places:
            marked = [place for place in places if self._titles[place] & _ALONE]
            return tuple(marked or [min(places, key=lambda place: len(self._titles[place]))])
        return tuple(places)


def _is_dose(token: Token) -> bool:
    return token.quantity is not None and token.quantity.unit.split("/")[0] in ("mg", "ug", "g", "iu", "gy")
