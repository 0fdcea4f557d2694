"""Draws topics from a trial's arms: who gets which drug, how much, by what route and how often."""

import re
from random import Random
from typing import NamedTuple

from mgnet_ctr.training.generation.scene import ArmName, Scene, names
from mgnet_ctr.training.generation.topics import Stance, Topic, one_of, yes_or_no
from mgnet_ctr.trials.tables import Arm
from mgnet_ctr.trials.trial import INTERVENTION, Line

_DRUG = re.compile(
    r"\b[a-z]{3,}(?:mab|nib|lib|sib|rib|platin|taxel|rubicin|zole|fosfamide|phamide|abine|strant|mestane|xifen|limus"
    r"|ulin|relbine"
    r"|grastim|stat|statin|vir|tide|pril|sartan|olol|formin|gliptin|flozin|xetine|mycin|sone|cept|trexate|dronate"
    r"|uracil|pilone)\b"
)
_DOSE = r"(?<![\d.,/-])(\d+(?:\.\d+)?) ?((?:mg|mcg|g)(?:/(?:kg|m\^?2|day))?)(?![\w/])"
_ROUTES = {
    r"\b(oral|orally|po|by mouth|tablets?|capsules?)\b": ("orally", "by mouth"),
    r"\b(iv|intravenous|intravenously)\b": ("intravenously", "by IV", "by the intravenous route"),
    r"\b(sc|subcutaneous|subcutaneously)\b": ("subcutaneously", "by subcutaneous injection", "under the skin"),
    r"\b(im|intramuscular|intramuscularly)\b": ("intramuscularly", "by intramuscular injection"),
}
_FREQUENCIES = {
    r"\b(qd|once (a |per )?(daily|day))\b": ("once daily", "once a day"),
    r"\b(bid|twice (a |per )?(daily|day))\b": ("twice daily", "twice a day", "two times a day"),
    r"\b(tid|three times (a |per )?(daily|day))\b": ("three times daily", "three times a day"),
    r"(?<!twice )(?<!times )(?<![-\w])(weekly|once a week|every week)\b": ("weekly", "once a week", "every week"),
    r"\b(q2w|every (2|two) weeks)\b": ("every 2 weeks", "every two weeks", "every other week"),
    r"\b(q3w|every (3|three) weeks)\b": ("every 3 weeks", "every three weeks", "every 21 days"),
    r"\b(q4w|every (4|four) weeks)\b": ("every 4 weeks", "every four weeks", "every 28 days"),
}
_UNCERTAIN = re.compile(r"placebo|\b(without|no|not|prior|previous\w*|or|either|loading|escalat\w+|titrat\w+)\b")
_GETS = (
    "[{patients} {among} <[receive|received|are given|were treated with]~[do not receive|did not receive"
    "|are not given|were not treated with]> {drug}"
    "|{drug} <is~is not> [given|administered] [in {arm}|to {patients} {among}]"
    "|{drug} <is~is not> part of the [treatment|intervention|regimen] in {arm}]"
)
_GIVEN = (
    "[{patients} {among} [receive|received|are given|were given] {drug} {n}"
    "|in {arm}, {drug} [is|was] [given|administered] {n}"
    "|{drug} [is|was] [given|administered] {n} [in {arm}|to {patients} {among}]]"
)
_DOSED = (
    "[{patients} {among} [receive|received|are given] [{n} of {drug}|{drug} at {n}|{drug} {n}]"
    "|the [dose of {drug}|{drug} dose] in {arm} [is|was] {n}"
    "|in {arm}, {drug} [is|was] [given|administered] at a dose of {n}]"
)


class _Regimen(NamedTuple):
    arm: ArmName
    drug: str
    lines: list[Line]
    """The arm's lines that name the drug."""


def receives(scene: Scene, rng: Random) -> Topic | None:
    arms = scene.trial.tables.arms
    if not (pair := scene.two_arms([arm.group for arm in arms], rng)):
        return None
    asked, other = pair
    holds = rng.random() < 0.5
    giver = arms[asked if holds else other]
    drugs = [drug for drug in _drugs(scene, giver) if holds or drug not in _text(scene, arms[asked])]
    # An arm named after the drug would answer the question by itself.
    drugs = [drug for drug in drugs if drug not in pair[asked].nouns[0]]
    if not drugs or _UNCERTAIN.search(_text(scene, giver)):
        return None
    drug = rng.choice(drugs)
    cited = [line.index for line in _lines(scene, arms[asked]) if not holds or drug in line.text.lower()]
    evidence = scene.cite(INTERVENTION, *cited[:4])
    return Topic(drug, names(pair[asked]), _GETS, {"drug": drug, **pair[asked].slots()}, evidence, yes_or_no(holds))


def dose(scene: Scene, rng: Random) -> Topic | None:
    if not (regimen := _draw(scene, rng)):
        return None
    drug = re.escape(regimen.drug)
    pattern = re.compile(rf"{drug}\W+(?:(?:at|a|dose|of|iv|po|orally)\W+)*{_DOSE}|{_DOSE} (?:of |oral |iv )*{drug}")
    found = {(m[1] or m[3], m[2] or m[4]): line for line in regimen.lines for m in pattern.finditer(line.text.lower())}
    if len(found) != 1:
        return None
    [((amount, unit), line)] = found.items()
    factors = rng.sample((0.1, 0.25, 0.5, 0.5, 1.5, 2, 2, 4, 10), 3)
    elsewhere = re.findall(
        rf"([\d.]*\d) ?{re.escape(unit)}", " ".join(line.text for line in scene.trial.lines(INTERVENTION))
    )
    wrong = dict.fromkeys(elsewhere + [f"{float(amount) * factor:g}" for factor in factors])
    written = re.findall(r"[\d.]*\d", " ".join(line.text for line in regimen.lines))
    doses = [amount, *(number for number in wrong if number not in written)]
    if len(doses) < 2 or re.search(rf"(?<![\d.]){re.escape(amount)}\b", regimen.arm.nouns[0]):
        return None
    return _topic(scene, regimen, _DOSED, line, one_of([(f"{number} {unit.replace('^', '')}",) for number in doses]))


def manner(scene: Scene, rng: Random, of_route: bool) -> Topic | None:
    """Draws a topic on a drug's route or frequency, read from the text between its name and the next drug or clause."""
    if not (regimen := _draw(scene, rng)):
        return None
    manners = _ROUTES if of_route else _FREQUENCIES
    found: dict[str, Line] = {}
    for line in regimen.lines:
        for after in line.text.lower().split(regimen.drug)[1:]:
            clause = re.split(rf"\. |;|\+|\b(?:and|plus|with|then|followed)\b|{_DRUG.pattern}", after)[0]
            found |= {pattern: line for pattern in manners if re.search(pattern, clause)}
    if len(found) != 1:
        return None
    [(pattern, line)] = found.items()
    text = " ".join(line.text.lower() for line in regimen.lines)
    wrong = [words for other, words in manners.items() if not re.search(other, text)]
    if len(wrong) < 2 or re.search(pattern, regimen.arm.nouns[0].lower()):
        return None
    return _topic(scene, regimen, _GIVEN, line, one_of([manners[pattern], *rng.sample(wrong, 2)]))


def _topic(scene: Scene, regimen: _Regimen, template: str, line: Line, stances: list[Stance]) -> Topic:
    slots = {"drug": regimen.drug, "arm": regimen.arm.nouns, "among": tuple(f"in {noun}" for noun in regimen.arm.nouns)}
    return Topic(regimen.drug, names(regimen.arm), template, slots, scene.cite(INTERVENTION, line.index), stances)


def _draw(scene: Scene, rng: Random) -> _Regimen | None:
    arms = scene.trial.tables.arms
    if not (named := scene.arms([arm.group for arm in arms])):
        return None
    place = rng.choice(list(named))
    if not (drugs := _drugs(scene, arms[place])):
        return None
    drug = rng.choice(drugs)
    lines = [line for line in _lines(scene, arms[place]) if drug in line.text.lower()]
    doubtful = re.search(
        r"loading|escalat|titrat|placebo (to |for |matching )", " ".join(line.text.lower() for line in lines)
    )
    return None if doubtful or "placebo" in arms[place].group.title.lower() else _Regimen(named[place], drug, lines)


def _drugs(scene: Scene, arm: Arm) -> list[str]:
    listed = [name.lower().rpartition(": ")[2] for name in arm.interventions]
    found = _DRUG.findall(" ".join(listed) or _text(scene, arm))
    return sorted({*found, *(name for name in listed if re.fullmatch(r"[a-z]{6,}(ine?|ol|ide|an|one|ate)", name))})


def _lines(scene: Scene, arm: Arm) -> list[Line]:
    return [scene.trial.sections[INTERVENTION].lines[position] for position in arm.lines]


def _text(scene: Scene, arm: Arm) -> str:
    return " ".join(line.text for line in _lines(scene, arm)).lower()
