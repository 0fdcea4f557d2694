"""Where the commands get their trials."""

from mgnet_ctr.registration import EXAMPLE_TRIAL
from mgnet_ctr.trials.library import TrialLibrary
from mgnet_ctr.trials.trial import Trial

EXAMPLE = "example"


def is_example(reference: object) -> bool:
    return isinstance(reference, str) and reference.strip().casefold() == EXAMPLE


class CommandLibrary(TrialLibrary):
    """Also knows the bundled fictional trial, by the word `example`."""

    def get(self, reference: object) -> Trial:
        return super().get(EXAMPLE_TRIAL if is_example(reference) else reference)
