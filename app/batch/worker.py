"""Checks one process's share of a job in chunks, and skips what the journal already has."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from tqdm import tqdm

from mgnet_ctr.pipelines.ctr_entailment import CtrEntailmentPipeline, Options
from mgnet_ctr.statements.fields import read_query
from mgnet_ctr.statements.query import Query
from mgnet_ctr.statements.rows import Row
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import TrialLibrary
from mgnet_ctr.trials.trial import Trial
from mgnet_ctr_app.batch.job import Finished
from mgnet_ctr_app.batch.journal import Journal
from mgnet_ctr_app.display.findings import finding

CHUNK = 128
"""The number of rows saved to the journal at a time, and so the most that a kill can lose."""


class Task(NamedTuple):
    number: int
    id: str
    query: Query
    key: str
    """The task's key in the journal, which changes when one of its trials does."""


@dataclass
class Worker:
    check: CtrEntailmentPipeline
    options: Options
    library: TrialLibrary
    journal: Journal
    progress: tqdm
    makes_findings: bool

    def finish(self, premises: Iterable[Iterable[tuple[int, Row]]]) -> Iterator[Finished]:
        """Checks the rows and yields their results.

        Small premises share a batch. All rows of a premise are rectified together, since they can correct each other.
        """
        tasks: list[Task] = []
        for premise in premises:
            trials: dict[str, Any] | InputError | None = None
            for number, row in premise:
                trials = trials or self._trials(row)
                try:
                    tasks.append(self._task(number, row, trials))
                except InputError as error:
                    self.progress.update()
                    yield self._finished(number, row.id, row.fields.get("statement"), None, {"error": str(error)})
            if len(tasks) >= CHUNK:
                yield from self._answer(tasks)
                tasks = []
        yield from self._answer(tasks)

    def _trials(self, row: Row) -> dict[str, Any] | InputError:
        """Loads a premise's trials once, so that a thousand rows do not each wait for a registry that is down."""
        references = {role: row.reference(role) for role in ("primary", "secondary")}
        try:
            return {role: self.library.get(value) for role, value in references.items() if value is not None}
        except InputError as error:
            return error

    def _task(self, number: int, row: Row, trials: dict[str, Any] | InputError) -> Task:
        if row.problem or isinstance(trials, InputError):
            raise InputError(row.problem or str(trials))
        query = read_query(row.fields | trials, self.library)
        return Task(number, row.id, query, " ".join([str(number), *map(_fingerprint, query.trials.values())]))

    def _answer(self, tasks: list[Task]) -> Iterator[Finished]:
        new = [task for task in tasks if task.key not in self.journal]
        self.progress.update(len(tasks) - len(new))
        chunks = -(-len(new) // CHUNK)
        for index in range(chunks):
            chunk = new[index * len(new) // chunks : (index + 1) * len(new) // chunks]
            results = self.check(
                [task.query for task in chunk],
                rectify="none",
                binary=self.options.binary,
                batch_size=self.options.batch_size,
            )
            self.journal.record({task.key: result for task, result in zip(chunk, results, strict=True)})
            self.progress.update(len(chunk))

        for task, verdict in zip(tasks, self._verdicts(tasks), strict=True):
            result = self.journal[task.key] | verdict
            yield self._finished(task.number, task.id, task.query.statement, task.query, result)

    def _verdicts(self, tasks: list[Task]) -> list[dict[str, Any]]:
        """Returns each task's rectified result without its evidence, which rectification does not change."""
        if self.options.rectify == "none":
            return [{} for _ in tasks]
        keys = [f"{self.options.rectify} {task.key}" for task in tasks]
        if all(key in self.journal for key in keys):
            return [self.journal[key] for key in keys]
        alone = [self.journal[task.key] for task in tasks]
        # On a large premise this takes long, and the progress bar does not move meanwhile.
        self.progress.set_postfix_str("comparing statements", refresh=len(tasks) > 10 * CHUNK)
        rectified = self.check.rectify(
            [task.query for task in tasks], alone, self.options.rectify, self.options.batch_size
        )
        self.progress.set_postfix_str("", refresh=False)
        verdicts = [{key: value for key, value in result.items() if key != "evidence"} for result in rectified]
        self.journal.record(dict(zip(keys, verdicts, strict=True)))
        return verdicts

    def _finished(
        self, number: int, name: str, statement: object, query: Query | None, result: dict[str, Any]
    ) -> Finished:
        return number, result, finding(name, statement, query, result) if self.makes_findings else None


@lru_cache(maxsize=4)
def _fingerprint(trial: Trial) -> str:
    return hashlib.sha256("".join(line.fingerprint for line in trial.lines()).encode()).hexdigest()[:12]
