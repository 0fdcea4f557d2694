"""Runs small pieces of tensor work on one core each, which is faster than sharing every operation among the cores."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import torch

MOST_WORKERS = 8
"""With more, they would wait for Python's lock."""


def side_by_side[Item, Result](work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Returns `work` of each item, in order, using no more threads in all than torch is allowed."""
    threads = torch.get_num_threads()
    workers = min(threads, len(items), MOST_WORKERS)
    if workers < 2:
        return list(map(work, items))
    started = Barrier(workers + 1)

    def take_a_share() -> None:
        torch.get_num_threads()  # A thread's first call resets its count to the default, so it must come first.
        torch.set_num_threads(threads // workers)
        started.wait()

    pool = ThreadPoolExecutor(workers, initializer=take_a_share)
    try:
        results = pool.map(work, items)
        started.wait()
        torch.set_num_threads(threads)  # The workers also changed the default for threads that start later.
        return list(results)
    except BaseException:
        started.abort()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
