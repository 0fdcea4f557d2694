"""What the arithmetic works out once for each trial."""

import copy
import threading
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from weakref import WeakKeyDictionary

from mgnet_ctr.arithmetic.abbreviations import Abbreviations
from mgnet_ctr.arithmetic.criteria import Limit, read_limits
from mgnet_ctr.arithmetic.event_linking import EventIndex
from mgnet_ctr.arithmetic.lexicon import MOVES
from mgnet_ctr.arithmetic.near_words import near_keys
from mgnet_ctr.arithmetic.outcome_linking import OutcomeIndex
from mgnet_ctr.arithmetic.regimens import DosingIndex
from mgnet_ctr.arithmetic.size_linking import SizeIndex, size_tables
from mgnet_ctr.arithmetic.tokens import keys_of, tokenise
from mgnet_ctr.trials.search.wording import concepts
from mgnet_ctr.trials.trial import Trial

Table = EventIndex | OutcomeIndex | SizeIndex

_CHILDREN = concepts("child infant baby adolescent kid newborn neonate")


class TrialIndex:
    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self.abbreviations = Abbreviations(trial)
        self.events = EventIndex(trial, self.abbreviations)
        self.outcomes = [
            OutcomeIndex(outcome, trial, self.abbreviations) for outcome in trial.tables.outcomes if outcome.rows
        ]
        self._sizes = list(size_tables(trial, self.abbreviations))
        self.people = _words_for_everyone(trial)
        self.topic = keys_of(trial.title)
        names = [[token.key for token in tokenise(name) if token.key] for name in set(_names(trial))]
        self.keys = frozenset(key for name in names for key in name)
        self.pairs = frozenset(pair for name in names for pair in pairwise(name))
        """Neighbouring words in the record's names, which tell "lower limb" from "lower than"."""
        self.group_keys = self.events.arms.keys.union(*(outcome.arms.keys for outcome in self.outcomes))
        self.background = self._background()

    @cached_property
    def limits(self) -> list[Limit]:
        return read_limits(self._trial)

    @cached_property
    def dosing(self) -> DosingIndex:
        return DosingIndex(self._trial)

    def tables(self, section: str | None, said: frozenset[str]) -> list[Table]:
        """The section's tables, less the outcomes that hold none of the words said."""
        words = said.union(*(near_keys(key, self.keys) for key in said - self.keys))
        outcomes = [outcome for outcome in self.outcomes if self._trial.is_extract or words & outcome.keys]
        tables: list[Table] = [self.events, *outcomes, *self._sizes]
        return [table for table in tables if section in (None, table.section)]

    def _background(self) -> frozenset[str]:
        """Words that are true of the whole trial and so pick nothing out: its subject, a drug that every arm gets."""
        given = [keys_of(" ".join(arm.interventions)) for arm in self._trial.tables.arms]
        for_all = frozenset.intersection(*given) if given else frozenset()
        words = (self.topic | for_all) - self.keys - self.group_keys - self.events.keys - MOVES
        return frozenset(word for word in words - concepts("mean median baseline") if not word[0].isdigit())


def _words_for_everyone(trial: Trial) -> frozenset[str]:
    """In a trial of women or of children, those words name no subgroup."""
    tables, title = trial.tables, keys_of(trial.title)
    is_of_children = tables.maximum_age.years <= 21 if tables.maximum_age else bool(title & _CHILDREN)
    sex = tables.sex.admitted if tables.sex else "female" if trial.is_extract else "all"
    sexes = title & concepts("female male") if sex == "all" else concepts(sex)
    return (_CHILDREN if is_of_children else concepts("adult")) | (sexes if len(sexes) == 1 else frozenset())


def _names(trial: Trial) -> Iterator[str]:
    tables = trial.tables
    yield from (row.term for row in tables.events.rows if row.term)
    yield from (group.title for group in tables.events.groups)
    for outcome in tables.outcomes:
        yield outcome.title
        yield from (row.label for row in outcome.rows)
        yield from (group.title for group in outcome.groups)


_INDEXES: WeakKeyDictionary[Trial, TrialIndex] = WeakKeyDictionary()
_LOCK = threading.Lock()


def index_of(trial: Trial) -> TrialIndex:
    with _LOCK:
        if trial not in _INDEXES:
            # An index that held the trial itself would keep its own key alive.
            _INDEXES[trial] = TrialIndex(copy.copy(trial))
        return _INDEXES[trial]
