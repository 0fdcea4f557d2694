"""`mgnet-ctr audit`: checks a paper against its trial's record."""

import argparse
import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from tqdm import tqdm

from mgnet_ctr.pipelines.audit.auditing import read_audited
from mgnet_ctr.statements.documents.reported_trial import UnclearTrialError
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr_app.arguments import EXAMPLE
from mgnet_ctr_app.display.audit_terminal import print_audit
from mgnet_ctr_app.display.report import write_audit_report
from mgnet_ctr_app.loading import pipeline_for
from mgnet_ctr_app.outputs import replacing
from mgnet_ctr_app.printable import say
from mgnet_ctr_app.sources import EXAMPLE_PAPER, CommandLibrary


def run(arguments: argparse.Namespace) -> int:
    paper, trial = arguments.file, arguments.trial
    if paper == EXAMPLE:
        paper, trial = EXAMPLE_PAPER, trial or EXAMPLE
    library = CommandLibrary(arguments.trials, arguments.refresh)
    trial = library.get(trial) if trial else None
    document = read_audited(paper)  # Before the model loads, so that a bad file is reported quickly.
    check = pipeline_for(arguments, library, rectify="none")

    try:
        with _progress_bar() as show_progress:
            audit = check.audit(document, trial, progress=show_progress)
    except UnclearTrialError as error:
        raise InputError(f"{error} Use --trial.") from None

    if arguments.html:  # Written first, in case printing fails on a closed pipe.
        with replacing(arguments.html) as draft:
            write_audit_report(audit, draft, check.model.version)
        say(f"Wrote {arguments.html}")
    if arguments.json:
        print(json.dumps(audit, indent=2))
    else:
        print_audit(audit, has_report=bool(arguments.html))
    return 0


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Yields an audit's `progress` function. The bar starts at its first call, once the paper has been read."""
    with ExitStack() as stack:
        bar = None

        def show_progress(done: int, total: int) -> None:
            nonlocal bar
            if bar is None:
                bar = stack.enter_context(tqdm(total=total, desc="Checking", unit=" sentences"))
            bar.update(done - bar.n)

        yield show_progress
