"""Times a piece of work and watches its memory."""

import multiprocessing
import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import psutil

from mgnet_ctr.statements.labelled import read_examples
from mgnet_ctr.statements.query import Example


@dataclass(frozen=True)
class Setting:
    data: Path
    statements: int

    def dev(self) -> list[Example]:
        """Fewer statements are a random sample of premises, so that rectification still has pairs to work on."""
        examples = read_examples(self.data / "nli4ct" / "dev.json")
        return sorted(examples, key=lambda each: random.Random(each.query.primary.id).random())[: self.statements]


@dataclass(frozen=True)
class Timing:
    work: str
    seconds: float
    peak_bytes: int

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_bytes / 1e9:.1f} GB"


Race = list[tuple[Timing, Timing]]


def apart(work: Callable, *arguments: object):
    """In a process of its own, so that it inherits no other work's memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def timed(name: str, work: Callable[[], object], in_children: bool = False) -> Timing:
    process, finished, sizes = psutil.Process(), threading.Event(), [0]

    def watch() -> None:
        while not finished.wait(0.01 if in_children else 0.1):
            try:
                sizes.append(sum(each.memory_info().rss for each in (process.children() if in_children else [process])))
            except psutil.NoSuchProcess:
                continue

    watcher = threading.Thread(target=watch)
    watcher.start()
    start = time.perf_counter()
    try:
        work()
        return Timing(name, time.perf_counter() - start, max(sizes))
    finally:
        finished.set()
        watcher.join()
