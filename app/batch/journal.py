"""Saves results beside the output as they are computed, so that a killed run can resume."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any


class Journal:
    """A folder of JSON Lines files. Each process appends to its own, and on starting reads them all.

    `job` is a hash of the input, the options and the model. Files with another hash are never read.
    """

    def __init__(self, output: Path, job: str, process: int, database: sqlite3.Connection) -> None:
        self.folder = Path(f"{output.resolve()}.journal")
        self.job = job
        self.process = process
        self._database = database
        database.execute("CREATE TABLE journal (key TEXT PRIMARY KEY, result TEXT)")
        for path in self.folder.glob(f"{job}.*.results"):
            for results in _whole_lines(path):
                self._index(results)

    def jobs(self) -> set[str]:
        """Returns the names of the jobs that have results in the folder."""
        return {path.name.partition(".")[0] for path in self.folder.glob("*.results")}

    def __contains__(self, key: str) -> bool:
        return self._database.execute("SELECT 1 FROM journal WHERE key = ?", (key,)).fetchone() is not None

    def __getitem__(self, key: str) -> dict[str, Any]:
        return json.loads(self._database.execute("SELECT result FROM journal WHERE key = ?", (key,)).fetchone()[0])

    def record(self, results: dict[str, dict[str, Any]]) -> None:
        """Saves `results` as one line, so a kill loses either all of them or none."""
        with self.file("results").open("a", encoding="ascii") as file:
            file.write(f"\n{json.dumps(results)}")  # The line break comes first, to end a line that was cut short.
            file.flush()
            os.fsync(file.fileno())
        self._index(results)

    def file(self, kind: str, process: int | None = None) -> Path:
        """Returns the path of one of a process's files.

        `kind` is "results" (its journal), "handover" (finished rows for the main process) or "part" (the unfinished
        output).
        """
        self.folder.mkdir(exist_ok=True)
        return self.folder / f"{self.job}.{self.process if process is None else process}.{kind}"

    def remove(self) -> None:
        for path in self.folder.glob("*.*.*"):
            if path.suffix in (".results", ".handover", ".part"):
                path.unlink(missing_ok=True)
        with suppress(OSError):  # The folder stays if it holds other files.
            self.folder.rmdir()

    def _index(self, results: dict[str, dict[str, Any]]) -> None:
        entries = ((key, json.dumps(result)) for key, result in results.items())
        self._database.executemany("INSERT OR REPLACE INTO journal VALUES (?, ?)", entries)


def _whole_lines(path: Path) -> Iterator[dict[str, Any]]:
    """Yields each line's JSON, and skips lines that a killed run left incomplete."""
    with path.open("rb") as file:
        for line in file:
            with suppress(ValueError):
                yield json.loads(line)
