"""Runs a training command so that a user's mistake gives a message and no traceback."""

import sys
from collections.abc import Callable, Sequence

from mgnet_ctr.trials.errors import InputError


def run_command(command: Callable[[Sequence[str]], None]) -> None:
    try:
        command(sys.argv[1:])
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
