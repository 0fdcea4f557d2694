"""Stops two `predict` runs from writing the same output and journal. It imports no torch, so it fails at once."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def locking(output: Path) -> Iterator[None]:
    """Holds OUTPUT.lock during the block. The system releases the lock of a run that is killed."""
    if int(os.environ.get("RANK", 0)) > 0:  # Under `accelerate launch`, the first process locks for all.
        yield
        return
    path = Path(f"{output.resolve()}.lock")
    try:
        lock = FileLock(path).acquire(blocking=False)
    except Timeout:
        raise BlockingIOError(f"Another run is writing {output}. Wait for it, or choose another --out.") from None
    with lock:
        try:
            yield
        finally:
            with suppress(OSError):  # Windows refuses while the file is open, and filelock removes it there.
                path.unlink()
