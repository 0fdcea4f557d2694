"""Where the commands get their trials."""

from mgnet_ctr.registration import EXAMPLE_TRIAL
from mgnet_ctr.trials.library import TrialLibrary
from mgnet_ctr.trials.trial import Trial
from mgnet_ctr_app.arguments import EXAMPLE


def is_example(reference: object) -> bool:
    return isinstance(reference, str) and reference.strip().casefold() == EXAMPLE


class CommandLibrary(TrialLibrary):
    """A library in which the word `example` names the bundled fictional trial."""

    def get(self, reference: object) -> Trial:
        return super().get(EXAMPLE_TRIAL if is_example(reference) else reference)
