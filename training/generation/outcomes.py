"""Draws topics from a trial's results."""

import re
from random import Random
from typing import NamedTuple

from mgnet_ctr.training.generation.phrasing import Slots, in_prose, stems, without_asides
from mgnet_ctr.training.generation.scene import ArmName, Scene, names
from mgnet_ctr.training.generation.topics import Topic, amounts, bounds, exactly, mistaken, yes_or_no
from mgnet_ctr.trials.tables import Measurement, Outcome
from mgnet_ctr.trials.trial import RESULTS, Trial

_OF_PEOPLE = re.compile(
    r"(?:number|percent\w*|proportion) of (?:participants|patients|subjects) (with|who|achieving|experiencing) (.+)"
)
_INTEREST = {"primary": 5, "baseline": 0.5}
_TIME_POINT = re.compile(r"(?:change )?(?:at )?((?:week|month|day|year) \d+|\d+ (?:weeks|months|days|years))")
_VALUE = (
    "[the {measure} [in {arm} was {n}{unit}|was {n}{unit} in {arm}]|in {arm}, the {measure} was {n}{unit}"
    "|the {measure} was {n}{unit} [for|among] {patients} {among}]"
)
_PEOPLE = (
    "[{n}{unit} {patients} {among} {had}|in {arm}, {n}{unit} {patients} {had}|the {measure} was {n}{sign} in {arm}]"
)
_HIGHER = (
    "the {measure} was <[higher|greater]~lower> in {arm} than in {b_arm}"
    "|the {measure} was <lower~[higher|greater]> [in {b_arm} than in {arm}"
    "|for {patients} {b_among} than for those {among}]"
    "|{arm} [had|showed|reported] a <higher~lower> {measure} than {b_arm}"
    "|compared with {arm}, {b_arm} had a <lower~higher> {measure}"
)
_MORE_PEOPLE = (
    "|<more~fewer> {patients} {had} in {arm} than in {b_arm}|<more~fewer> {patients} {among} {had} than in {b_arm}"
    "|a <smaller~larger> [share|proportion] of {patients} {had} in {b_arm} than in {arm}"
)
_FELL = (
    "[{changed} [fell|dropped|decreased] <more~less> in {arm} than in {b_arm}"
    "|the [reduction|decrease|fall] in {changed} was <smaller~[larger|greater]> in {b_arm} than in {arm}]"
)
_SIGNIFICANCE = (
    "[the difference in {measure} between {arm} and {b_arm} <was~was not> [statistically |]significant"
    "|there was <a~no> [statistically |]significant difference in {measure} between {arm} and {b_arm}"
    "|{arm} <differed~did not differ> significantly from {b_arm} in {measure}"
    "|for {measure}, the comparison of {arm} with {b_arm} <reached~did not reach> statistical significance]"
)
_RATIO = (
    "[the {ratio} for {measure} was {n}|{trial} [reported|found] a {ratio} of {n} for {measure}"
    "|for {measure}, the {ratio} was {n}]"
)


class _Reading(NamedTuple):
    """One row of an outcome, with its arms in random order."""

    outcome: Outcome
    measure: str
    slots: Slots
    cells: list[tuple[ArmName, Measurement, float]]


def outcome_value(scene: Scene, rng: Random, bounded: bool = False) -> Topic | None:
    if not (reading := _read(scene, rng)):
        return None
    arm, cell, number = reading.cells[0]
    slots, rivals = reading.slots, [rival for _, _, rival in reading.cells]
    most = 100 if slots["sign"] else cell.analysed if cell.analysed and "had" in slots else float("inf")
    decimals = min(3, len(cell.written.partition(".")[2]))
    stances = bounds(number, rng, most=most) if bounded else amounts(number, rng, rivals, decimals, most=most)
    template = _PEOPLE if "had" in slots else _VALUE
    evidence = scene.cite(RESULTS, cell.line, *_title_line(scene, reading.outcome))
    return (
        Topic(reading.measure, names(arm), template, {**slots, **arm.slots()}, evidence, stances) if stances else None
    )


def outcome_comparison(scene: Scene, rng: Random) -> Topic | None:
    if not (reading := _read(scene, rng)) or len(reading.cells) < 2:
        return None
    (arm, cell, first), (b_arm, b_cell, second) = reading.cells[:2]
    slots = {**reading.slots, **arm.slots(), **b_arm.slots("b_")}
    change = re.search(r"change (?:from baseline )?in (.+)", reading.measure)
    if change and max(first, second) < 0:
        template, slots["changed"] = _FELL, change[1]
    elif min(first, second) >= 0:
        template = f"[{_HIGHER}{_MORE_PEOPLE if 'had' in slots else ''}]"
    else:
        return None
    sizes = (cell.analysed or 1, b_cell.analysed or 1) if "had" in slots and not slots["sign"] else (1, 1)
    if (first - second) * (first / sizes[0] - second / sizes[1]) <= 0:
        return None
    evidence = scene.cite(RESULTS, cell.line, b_cell.line, *_title_line(scene, reading.outcome))
    return Topic(reading.measure, names(arm, b_arm), template, slots, evidence, yes_or_no(abs(first) > abs(second)))


def analysed(scene: Scene, rng: Random) -> Topic | None:
    if not (reading := _read(scene, rng)) or len(reading.outcome.rows) > 1:
        return None
    arm, cell, _ = reading.cells[0]
    lines = scene.trial.sections[RESULTS].lines[cell.line : reading.outcome.line : -1]
    shown = next(
        (line for line in lines if re.search(rf"\b{cell.analysed}\b", line.text) and "analy" in line.text.lower()), None
    )
    if not cell.analysed or not shown:
        return None
    template = (
        "[{n} {patients} {among} were [analysed|analyzed|evaluated]{purpose}"
        "|the analysis{purpose} [included|covered] {n} {patients} {among}]"
    )
    slots = {**arm.slots(), "purpose": "" if scene.trial.is_extract else f" for {reading.measure}"}
    stances = amounts(cell.analysed, rng, [other.analysed or 1 for _, other, _ in reading.cells], spell=True)
    return Topic("analysed", names(arm), template, slots, scene.cite(RESULTS, shown.index), stances)


def analysis(scene: Scene, rng: Random) -> Topic | None:
    """Draws a topic on an analysis's ratio or significance.

    Arms that several analyses compare are skipped, since a statement could not say which analysis it means.
    """
    outcomes = [outcome for outcome in _outcomes(scene.trial) if outcome.analyses and len(outcome.rows) == 1]
    if not outcomes:
        return None
    outcome = rng.choice(outcomes)
    test, measure, arms = rng.choice(outcome.analyses), _title(outcome), scene.arms(outcome.groups)
    if sum(set(other.groups) == set(test.groups) for other in outcome.analyses) > 1:
        return None
    evidence = scene.cite(RESULTS, test.line)
    ratio = re.search(r"(hazard|odds|risk|rate) ratio", test.parameter.lower())
    if ratio and test.estimate and len(outcome.analyses) == 1 and rng.random() < 0.5:
        slots = {"ratio": ratio[0], "measure": measure, "trial": scene.trial_nouns}
        wrong = (mistaken(test.estimate, rng, [1 / test.estimate], 0.01) for _ in range(2))
        return Topic(measure, frozenset(), _RATIO, slots, evidence, [exactly(n, 2) for n in (test.estimate, *wrong)])
    tests_sameness = re.search(
        "inferior|equivalen", test.description + scene.trial.sections[RESULTS].lines[test.line].text, re.I
    )
    if test.p_value is None or tests_sameness or len(test.groups) != 2 or not set(test.groups) <= set(arms):
        return None
    significant = test.p_value < 0.04 and ">" not in test.p_relation
    if not significant and (test.p_value < 0.07 or "<" in test.p_relation):
        return None
    arm, b_arm = (arms[group] for group in rng.sample(test.groups, 2))
    slots = {"measure": measure, **arm.slots(), **b_arm.slots("b_")}
    return Topic(measure, names(arm, b_arm), _SIGNIFICANCE, slots, evidence, yes_or_no(significant))


def measured(scene: Scene, rng: Random) -> Topic | None:
    """Draws a topic on whether an outcome was primary or, for an extract, whether it is the one reported."""
    own, foreign = _outcomes(scene.trial), _outcomes(scene.other)
    if not own or not foreign:
        return None
    if scene.trial.is_extract:
        holds = rng.random() < 0.5
        outcome, evidence = (own if holds else foreign)[0], scene.cite(RESULTS, own[0].line)
        rivals = [] if holds else [f"{own[0].title} {own[0].description}"]
        template = (
            "[{trial} <[reports|measures]~does not [report|measure]> {measure}"
            "|{measure} <is~is not> [an outcome of|measured in|reported in the results of] {trial}]"
        )
    else:
        holds = rng.random() < 0.5
        if not (outcomes := [outcome for outcome in own if outcome.kind == ("primary" if holds else "secondary")]):
            return None
        outcome = rng.choice(outcomes)
        evidence = scene.cite(RESULTS, outcome.line)
        rivals = [other.title for other in scene.trial.tables.outcomes if other.kind != outcome.kind]
        template = (
            "[{measure} was a <primary~secondary> [outcome|endpoint|outcome measure][| of {trial}]"
            "|{trial} [measured|assessed|had] {measure} as a <primary~secondary> [outcome|endpoint]]"
        )
    words = stems(outcome.title)
    if any(len(words & stems(rival)) * 2 >= len(words) for rival in rivals):
        return None
    slots = {"measure": _title(outcome), "trial": scene.trial_nouns}
    return Topic(_title(outcome), frozenset(), template, slots, evidence, yes_or_no(holds))


def time_frame(scene: Scene, rng: Random) -> Topic | None:
    if not (outcomes := _outcomes(scene.trial)):
        return None
    outcome = rng.choice(outcomes)
    frame, measure = outcome.time_frame.lower(), _title(outcome)
    found = re.search(r"(?<![\d.])(\d+) (day|week|month|year)s?\b|\b(day|week|month) (\d+)\b", frame)
    if (
        not found
        or len(re.findall(r"\d+", frame)) > 1
        or re.search(r"\d|every|after|post", measure + frame.replace(found[0], ""))
    ):
        return None
    lines = scene.trial.sections[RESULTS].lines[outcome.line :]
    shown = next((line.index for line in lines if frame in line.text.lower()), outcome.line)
    stances = amounts(int(found[1] or found[4]), rng)[:3]
    sole_primary = [other.kind for other in scene.trial.tables.outcomes].count(
        "primary"
    ) == 1 and outcome.kind == "primary"
    slots = {
        "measure": "the primary outcome" if sole_primary and rng.random() < 0.4 else measure,
        "unit": found[2] or found[3],
        "trial": scene.trial_nouns,
    }
    template = (
        "[the time frame for {measure} [|in {trial} ][was|ran to] {n} {unit}s"
        "|{trial} [assessed|measured] {measure} over a time frame of {n} {unit}s]"
    )
    if found[4]:
        template = (
            "[{measure} was [assessed|measured]|{trial} [assessed|measured] {measure}] "
            + ("up to" if re.search("up to|through", frame) else "at")
            + " {unit} {n}"
        )
    evidence = scene.cite(RESULTS, outcome.line, shown)
    return Topic(measure, frozenset(), template, slots, evidence, stances) if min(stances).low > 0 else None


def enrolment(scene: Scene, rng: Random) -> Topic | None:
    enrolled = scene.trial.tables.enrolment
    if not enrolled or not enrolled.count:
        return None
    template = "{trial} [planned|aimed|expected] to [enrol|enroll|recruit] {n} {patients}"
    if enrolled.is_actual:
        template = (
            "[{trial} [enrolled|recruited|included] {n} {patients}|{n} {patients} [were enrolled|took part] in {trial}]"
        )
    stances = rng.choice((amounts(enrolled.count, rng), bounds(enrolled.count, rng, spell=True)))
    evidence = scene.cite(RESULTS, enrolled.line)
    return (
        Topic("enrolment", frozenset(), template, {"trial": scene.trial_nouns}, evidence, stances) if stances else None
    )


def _read(scene: Scene, rng: Random) -> _Reading | None:
    if not (outcomes := [outcome for outcome in _outcomes(scene.trial) if outcome.rows]):
        return None
    outcome = rng.choices(outcomes, [_INTEREST.get(outcome.kind, 1) for outcome in outcomes])[0]
    if outcome.kind == "baseline" and (scene.borrowed_arms or outcome.statistic not in ("mean", "median")):
        return None
    row, arms, title = rng.choice(outcome.rows), scene.arms(outcome.groups), _title(outcome)
    cells = [
        (arms[cell.group], cell, cell.value)
        for cell in row.measurements
        if cell.group in arms and cell.value is not None
    ]
    rng.shuffle(cells)
    label = in_prose(re.sub(r"\s*[(,;] ?[nN] ?=.*", "", row.label)) if len(outcome.rows) > 1 else ""
    if (
        not cells
        or "baseline" in label
        or len(label.split()) > 6
        or sum(other.label == row.label for other in outcome.rows) > 1
    ):
        return None
    if point := _TIME_POINT.fullmatch(label):
        title = re.sub(r" (at|to|through) (weeks?|months?|days?|years?|\d).*", "", title) + f" at {point[1]}"
    elif label:
        title += f" ({label})"
    unit = in_prose(re.sub(r" \(.*", "", outcome.unit))
    sign = "%" if re.match("percent|%", unit) else ""
    counts_people = unit in ("participants", "patients", "subjects")
    if not sign and (
        counts_people or len(unit.split()) > 2 or re.search("scale|score|ratio|proportion|number|probab", unit)
    ):
        unit = "points" if "scale" in unit else unit if counts_people and not title.startswith("number") else ""
    slots = {"unit": sign or f" {unit}".rstrip(), "sign": sign}
    if (people := _OF_PEOPLE.fullmatch(title)) and (sign or counts_people) and (point or not label):
        verb = {"with": "had", "who": "", "achieving": "achieved", "experiencing": "experienced"}[people[1]]
        slots |= {"had": f"{verb} {people[2]}".strip(), "unit": "% of" if sign else ""}
    elif counts_people and not title.startswith("number"):
        title, slots["unit"] = f"participant count for {title}", ""
    elif outcome.statistic in ("mean", "median") and not re.search("mean|median|average", title):
        title = f"{outcome.statistic} {title}"
    return _Reading(outcome, title, {**slots, "measure": title}, cells)


def _title(outcome: Outcome) -> str:
    title = in_prose(without_asides(outcome.title)).removeprefix("the ")
    return f"{title.removesuffix(', continuous')} at baseline" if outcome.kind == "baseline" else title


def _title_line(scene: Scene, outcome: Outcome) -> tuple[int, ...]:
    """Returns the index of the outcome's title for an extract, whose values do not have it as a heading."""
    return (outcome.line,) if scene.trial.is_extract else ()


def _outcomes(trial: Trial) -> list[Outcome]:
    """Returns the outcomes whose titles are unique and read as short noun phrases."""
    titles = [outcome.title for outcome in trial.tables.outcomes]
    awkward = re.compile(r"^(to|evaluate|determine|assess|compare|safety)\b|[:;]|\. | - |customized|categorical", re.I)
    return [
        outcome
        for outcome in trial.tables.outcomes
        if titles.count(outcome.title) == 1 and outcome.title.count(" ") < 17 and not awkward.search(outcome.title)
    ]
