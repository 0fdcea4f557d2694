"""The ensemble's settings: its backbones, its members, how they vote, and what its card says."""

from dataclasses import field
from typing import Any

from transformers import PreTrainedConfig

from mgnet_ctr.modeling_mgnet.combination import Calibration
from mgnet_ctr.trials.errors import InputError

FORMAT_VERSION = 1
TASK = "ctr-entailment"
IS_HUB_CODE = not __name__.startswith("mgnet_ctr.")
"""True in the flat copy of this code that a checkpoint carries."""


class EnsembleConfig(PreTrainedConfig):
    model_type = "ctr-ensemble"

    format_version: int = FORMAT_VERSION
    backbones: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By key: the Hub `name` and `revision`, and its `files` where the checkpoint holds it."""
    members: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By name: the member's own settings, and the key of its `backbone`, if it has one."""
    verdict_weights: dict[str, float] = field(default_factory=dict)
    evidence_weights: dict[str, float] = field(default_factory=dict)
    joint_member: str | None = None
    uses_arithmetic: bool = False
    calibration: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The fields of a `Calibration`, for "benchmark" and for "record"."""
    card: dict[str, Any] = field(default_factory=dict)
    """For the model card: the `recipe`, the training `data` in words, and measured `figures`."""

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise InputError(
                f"This checkpoint has format version {self.format_version}, and this mgnet-ctr reads up to "
                f"{FORMAT_VERSION}. Upgrade mgnet-ctr."
            )
        if not IS_HUB_CODE:  # With these, pipeline() would ask to trust remote code although the package is installed.
            kwargs.pop("custom_pipelines", None)
            kwargs.pop("auto_map", None)
        super().__post_init__(**kwargs)

    def calibration_for(self, domain: str) -> Calibration:
        """A domain that was not fitted borrows from the other."""
        return Calibration(**self.calibration.get(domain, next(iter(self.calibration.values()), {})))
