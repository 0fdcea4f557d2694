"""Recipes: data files that say which members to train, on what, and how."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from mgnet_ctr.training.losses import Objective
from mgnet_ctr.trials.errors import InputError

RECIPES = Path(__file__).parent / "recipes"


@dataclass(frozen=True)
class DataRecipe:
    """What a member learns from, besides the labelled statements of --data."""

    written: bool = False
    """The model-labelled statements on registry records that come with the package."""
    generated: dict[str, int] = field(default_factory=dict)
    """How many statements (for the joint network, pairs) to generate from "extracts" and from "records"."""
    reworded: float = 0.0
    """The share of statements that are reworded, and the share that get an irrelevant sentence."""
    calculated: float = 1.0
    """The share to keep of the statements that the arithmetic decides."""
    translator: str = "none"
    back_translated: int | None = None
    """How many statements to back-translate for the joint network. None is all."""


@dataclass(frozen=True)
class MemberRecipe:
    backbone: str
    model: dict[str, Any]
    loss: Objective
    revision: str | None = None
    starts_from_nli_head: bool = False
    data: DataRecipe = field(default_factory=DataRecipe)
    training: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Recipe:
    name: str
    members: dict[str, MemberRecipe]
    held_out: float = 0.1
    """The share of the labelled statements kept for choosing checkpoints and for calibration."""
    thresholds: dict[str, float] | None = None
    """A paper's "verdict" and "evidence" thresholds. Without them, they are fitted on the held-out part."""
    uses_arithmetic: bool = False
    names_backbones: bool = False
    """Save adapters and heads only, in half precision, and name the backbones instead of holding them."""
    unseen_trials: Sequence[str] = ()
    """Trials that are kept for measuring."""


def recipe_names() -> list[str]:
    return sorted(file.stem for file in RECIPES.glob("*.yaml"))


def load_recipe(name: str, backbone: str | None = None, changes: Sequence[str] = ()) -> Recipe:
    """A file describes one member, or has `members`. `based_on` starts from another recipe."""
    described = _read(name)
    shared = {key: described.pop(key) for key in list(described) if key in Recipe.__dataclass_fields__}
    members = shared.pop("members", None) or {Path(name).stem: described}
    try:
        recipes = {member: _member(_resolved(spec), backbone, changes) for member, spec in members.items()}
        return Recipe(Path(name).stem, recipes, **shared)
    except TypeError as error:
        raise InputError(f"The recipe {name} is not valid: {error}") from None


def _read(name: str) -> dict[str, Any]:
    file = RECIPES / f"{name.lower()}.yaml" if name.lower() in recipe_names() else Path(name)
    if not file.is_file():
        raise InputError(f"Unknown recipe {name!r}. Use one of {', '.join(recipe_names())}, or a YAML file's path.")
    try:
        return _resolved(dict(yaml.safe_load(file.read_bytes())))
    except (yaml.YAMLError, TypeError) as error:
        raise InputError(f"The recipe {name} is not valid: {error}") from None


def _resolved(described: dict[str, Any]) -> dict[str, Any]:
    own = dict(described)
    return _merged(_read(own.pop("based_on")), own) if "based_on" in own else own


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both_nested = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], value) if both_nested else value
    return merged


def _member(described: dict[str, Any], backbone: str | None, changes: Sequence[str]) -> MemberRecipe:
    described = {key: value for key, value in described.items() if key not in Recipe.__dataclass_fields__}
    if backbone:
        described |= {"backbone": backbone, "revision": None}
    for change in changes:
        path, equals, typed = change.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, such as model.lora_rank=8, not {change!r}.")
        value = yaml.safe_load(typed)
        for key in reversed(path.split(".")):
            value = {key: value}
        described = _merged(described, value)
    parts = {"loss": Objective(**described.get("loss", {})), "data": DataRecipe(**described.get("data", {}))}
    return MemberRecipe(**described | parts)
