"""Caches loaded trials, so that each is read once and all callers share one object."""

import math
import threading
import time
from collections.abc import Callable, Hashable
from weakref import WeakKeyDictionary, WeakValueDictionary

from cachetools import LRUCache, TTLCache

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.recent_trials import KEPT_LINES, cache_cost
from mgnet_ctr.trials.registry.registry_client import FAILURE_SECONDS
from mgnet_ctr.trials.trial import Trial

KEPT_FAILURES = 10_000


class TrialMemory:
    """An LRU cache of trials, which also finds an evicted trial for as long as a caller still holds it."""

    def __init__(self) -> None:
        self._recent: LRUCache[Hashable, Trial] = LRUCache(KEPT_LINES, getsizeof=cache_cost)
        self._alive: WeakValueDictionary[Hashable, Trial] = WeakValueDictionary()
        self._loaded_at: WeakKeyDictionary[Trial, float] = WeakKeyDictionary()
        self._failures: TTLCache[Hashable, str] = TTLCache(KEPT_FAILURES, FAILURE_SECONDS)
        self._turns: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(self, key: Hashable, load: Callable[[], Trial], lifetime: float = math.inf) -> Trial:
        """Returns the trial cached under `key`, calling `load` if there is none.

        After `lifetime` seconds the trial is loaded again, and is a new object only if it has changed.
        """
        with self._lock:
            turn = self._turns.setdefault(key, threading.Lock())
        with turn:  # Each key has its own lock, so a slow download blocks only the callers that want that trial.
            with self._lock:
                trial = self._alive.get(key)
            if trial is None or time.time() - self._loaded_at[trial] > lifetime:
                loaded = self._load(key, load)
                trial = trial if trial and vars(trial) == vars(loaded) else loaded
                self._loaded_at[trial] = time.time()
            with self._lock:
                if self._recent.get(key) is not trial:
                    self._alive[key] = self._recent[key] = trial
            return trial

    def _load(self, key: Hashable, load: Callable[[], Trial]) -> Trial:
        with self._lock:
            if message := self._failures.get(key):
                raise InputError(message)
        try:
            return load()
        except InputError as error:
            with self._lock:
                self._failures[key] = str(error)
            raise
