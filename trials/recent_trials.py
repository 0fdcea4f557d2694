"""Bounds the memory that trials and their indexes take, however many a job reads."""

import threading
from collections.abc import Callable
from functools import wraps
from operator import itemgetter

from cachetools import LRUCache, cached

from mgnet_ctr.trials.trial import Trial

KEPT_LINES = 25_000
"""The size of each cache in lines: about 50 typical registry records, which take about 90 MB with their indexes."""
CHARACTERS_IN_LINE = 400
"""A line longer than this counts as several in `cache_cost`."""


def cache_cost(*trials: Trial) -> int:
    """Returns the trials' size in lines, capped at half a cache so that the two trials of a comparison always fit."""
    lines = sum(1 + len(line.text) // CHARACTERS_IN_LINE for trial in trials for line in trial.lines())
    return min(lines + 10, KEPT_LINES // 2)  # Even an empty index takes room.


def kept_for_recent_trials[Index](build: Callable[..., Index]) -> Callable[..., Index]:
    """Caches a function whose arguments are trials. Threads that ask for the same result wait for one call."""

    @cached(LRUCache(KEPT_LINES, getsizeof=itemgetter(1)), condition=threading.Condition())
    def with_cost(*trials: Trial) -> tuple[Index, int]:
        return build(*trials), cache_cost(*trials)

    @wraps(build)
    def kept(*trials: Trial) -> Index:
        return with_cost(*trials)[0]

    return kept
