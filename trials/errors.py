"""The error that a user can fix."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A trial, statement, file, option or checkpoint that cannot be used; the message says why."""


@contextmanager
def reading(source: object) -> Iterator[None]:
    """Re-raises an InputError or OSError as an InputError that begins "Cannot read <source>"."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Cannot read {source}: {error}") from None
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}.") from None
