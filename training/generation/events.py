"""Draws topics from the tables of adverse events."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from random import Random
from typing import NamedTuple

from mgnet_ctr.statements.query import LineKey
from mgnet_ctr.training.generation.phrasing import Slots, in_prose, stems, without_asides
from mgnet_ctr.training.generation.scene import ArmName, Scene, named, names
from mgnet_ctr.training.generation.topics import Stance, Topic, amounts, bounds, exactly, mistaken, one_of, yes_or_no
from mgnet_ctr.trials.tables import EventRow
from mgnet_ctr.trials.trial import ADVERSE_EVENTS, Trial

_PLAIN_NAMES = {
    "pyrexia": "fever", "dyspnoea": "shortness of breath", "dyspnea": "shortness of breath", "alopecia": "hair loss",
    "hypertension": "high blood pressure", "hypotension": "low blood pressure", "epistaxis": "a nosebleed",
    "thrombocytopenia": "a low platelet count", "neutropenia": "a low neutrophil count", "myalgia": "muscle pain",
    "arthralgia": "joint pain", "pruritus": "itching", "syncope": "fainting", "insomnia": "trouble sleeping",
    "myocardial infarction": "a heart attack", "cerebrovascular accident": "a stroke",
    "cardiac failure": "heart failure", "hyperglycaemia": "high blood sugar",
    "hyperglycemia": "high blood sugar", "hypokalaemia": "low potassium",
    "hyponatraemia": "low sodium", "renal failure": "kidney failure", "diarrhoea": "diarrhea", "diarrhea": "diarrhoea",
    "anaemia": "anemia", "anemia": "anaemia", "somnolence": "drowsiness", "dysphagia": "difficulty swallowing",
}  # fmt: skip
_PLAIN_TERM = re.compile(
    r"(?!.*\b(death|other|nos|nec|any|total|abnormal)\b|(ha?emoglobin|platelets|\w+cytes|neutrophils|creatinine)$)"
    r"[a-z']+([ -][a-z']+){0,4}",
    re.I,
)
_COUNT = (
    "{n} {patients} {among} {had}|{n} {patients} {among} {had}|in {arm}, {n} {patients} {had}"
    "|{event} [occurred in|affected|was reported in|was recorded in|was seen in] {n} {patients} {among}"
    "|in {arm}, {event} [affected|occurred in|was observed in] {n} {patients}"
    "|there were {n} {patients} {among} who {had}|the number of {patients} {among} who {had} was {n}"
)
_CASES = "|there were {n} cases of {event} in {arm}|{arm} [recorded|reported|had] {n} cases of {event}"
_OUT_OF = "[{n} [of|of the|out of] {size} {patients} {among} {had}|in {arm}, {event} affected {n} of {size} {patients}]"
_RATE = (
    "[{n}% of [|the ]{patients} {among} {had}|in {arm}, {n}% of {patients} {had}"
    "|{event} [occurred in|affected|was reported in|was seen in] {n}% of {patients} {among}"
    "|the [rate|incidence|frequency] of {event} [in {arm} was {n}%|was {n}% in {arm}]]"
)
_COMPARISON = (
    "[<more~fewer> {patients} {had} in {arm} than in {b_arm}|<fewer~more> {patients} {had} in {b_arm} than in {arm}"
    "|<more~fewer> {patients} {among} {had} than in {b_arm}"
    "|{event} was <more~less> [common|frequent] [in {arm} than in {b_arm}"
    "|among {patients} {among} than among those {b_among}]"
    "|{event} occurred <less~more> [often|frequently] in {b_arm} than in {arm}"
    "|{arm} had a <higher~lower> [rate|incidence] of {event} than {b_arm}"
    "|compared [with|to] {arm}, a <smaller~larger> [share|proportion|percentage] of {patients} {b_among} {had}"
    "|{patients} {among} were <more~less> likely to have {had} than those {b_among}]"
)
_DIFFERENCE = "[{n} more {patients} {had} in {arm} than in {b_arm}|{n} fewer {patients} {had} in {b_arm} than in {arm}]"
_PRESENCE = (
    "[<[at least one|one or more] of the~none of the> {patients} {among} {had}"
    "|<at least one patient~no patient> {among} {had}"
    "|{event} <was~was not> [reported|recorded|observed|seen] in {arm}|{event} <occurred~did not occur> in {arm}"
    "|{arm} [recorded|reported] <at least one case~no cases> of {event}|in {arm}, <someone~[nobody|no one]> {had}]"
)
_COMMONEST = (
    "[{n} was the most [common|frequent|frequently reported] {kind} in {arm}"
    "|the most [common|frequent|prevalent] {kind} [in {arm}|among {patients} {among}] was {n}"
    "|in {arm}, {n} affected more {patients} than any other {kind}]"
)


class _Cell(NamedTuple):
    arm: ArmName
    affected: int
    size: int
    evidence: frozenset[LineKey]

    @property
    def rate(self) -> float:
        return 100 * self.affected / self.size


class _Event(NamedTuple):
    matter: str
    slots: Slots
    cells: list[_Cell]
    """One cell for each arm, in random order."""


def event_count(scene: Scene, rng: Random, totals: bool = False, bounded: bool = False) -> Topic | None:
    if not (event := _draw(scene, rng, totals)):
        return None
    cell, rivals = event.cells[0], [cell.affected for cell in event.cells]
    if bounded:
        stances = bounds(cell.affected, rng, spell=True, most=cell.size)
    else:
        stances = amounts(cell.affected, rng, rivals, spell=True, most=cell.size)
    template = f"[{_COUNT}{_CASES if scene.trial.is_extract and not totals else ''}]"
    return _topic(event, [cell], _OUT_OF if rng.random() < 0.15 else template, stances)


def event_rate(scene: Scene, rng: Random, totals: bool = False, bounded: bool = False) -> Topic | None:
    if not (event := _draw(scene, rng, totals)):
        return None
    cell = event.cells[0]
    if bounded:
        return _topic(event, [cell], _RATE, bounds(cell.rate, rng, most=100))
    decimals = rng.choice((0, 1, 1, 2) if cell.rate > 5 else (1, 2))
    # Wrong rates come from wrong counts, so that their digits look like any rate's.
    rivals = [other.affected for other in event.cells]
    wrong = [100 * mistaken(cell.affected, rng, rivals, most=cell.size) / cell.size for _ in range(2)]
    if any(abs(a - b) < max(2 * 10**-decimals, 0.1 * a) for a, b in combinations((cell.rate, *wrong), 2) if a != b):
        return None
    template = _RATE if decimals else _RATE.replace("{n}", "[about|roughly|approximately|around] {n}")
    return _topic(event, [cell], template, [exactly(value, decimals) for value in (cell.rate, *wrong)])


def event_comparison(scene: Scene, rng: Random, totals: bool = False) -> Topic | None:
    event = _draw(scene, rng, totals)
    return _compare(event, *event.cells[:2]) if event and len(event.cells) > 1 else None


def across_trials(scene: Scene, rng: Random) -> Topic | None:
    """Compares a cohort of the primary trial with one of the secondary trial."""
    theirs = {_term(row): row for row in _rows(scene.other)}
    shared = [row for row in _rows(scene.trial) if _term(row) in theirs]
    if not shared or not scene.trial.is_extract or scene.other is scene.trial:
        return None
    row = rng.choice(shared)
    here = _event(replace(scene, says_role=True), row, rng)
    there = _event(Scene(scene.other, scene.trial, "secondary", says_role=True), theirs[_term(row)], rng)
    return _compare(here, *rng.sample([here.cells[0], there.cells[0]], 2)) if here and there else None


def event_difference(scene: Scene, rng: Random) -> Topic | None:
    if not (event := _draw(scene, rng, rng.random() < 0.3)) or len(event.cells) < 2:
        return None
    fewer, more = sorted(event.cells[:2], key=lambda cell: cell.affected)
    stances = amounts(more.affected - fewer.affected, rng, [more.affected], spell=True)[:3]
    return _topic(event, [more, fewer], _DIFFERENCE, stances) if all(stance.low > 0 for stance in stances) else None


def event_sum(scene: Scene, rng: Random) -> Topic | None:
    """Adds up the two arms of a two-arm trial."""
    event = _draw(scene, rng, rng.random() < 0.3)
    if not event or not len(event.cells) == len(scene.trial.tables.events.groups) == 2:
        return None
    first, second = event.cells
    nouns = [f"{both} {noun} combined" for noun in scene.trial_nouns for both in ("both arms of", "the two groups of")]
    arm = named(nouns + list(scene.trial_nouns) * 2)
    cell = _Cell(arm, first.affected + second.affected, first.size + second.size, first.evidence | second.evidence)
    stances = amounts(cell.affected, rng, [first.affected, second.affected], spell=True)
    return _topic(event, [cell], f"[in total, |altogether, |overall, |][{_COUNT}]", stances)


def event_presence(scene: Scene, rng: Random) -> Topic | None:
    if not (event := _draw(scene, rng, rng.random() < 0.2, name_table=True)):
        return None
    cell = event.cells[0]
    if scene.trial.is_extract and rng.random() < 0.25:
        # The benchmark takes an unlisted event not to have occurred.
        name, lines = rng.choice(list(_PLAIN_NAMES)), scene.trial.sections[ADVERSE_EVENTS].lines
        if stems(f"{name} {_PLAIN_NAMES[name]}") & stems(" ".join(line.text for line in lines)):
            return None
        cohort = lines[max(key.position for key in cell.evidence)].headings
        cell = cell._replace(
            affected=0, evidence=scene.cite(ADVERSE_EVENTS, *(line.index for line in lines if line.headings == cohort))
        )
        event = _Event(name, _slots(name), [cell])
    return _topic(event, [cell], _PRESENCE, yes_or_no(cell.affected > 0))


def commonest_event(scene: Scene, rng: Random) -> Topic | None:
    table = scene.trial.tables.events
    if not (arms := scene.arms(table.groups, titles_shown=False)) or not table.rows:
        return None
    group, kind = rng.choice(list(arms)), rng.choice(table.rows).kind
    cells = [
        (cell.affected or 0, cell.line, row)
        for row in table.rows
        if row.kind == kind and row.term
        for cell in row.counts
        if cell.group == group
    ]
    ranked = sorted(cells, key=lambda cell: -cell[0])[:4]
    if len(ranked) < 2 or ranked[0][0] == ranked[1][0]:
        return None
    ranked = [ranked[0], *rng.sample(ranked[1:], len(ranked) - 1)]
    if len({_term(row) for _, _, row in ranked if row in _rows(scene.trial)}) < len(ranked):
        return None
    noun = (
        "adverse event"
        if scene.trial.is_extract
        else f"{'serious' if kind == 'serious' else 'non-serious'} adverse event"
    )
    evidence = scene.cite(ADVERSE_EVENTS, ranked[0][1], ranked[1][1])
    stances = one_of([(_term(row),) for _, _, row in ranked])
    return Topic(
        f"{kind} events", names(arms[group]), _COMMONEST, {**arms[group].slots(), "kind": noun}, evidence, stances
    )


def _compare(event: _Event, first: _Cell, second: _Cell) -> Topic | None:
    """Returns a topic that compares two cells, or None if counts and rates disagree, since "more" may mean either."""
    if (first.affected - second.affected) * (first.rate - second.rate) <= 0:
        return None
    return _topic(event, [first, second], _COMPARISON, yes_or_no(first.rate > second.rate))


def _topic(event: _Event, cells: list[_Cell], template: str, stances: Sequence[Stance]) -> Topic | None:
    slots = {**event.slots, **cells[0].arm.slots(), **cells[-1].arm.slots("b_"), "size": str(cells[0].size)}
    who, evidence = names(*(cell.arm for cell in cells)), cells[0].evidence | cells[-1].evidence
    return Topic(event.matter, who, template, slots, evidence, stances) if stances else None


def _draw(scene: Scene, rng: Random, totals: bool, name_table: bool = False) -> _Event | None:
    rows = [row for row in _rows(scene.trial) if (row.term is None) == totals]
    if not rows:
        return None
    # Takes the commoner of two random events: most rows count one patient, and few real statements are about those.
    row = max(rng.choices(rows, k=2), key=lambda row: sum(cell.affected or 0 for cell in row.counts))
    return _event(scene, row, rng, name_table)


def _event(scene: Scene, row: EventRow, rng: Random, name_table: bool = False) -> _Event | None:
    arms = scene.arms(scene.trial.tables.events.groups, titles_shown=False)
    cells = [
        _Cell(arms[cell.group], cell.affected, cell.at_risk, scene.cite(ADVERSE_EVENTS, cell.line))
        for cell in row.counts
        if cell.group in arms and cell.affected is not None and cell.at_risk
    ]
    rng.shuffle(cells)
    matter = name = _term(row)
    listed = _listed(scene.trial)
    if name in _PLAIN_NAMES and _PLAIN_NAMES[name] not in listed and not scene.borrowed_arms and rng.random() < 0.3:
        name = _PLAIN_NAMES[name]
    if not row.term and scene.trial.is_extract and rng.random() < 0.7:
        name = "adverse events"
    elif row.term and not scene.trial.is_extract:
        serious = row.kind == "serious"
        if listed[_term(row)] > 1 or (serious and (name_table or rng.random() < 0.6)):
            table = "serious" if serious else "non-serious"
            matter, name = f"{table} {matter}", re.sub("^(a )?", rf"\1{table} ", name)
    return _Event(matter, _slots(name), cells) if cells else None


def _slots(name: str) -> Slots:
    had = tuple(f"{verb} {name}" for verb in ("had", "had", "experienced", "experienced", "developed", "suffered"))
    return {"event": name, "had": ("died",) if name == "death" else had}


def _term(row: EventRow) -> str:
    if row.term is None:
        return {"serious": "serious adverse events", "other": "non-serious adverse events", "death": "death"}[row.kind]
    return _in_word_order(row.term)


@lru_cache(maxsize=65536)
def _in_word_order(term: str) -> str:
    return re.sub(
        r"(.+) (increased|decreased|acute|upper|lower|peripheral|congestive)$", r"\2 \1", in_prose(without_asides(term))
    )


@lru_cache(maxsize=4096)
def _listed(trial: Trial) -> Counter[str]:
    return Counter(_term(row) for row in trial.tables.events.rows)


@lru_cache(maxsize=4096)
def _rows(trial: Trial) -> list[EventRow]:
    """Returns the rows whose terms read as plain noun phrases and occur once in their table."""
    rows = trial.tables.events.rows
    repeats = Counter((row.kind, _term(row)) for row in rows)
    return [
        row
        for row in rows
        if repeats[row.kind, _term(row)] == 1 and (row.term is None or _PLAIN_TERM.fullmatch(_term(row)))
    ]
