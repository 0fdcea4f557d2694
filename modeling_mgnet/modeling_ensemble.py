"""The ensemble: loads, saves and runs members that share backbones."""

import hashlib
import json
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
import torch
from huggingface_hub import CommitInfo, HfApi
from torch import Tensor, nn
from transformers import PreTrainedModel

from mgnet_ctr.modeling_mgnet.backends.backbones import fastest_precision, int8_outruns_bfloat16
from mgnet_ctr.modeling_mgnet.backends.inference_form import to_inference_form
from mgnet_ctr.modeling_mgnet.checkpoints.checkpoint_files import read_checkpoint, write_checkpoint
from mgnet_ctr.modeling_mgnet.checkpoints.member_loading import BackboneSource, load_backbone, load_own_weights
from mgnet_ctr.modeling_mgnet.configuration_ensemble import EnsembleConfig
from mgnet_ctr.modeling_mgnet.members.member_base import Member, MemberConfig
from mgnet_ctr.modeling_mgnet.members.member_input import MemberInput
from mgnet_ctr.modeling_mgnet.members.member_running import Prediction, run_members
from mgnet_ctr.modeling_mgnet.members.member_types import MEMBER_TYPES, member_config


class EnsembleModel(PreTrainedModel):
    config: EnsembleConfig

    def __init__(
        self,
        config: EnsembleConfig,
        weights: dict[str, dict[str, Tensor]] | None = None,
        sources: dict[str, BackboneSource] | None = None,
    ) -> None:
        """`weights` are each member's heads and adapters. Backbones load when the first member needs them."""
        super().__init__(config)
        self.weights = weights or {}
        self.sources = sources or {}
        self.members: dict[str, Member] = {}
        """The loaded members, in inference form. They are not submodules, and are reloaded after a change of device."""
        self.device_marker = nn.Parameter(torch.zeros(0), requires_grad=False)
        self.backbone_dtype: torch.dtype | None = None
        """The backbones' precision. None picks the fastest that the device and the members' configs allow."""
        self.memory_limit: int | None = None
        """The bytes allowed for backbones, beyond which they load one at a time. None means half of free memory."""
        self._loading = threading.RLock()
        self.post_init()
        self.eval()

    def __getstate__(self) -> dict[str, Any]:
        """Leaves the members out of a pickle, since packed weights cannot be pickled. The copy loads its own."""
        return super().__getstate__() | {"members": {}, "_loading": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state | {"_loading": threading.RLock()})

    @classmethod
    def from_pretrained(  # type: ignore[override]
        cls, name: str | PathLike[str], config: EnsembleConfig | None = None, dtype: Any = None, **kwargs: Any
    ) -> EnsembleModel:
        model = cls(*read_checkpoint(str(name), config, kwargs))
        model.backbone_dtype = None if dtype == "auto" else getattr(torch, dtype) if isinstance(dtype, str) else dtype
        model.name_or_path = str(name)
        return model

    def save_pretrained(  # type: ignore[override]
        self, save_directory: str | PathLike[str], with_backbones: bool = True, **unused: Any
    ) -> None:
        """Saves a checkpoint with its code and card. Without `with_backbones`, Hub backbones are named, not copied."""
        if with_backbones:
            for key in self.sources:
                if not self.sources[key].is_downloaded:
                    self._load(key, [name for name, own in self.config.members.items() if own["backbone"] == key])
        write_checkpoint(Path(save_directory), self.config, self.weights, self.sources, with_backbones)

    def push_to_hub(  # type: ignore[override]
        self,
        repo_id: str,
        *,
        private: bool | None = None,
        token: str | bool | None = None,
        with_backbones: bool = True,
        **commit: Any,
    ) -> CommitInfo:
        """Uploads a checkpoint. The inherited method would replace the card and leave out the backbones' folders."""
        hub = HfApi(token=token)
        repo_id = hub.create_repo(repo_id, private=private, exist_ok=True).repo_id
        with TemporaryDirectory() as folder:
            self.save_pretrained(folder, with_backbones)
            return hub.upload_folder(repo_id=repo_id, folder_path=folder, **commit)

    @property
    def gives_verdicts(self) -> bool:
        return bool(self.config.verdict_weights)

    @property
    def gives_evidence(self) -> bool:
        return bool(self.config.evidence_weights)

    @cached_property
    def version(self) -> str:
        """The recipe's name and a hash of the weights, member settings, voting and calibration."""
        config = self.config
        voting = [config.members, config.verdict_weights, config.evidence_weights, config.calibration]
        digest = hashlib.sha256(json.dumps(voting, sort_keys=True).encode())
        for _, weights in sorted(self.weights.items()):
            for _, tensor in sorted(weights.items()):
                digest.update(tensor.float().numpy().tobytes())
        return f"{config.card.get('recipe', 'ensemble')}-{digest.hexdigest()[:8]}"

    def member_config(self, name: str) -> MemberConfig:
        return member_config({key: value for key, value in self.config.members[name].items() if key != "backbone"})

    def load_members(self, with_joint: bool = True) -> None:
        """Loads the members now if they fit in memory, so that a damaged checkpoint is reported at once.

        A member that judges only NLI4CT waits for its first use. Without `with_joint`, so does the joint network,
        unless it still has to be downloaded.
        """
        names = {name: own for name, own in self.config.members.items() if own.get("judges") != "benchmark"}
        if not with_joint and (joint := self.config.joint_member):
            source = self.sources.get(names[joint]["backbone"])
            if source and source.is_downloaded:
                del names[joint]
        for _ in self._members_by_backbone(names if self._fits_in_memory() else ()):
            pass

    def forward(
        self,
        names: Iterable[str],
        inputs_for: Callable[[MemberConfig], list[MemberInput]],
        batch_size: int | None = None,
    ) -> dict[str, list[Prediction]]:
        """Returns each named member's predictions. `inputs_for` writes the inputs in the form that a member reads."""
        predictions: dict[str, list[Prediction]] = {}
        for members in self._members_by_backbone(names):
            alike: dict[object, dict[str, Member]] = {}
            for name, member in members.items():
                alike.setdefault(member.config.input_signature(), {})[name] = member
            for group in alike.values():
                first = next(iter(group.values()))
                said = run_members(group, list(map(first.encode, inputs_for(first.config))), batch_size)
                predictions |= {name: [each[name] for each in said] for name in group}
        return predictions

    def _members_by_backbone(self, names: Iterable[str]) -> Iterator[dict[str, Member]]:
        """Yields the named members, grouped by backbone and loaded if need be.

        Backbones that do not fit in memory together are loaded one at a time, and dropped after use.
        """
        # Members that judge different statements are seldom both needed, so they load apart.
        homes = {name: (own["backbone"], own.get("judges", "all")) for name, own in self.config.members.items()}
        by_backbone: dict[tuple[str | None, str], list[str]] = {}
        for name in names:
            by_backbone.setdefault(homes[name], []).append(name)
        for home, group in by_backbone.items():
            together = [name for name in homes if homes[name] == home]
            with self._loading:
                is_loaded = group[0] in self.members and self.members[group[0]].device == self.device
                members = {name: self.members[name] for name in group} if is_loaded else self._load(home[0], together)
                if not is_loaded and self._fits_in_memory():
                    self.members.update(members)
                members = {name: members[name] for name in group}
            yield members
            members.clear()

    def _fits_in_memory(self) -> bool:
        if self.memory_limit is None:
            on_cuda = self.device.type == "cuda"
            free = torch.cuda.mem_get_info(self.device)[0] if on_cuda else psutil.virtual_memory().available
            self.memory_limit = free // 2
        return sum(source.local_bytes for source in self.sources.values()) <= self.memory_limit

    def _load(self, key: str | None, names: list[str]) -> dict[str, Member]:
        """Loads the named members, which are on the backbone `key`, or have no backbone if `key` is None."""
        configs = {name: self.member_config(name) for name in names}
        if key is None:
            members = {name: MEMBER_TYPES[config.model_type](config) for name, config in configs.items()}
        else:
            allowed = self.device.type == "cuda" or all(config.allows_low_precision for config in configs.values())
            fastest = fastest_precision(self.device) if allowed else torch.float32
            dtype = self.backbone_dtype or fastest
            may_choose = allowed and self.backbone_dtype is None and int8_outruns_bfloat16(self.device)
            prefers_int8_form = len(names) == 1 and self.device.type == "cpu" and (may_choose or dtype == torch.int8)
            backbone = load_backbone(self.sources[key], next(iter(configs.values())), dtype, prefers_int8_form)
            members = {name: backbone.member(config) for name, config in configs.items()}
            del backbone  # So that each weight is freed as its faster form is made.
        for name, member in members.items():
            load_own_weights(member, self.weights.get(name, {}), f"{self.name_or_path} (member {name})")
            member.requires_grad_(False).to(self.device).eval()
        if key is not None:
            to_inference_form(members.values())
        return members
