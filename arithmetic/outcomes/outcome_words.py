"""Reduces an outcome's title, or a paper's words for it, to what is measured and when."""

import re
from collections.abc import Iterable

from mgnet_ctr.statements.claims.context import abbreviations
from mgnet_ctr.statements.claims.figure_parts import read_figures
from mgnet_ctr.statements.claims.typography import plain, plain_signs, without_references
from mgnet_ctr.statements.claims.units import TIME_UNITS, conversion_factor
from mgnet_ctr.trials.search.wording import concepts

SAME_TIME = 0.15
"""The relative difference within which two times count as the same: 26 weeks is 6 months."""

# These say how an outcome is counted or analysed, and not what it is.
_FRAME = concepts(
    """number participants percentage percent count rate incidence occurrence occurred experiencing experienced first
    time times change changes difference baseline end endpoint endpoints point outcome outcomes measure measures
    measurement measured assessed assessment evaluated determined defined based using according composite combined
    consisting including included following mean median total score scores value values level levels concentration
    absolute relative hour hours day days week weeks month months year years visit study randomization randomized
    treatment period after before during up over through until between within per each any all least one two three
    more than either both due event events episodes effect efficacy analysis primary secondary key versus vs
    compared arm adjudicated confirmed subset final follow improvement achieving achieved reaching serum plasma
    adverse safety not no other respect terms"""
)
_SAME_WORDS = (
    (re.compile(r"\bnon[- ](?=[a-z])"), "non"),
    (re.compile(r"\b(?:all|any)[- ]causes?\b"), "allcause"),
    (re.compile(r"\b(?:hospital )?(?:re-?)?admissions?\b|\brehospitali[sz]ations?\b"), "hospitalization"),
    (re.compile(r"\bcauses?\b"), ""),
    (re.compile(r"\bsix\b"), "6"),
    (re.compile(r"\bmins?\b"), "minute"),
    (re.compile(r"(?<!serious )\badverse (?:events?|effects?)\b|\b(?:te)?aes?\b|\bside[- ]effects?\b"), "harms"),
    (re.compile(r"\bserious adverse events?\b|\bsaes?\b"), "serious harms"),
    (re.compile(r"\btolerated\b|\btolerability\b|\bsafety\b(?! (?:outcome|end|population|analys))"), "harms"),
    (re.compile(r"\btreatment failure"), "treatmentfailure"),
    (re.compile(r"\btreatment[- ]emergent\b"), ""),
)
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_PART_OF_THE_STUDY = re.compile(r"(?i)^[^:]{0,25}\b(?:study|part|phase|period|cohort|stage)\b[^:]{0,12}:")
_HOW_MEASURED = re.compile(r"(?i) (?:as )?(?:measured|assessed|determined|defined|evaluated|based) \w+ | using | - ")
_COMPONENTS = re.compile(
    r"(?i)(?:consisting of|composite of|defined as)(.+)|[(\[]([^()\[\],]+,[^()\[\]]+ or [^()\[\]]+)"
)
_WHEN = re.compile(r"\b(?:at|after|to|through|over|within|by|during|until|and|of) (?:the |a |an )?(?:first )?$")


class OutcomeWords:
    """Normalises outcome names, expanding the abbreviations that either the paper or the record defines."""

    def __init__(self, texts: Iterable[str], arms: Iterable[str] = ()) -> None:
        defined = abbreviations(map(plain_signs, texts))
        self._long_forms = {_uncased(short): long for short, long in reversed(defined.items())}
        self._arms = concepts(" ".join(arms))

    def spelled_out(self, text: str) -> str:
        """Expands each abbreviation in `text`, and removes the brackets that define one."""
        text = _BRACKETED.sub(
            lambda found: "" if self._long_form(found[1]) != found[1] else found[0], plain_signs(text)
        )
        return re.sub(r"[\w-]+", lambda found: self._spelled(found[0]), text)

    def _spelled(self, word: str) -> str:
        long = self._long_form(word)
        return long if long != word else "-".join(map(self._long_form, word.split("-")))

    def _long_form(self, word: str) -> str:
        return self._long_forms.get(_uncased(word.removesuffix("s")), word)

    def keys(self, text: str) -> frozenset[str]:
        """Returns the concepts in `text` that say what is measured."""
        return _keys(self.spelled_out(text)) - self._arms

    def names(self, title: str) -> list[frozenset[str]]:
        """Returns the ways to name an outcome: first its title without asides, then its instrument and components."""
        spelled = self.spelled_out(title)
        bare = _PART_OF_THE_STUDY.sub("", _BRACKETED.sub("", _BRACKETED.sub("", spelled)))
        whole = self.keys(bare) or self.keys(title)
        others = _HOW_MEASURED.split(bare, maxsplit=1)
        others += [found[1] or found[2] for found in _COMPONENTS.finditer(spelled)]
        names = [whole, *(name for name in map(self.keys, others) if len(name) > 1)]
        # A paper may spell the title's abbreviation out in other words than the record does.
        names += [
            self.keys(short)
            for short, long in abbreviations([plain_signs(title)]).items()
            if len(whole & _keys(long)) >= 0.7 * len(whole)
        ]
        if whole == _keys("serious adverse events") and re.search(r"(?i)(?<!serious )adverse", title):
            names.append(_keys("adverse events"))
        return list(dict.fromkeys(filter(None, names))) or [whole]


def _uncased(short: str) -> str:
    """Upper-cases an abbreviation, so that "HbA1c" matches "HBA1C".

    A plain word such as "fast" is left alone, so that it does not match the abbreviation FAST.
    """
    return short if short[1:].islower() and short.isalpha() else short.upper()


def _keys(text: str) -> frozenset[str]:
    text = plain(text)
    for pattern, word in _SAME_WORDS:
        text = pattern.sub(word, text)
    return frozenset(key for key in concepts(text) - _FRAME if not key[0].isdigit())


def days_in(text: str, only_time_points: bool = False) -> list[float]:
    """Returns the times in a text, in days.

    `only_time_points` keeps "at 12 weeks" and "week 12", but not the "24-hour" in a measure's name.
    """
    text = without_references(plain(text))
    return [
        figure.value * (conversion_factor(figure.unit, "day") or 1)
        for figure in read_figures(text)
        if figure.unit in TIME_UNITS and figure.value > 0
        if not only_time_points
        or text[figure.start].isalpha()
        or (_WHEN.search(text[: figure.start][-30:]) and "-" not in text[figure.start : figure.end])
    ]


def share_a_time(first: Iterable[float], second: list[float]) -> bool:
    return any(abs(one - other) <= SAME_TIME * max(one, other) for one in first for other in second)
