"""Joins trained folders into one ensemble."""

import hashlib
from collections.abc import Sequence

from mgnet_ctr.modeling_mgnet.checkpoints.member_loading import BackboneSource
from mgnet_ctr.modeling_mgnet.configuration_ensemble import EnsembleConfig
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.trials.errors import InputError


def assemble(parts: Sequence[EnsembleModel]) -> EnsembleModel:
    """Joins all members of `parts` in one uncalibrated ensemble with equal votes. Identical backbones are shared."""
    config = EnsembleConfig()
    weights = {}
    sources: dict[str, BackboneSource] = {}
    keys: dict[str, str] = {}
    for part in parts:
        shared_key = {}
        for key, source in part.sources.items():
            described = part.config.backbones[key]
            shared_key[key] = keys.setdefault(described["revision"] or _content(source), str(len(keys)))
            sources.setdefault(shared_key[key], source)
            config.backbones.setdefault(shared_key[key], described)
        for name, settings in part.config.members.items():
            unique = name if name not in config.members else f"{name}-{len(config.members)}"
            config.members[unique] = settings | {"backbone": shared_key.get(settings["backbone"])}
            weights[unique] = part.weights.get(name, {})
            if name in part.config.verdict_weights:
                config.verdict_weights[unique] = 1.0
            if name in part.config.evidence_weights:
                config.evidence_weights[unique] = 1.0
            if name == part.config.joint_member:
                if config.joint_member:
                    raise InputError(f"An ensemble takes one joint network, and {part.name_or_path} brings a second.")
                config.joint_member = unique
        config.uses_arithmetic |= part.config.uses_arithmetic
    return EnsembleModel(config, weights, sources)


def _content(source: BackboneSource) -> str:
    digests = []
    for file in source.files:
        with file.open("rb") as stream:
            digests.append(hashlib.file_digest(stream, "sha256").hexdigest())
    return " ".join(digests)
