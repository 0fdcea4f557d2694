"""The rows of a `predict` run and their results, in a temporary database rather than in memory."""

import hashlib
import json
import os
import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from mgnet_ctr.statements.answers import Answer
from mgnet_ctr.statements.rows import Row
from mgnet_ctr.trials.nct_ids import nct_id
from mgnet_ctr_app.arguments import EXAMPLE
from mgnet_ctr_app.display.findings import Finding
from mgnet_ctr_app.sources import is_example

Finished = tuple[int, dict[str, Any], Finding | None]
"""A row's number, its result or error, and its part of the report if there is to be one."""


@dataclass
class Reiterable[Item]:
    """An iterable that calls `start` for a new iterator each time, so that it can be read more than once."""

    start: Callable[[], Iterator[Item]]

    def __iter__(self) -> Iterator[Item]:
        return self.start()


class Job:
    def __init__(self, rows: Iterable[Row], database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE rows (number INTEGER PRIMARY KEY, id TEXT, first TEXT, second TEXT, row BLOB)")
        database.execute("CREATE TABLE finished (number INTEGER PRIMARY KEY, result TEXT, finding TEXT)")
        # Pickle keeps a spreadsheet's dates. It is safe here: the database is private, and gone when the run ends.
        entries = (
            (number, json.dumps(row.id), _trial_key(row, "primary"), _trial_key(row, "secondary"), pickle.dumps(row))
            for number, row in enumerate(rows)
        )
        self.size = database.executemany("INSERT INTO rows VALUES (?, ?, ?, ?, ?)", entries).rowcount
        database.execute("CREATE INDEX premises ON rows (first, second)")

    def repeated_id(self) -> str | None:
        found = self._database.execute("SELECT id FROM rows GROUP BY id HAVING COUNT(*) > 1").fetchone()
        return json.loads(found[0]) if found else None

    def trial_names(self) -> Iterator[str]:
        for (key,) in self._database.execute("SELECT first FROM rows UNION SELECT second FROM rows"):
            yield json.loads(key)

    def take_share(self, process: int, processes: int) -> int:
        """Divides the premises (a trial, or a pair of trials) among the processes. Returns this process's row count."""
        self._database.execute("CREATE TABLE share (first TEXT, second TEXT)")
        loads = [0] * processes
        for first, second, size in self._database.execute(
            "SELECT first, second, COUNT(*) FROM rows GROUP BY first, second ORDER BY first, second"
        ):
            idlest = loads.index(min(loads))
            loads[idlest] += size
            if idlest == process:
                self._database.execute("INSERT INTO share VALUES (?, ?)", (first, second))
        return loads[process]

    def premises(self) -> Iterator[Iterator[tuple[int, Row]]]:
        """Yields the numbered rows of each of this process's premises. Those with one primary trial are adjacent."""
        for premise in self._database.execute("SELECT first, second FROM share ORDER BY first, second"):
            found = self._database.execute(
                "SELECT number, row FROM rows WHERE first = ? AND second = ? ORDER BY number", premise
            )
            yield ((number, pickle.loads(row)) for number, row in found)

    def finish(self, finished: Iterable[Finished]) -> None:
        entries = ((number, json.dumps(result), json.dumps(finding)) for number, result, finding in finished)
        self._database.executemany("INSERT INTO finished VALUES (?, ?, ?)", entries)

    def answers(self) -> Iterator[Answer]:
        """Yields each row with its result, in the input's order."""
        for row, result in self._database.execute(
            "SELECT row, result FROM rows LEFT JOIN finished USING (number) ORDER BY number"
        ):
            yield Answer(pickle.loads(row), json.loads(result))

    def findings(self) -> Iterator[Finding]:
        for (finding,) in self._database.execute("SELECT finding FROM finished ORDER BY number"):
            yield json.loads(finding)


def _trial_key(row: Row, role: str) -> str:
    """Returns a key for the row's trial that is the same for all spellings of an id, and all paths to a file."""
    reference = row.reference(role)
    if not isinstance(reference, str):
        content = json.dumps(reference, default=str, sort_keys=True)
        name = "" if reference is None else hashlib.sha256(content.encode()).hexdigest()
    else:
        name = EXAMPLE if is_example(reference) else nct_id(reference) or _real_path(reference)
    return json.dumps(name)


def _real_path(typed: str) -> str:
    """Resolves a path with os.path, since pathlib raises on an unknown user or on text too long to be a name."""
    path = os.path.expanduser(typed.strip('"'))  # noqa: PTH111
    return os.path.realpath(path) if os.path.isfile(path) else typed  # noqa: PTH113
