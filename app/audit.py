"""`mgnet-ctr audit`: a paper against its trial's record."""

import argparse
import json

from tqdm import tqdm

from mgnet_ctr.statements.documents.reported_trial import UnclearTrialError
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr_app.arguments import EXAMPLE
from mgnet_ctr_app.display.audit_terminal import print_audit
from mgnet_ctr_app.display.report import write_audit_report
from mgnet_ctr_app.loading import pipeline_for
from mgnet_ctr_app.outputs import replacing
from mgnet_ctr_app.printable import say
from mgnet_ctr_app.sources import EXAMPLE_PAPER, CommandLibrary

QUIET_SECONDS = 2
"""An audit that is quicker than this shows no progress bar."""


def run(arguments: argparse.Namespace) -> int:
    paper = EXAMPLE_PAPER if arguments.file == EXAMPLE else arguments.file
    library = CommandLibrary(arguments.trials, arguments.refresh)
    trial = library.get(arguments.trial) if arguments.trial else None
    check = pipeline_for(arguments, library)

    with tqdm(desc="Checking", unit=" sentences", delay=QUIET_SECONDS, mininterval=1, leave=False) as bar:

        def show_progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        try:
            audit = check.audit(paper, trial, progress=show_progress)
        except UnclearTrialError as error:
            raise InputError(f"{error} Name it with --trial.") from None

    if arguments.html:  # Written first, in case printing fails on a closed pipe.
        with replacing(arguments.html) as draft:
            write_audit_report(audit, draft, check.model.version)
        say(f"Wrote {arguments.html}")
    if arguments.json:
        print(json.dumps(audit, indent=2))
    else:
        print_audit(audit, has_report=bool(arguments.html))
    return 0
