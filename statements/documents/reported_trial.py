"""Finds the trial that a document reports, among those that it names."""

from mgnet_ctr.trials.errors import InputError


class UnclearTrialError(InputError):
    """A document that names no trial as its own, or several."""

    def __init__(self, message: str, candidates: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.candidates = candidates
