"""Prepares a record's outcomes for matching against a paper's words and figures."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from mgnet_ctr.arithmetic.outcomes.outcome_declarations import Declaration, Rank
from mgnet_ctr.arithmetic.outcomes.outcome_words import OutcomeWords, days_in, share_a_time
from mgnet_ctr.trials.tables import Outcome
from mgnet_ctr.trials.trial import Trial

SAME_OUTCOME = 0.5
"""The similarity from which a paper's name for an outcome matches a registered one."""
BENEFIT_OF_THE_DOUBT = 0.15
"""The similarity bonus for an outcome whose registered rank is the one that the paper gives."""
MOST_VALUES = 60
"""An outcome with more values than this is not matched by its figures, since almost any number would match."""

_RANKS: dict[str, Rank] = {"primary": "primary", "secondary": "secondary"}
_COMPOSITE = re.compile(r"(?i)composite|combined|(?<!than) or (?!equal|more|less|greater|higher|better|without)")


@dataclass(frozen=True, eq=False)
class Registered:
    outcome: Outcome
    rank: Rank
    names: list[frozenset[str]]
    all_keys: frozenset[str]
    """The concepts in its title, description and row labels."""
    days: list[float]
    values: frozenset[float]
    is_composite: bool


class RegisteredOutcomes:
    def __init__(self, trial: Trial, words: OutcomeWords) -> None:
        self.words = words
        self.all = [_registered(each, words) for each in outcomes_of(trial)]
        holders = Counter(key for name in {each.names[0] for each in self.all} for key in name)
        self._weights = {key: 1 / (1 + 0.3 * math.log(count)) for key, count in holders.items()}

    def coverage(self, name: frozenset[str], keys: frozenset[str]) -> float:
        """Returns the share of a name that is among `keys`. A word that many outcomes share counts for less."""
        total = sum(self._weights.get(key, 1) for key in name)
        return sum(self._weights.get(key, 1) for key in name & keys) / total if total else 0.0

    def likeness(self, each: Registered, keys: frozenset[str], is_exact: bool) -> float:
        """Scores how well `keys` name an outcome, as the harmonic mean of recall and precision.

        A word found only in the outcome's description or rows counts half. Unless `is_exact`, extra words cost less,
        since the keys come from a part of a sentence that may say more than the outcome's name.
        """
        explained = (len(keys & frozenset().union(*each.names)) + len(keys & each.all_keys)) / (2 * len(keys))
        covered = max(self.coverage(name, keys) for name in each.names)
        explained = explained if is_exact else math.sqrt(explained)
        return 2 * covered * explained / (covered + explained) if covered else 0.0

    def named_by(self, declaration: Declaration) -> Registered | None:
        keys, days = self.words.keys(declaration.name), days_in(declaration.name, only_time_points=True)
        if not keys:
            return None
        likeness = {
            each: self.likeness(each, keys, declaration.is_definition)
            + BENEFIT_OF_THE_DOUBT * (each.rank == declaration.rank)
            for each in self.all
        }
        alike = [each for each in self.all if likeness[each] >= SAME_OUTCOME]
        # Among outcomes that differ only in time, the time decides.
        return max(
            alike,
            key=lambda each: likeness[each] + 1.5 * BENEFIT_OF_THE_DOUBT * share_a_time(days, each.days),
            default=None,
        )

    def is_unknown(self, name: str) -> bool:
        """True where no outcome shares much with the name, even in its description."""
        keys = self.words.keys(name)
        return bool(keys - self.words.keys("serious adverse events")) and not any(
            2 * len(keys & each.all_keys) >= len(keys) or any(self.coverage(own, keys) >= 0.5 for own in each.names)
            for each in self.all
        )


def outcomes_of(trial: Trial) -> list[Outcome]:
    return [each for each in trial.tables.outcomes if each.kind not in ("flow", "baseline")]


def words_for(trial: Trial, texts: Iterable[str]) -> OutcomeWords:
    """Returns the reader of outcome names for a trial, which also knows the abbreviations that `texts` define."""
    described = [text for each in outcomes_of(trial) for text in (each.title, each.description)]
    arms = [name for arm in trial.tables.arms for name in arm.interventions if len(name.split()) <= 2]
    return OutcomeWords([*texts, *described], [*arms, "placebo"])


def is_telling(value: float) -> bool:
    """Whether a value is distinctive enough to identify an outcome, unlike small integers and levels such as 95."""
    return value not in (0.05, 0.01, 0.001, 90, 95, 100) and (value > 12 or value != int(value))


def _registered(outcome: Outcome, words: OutcomeWords) -> Registered:
    cells = [cell for row in outcome.rows for cell in row.measurements]
    values = [value for cell in cells for value in (cell.value, cell.lower, cell.upper)]
    values += [value for each in outcome.analyses for value in (each.estimate, each.lower, each.upper)]
    telling = frozenset(abs(value) for value in values if value is not None and is_telling(abs(value)))
    labels = " ".join(row.label for row in outcome.rows)
    return Registered(
        outcome,
        _RANKS.get(outcome.kind, "other"),
        words.names(outcome.title),
        words.keys(f"{outcome.title}. {outcome.description}. {labels}"),
        days_in(outcome.time_frame) + days_in(outcome.title, only_time_points=True),
        telling if len(telling) <= MOST_VALUES else frozenset(),
        bool(_COMPOSITE.search(outcome.title)),
    )
