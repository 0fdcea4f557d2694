"""How one statement refers to its trial and that trial's arms, and which lines it cites."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from mgnet_ctr.statements.query import LineKey, Role
from mgnet_ctr.training.generation.phrasing import Slots, in_prose, without_asides
from mgnet_ctr.trials.tables import Group
from mgnet_ctr.trials.trial import Trial

_POOLED = re.compile(r"\b(total|all|overall|combined|pooled)\b", re.I)
_NUMBERED = re.compile(r"\b(cohort|arm|group|part|phase|stratum|level) ?(\d|[A-Z]\b|I+\b)", re.I)
_NOT_A_TREATMENT = re.compile(
    r"control|intervention|experimental|period|phase|part|cohort|arm|group|patients|subjects|participants|:"
)


class ArmName(NamedTuple):
    nouns: tuple[str, ...]
    """Noun phrases for the arm, such as "the placebo arm"."""
    qualifiers: tuple[str, ...]
    """Phrases that follow "patients", such as "on placebo"."""

    def slots(self, prefix: str = "") -> Slots:
        return {f"{prefix}arm": self.nouns, f"{prefix}among": self.qualifiers}


def names(*arms: ArmName) -> frozenset[str]:
    return frozenset(arm.nouns[0] for arm in arms)


def named(nouns: Sequence[str], *qualifiers: str) -> ArmName:
    return ArmName(tuple(nouns), (*(f"in {noun}" for noun in nouns), *qualifiers))


@dataclass(frozen=True, slots=True)
class Scene:
    """A trial with one fixed way to name it and its arms, so that two statements name the same arm alike."""

    trial: Trial
    other: Trial
    """A second trial, for comparisons and for subjects that the first does not address."""
    role: Role = "primary"
    says_role: bool = False
    """Whether to write "the primary trial", as the benchmark does."""
    prefers_titles: bool = True
    borrowed_arms: tuple[ArmName, ...] = ()
    """Another trial's arm names, used when a topic from this trial becomes a statement about that one."""

    @property
    def trial_nouns(self) -> tuple[str, ...]:
        return (f"the {self.role} trial",) if self.says_role else ("the trial", "the study", "this trial", "this study")

    def arms(self, groups: Sequence[Group], titles_shown: bool = True) -> dict[int, ArmName]:
        """Maps each group's position to its name, and leaves out groups that cannot be named without ambiguity."""
        if self.borrowed_arms:
            return dict(zip(range(len(groups)), self.borrowed_arms, strict=False))
        if len(groups) == 1:
            return {0: named(self.trial_nouns)}
        suffix = f" of the {self.role} trial" if self.says_role else ""
        own_numbers = any(_NUMBERED.search(group.title) for group in groups)
        if self.trial.is_extract and not (titles_shown and (self.prefers_titles or own_numbers)):
            return {
                place: named(
                    [f"cohort {place + 1}{suffix}"] * 4
                    + [f"the {ordinal} cohort{suffix}", f"group {place + 1}{suffix}"]
                )
                for place, ordinal in enumerate(("first", "second")[: len(groups)])
            }
        labels = self._labels(groups)
        return {
            place: _by_label(label, suffix) for place, label in enumerate(labels) if label and labels.count(label) == 1
        }

    def two_arms(self, groups: Sequence[Group], rng: Random) -> dict[int, ArmName]:
        arms = self.arms(groups)
        return dict(rng.sample(list(arms.items()), 2)) if len(arms) > 1 else {}

    def cite(self, section: str, *positions: int) -> frozenset[LineKey]:
        """Returns the keys of the given lines. In an extract it adds the heading above each, as NLI4CT does."""
        lines = self.trial.sections[section].lines
        cited = set(positions)
        if self.trial.is_extract:
            for position in positions:
                cited.add(next((line.index for line in lines[position::-1] if line.is_heading), position))
        return frozenset(LineKey(self.role, section, position) for position in cited)

    def _labels(self, groups: Sequence[Group]) -> list[str]:
        titles = [in_prose(without_asides(group.title)) for group in groups]
        titles = [
            re.sub(r"^(?:(?:arm|group|treatment) \w{1,2}\b[ :-]+|\w{1,2}: )(?=\w{3})", "", title) for title in titles
        ]
        drugs = ["placebo", *(in_prose(name) for arm in self.trial.tables.arms for name in arm.interventions)]
        labels = []
        for title in titles:
            telling = [drug for drug in drugs if drug in title and sum(drug in other for other in titles) == 1]
            label = telling[0] if telling and (not self.prefers_titles or len(title.split()) > 5) else title
            labels.append("" if _POOLED.search(title) or len(label.split()) > 7 or len(label) < 3 else label)
        return labels


def _by_label(label: str, suffix: str) -> ArmName:
    if _NUMBERED.fullmatch(label):
        return named([label + suffix])
    bare = re.sub(r" (arm|group|cohort)$", "", label)
    nouns = [f"the {bare} {noun}{suffix}" for noun in ("arm", "group")]
    if suffix or _NOT_A_TREATMENT.search(label):
        return named(nouns)
    return named(nouns, *(f"{verb} {label}" for verb in ("on", "receiving", "given", "assigned to", "treated with")))
