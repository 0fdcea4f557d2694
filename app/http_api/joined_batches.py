"""Joins the statements of requests that are waiting for the model into one batch."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import batched, islice

from mgnet_ctr.pipelines.ctr_entailment import CtrEntailmentPipeline, Options
from mgnet_ctr.pipelines.results import Result
from mgnet_ctr.statements.query import Query

STATEMENTS_IN_A_TURN = 64
"""The most statements in a batch. A longer request queues again for each batch, so short ones can go between."""


@dataclass
class _Turn:
    queries: list[Query]
    options: Options
    results: Future[list[Result]] = field(default_factory=Future)


class JoinedBatches:
    """Runs concurrent requests through the model in shared batches.

    Each request is rectified separately, so one client's statements never correct another's.
    """

    def __init__(self, check: CtrEntailmentPipeline) -> None:
        self._check = check
        self._waiting: deque[_Turn] = deque()
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="model")

    def results(self, queries: list[Query], options: Options) -> list[Result]:
        judged = []
        for part in batched(queries, STATEMENTS_IN_A_TURN, strict=False):
            turn = _Turn(list(part), options)
            self._waiting.append(turn)
            self._worker.submit(self._judge_next)
            judged += turn.results.result()
        return self._check.review(queries, judged, options)

    def _judge_next(self) -> None:
        """Judges the waiting turns that fit in one batch. The queue is empty if an earlier call took them all."""
        turns: list[_Turn] = []
        while self._waiting and (not turns or _can_join(turns, self._waiting[0])):
            turns.append(self._waiting.popleft())
        if turns:
            self._judge(turns)

    def _judge(self, turns: list[_Turn]) -> None:
        try:
            results = iter(self._check.judge([query for turn in turns for query in turn.queries], turns[0].options))
        except Exception as error:
            if len(turns) == 1:
                turns[0].results.set_exception(error)
            else:  # Only the request that caused the fault should fail.
                for turn in turns:
                    self._judge([turn])
        else:
            for turn in turns:
                turn.results.set_result(list(islice(results, len(turn.queries))))


def _can_join(turns: list[_Turn], other: _Turn) -> bool:
    size = sum(len(turn.queries) for turn in (*turns, other))
    return other.options == turns[0].options and size <= STATEMENTS_IN_A_TURN
