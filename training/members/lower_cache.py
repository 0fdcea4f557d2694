"""Caches the frozen layers' output on disk, for reuse across epochs, folds, members and resumed runs."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor
from tqdm.auto import tqdm

from mgnet_ctr.modeling_mgnet.members.member_base import Features, Member
from mgnet_ctr.modeling_mgnet.members.member_running import BACKBONE_INPUTS, batches_by_length, token_budget

SEQUENCES_IN_A_FILE = 512


def _key(ids: Sequence[int]) -> str:
    return hashlib.sha256(repr(list(ids)).encode()).hexdigest()[:24]


class LowerCache:
    def __init__(self, root: Path, backbone: str, member: Member) -> None:
        identity = f"{backbone} {member.config.frozen_layers} {member.precision}"
        self.folder = root / hashlib.sha256(identity.encode()).hexdigest()[:16]
        self.folder.mkdir(parents=True, exist_ok=True)
        self.member = member
        self.files: dict[str, safe_open] = {}
        for file in sorted(self.folder.glob("*.safetensors")):
            self._open(file)

    def fill(self, features: Sequence[Features]) -> None:
        missing = {
            key: {"input_ids": [ids], "token_type_ids": [types]}
            for case in features
            for ids, types in zip(case["input_ids"], case["token_type_ids"], strict=True)
            if (key := _key(ids)) not in self.files
        }
        keys, sequences = list(missing), list(missing.values())
        member = self.member.eval()
        batches = list(batches_by_length(sequences, token_budget(member.device), None))
        computed: dict[str, Tensor] = {}
        for numbers in tqdm(batches, desc="Frozen layers", disable=not batches):
            batch = Member.collate(member, [sequences[number] for number in numbers])
            states = member.lower_states(
                **{key: batch[key].to(member.device) for key in BACKBONE_INPUTS if key in batch}
            )
            for number, row in zip(numbers, states.cpu(), strict=True):
                computed[keys[number]] = row[: len(sequences[number]["input_ids"][0])].clone()
            if len(computed) >= SEQUENCES_IN_A_FILE or numbers is batches[-1]:
                self._write(computed)
                computed = {}

    def states(self, features: Sequence[Features], width: int) -> Tensor:
        """Returns the cached hidden states as (sequences, width, hidden), padded with zeros."""
        keys = [_key(ids) for case in features for ids in case["input_ids"]]
        rows = [self.files[key].get_tensor(key) for key in keys]
        return torch.stack([torch.nn.functional.pad(row, (0, 0, 0, width - len(row))) for row in rows])

    def _write(self, states: dict[str, Tensor]) -> None:
        file = self.folder / f"{next(iter(states))}-{len(states)}.safetensors"
        save_file(states, file)  # safetensors writes a temporary file and renames it, so this is atomic.
        self._open(file)

    def _open(self, file: Path) -> None:
        handle = safe_open(file, "pt")
        self.files |= dict.fromkeys(handle.keys(), handle)
