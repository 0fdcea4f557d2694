"""Keeps loaded trials, so that each is read once and is one object for all its users."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from weakref import WeakValueDictionary

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.registry.registry_client import FAILURE_SECONDS
from mgnet_ctr.trials.trial import Trial

KEPT_BYTES = 100_000_000
"""About 500 registry records of the usual size."""
BYTES_IN_LINE = 400
"""Beside its text: the line, its headings and its place in the tables."""
KEPT_FAILURES = 10_000


class TrialMemory:
    """Holds the most recently used trials, and finds older ones for as long as a caller holds them."""

    def __init__(self, kept_bytes: int = KEPT_BYTES) -> None:
        self._room = kept_bytes
        self._recent: OrderedDict[Hashable, Trial] = OrderedDict()
        self._alive: WeakValueDictionary[Hashable, Trial] = WeakValueDictionary()
        self._failures: OrderedDict[Hashable, tuple[float, str]] = OrderedDict()
        self._turns: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(self, key: Hashable, load: Callable[[], Trial]) -> Trial:
        with self._lock:
            turn = self._turns.setdefault(key, threading.Lock())
        with turn:  # One lock a key: a slow download holds up only those who want that trial.
            with self._lock:
                trial = self._alive.get(key)
                until, message = self._failures.get(key, (0.0, ""))
            if trial is None:
                if time.monotonic() < until:
                    raise InputError(message)
                try:
                    trial = load()
                except InputError as error:
                    self._keep_failure(key, str(error))
                    raise
            self._keep(key, trial)
            return trial

    def _keep(self, key: Hashable, trial: Trial) -> None:
        with self._lock:
            if key not in self._recent:
                self._alive[key] = self._recent[key] = trial
                self._room -= _size(trial)
            self._recent.move_to_end(key)
            while self._room < 0 and len(self._recent) > 2:  # A comparison needs two, however large.
                self._room += _size(self._recent.popitem(last=False)[1])

    def _keep_failure(self, key: Hashable, message: str) -> None:
        with self._lock:
            self._failures[key] = (time.monotonic() + FAILURE_SECONDS, message)
            if len(self._failures) > KEPT_FAILURES:
                self._failures.popitem(last=False)


def _size(trial: Trial) -> int:
    return sum(BYTES_IN_LINE + len(line.text) for line in trial.lines())
