"""Runs members over many cases, in batches of similar length and with one shared pass through the frozen layers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from mgnet_ctr.modeling_mgnet.backends.side_by_side import side_by_side
from mgnet_ctr.modeling_mgnet.members.member_base import Features, Member

BACKBONE_INPUTS = ("input_ids", "attention_mask", "token_type_ids")


@dataclass(frozen=True)
class Prediction:
    """One member's probabilities for one case. An array is empty if the member lacks that head."""

    labels: np.ndarray
    evidence: np.ndarray


def token_budget(device: torch.device) -> int:
    return 4096 if device.type == "cpu" else 16384


def batches_by_length(features: Sequence[Features], tokens: int, batch_size: int | None) -> Iterator[list[int]]:
    """Yields batches of case indices, shortest first: `batch_size` cases each, or else up to `tokens` padded tokens."""
    widths = [max(map(len, case["input_ids"]), default=1) for case in features]
    batch: list[int] = []
    rows = 0
    for number in sorted(range(len(features)), key=widths.__getitem__):
        own_rows = max(1, len(features[number]["input_ids"]))
        is_full = len(batch) >= batch_size if batch_size else (rows + own_rows) * widths[number] > tokens
        if batch and is_full:
            yield batch
            batch, rows = [], 0
        batch.append(number)
        rows += own_rows
    if batch:
        yield batch


def run_members(
    members: dict[str, Member], features: Sequence[Features], batch_size: int | None = None
) -> list[dict[str, Prediction]]:
    """Returns each case's predictions by member. `members` must share their backbone, frozen layers and encoding."""
    first = next(iter(members.values()))
    if first.device.type == "cpu" and first.precision != torch.float32:
        # In low precision, a case's score would depend on the others in its batch.
        return side_by_side(lambda case: _run_batch(members, [case])[0], features)
    predictions: dict[int, dict[str, Prediction]] = {}
    for numbers in batches_by_length(features, token_budget(first.device), batch_size):
        predictions.update(zip(numbers, _run_batch(members, [features[n] for n in numbers]), strict=True))
    return [predictions[number] for number in range(len(features))]


@torch.inference_mode()
def _run_batch(members: dict[str, Member], features: Sequence[Features]) -> list[dict[str, Prediction]]:
    first = next(iter(members.values()))
    batch = {key: value.to(first.device) for key, value in first.collate(features).items()}
    if first.config.frozen_layers and len(members) > 1:
        batch["lower_states"] = first.lower_states(**{key: batch[key] for key in BACKBONE_INPUTS if key in batch})
    predictions: list[dict[str, Prediction]] = [{} for _ in features]
    for name, member in members.items():
        output = member(**batch)
        labels = None if output.logits is None else output.logits.cpu().double().softmax(-1).numpy()
        lines = None if output.evidence_logits is None else output.evidence_logits.cpu().double().sigmoid().numpy()
        for row, case in enumerate(features):
            predictions[row][name] = Prediction(
                np.empty(0) if labels is None else labels[row],
                np.empty(0) if lines is None else lines[row, : case["line_count"]],
            )
    return predictions
