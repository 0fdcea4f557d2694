"""Turns any reference to a trial into a Trial."""

import hashlib
import os
import re
from collections.abc import Hashable, Mapping
from functools import lru_cache
from itertools import product
from pathlib import Path

from mgnet_ctr.trials.errors import InputError, reading
from mgnet_ctr.trials.nct_ids import nct_id
from mgnet_ctr.trials.readers.json_records import as_json, record_id
from mgnet_ctr.trials.readers.record_fields import Fields
from mgnet_ctr.trials.readers.trial_files import read_file, read_json_trial, read_record, read_trial, records_in
from mgnet_ctr.trials.registry.registry_cache import RegistryCache
from mgnet_ctr.trials.trial import Trial
from mgnet_ctr.trials.trial_memory import TrialMemory

BENCHMARK_FOLDER = "CT json"
ENDINGS = (".json", ".xml", ".txt", ".md")
REFERENCES = "an NCT id such as NCT01234567, or the path of a JSON, XML or text file"
RECHECK_SECONDS = 3600
"""How often a long-running program checks whether a registry record in its memory has gone stale."""


class TrialLibrary:
    """Loads and caches trials, thread-safely. A reference gives the same object until its file or record changes."""

    def __init__(self, folder: str | Path | None = None, refresh: bool = False) -> None:
        """NCT ids are looked up first in `folder`, which may also be one JSON file of many studies."""
        self.folder = None if folder is None else _as_path(folder)
        if self.folder is not None and not self.folder.exists():
            raise InputError(f"The folder of trials {self.folder} does not exist.")
        self.registry = RegistryCache(refresh)
        self._memory = TrialMemory()
        self._records_by_id = lru_cache(maxsize=1)(_records_by_id)

    def get(self, reference: object) -> Trial:
        if isinstance(reference, Trial):
            return reference
        if isinstance(reference, Mapping):
            with reading("the record given as a dict"):
                content = as_json(reference)
                return self._memory.get(hashlib.sha256(content.encode()).digest(), lambda: read_json_trial(content))
        if not isinstance(reference, str | os.PathLike):
            raise InputError(f"A trial must be {REFERENCES}, not {type(reference).__name__}.")
        if isinstance(reference, str) and (name := nct_id(reference)):
            return self._in_folder(name) or self._memory.get(name, lambda: self.registry.trial(name), RECHECK_SECONDS)
        path = _as_path(reference)
        if not path.exists():
            raise InputError(_not_found(os.fspath(reference).strip()))
        return self._in_file(path)

    def _in_file(self, path: Path) -> Trial:
        return self._memory.get(_version(path), lambda: read_trial(path))

    def _in_folder(self, name: str) -> Trial | None:
        if self.folder is None:
            return None
        if self.folder.is_file():
            version = _version(self.folder)
            record = self._records_by_id(self.folder, version).get(name)
            with reading(f"{name} in {self.folder}"):
                return None if record is None else self._memory.get((version, name), lambda: read_record(record))
        for folder, ending, stem in product(("", BENCHMARK_FOLDER), ENDINGS, (name, name.lower())):
            if (path := self.folder / folder / f"{stem}{ending}").is_file():
                return self._in_file(path)
        return None


def load_trial(reference: object, trials: str | Path | None = None, refresh: bool = False) -> Trial:
    """Loads one trial from an NCT id, a study's web address, a file's path or a record."""
    return TrialLibrary(trials, refresh).get(reference)


def read_trials(path: str | Path) -> list[Trial]:
    """Reads every trial in a file, such as a page of the API's results or the website's export."""
    return read_file(_as_path(path))


def _as_path(typed: str | os.PathLike[str]) -> Path:
    """Turns a typed path into a Path. It expands "~", and strips the quotes that Windows' "Copy as path" adds."""
    if isinstance(typed, str) and not Path(typed).exists():
        typed = typed.strip().strip('"')
    # Path.expanduser raises on an unknown user.
    return Path(os.path.expanduser(typed) if "\0" not in os.fspath(typed) else typed)  # noqa: PTH111


def _version(path: Path) -> Hashable:
    """Returns a cache key that changes whenever the file does."""
    with reading(path):
        status = path.stat()
        return path.resolve(), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _records_by_id(path: Path, _version: Hashable) -> dict[str | None, Fields]:
    with reading(path):
        return {nct_id(record_id(record)): record for record in records_in(path)}


def _not_found(typed: str) -> str:
    shown = repr(typed[:200])
    if re.fullmatch(r"nct[\s\w-]*|\d+", typed, re.IGNORECASE):
        return f"{shown} is not an NCT id, which is NCT and eight digits, and no file has that name."
    if re.match(r"https?://", typed, re.IGNORECASE):
        return f"{shown} is not the address of a study on ClinicalTrials.gov. Give {REFERENCES}."
    return f"Trial {shown} was not found: there is no such file. Give {REFERENCES}."
