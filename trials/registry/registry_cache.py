"""Studies by NCT id: from the disk if they were downloaded before, else from the registry."""

import logging
import os
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from huggingface_hub.constants import HF_ASSETS_CACHE

from mgnet_ctr.trials.errors import InputError, reading
from mgnet_ctr.trials.readers.trial_files import read_json_trial, read_trial
from mgnet_ctr.trials.registry.registry_client import RegistryClient
from mgnet_ctr.trials.text_decoding import decoded
from mgnet_ctr.trials.trial import Trial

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
        entry = self.folder / f"{nct_id}.json"
        if os.path.isfile(entry) and (not self._refresh or entry in self._renewed):  # noqa: PTH113
            try:
                return read_trial(entry)
            except InputError:
                logger.warning("The cached record %s is damaged, and has to be downloaded again.", entry)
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
        """Written beside its place and renamed, so that no reader sees half a record."""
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
