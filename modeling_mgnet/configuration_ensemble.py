"""The ensemble's settings: its backbones, its members, how they vote, and what its card says."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field
from transformers import PreTrainedConfig

from mgnet_ctr.modeling_mgnet.checked_values import Weight, checked
from mgnet_ctr.modeling_mgnet.combination import Calibration
from mgnet_ctr.trials.errors import InputError

FORMAT_VERSION = 2
TASK = "ctr-entailment"
IS_HUB_CODE = not __name__.startswith("mgnet_ctr.")
"""True in the flat copy of this code that a checkpoint carries."""

FileName = Annotated[str, Field(pattern=r"^\.?[^./\\:][^/\\:]*$")]
"""A name that is safe as a part of a path: it cannot lead out of the checkpoint's folder."""


@dataclass
class _Backbone:
    name: str
    revision: str | None
    files: tuple[FileName, ...] = ()


_FORMS = {
    "backbones": dict[FileName, _Backbone],
    "members": dict[str, dict[str, Any]],
    "verdict_weights": dict[str, Weight],
    "evidence_weights": dict[str, Weight],
    "joint_member": str | None,
    "calibration": dict[str, Calibration],
    "card": dict[str, Any],
}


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
    """The fields of a `Calibration`, for "benchmark", "record" and "write-up"."""
    card: dict[str, Any] = field(default_factory=dict)
    """For the model card: the `recipe`, the training `data` in words, and measured `figures`."""

    def __post_init__(self, **kwargs: Any) -> None:
        if checked(self.format_version, int, "format_version") > FORMAT_VERSION:
            raise InputError(
                f"This checkpoint has format version {self.format_version}, and this mgnet-ctr reads up to "
                f"{FORMAT_VERSION}. Upgrade mgnet-ctr."
            )
        self.format_version = FORMAT_VERSION  # Version 2 only added settings, whose defaults suit version 1.
        for name, kind in _FORMS.items():
            checked(getattr(self, name), kind, name)
        if not IS_HUB_CODE:  # With these, pipeline() would ask to trust remote code although the package is installed.
            kwargs.pop("custom_pipelines", None)
            kwargs.pop("auto_map", None)
        super().__post_init__(**kwargs)

    def voters(self, is_benchmark: bool) -> dict[str, float]:
        """Returns the weights of the verdict members that judge this kind of statement, or of all if none does."""
        kinds = ("all", "benchmark" if is_benchmark else "others")
        own = [name for name in self.verdict_weights if self.members[name].get("judges", "all") in kinds]
        return {name: self.verdict_weights[name] for name in own} or self.verdict_weights

    def calibration_for(self, domain: str) -> Calibration:
        """Returns a domain's calibration, falling back to that of "record", then any fitted one, then the defaults."""
        fitted = (self.calibration[name] for name in (domain, "record", *self.calibration) if name in self.calibration)
        return Calibration(**next(fitted, {}))
