"""The abbreviations that a record defines for itself, as in "triple-negative breast cancer (TNBC)"."""

import re
from collections.abc import Iterable, Set

from mgnet_ctr.arithmetic.tokens import names_in, tokenise
from mgnet_ctr.trials.trial import Trial

_BRACKETED = re.compile(r"[(\[]([A-Z][A-Za-z]?[A-Z][A-Za-z]{0,5})[)\]]")


class Abbreviations:
    def __init__(self, trial: Trial) -> None:
        tables = trial.tables
        texts = [trial.title, *(text for arm in tables.arms for text in (arm.group.description, *arm.interventions))]
        texts += (text for outcome in tables.outcomes for text in (outcome.title, outcome.description))
        texts += (group.description for outcome in tables.outcomes for group in outcome.groups)
        self._long: dict[str, frozenset[str]] = {}
        for short, words in _definitions(dict.fromkeys(texts)).items():
            if len(keys := names_in(tokenise(short))) == 1 and (long := names_in(tokenise(words)) - keys):
                self._long[min(keys)] = long

    def expanded(self, keys: Set[str]) -> frozenset[str]:
        """Those keys, with the long form of each abbreviation and the abbreviation of each long form."""
        forms = (long | {short} for short, long in self._long.items() if short in keys or long <= keys)
        return frozenset(keys).union(*forms)


def _definitions(texts: Iterable[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for text in texts:
        for match in _BRACKETED.finditer(text):
            short = match[1].lower().removesuffix("s") if match[1].endswith("s") else match[1].lower()
            words = (
                [] if short in found else re.findall(r"\w+", text[max(match.start() - 100, 0) : match.start()].lower())
            )
            ends = (" ".join(words[-count:]) for count in range(1, min(len(words), len(short) + 3) + 1))
            if long := next((end for end in ends if _spells(short, end)), ""):
                found[short] = long
    return found


def _spells(short: str, long: str) -> bool:
    letters = iter(long)
    return long[0] == short[0] and all(letter in letters for letter in short)
