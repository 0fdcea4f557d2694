"""Generates claims that a whole record does not address, worded like the others and with the record's arm names."""

import re
from dataclasses import replace
from functools import lru_cache, partial
from random import Random

from mgnet_ctr.training.generation.eligibility import criterion, limit
from mgnet_ctr.training.generation.events import event_comparison, event_rate
from mgnet_ctr.training.generation.outcomes import analysis, outcome_comparison, outcome_value
from mgnet_ctr.training.generation.phrasing import stems
from mgnet_ctr.training.generation.scene import Scene, names
from mgnet_ctr.training.generation.topics import Topic, amounts, yes_or_no
from mgnet_ctr.trials.trial import Trial

_SELDOM_REPORTED = (
    "cost of care", "travel distance to the clinic", "caregiver burden", "household income", "insurance coverage",
    "absence from work", "satisfaction with staff", "out-of-pocket spending", "waiting time for appointments",
    "sleep quality", "step count", "adherence to the diet", "length of hospital stay", "readmission rate",
    "bone density", "vitamin D level", "alcohol intake", "quality of life", "employment rate", "grip strength",
)  # fmt: skip
_SELDOM_TEMPLATES = (
    "[{matter} was <higher~lower> in {arm} than in {b_arm}"
    "|{patients} {among} had <lower~higher> {matter} than those {b_among}]",
    "{matter} <[improved|rose|fell]~did not [improve|change]> [in {arm}|among {patients} {among}]",
    "[{matter} [rose|fell|changed] by {n}% in {arm}|in {arm}, {matter} was {n}% [higher|lower] after a year]",
)
_SETTLED_BY_SILENCE = re.compile(r"not (exclude|barred|need|have to|require)|criteri")
"""Matches claims that a record settles by omission: it does not list, require or exclude what it never mentions."""
_EVENT_FAMILIES = (event_comparison, event_rate)
_FAMILIES = (
    criterion,
    criterion,
    limit,
    outcome_value,
    partial(outcome_value, bounded=True),
    outcome_comparison,
    outcome_comparison,
    analysis,
)


def unaddressed_claim(scene: Scene, rng: Random) -> str | None:
    tables = scene.trial.tables
    arms = list(scene.arms(tables.events.groups or [arm.group for arm in tables.arms]).values())
    if not arms:
        return None
    rng.shuffle(arms)
    borrowed = replace(scene, trial=scene.other, borrowed_arms=tuple(arms))
    draw, topic = rng.random(), None
    if draw < 0.025:
        template = rng.choice(_SELDOM_TEMPLATES[len(arms) < 2 :])
        slots = {"matter": (matter := rng.choice(_SELDOM_REPORTED)), **arms[0].slots(), **arms[-1].slots("b_")}
        stances = amounts(rng.randint(5, 40), rng) if "{n}" in template else yes_or_no(True)
        topic = Topic(matter, names(*arms), template, slots, frozenset(), stances)
    elif draw < 0.3:
        topic = rng.choice(_EVENT_FAMILIES)(borrowed, rng)
        topic = topic if topic and _could_be_unlisted(topic, scene.trial) else None
    else:
        topic = rng.choice(_FAMILIES)(borrowed, rng)
    if topic is None or not _is_foreign(topic.matter, scene.trial):
        return None
    clause = topic.say(rng.choice(topic.stances[:2]), rng.getrandbits(32))
    return None if _SETTLED_BY_SILENCE.search(clause) else clause


def _could_be_unlisted(topic: Topic, trial: Trial) -> bool:
    """Returns whether the claimed event could have occurred without being listed in the trial's tables.

    Tables list every serious event, and every other one above a threshold, so only a rare one can be missing.
    """
    table = trial.tables.events
    if not table.rows:
        return True
    rare = all(stance.low > 0 and stance.high < (table.frequency_threshold or 0) for stance in topic.stances[:2])
    return "serious" not in topic.matter and bool(table.frequency_threshold) and (rare or len(topic.who) == 2)


def _is_foreign(matter: str, trial: Trial) -> bool:
    """Returns whether the record has at most a third of `matter`'s words, and no line holds two of them."""
    words, (lines, vocabulary) = stems(matter), _words(trial)
    shared = words & vocabulary
    return (
        bool(words)
        and len(shared) * 3 <= len(words)
        and (len(shared) < 2 or all(len(shared & line) < 2 for line in lines))
    )


@lru_cache(maxsize=1024)
def _words(trial: Trial) -> tuple[set[frozenset[str]], frozenset[str]]:
    lines = {stems(text) for text in {trial.title, *(line.text for line in trial.lines())}}
    return lines, frozenset().union(*lines)
