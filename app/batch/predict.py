"""`mgnet-ctr predict`: checks a file of statements and writes a file of verdicts."""

import argparse
import errno
import hashlib
import json
import os
import sqlite3
from contextlib import closing
from datetime import timedelta
from importlib.metadata import version
from pathlib import Path

from accelerate import PartialState
from tqdm import tqdm

from mgnet_ctr.pipelines.ctr_entailment import CtrEntailmentPipeline, Options
from mgnet_ctr.registration import EXAMPLE_TRIAL
from mgnet_ctr.statements.answers import WRITERS
from mgnet_ctr.statements.rows import read_rows, trial_folder
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.extras import require
from mgnet_ctr_app.batch.job import Job, Reiterable
from mgnet_ctr_app.batch.journal import Journal
from mgnet_ctr_app.batch.worker import Worker
from mgnet_ctr_app.display.report import write_report
from mgnet_ctr_app.loading import pipeline_for
from mgnet_ctr_app.outputs import output_problem, replacing
from mgnet_ctr_app.printable import say
from mgnet_ctr_app.sources import CommandLibrary

SOME_ROWS_FAILED = 1
SHOWN_ERRORS = 5
RESULT_FORMAT = 3
"""Increase it when results gain a key, so that a journal without the key is not resumed."""


def run(arguments: argparse.Namespace) -> int:
    try:
        with closing(sqlite3.connect("")) as database:  # The empty name means a temporary file.
            return _predict(arguments, database)
    except sqlite3.OperationalError as error:
        code = errno.ENOSPC if error.sqlite_errorcode == sqlite3.SQLITE_FULL else errno.EIO
        raise OSError(code, f"Cannot write in the temporary folder, which TMPDIR sets: {error}") from None


def _predict(arguments: argparse.Namespace, database: sqlite3.Connection) -> int:
    out: Path = arguments.out
    ending = out.suffix.lower()
    if ending == ".xlsx":
        require("openpyxl", "documents")  # A missing extra fails now, not after the whole job.
    trials = trial_folder(arguments.file, arguments.trials)
    library = CommandLibrary(trials, arguments.refresh)
    job = Job(read_rows(arguments.file), database)
    _refuse_bad_output(job, out, trials, arguments.model)

    # Loaded first, because a pipeline ignores `device` once the process group exists.
    check = pipeline_for(arguments, library, device=int(os.environ.get("LOCAL_RANK", 0)))
    # One premise can be most of a job, so the other processes may have long to wait.
    state = PartialState(cpu=check.device.type == "cpu", timeout=timedelta(days=7))
    binary = arguments.binary or ending == ".json"
    options = check.options(rectify=arguments.rectify, binary=binary, batch_size=arguments.batch_size)

    journal = Journal(out, _job_name(arguments.file, check, options), state.process_index, database)
    if state.is_main_process and (jobs := journal.jobs()):
        other = f"Starting anew: {journal.folder} is from another input, model, release or options."
        say(f"Resuming from {journal.folder}" if journal.job in jobs else other)

    size = job.take_share(state.process_index, state.num_processes)
    with tqdm(total=size, unit=" rows", desc="Checking", position=state.local_process_index, mininterval=1) as progress:
        finished = Worker(check, options, library, journal, progress, ending == ".html").finish(job.premises())
        if state.is_main_process:
            job.finish(finished)
        else:
            with journal.file("handover").open("w") as file:
                file.writelines(f"{json.dumps(entry)}\n" for entry in finished)
    state.wait_for_everyone()
    state.destroy_process_group()
    if not state.is_main_process:
        return 0

    for process in range(1, state.num_processes):
        with journal.file("handover", process).open() as file:
            job.finish(map(json.loads, file))
    with replacing(out, journal.file("part")) as draft:
        if ending == ".html":
            write_report(Reiterable(job.findings), draft, check.model.version, options.rectify)
        else:
            WRITERS[ending](Reiterable(job.answers), draft)
    journal.remove()
    return _print_summary(job, out)


def _refuse_bad_output(job: Job, out: Path, trials: Path | None, model: str | None) -> None:
    if out.exists():
        names = set(job.trial_names())
        inputs: list[str | Path] = [*names, EXAMPLE_TRIAL]
        if trials and out.stem.upper() in names:
            inputs += [path for path in trials.rglob("*.json") if path.stem.upper() in names]
        if model and Path(model).is_dir():
            inputs += Path(model).rglob("config.json")
        if problem := output_problem(out, inputs):
            raise InputError(problem)
    if out.suffix.lower() == ".json" and (repeated := job.repeated_id()) is not None:
        raise InputError(
            f"Two rows have the id {repeated!r}, and a submission has one entry an id. Write .jsonl instead."
        )


def _job_name(path: Path, check: CtrEntailmentPipeline, options: Options) -> str:
    """Returns a hash of everything that affects a result before rectification, except the trials.

    The file's content covers each row's statement, section and context.
    """
    with path.open("rb") as file:
        content = hashlib.file_digest(file, "sha256").hexdigest()
    reader = (options.reader, options.reader_model)
    parts = (content, options.binary, check.model.version, reader, version("mgnet-ctr"), RESULT_FORMAT)
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _print_summary(job: Job, out: Path) -> int:
    failed = to_review = 0
    for row, result in job.answers():
        to_review += result.get("needs_review", False)
        if "error" in result:
            failed += 1
            if failed <= SHOWN_ERRORS:
                say(f"{row.path}, {row.place}: {result['error']}")
    unchecked = f" {failed:,} could not be checked; each has its error in the output." if failed else ""
    say(f"Wrote {out}: {job.size - failed:,} of {job.size:,} rows checked, {to_review:,} to review.{unchecked}")
    return SOME_ROWS_FAILED if failed else 0
