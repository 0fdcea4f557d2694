"""Loads studies by NCT id: from disk if they were downloaded recently, and otherwise from the registry."""

import logging
import os
import time
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from huggingface_hub.constants import HF_ASSETS_CACHE

from mgnet_ctr.trials.errors import InputError, reading
from mgnet_ctr.trials.readers.trial_files import read_json_trial, read_trial
from mgnet_ctr.trials.registry.registry_client import RegistryClient
from mgnet_ctr.trials.text_decoding import decoded
from mgnet_ctr.trials.trial import Trial

DAY = 24 * 3600
"""Seconds until a cached copy is stale, since results may have been posted meanwhile."""

logger = logging.getLogger(__name__)


class RegistryCache:
    def __init__(self, refresh: bool = False) -> None:
        """With `refresh`, each study is downloaded again the first time that it is asked for."""
        default = Path(HF_ASSETS_CACHE, "mgnet-ctr", "registry")
        self.folder = Path(os.environ.get("MGNET_CTR_CACHE") or default).expanduser()
        self.client = RegistryClient()
        self._refresh = refresh
        self._renewed: set[Path] = set()

    def trial(self, nct_id: str) -> Trial:
        """Returns a study, downloading it if its copy is missing or stale.

        If the download fails, a stale copy is used, with a warning that gives its age.
        """
        entry = self.folder / f"{nct_id}.json"
        if not os.path.isfile(entry) or (self._refresh and entry not in self._renewed):  # noqa: PTH113
            return self._download(nct_id, entry)
        try:
            age, copy = time.time() - entry.stat().st_mtime, read_trial(entry)
        except InputError, OSError:
            logger.warning("The cached record %s is damaged, and has to be downloaded again.", entry)
            return self._download(nct_id, entry)
        if abs(age) < DAY:  # A wrong clock may have dated it in the future.
            return copy
        try:
            return self._download(nct_id, entry)
        except InputError as error:
            days = int(age // DAY)
            when = f"{days:,} days ago" if days > 1 else "a day ago" if days == 1 else "at an unknown time"
            logger.warning(
                "Using a copy of %s that was downloaded %s; it may lack newer results. %s", nct_id, when, error
            )
            return copy

    def _download(self, nct_id: str, entry: Path) -> Trial:
        download = self.client.download(nct_id)
        with reading(f"the reply of {self.client.url} for {nct_id}"):
            trial = read_json_trial(decoded(download.content))
            if trial.id != nct_id and not download.was_redirected:
                raise InputError(f"It is about another trial, {trial.id[:40]!r}.")
        if trial.id != nct_id:
            logger.warning("The registry lists %s under %s.", nct_id, trial.id)
        self._keep(entry, download.content)
        return trial

    def _keep(self, entry: Path, content: bytes) -> None:
        """Saves a record through a temporary file and a rename, so that no reader sees half of it."""
        partial = entry.with_suffix(f".{uuid4().hex}.partial")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(content)
            partial.replace(entry)
            self._renewed.add(entry)
        except OSError as error:
            logger.warning(
                "Cannot keep %s (%s). Set MGNET_CTR_CACHE to a writable folder with room.", entry, error.strerror
            )
        finally:
            with suppress(OSError):
                partial.unlink()
