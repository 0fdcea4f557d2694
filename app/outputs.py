"""Writes output files atomically, and never over an input."""

import os
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def output_problem(path: Path, inputs: Iterable[str | Path | None] = ()) -> str | None:
    """Returns why `path` cannot be written, or None if it can. Commands call this before they do any work."""
    try:
        with suppress(FileNotFoundError):  # Unlike exists(), stat() reports a name that the system refuses.
            if not stat.S_ISREG(path.stat().st_mode):
                return f"The output {path} is not a plain file. Name a file."
            if any(source and Path(source).exists() and path.samefile(source) for source in inputs):
                return f"The output {path} is also an input, and would be overwritten. Choose another name."
            if not os.access(path, os.W_OK):
                return f"The output {path} is read-only. Choose another name."
        if not path.resolve().parent.is_dir():
            return f"Cannot write {path}: there is no folder {path.parent}. Create it, or choose another path."
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        return f"Cannot write {path}: {error.strerror}. Choose another path."
    return None


@contextmanager
def replacing(path: Path, draft: Path | None = None) -> Iterator[Path]:
    """Yields a temporary file, which replaces `path` if the block raises no error."""
    path = path.resolve()  # If `path` is a symlink, its target is replaced and the link stays.
    draft = draft or path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        draft.touch()
        if path.exists():
            shutil.copymode(path, draft)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
