"""Runs a training command so that a user's mistake gives a message and no traceback."""

import sys
from collections.abc import Callable, Sequence

import torch
from safetensors import SafetensorError

from mgnet_ctr.trials.errors import InputError


def run_command(command: Callable[[Sequence[str]], None]) -> None:
    try:
        command(sys.argv[1:])
    except (InputError, OSError, SafetensorError) as error:  # Saving to a full disk raises SafetensorError.
        sys.exit(f"error: {error}")
    except MemoryError, torch.OutOfMemoryError:
        sys.exit("error: Out of memory. Lower --per_device_train_batch_size, or pass --activation_checkpointing.")
    except KeyboardInterrupt:
        print("\nStopped. Repeat the command to go on.", file=sys.stderr)
        sys.exit(130)
