"""Generates labelled statements for the verdict and evidence heads, and related pairs for the joint network."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from random import Random
from typing import Literal, NamedTuple

from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, NOT_ADDRESSED, Example, LineKey, Query
from mgnet_ctr.training.generation.eligibility import age, criterion, limit, sex
from mgnet_ctr.training.generation.events import (
    across_trials,
    commonest_event,
    event_comparison,
    event_count,
    event_difference,
    event_presence,
    event_rate,
    event_sum,
)
from mgnet_ctr.training.generation.interventions import dose, manner, receives
from mgnet_ctr.training.generation.outcomes import (
    analysed,
    analysis,
    enrolment,
    measured,
    outcome_comparison,
    outcome_value,
    time_frame,
)
from mgnet_ctr.training.generation.phrasing import sentence
from mgnet_ctr.training.generation.scene import Scene
from mgnet_ctr.training.generation.topics import Stance, Topic
from mgnet_ctr.training.generation.unaddressed import unaddressed_claim
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.trial import ADVERSE_EVENTS, ELIGIBILITY, INTERVENTION, RESULTS, Trial

Relation = Literal["equivalent", "exclusive", "unrelated"]


@dataclass(frozen=True, slots=True)
class StatementPair:
    """Two statements about the same trials. The relation follows from the statements alone."""

    first: Query
    second: str
    relation: Relation


class _Family(NamedTuple):
    kind: str
    section: str
    weight: float
    draw: Callable[[Scene, Random], Topic | None]


_FAMILIES = (
    _Family("event-count", ADVERSE_EVENTS, 5, event_count),
    _Family("event-rate", ADVERSE_EVENTS, 3, event_rate),
    _Family("event-threshold", ADVERSE_EVENTS, 2, partial(event_count, bounded=True)),
    _Family("event-rate-threshold", ADVERSE_EVENTS, 3, partial(event_rate, bounded=True)),
    _Family("event-comparison", ADVERSE_EVENTS, 5, event_comparison),
    _Family("event-difference", ADVERSE_EVENTS, 1, event_difference),
    _Family("event-sum", ADVERSE_EVENTS, 1.5, event_sum),
    _Family("event-presence", ADVERSE_EVENTS, 4, event_presence),
    _Family("event-commonest", ADVERSE_EVENTS, 3, commonest_event),
    _Family("event-across-trials", ADVERSE_EVENTS, 3, across_trials),
    _Family("total-count", ADVERSE_EVENTS, 1.5, partial(event_count, totals=True)),
    _Family("total-rate", ADVERSE_EVENTS, 1, partial(event_rate, totals=True)),
    _Family("total-threshold", ADVERSE_EVENTS, 2, partial(event_rate, totals=True, bounded=True)),
    _Family("total-comparison", ADVERSE_EVENTS, 3, partial(event_comparison, totals=True)),
    _Family("outcome-value", RESULTS, 7, outcome_value),
    _Family("outcome-threshold", RESULTS, 5, partial(outcome_value, bounded=True)),
    _Family("outcome-comparison", RESULTS, 12, outcome_comparison),
    _Family("outcome-analysis", RESULTS, 14, analysis),
    _Family("outcome-measured", RESULTS, 3, measured),
    _Family("outcome-time-frame", RESULTS, 3, time_frame),
    _Family("outcome-analysed", RESULTS, 2, analysed),
    _Family("enrolment", RESULTS, 1.5, enrolment),
    _Family("criterion", ELIGIBILITY, 22, criterion),
    _Family("criterion-limit", ELIGIBILITY, 9, limit),
    _Family("age", ELIGIBILITY, 3, age),
    _Family("sex", ELIGIBILITY, 1, sex),
    _Family("arm-drug", INTERVENTION, 22, receives),
    _Family("arm-dose", INTERVENTION, 12, dose),
    _Family("arm-route", INTERVENTION, 9, partial(manner, of_route=True)),
    _Family("arm-frequency", INTERVENTION, 9, partial(manner, of_route=False)),
)
_WEIGHTS = [family.weight for family in _FAMILIES]
_RELATION_SHARES: dict[Relation, float] = {"equivalent": 0.25, "exclusive": 0.35, "unrelated": 0.4}
_UNADDRESSED_SHARE = 0.15
_JOINED_SHARE = 0.15
_PATIENCE = 5000
"""The number of consecutive draws without a new statement after which the trials count as exhausted."""


class _Balance:
    """Keeps words from predicting the label: rejects a pair that adds to its words' skew towards true or false."""

    _SLACK = 4
    """The skew allowed for each word. With exact balance, a word true in one fold would be false in the others."""

    def __init__(self) -> None:
        self._lead: Counter[object] = Counter()

    def admits(self, true: str, false: str) -> bool:
        in_true, in_false = self._features(true), self._features(false)
        up, down = in_true - in_false, in_false - in_true
        lean = sum(self._lead[feature] for feature in up) - sum(self._lead[feature] for feature in down)
        if lean > self._SLACK * (len(up) + len(down)):
            return False
        self._lead.update(up)
        self._lead.subtract(down)
        return True

    @staticmethod
    def _features(statement: str) -> set[object]:
        words = re.findall(r"\w+", statement.lower())
        return {*words, *pairwise(words)}


def generate_examples(trials: Sequence[Trial], count: int, seed: int) -> list[Example]:
    """Generates `count` examples, or one fewer where the last pair would not fit.

    A pair is adjacent, with ids `<kind>/<key>/0` (entailed) and `<kind>/<key>/1` (contradicted).
    A `NotAddressed` statement has no pair, and is made only for whole records.
    """
    rng, balance = Random(seed), _Balance()
    examples: list[Example] = []
    seen: set[tuple[str, str]] = set()
    on_records = unaddressed = 0
    scenes = _scenes(trials, rng, progress=examples)
    while len(examples) < count - 1:
        scene = next(scenes)
        key, whole = f"{scene.trial.id}-{seed}-{len(examples)}", not scene.trial.is_extract
        if whole and unaddressed < _UNADDRESSED_SHARE * on_records and rng.random() < 0.8:
            clause = unaddressed_claim(scene, rng)
            made = (
                [Example(f"not-addressed/{key}/0", Query(sentence(clause), scene.trial), NOT_ADDRESSED, frozenset())]
                if clause
                else []
            )
        else:
            made = _minimal_pair(scene, rng, key)
        statements = [example.query.statement for example in made]
        if not made or any((scene.trial.id, statement) in seen for statement in statements):
            continue
        if len(made) == 1 or balance.admits(*statements):
            examples += made
            seen.update((scene.trial.id, statement) for statement in statements)
            on_records += whole * len(made)
            unaddressed += len(made) == 1
    return examples


def generate_relations(trials: Sequence[Trial], count: int, seed: int) -> list[StatementPair]:
    """Generates `count` pairs: about 25% equivalent, 35% exclusive, 40% unrelated. Each side may be true or false."""
    rng = Random(seed)
    pairs: list[StatementPair] = []
    scenes = _scenes(trials, rng, progress=pairs)
    for relation in rng.choices(list(_RELATION_SHARES), list(_RELATION_SHARES.values()), k=count):
        pairs.append(next(pair for scene in scenes if (pair := _related_pair(scene, rng, relation))))
    return pairs


def _scenes(trials: Sequence[Trial], rng: Random, progress: Sequence[object]) -> Iterator[Scene]:
    """Yields random scenes. Raises `InputError` once `progress` has not grown for `_PATIENCE` draws."""
    alike = {form: [trial for trial in trials if trial.is_extract == form] for form in (True, False)}
    made, idle = 0, 0
    while trials and idle < _PATIENCE:
        made, idle = len(progress), idle + 1 if made == len(progress) else 0
        trial = rng.choice(trials)
        says_role = trial.is_extract and rng.random() < 0.8
        prefers_titles = rng.random() < (0.3 if trial.is_extract else 0.5)
        yield Scene(trial, rng.choice(alike[trial.is_extract]), says_role=says_role, prefers_titles=prefers_titles)
    raise InputError(
        f"These {len(trials)} trials yield only {len(progress)} statements. Give more trials, or ask for fewer."
    )


def _minimal_pair(scene: Scene, rng: Random, key: str) -> list[Example]:
    [family] = rng.choices(_FAMILIES, _WEIGHTS)
    if not (topic := family.draw(scene, rng)):
        return []
    kind, evidence, wording = family.kind, topic.evidence, rng.getrandbits(32)
    clauses = [topic.say(stance, wording) for stance in topic.stances[:2]]
    if rng.random() < _JOINED_SHARE and (second := _true_clause(scene, family, topic, rng)):
        link, order = rng.choice((", and ", ", while ", ", whereas ", "; ")), rng.choice((1, -1))
        clauses = [link.join([clause, second.say(second.stances[0], wording + 1)][::order]) for clause in clauses]
        kind, evidence = f"joined-{kind}", evidence | second.evidence
    return [
        Example(f"{kind}/{key}/{place}", _query(scene, family, evidence, clauses[place]), label, evidence)
        for place, label in enumerate((ENTAILMENT, CONTRADICTION))
    ]


def _true_clause(scene: Scene, family: _Family, first: Topic, rng: Random) -> Topic | None:
    """Draws a second topic of the family, to add as a true clause. In NLI4CT's style it is often on the other trial."""
    if family.draw is across_trials:
        return None
    if scene.says_role and scene.other is not scene.trial and rng.random() < 0.7:
        return family.draw(replace(scene, trial=scene.other, other=scene.trial, role="secondary"), rng)
    second = family.draw(scene, rng)
    return second if second and _independent(first, second) else None


def _related_pair(scene: Scene, rng: Random, relation: Relation) -> StatementPair | None:
    [family] = rng.choices(_FAMILIES, _WEIGHTS)
    if not (topic := family.draw(scene, rng)):
        return None
    wording = rng.getrandbits(32)
    second_wording = wording if relation != "equivalent" and rng.random() < 0.55 else rng.getrandbits(32)
    other, stance = topic, rng.choice([topic.stances[0], *topic.stances])
    fitting = [candidate for candidate in topic.stances if _relation(stance, candidate) == relation]
    if relation == "unrelated" and not (fitting and rng.random() < 0.5):
        if not (neighbour := _neighbour(scene, family, topic, rng)):
            return None
        # The same number for another event or arm is the hardest case.
        same_number = neighbour.template == topic.template and rng.random() < 0.4
        other, fitting = neighbour, [stance] if same_number else [neighbour.stances[0], *neighbour.stances]
    if not fitting:
        return None
    first, second = rng.sample([topic.say(stance, wording), other.say(rng.choice(fitting), second_wording)], 2)
    query = _query(scene, family, topic.evidence | other.evidence, first)
    return StatementPair(query, sentence(second), relation) if first != second else None


def _neighbour(scene: Scene, family: _Family, topic: Topic, rng: Random) -> Topic | None:
    """Draws a similar but independent topic: ideally the same subject in another arm or trial, or the same arm."""
    if rng.random() < 0.15:
        elsewhere = [other for other in _FAMILIES if other.section != family.section]
        if not scene.trial.is_extract:
            return rng.choice(elsewhere).draw(scene, rng)
        if scene.says_role and family.draw is not across_trials:
            slots = {
                name: tuple(text.replace("primary trial", "secondary trial") for text in texts)
                if isinstance(texts, tuple)
                else texts
                for name, texts in topic.slots.items()
            }
            return replace(
                topic, slots=slots, evidence=frozenset(key._replace(trial="secondary") for key in topic.evidence)
            )
    drawn = (family.draw(scene, rng) for _ in range(6))
    found = [other for other in drawn if other and _independent(topic, other)]
    return max(
        found,
        key=lambda other: (other.matter == topic.matter) * rng.uniform(0.5, 2) + (other.who == topic.who),
        default=None,
    )


def _independent(first: Topic, second: Topic) -> bool:
    """Returns whether the topics concern different arms, or subjects of which neither has all the other's words."""
    ours, theirs = (set(re.findall(r"[\w-]+", topic.matter)) for topic in (first, second))
    return first.who != second.who or bool(ours - theirs and theirs - ours)


def _relation(first: Stance, second: Stance) -> Relation:
    if (first.low, first.high) == (second.low, second.high):
        return "equivalent"
    return "exclusive" if first.high < second.low or second.high < first.low else "unrelated"


def _query(scene: Scene, family: _Family, evidence: frozenset[LineKey], clause: str) -> Query:
    secondary = scene.other if any(key.trial == "secondary" for key in evidence) else None
    return Query(sentence(clause), scene.trial, secondary, family.section if scene.trial.is_extract else None)
