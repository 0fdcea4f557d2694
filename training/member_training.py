"""Trains one member, resuming where it stopped, and saves it as an ensemble of one."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch
from datasets import Dataset
from torch import Tensor, nn
from transformers import set_seed

from mgnet_ctr.modeling_mgnet.backbones import has_fast_bfloat16
from mgnet_ctr.modeling_mgnet.configuration_ensemble import EnsembleConfig
from mgnet_ctr.modeling_mgnet.member_base import Member
from mgnet_ctr.modeling_mgnet.member_loading import BackboneSource
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.modeling_mgnet.modeling_joint import JointConfig
from mgnet_ctr.training.arguments import CtrTrainingArguments
from mgnet_ctr.training.batching import Collator, lesson_rows
from mgnet_ctr.training.corpus import Corpus
from mgnet_ctr.training.lessons import Lesson, statement_lessons
from mgnet_ctr.training.lower_cache import LowerCache
from mgnet_ctr.training.member_trainer import MemberTrainer
from mgnet_ctr.training.new_members import new_member
from mgnet_ctr.training.recipe_files import MemberRecipe, Recipe
from mgnet_ctr.training.relation_lessons import relation_lessons
from mgnet_ctr.trials.errors import InputError

SCHEDULE = (
    *("learning_rate", "head_learning_rate", "num_train_epochs", "max_steps", "warmup_steps", "weight_decay"),
    *("per_device_train_batch_size", "gradient_accumulation_steps", "seed"),
)
"""The training arguments that make a run another run."""


def train_member(name: str, recipe: Recipe, corpus: Corpus, args: CtrTrainingArguments) -> Path:
    """Returns the member's folder under --output_dir. A finished member is not trained again."""
    own = recipe.members[name]
    output = Path(args.output_dir)
    folder = output / "members" / name
    with args.main_process_first(local=False):
        _claim(folder, own, corpus, args)
    if (folder / "config.json").is_file():
        return folder

    set_seed(args.seed)
    is_half = args.bfloat16_backbone and own.model.get("lora_rank") and has_fast_bfloat16(args.device)
    member, source = new_member(own, torch.bfloat16 if is_half else torch.float32)
    with args.main_process_first(local=False):
        if isinstance(member.config, JointConfig):
            train, held_out = relation_lessons(corpus, own.data, member.config, args.seed, args.device)
        else:
            train, held_out = statement_lessons(corpus, own.data, member.config, recipe.uses_arithmetic, args.seed)
    state = fit_member(member, own, train, held_out, args, folder, output / "cache")
    with args.main_process_first(local=False):
        if args.should_save:
            save_member(folder, name, member, state, source, own.backbone, recipe.uses_arithmetic)
            shutil.rmtree(folder / "checkpoints")
    return folder


def fit_member(
    member: Member,
    recipe: MemberRecipe,
    train: Sequence[Lesson],
    held_out: Sequence[Lesson],
    args: CtrTrainingArguments,
    folder: Path,
    cache_folder: Path,
) -> dict[str, Tensor]:
    """Runs the Trainer from the last whole checkpoint in `folder`, and returns the trained weights."""
    if recipe.loss.evidence and all(lesson.evidence is None for lesson in train):
        raise InputError("This recipe learns to find evidence, and no statement in --data has evidence indexes.")
    if args.backbone_dropout is not None:
        for module in member.backbone.modules():
            if isinstance(module, nn.Dropout):
                module.p = args.backbone_dropout
    if args.eval_strategy == "no":
        held_out = []
    elif not held_out:
        raise InputError("There are too few statements to hold some out. Add more, or pass --eval_strategy no.")
    rows, held_out_rows = lesson_rows(member, train), lesson_rows(member, held_out)
    cache = None
    if member.config.frozen_layers:
        with args.main_process_first(local=False):
            cache = LowerCache(cache_folder, f"{recipe.backbone} {recipe.revision}", member.to(args.device))
            cache.fill(rows + held_out_rows)

    if args.device.type == "cpu" and (args.bf16 or member.backbone.dtype == torch.bfloat16):
        member.backbone.set_attn_implementation("eager")  # The fused kernel's backward pass is slow in bfloat16.

    args.output_dir = str(folder / "checkpoints")
    args.push_to_hub = False  # The assembled ensemble is pushed, not its parts.
    trainer = MemberTrainer(
        model=member,
        args=args,
        objective=recipe.loss,
        train_dataset=Dataset.from_list(rows),
        eval_dataset=Dataset.from_list(held_out_rows) if held_out_rows else None,
        data_collator=Collator(member, cache),
    )
    # The Trainer writes its state last, so a checkpoint without it was cut short.
    finished = sorted(Path(args.output_dir).glob("checkpoint-*/trainer_state.json"), key=lambda f: int(f.parent.name[11:]))
    trainer.train(resume_from_checkpoint=str(finished[-1].parent) if finished else None)
    if args.should_save:
        (folder / "log.json").write_text(json.dumps(trainer.state.log_history, indent=1), encoding="utf-8")
    return trainer.accelerator.get_state_dict(trainer.model_wrapped)


def save_member(
    folder: Path,
    name: str,
    member: Member,
    state: dict[str, Tensor],
    source: BackboneSource | None,
    backbone_name: str,
    uses_arithmetic: bool,
) -> None:
    own = {key: tensor.detach().cpu() for key, tensor in member.own_weights(state).items()}
    if source is None:
        source = BackboneSource(str((folder / "backbones" / "0").resolve()))
        weights = {
            key.removeprefix("backbone.").replace(".base_layer", ""): tensor
            for key, tensor in state.items()
            if key not in own
        }
        member.backbone.save_pretrained(source.name, state_dict=weights)
        member.text_encoder.tokenizer.save_pretrained(source.name)
    config = EnsembleConfig(
        backbones={"0": {"name": Path(backbone_name).name if Path(backbone_name).is_dir() else backbone_name, "revision": source.revision}},
        members={name: member.config.settings() | {"backbone": "0"}},
        verdict_weights={name: 1.0} if member.config.verdict_labels else {},
        evidence_weights={name: 1.0} if member.config.finds_evidence else {},
        joint_member=name if isinstance(member.config, JointConfig) else None,
        uses_arithmetic=uses_arithmetic,
    )
    EnsembleModel(config, {name: own}, {"0": source}).save_pretrained(folder, with_backbones=False)


def _claim(folder: Path, recipe: MemberRecipe, corpus: Corpus, args: CtrTrainingArguments) -> None:
    """Neither resumes nor overwrites the work of a run with other settings."""
    statements = [(example.query.statement, example.label) for example in corpus.train]
    settings = asdict(recipe) | {"training": {key: getattr(args, key) for key in SCHEDULE}}
    settings["statements"] = hashlib.sha256(json.dumps(statements).encode()).hexdigest()
    file = folder / "run.json"
    if not file.is_file():
        folder.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(settings, indent=1), encoding="utf-8")
        return
    earlier = json.loads(file.read_text(encoding="utf-8"))
    if changed := [key for key, value in json.loads(json.dumps(settings)).items() if earlier.get(key) != value]:
        raise InputError(f"{folder} holds a run with other {', '.join(changed)}. Choose another --output_dir, or delete it.")
