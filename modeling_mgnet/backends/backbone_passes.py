"""Splits a CPU batch into small passes of similar length, so that a backbone spends little time on padding."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

LENGTH_STEP = 16
"""Sequences are padded to a multiple of this, which matrix units prefer."""
LENGTH_STEP_IN_INT8 = 4
"""Less padding suits int8. Some stays, since oneDNN compiles a kernel for each new length."""
TOKENS_IN_A_PASS = 1024
"""The token budget of one pass. Larger passes overflow the CPU's cache and run slower."""


def in_passes(backbone: Callable, **inputs: Tensor) -> Tensor:
    """Runs the backbone and returns its last hidden state. Each input is (sequences, tokens, ...), right-padded."""
    mask = inputs["attention_mask"]
    # FSDP needs every process to call the backbone equally often.
    if not mask.is_cpu or len(mask) == 1 or torch.distributed.is_initialized():
        return backbone(**inputs).last_hidden_state
    widths = -(-mask.sum(dim=1) // LENGTH_STEP) * LENGTH_STEP
    groups = [
        (rows, width)
        for width in widths.unique().tolist()
        for rows in (widths == width).nonzero()[:, 0].split(max(1, TOKENS_IN_A_PASS // width))
    ]
    states = [
        backbone(**{name: values[rows, :width] for name, values in inputs.items()}).last_hidden_state
        for rows, width in groups
    ]
    padded = [nn.functional.pad(each, (0, 0, 0, states[-1].size(1) - each.size(1))) for each in states]
    return torch.cat(padded)[torch.cat([rows for rows, _ in groups]).argsort()]
