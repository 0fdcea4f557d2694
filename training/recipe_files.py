"""Recipes: data files that say which members to train, on what, and how."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import AfterValidator, Field, NonNegativeInt

from mgnet_ctr.modeling_mgnet.checked_values import Share, checked
from mgnet_ctr.modeling_mgnet.members.modeling_generative import GenerativeConfig
from mgnet_ctr.training.arguments import RunArguments
from mgnet_ctr.training.losses import Objective
from mgnet_ctr.trials.errors import InputError

RECIPES = Path(__file__).parent / "recipes"


def _expression(text: str) -> str:
    try:
        return re.compile(text).pattern
    except re.error as error:
        raise ValueError("it should be a regular expression") from error


@dataclass(frozen=True)
class DataRecipe:
    """What a member learns from, besides the labelled statements of --data."""

    labelled: Share = 1.0
    """The share of --data to use, for a second stage that only needs to keep it in mind."""
    written: bool = False
    """The model-labelled statements on registry records that come with the package."""
    statements: Share = 1.0
    """With `written`: the share to use of its short statements."""
    write_ups: Share = 0.0
    """With `written`: the share to use of the model-written write-ups' sentences, each with its wrong twins."""
    patients: Share = 0.0
    """The share to use of the invented patients that come with the package, criterion by criterion."""
    caveats: NonNegativeInt = 0
    """How many invented records to ask about a planned enrolment, a missing value or a reporting threshold."""
    generated: dict[Literal["extracts", "records"], NonNegativeInt] = field(default_factory=dict)
    """How many statements (for the joint network, pairs) to generate from "extracts" and from "records"."""
    reworded: Share = 0.0
    """The share of statements that are reworded, and the share that get an irrelevant sentence."""
    calculated: Share = 1.0
    """The share to keep of the statements that the arithmetic decides."""
    hidden: Share = 0.0
    """The share of clauses in words whose evidence is hidden from their premise, to teach that silence is no denial."""
    translator: str = "none"
    back_translated: NonNegativeInt | None = None
    """How many statements to back-translate for the joint network. None is all."""
    nli_files: Sequence[str] = ()
    """To mix into a pair dataset: files such as MedNLI, and "multinli" for its download."""
    pairs_of_a_file: NonNegativeInt = 11_232
    """The size of MedNLI. Of MultiNLI the paper takes "a small part"."""
    most_pairs: NonNegativeInt | None = None
    """Of each source of a pair dataset."""


@dataclass(frozen=True)
class MemberRecipe:
    model: dict[str, Any]
    backbone: str | None = None
    revision: str | None = None
    loss: Objective = field(default_factory=Objective)
    """With no term, the member is not trained."""
    starts_from_nli_head: bool = False
    data: DataRecipe = field(default_factory=DataRecipe)
    training: dict[str, Any] = field(default_factory=dict)
    frozen: Annotated[str, AfterValidator(_expression)] = ""
    """A regular expression for the starts of the names of weights that do not train."""
    second_stage: MemberRecipe | None = None
    """In a file, the changes to this recipe for a run that goes on from its weights."""
    votes_on_evidence: bool = True
    """False where an evidence head only helps the verdict head to learn."""
    cross_validated: bool = True
    """Whether a recipe with folds trains this member once for each."""
    fold: int | None = None

    @property
    def stages(self) -> list[MemberRecipe]:
        return [stage for stage in (self, self.second_stage) if stage and stage.loss != Objective()]


@dataclass(frozen=True)
class Recipe:
    name: str
    members: dict[str, MemberRecipe]
    held_out: Share = 0.1
    """The share of the labelled statements kept for choosing checkpoints and for calibration."""
    thresholds: dict[Literal["verdict", "evidence"], Annotated[float, Field(gt=0, lt=1)]] | None = None
    """A paper's "verdict" and "evidence" thresholds. Without them, they are fitted on the held-out part."""
    uses_arithmetic: bool = False
    names_backbones: bool = False
    """Save adapters and heads only, in half precision, and name the backbones instead of holding them."""
    unseen_trials: Sequence[str] = ()
    """Trials that are kept for measuring."""
    folds: int = 0
    trains_on_dev: bool = False
    """Hold out dev.json, and split train.json and dev.json together into the folds. No figures are then given."""


def recipe_names() -> list[str]:
    return sorted(file.stem for file in RECIPES.glob("*.yaml"))


def load_recipe(run: RunArguments) -> Recipe:
    """A file describes one member, or has `members`. `based_on` starts from another recipe."""
    name = Path(str(run.recipe)).stem
    try:
        described = _read(str(run.recipe))
        shared = {key: described.pop(key) for key in list(described) if key in Recipe.__dataclass_fields__}
        members = {key: _resolved(spec) for key, spec in (shared.pop("members", None) or {name: described}).items()}
        _replace_backbones(members, run)
        changes = [f"data.translator={run.translator}"] * bool(run.translator) + run.set
        for change in changes:
            members |= _changed(members, change)
        members = {key: _member(spec, run.nli) for key, spec in members.items()}
        recipe = checked({"name": name, "members": members} | shared, Recipe)
    except RecursionError:
        raise InputError(f"The recipe {run.recipe} is based on itself.") from None
    except (yaml.YAMLError, TypeError, KeyError, AttributeError, ValueError) as error:
        raise InputError(f"Cannot use the recipe {run.recipe}: {error}") from None
    return _in_folds(recipe, recipe.folds if run.folds is None else run.folds)


def _read(name: str) -> dict[str, Any]:
    file = RECIPES / f"{name.lower()}.yaml" if name.lower() in recipe_names() else Path(name)
    if not file.is_file():
        raise InputError(f"Unknown recipe {name!r}. Use one of {', '.join(recipe_names())}, or a YAML file's path.")
    return _resolved(checked(yaml.safe_load(file.read_bytes()), dict, file.name))


def _resolved(described: dict[str, Any]) -> dict[str, Any]:
    own = dict(described)
    return _merged(_read(str(own.pop("based_on"))), own) if "based_on" in own else own


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both_nested = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], value) if both_nested else value
    return merged


def _replace_backbones(members: dict[str, dict[str, Any]], run: RunArguments) -> None:
    """In a recipe with both kinds of member, --backbone is for the encoders."""
    generative = [name for name, spec in members.items() if spec["model"]["model_type"] == GenerativeConfig.model_type]
    language_model = run.generative_backbone or (run.backbone if len(generative) == len(members) else None)
    for name, spec in members.items():
        if spec.get("backbone") and (backbone := language_model if name in generative else run.backbone):
            spec |= {"backbone": backbone, "revision": None}


def _changed(members: dict[str, dict[str, Any]], change: str) -> dict[str, dict[str, Any]]:
    """`change` is KEY=VALUE for all members, or PATTERN:KEY=VALUE for those whose names match."""
    target, equals, typed = change.partition("=")
    pattern, _, path = target.rpartition(":")
    chosen = [name for name in members if fnmatch(name, pattern or "*")]
    if not equals or not chosen:
        raise InputError(f"--set takes KEY=VALUE or MEMBER:KEY=VALUE, such as model.lora_rank=8, not {change!r}.")
    value = yaml.safe_load(typed)
    for key in reversed(path.split(".")):
        value = {key: value}
    return {name: _merged(members[name], value) for name in chosen}


def _member(described: dict[str, Any], nli_files: Sequence[str]) -> dict[str, Any]:
    own = {key: value for key, value in described.items() if key not in Recipe.__dataclass_fields__}
    if later := own.pop("second_stage", None):
        own["second_stage"] = _member(_merged(own | {"loss": {}}, later), ())
    mixed_in = {"data": {"nli_files": [source for source in nli_files if source != "none"]}} if nli_files else {}
    return _merged(own | {"loss": own.get("loss") or {}}, mixed_in)


def _in_folds(recipe: Recipe, folds: int) -> Recipe:
    if folds < 0 or folds == 1:
        raise InputError(f"--folds must be 2 or more, or 0 for none, not {folds}.")
    members: dict[str, MemberRecipe] = {}
    for name, member in recipe.members.items():
        if folds and member.cross_validated:
            members |= {f"{name}-fold{fold}": replace(member, fold=fold) for fold in range(folds)}
        else:
            members[name] = member
    return replace(recipe, members=members, folds=folds)
