"""Trains one member through its stages, and saves it as an ensemble of its own."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors.torch import load_file
from transformers import set_seed

from mgnet_ctr.modeling_mgnet.backends.backbones import fastest_precision
from mgnet_ctr.modeling_mgnet.checkpoints.member_loading import BackboneSource, load_own_weights
from mgnet_ctr.modeling_mgnet.configuration_ensemble import EnsembleConfig
from mgnet_ctr.modeling_mgnet.members.member_base import Member
from mgnet_ctr.modeling_mgnet.members.modeling_joint import JointConfig
from mgnet_ctr.modeling_mgnet.members.modeling_pair_scl import PairSCLConfig
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.training.arguments import CtrTrainingArguments, parse_arguments
from mgnet_ctr.training.examples.corpus import Corpus
from mgnet_ctr.training.examples.instances import Instance, statement_instances
from mgnet_ctr.training.examples.pair_instances import pair_instances
from mgnet_ctr.training.examples.relation_instances import relation_instances
from mgnet_ctr.training.members.member_fitting import fit_member, kept_weights
from mgnet_ctr.training.members.new_members import new_member
from mgnet_ctr.training.recipe_files import MemberRecipe, Recipe
from mgnet_ctr.trials.errors import InputError

SCHEDULE = (
    *("learning_rate", "head_learning_rate", "num_train_epochs", "max_steps", "warmup_steps", "weight_decay"),
    *("per_device_train_batch_size", "gradient_accumulation_steps", "seed"),
)
"""The training arguments that must be unchanged for a run to resume."""


def train_member(
    name: str, recipe: Recipe, corpus: Corpus, command_line: Sequence[str], start: EnsembleModel | None = None
) -> Path:
    """Trains a member, unless it is already finished, and returns its folder under --output_dir.

    With `start`, training goes on from that ensemble's member of the same name.
    """
    own = recipe.members[name]
    args = parse_arguments(command_line, own.training)[1]
    output = Path(args.output_dir)
    folder = output / "members" / name
    corpus = corpus if own.fold is None else corpus.fold(own.fold, recipe.folds)
    with args.main_process_first(local=False):
        _claim(folder, own, corpus, args, start)
    if (folder / "config.json").is_file():
        return folder

    def build(trained: Sequence[Path]) -> tuple[Member, BackboneSource | None]:
        """Builds a member with the `trained` weights. Each stage needs a new one, since FSDP keeps what it wraps."""
        set_seed(args.seed)
        member, source = new_member(
            own, fastest_precision(args.device) if args.low_precision_backbone else torch.float32
        )
        if start:
            load_own_weights(member, start.weights.get(name, {}), str(start.name_or_path))
        for file in trained:
            member.load_state_dict(load_file(file), strict=False)
        return member, source

    outcomes: list[list[Path]] = [[]]  # For each checkpoint to keep, the weights of every stage.
    for number, stage in enumerate(own.stages, 1):
        stage_folder = folder / f"stage-{number}"
        if not kept_weights(stage_folder):
            member, _ = build(outcomes[0])
            with args.main_process_first(local=False):
                train, held_out = _instances(member, stage, corpus, recipe.uses_arithmetic, args, start)
            stage_args = parse_arguments(command_line, stage.training)[1]
            fit_member(member, stage, train, held_out, stage_args, stage_folder, output / "cache")
            del member
        outcomes = [[*outcomes[0], file] for file in kept_weights(stage_folder)]

    with args.main_process_first(local=False):
        if args.should_save:
            model = EnsembleModel(EnsembleConfig(uses_arithmetic=recipe.uses_arithmetic))
            for place, trained in enumerate(outcomes, 1):
                _add(model, name if place == 1 else f"{name}-best{place}", *build(trained), own, folder)
            model.save_pretrained(folder, with_backbones=False)
            for checkpoints in folder.glob("stage-*/checkpoints"):
                shutil.rmtree(checkpoints)
    return folder


def _instances(
    member: Member,
    stage: MemberRecipe,
    corpus: Corpus,
    uses_arithmetic: bool,
    args: CtrTrainingArguments,
    start: EnsembleModel | None,
) -> tuple[list[Instance], list[Instance]]:
    if isinstance(member.config, JointConfig):
        return relation_instances(corpus, stage.data, member.config, args.seed, args.device)
    if isinstance(member.config, PairSCLConfig):
        return pair_instances(corpus, stage.data, member.config.line_labels, args.seed)
    return statement_instances(corpus, stage.data, member.config, uses_arithmetic, args.seed, start)


def _add(
    model: EnsembleModel, name: str, member: Member, source: BackboneSource | None, recipe: MemberRecipe, folder: Path
) -> None:
    """Adds a trained member to `model`. If `source` is None, its backbone has changed and is saved in `folder`."""
    config = model.config
    own = model.weights[name] = member.own_weights()
    key = None
    if recipe.backbone:
        key = "0" if source else str(len(model.sources))
        if source is None:
            source = BackboneSource(str((folder / "backbones" / key).resolve()))
            state = {
                parameter.removeprefix("backbone.").replace(".base_layer", ""): tensor
                for parameter, tensor in member.state_dict().items()
                if parameter not in own
            }
            member.backbone.save_pretrained(source.name, state_dict=state)
            member.text_encoder.tokenizer.save_pretrained(source.name)
        model.sources[key] = source
        is_folder = Path(recipe.backbone).is_dir()  # A card should not show the paths of the trainer's machine.
        shown = Path(recipe.backbone).name if is_folder else recipe.backbone
        config.backbones[key] = {"name": shown, "revision": source.revision}
    config.members[name] = member.config.settings() | {"backbone": key}
    if member.config.verdict_labels:
        config.verdict_weights[name] = 1.0
    if member.config.finds_evidence and recipe.votes_on_evidence:
        config.evidence_weights[name] = 1.0
    if isinstance(member.config, JointConfig):
        config.joint_member = name


def _claim(
    folder: Path, recipe: MemberRecipe, corpus: Corpus, args: CtrTrainingArguments, start: EnsembleModel | None
) -> None:
    """Records the run's settings in `folder`, or raises `InputError` if it holds work done with other settings."""
    statements = [
        (
            each.query.statement,
            each.label,
            sorted(each.evidence or ()),
            [trial.id for trial in each.query.trials.values()],
        )
        for each in corpus.train + corpus.written_train
    ]
    settings = asdict(recipe) | {"training": {key: getattr(args, key) for key in SCHEDULE}}
    settings["statements"] = hashlib.sha256(json.dumps(statements).encode()).hexdigest()
    settings["init_from"] = start and start.version
    file = folder / "run.json"
    if not file.is_file() or not any(path != file for path in folder.iterdir()):  # run.json alone is a failed start.
        if args.should_save:
            folder.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(settings, indent=1), encoding="utf-8")
        return
    earlier = json.loads(file.read_text(encoding="utf-8"))
    if changed := [key for key, value in json.loads(json.dumps(settings)).items() if earlier.get(key) != value]:
        raise InputError(
            f"{folder} holds a run with other {', '.join(changed)}. Choose another --output_dir, or delete it."
        )
