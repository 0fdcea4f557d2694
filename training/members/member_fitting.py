"""Runs the Trainer on one stage of one member, and resumes from its last checkpoint if there is one."""

import json
import math
import re
from collections.abc import Sequence
from pathlib import Path

from datasets import Dataset
from torch import nn
from transformers.trainer_utils import SchedulerType

from mgnet_ctr.modeling_mgnet.members.member_base import Member
from mgnet_ctr.training.arguments import CtrTrainingArguments
from mgnet_ctr.training.examples.instances import Instance
from mgnet_ctr.training.members.batching import Collator, instance_rows
from mgnet_ctr.training.members.lower_cache import LowerCache
from mgnet_ctr.training.members.member_trainer import MemberTrainer
from mgnet_ctr.training.recipe_files import MemberRecipe
from mgnet_ctr.trials.errors import InputError

LOG = "log.json"


def kept_weights(folder: Path) -> list[Path]:
    """Returns the weight files that a run kept, best first, or an empty list if it has not finished."""
    if not (folder / LOG).is_file():
        return []
    return [folder / file for file in json.loads((folder / LOG).read_bytes())["kept"]]


def fit_member(
    member: Member,
    recipe: MemberRecipe,
    train: Sequence[Instance],
    held_out: Sequence[Instance],
    args: CtrTrainingArguments,
    folder: Path,
    cache_folder: Path,
) -> None:
    if not train:
        raise InputError("No statement is left to train on. Add more to --data.")
    if recipe.loss.evidence and not recipe.loss.trains_labels and all(instance.evidence is None for instance in train):
        raise InputError("This recipe learns to find evidence, and no statement in --data has evidence indexes.")
    if args.eval_strategy == "no":
        held_out = []
    elif not held_out:
        raise InputError("There are too few statements to hold some out. Add more, or pass --eval_strategy no.")
    _prepare(member, recipe, args)
    rows, held_out_rows = instance_rows(member, train), instance_rows(member, held_out)
    cache = None
    if member.config.frozen_layers:
        with args.main_process_first(local=False):
            cache = LowerCache(cache_folder, f"{recipe.backbone} {recipe.revision}", member.to(args.device))
            cache.fill(rows + held_out_rows)
    is_half_on_cpu = args.device.type == "cpu" and (args.bf16 or member.mixes_precision)
    if is_half_on_cpu and member.backbone.config._attn_implementation == "sdpa":
        member.backbone.set_attn_implementation("eager")  # The fused kernel's backward pass is slow in bfloat16.

    checkpoints = folder / "checkpoints"
    args.output_dir = str(checkpoints)
    args.push_to_hub = False  # The assembled ensemble is pushed, not its parts.
    if args.lr_scheduler_type == SchedulerType.COSINE_WITH_RESTARTS and not args.lr_scheduler_kwargs:
        args.lr_scheduler_kwargs = {"num_cycles": math.ceil(args.num_train_epochs)}
    datasets = {"train_dataset": rows, "eval_dataset": held_out_rows}
    try:
        trainer = MemberTrainer(
            model=member,
            args=args,
            objective=recipe.loss,
            data_collator=Collator(member, cache),
            **{name: Dataset.from_list(own) for name, own in datasets.items() if own},
        )
    except (ValueError, RuntimeError, ImportError) as error:  # An option that needs another library or machine.
        raise InputError(f"Cannot train with these options: {error}") from None
    # The Trainer writes its state last, so a checkpoint without it was cut short.
    whole = [file.parent for file in checkpoints.glob("checkpoint-*/trainer_state.json") if _is_json(file)]
    last = max(whole, key=lambda checkpoint: int(checkpoint.name.removeprefix("checkpoint-")), default=None)
    trainer.train(resume_from_checkpoint=str(last) if last else None)
    kept = trainer.save_kept()
    with args.main_process_first(local=False):
        if args.should_save:
            log = {"kept": [str(file.relative_to(folder)) for file in kept], "history": trainer.state.log_history}
            (checkpoints / LOG).write_text(json.dumps(log, indent=1), encoding="utf-8")
            (checkpoints / LOG).replace(folder / LOG)


def _prepare(member: Member, recipe: MemberRecipe, args: CtrTrainingArguments) -> None:
    if args.backbone_dropout is not None:
        for module in member.backbone.modules():
            if isinstance(module, nn.Dropout):
                module.p = args.backbone_dropout
    for name, weight in member.named_parameters():
        if recipe.frozen and re.match(recipe.frozen, name):
            weight.requires_grad_(False)


def _is_json(file: Path) -> bool:
    return file.read_bytes().rstrip().endswith(b"\n}")
