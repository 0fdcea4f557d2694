"""Turns any reference to a trial into a Trial."""

import json
import re
import threading
from pathlib import Path

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.trial import Trial
from mgnet_ctr.trials.trial_files import read_file, read_record


def read_trials(path: str | Path) -> list[Trial]:
    return read_file(Path(path))


class TrialLibrary:
    def __init__(self, folder: str | Path | None = None, refresh: bool = False) -> None:
        self.folder = None if folder is None else Path(folder)
        self._memo: dict[str, Trial] = {}
        self._lock = threading.Lock()

    def get(self, reference: object) -> Trial:
        if isinstance(reference, Trial):
            return reference
        key = json.dumps(reference, sort_keys=True) if isinstance(reference, dict) else str(reference).strip()
        with self._lock:
            if key not in self._memo:
                self._memo[key] = read_record(reference) if isinstance(reference, dict) else self._find(key)
            return self._memo[key]

    def _find(self, name: str) -> Trial:
        if not re.fullmatch(r"(?i)NCT\d{8}", name):
            return read_trials(name)[0]
        for folder in (self.folder, self.folder / "CT json") if self.folder else ():
            if (path := folder / f"{name.upper()}.json").exists():
                return read_trials(path)[0]
        raise InputError(f"Trial {name} was not found.")


def load_trial(reference: object, trials: str | Path | None = None) -> Trial:
    return TrialLibrary(trials).get(reference)
