"""The error that a user can fix."""


class InputError(ValueError):
    """A trial, statement, file, option or checkpoint that cannot be used; the message says why."""
