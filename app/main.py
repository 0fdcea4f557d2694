"""The `mgnet-ctr` entry point: parses the arguments, runs one command, and prints user errors without a traceback."""

import argparse
import errno
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext

from mgnet_ctr_app.arguments import parse_arguments
from mgnet_ctr_app.batch.output_lock import locking
from mgnet_ctr_app.printable import say

FAILED = 2
INTERRUPTED = 130
PIPE_CLOSED = 141
MODULES = {
    "audit": "audit",
    "check": "check",
    "predict": "batch.predict",
    "score": "score",
    "serve": "web.serve",
    "mcp": "mcp_command",
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every terminal's encoding has "≥".
    try:
        with locking(arguments.out) if arguments.command == "predict" else nullcontext():
            status = _run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        advice = " Repeat the command to go on from here." if arguments.command == "predict" else ""
        print(f"\nStopped.{advice}", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        _drop_unwritable_output()
        return PIPE_CLOSED
    except OSError as error:
        _drop_unwritable_output()
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return _fail(f"The disk is full ({error}). Free some space and repeat the command.")
        return _fail(error)
    except MemoryError:
        return _fail("Out of memory. Close other programs, or check fewer statements at a time.")
    return status


def _run(arguments: argparse.Namespace) -> int:
    gc.set_threshold(100_000)  # At the default, the collector runs often during the imports, and slows them.
    from mgnet_ctr.trials.errors import InputError  # Loads torch, so not before the arguments are known to be good.

    try:
        return importlib.import_module(f"mgnet_ctr_app.{MODULES[arguments.command]}").run(arguments)
    except InputError as error:
        return _fail(error)


def _fail(message: object) -> int:
    say(f"mgnet-ctr: error: {message}")
    return FAILED


def _drop_unwritable_output() -> None:
    """Points a broken standard output at the null device, since Python flushes it once more at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
