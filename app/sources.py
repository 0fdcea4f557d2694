"""The commands' trial library, and the bundled example trial and paper."""

from mgnet_ctr.registration import EXAMPLE_TRIAL
from mgnet_ctr.trials.library import TrialLibrary
from mgnet_ctr.trials.trial import Trial
from mgnet_ctr_app.arguments import EXAMPLE

EXAMPLE_PAPER = EXAMPLE_TRIAL.with_name("fictional_paper.md")


def is_example(reference: object) -> bool:
    return isinstance(reference, str) and reference.strip().casefold() == EXAMPLE


class CommandLibrary(TrialLibrary):
    """A library in which the word `example` names the bundled fictional trial."""

    def get(self, reference: object) -> Trial:
        return super().get(EXAMPLE_TRIAL if is_example(reference) else reference)
