"""The training command's arguments: ours, and the Trainer's over a recipe's."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Annotated, Any

from pydantic import Field, PositiveInt
from transformers import HfArgumentParser, TrainingArguments

from mgnet_ctr.modeling_mgnet.checked_values import Weight, checked
from mgnet_ctr.trials.errors import InputError


def _option(default: Any, text: str) -> Any:
    if isinstance(default, list):
        return field(default_factory=list, metadata={"help": text})
    return field(default=default, metadata={"help": text})


@dataclass
class RunArguments:
    recipe: str | None = _option(None, "A recipe's name, or the path of your own YAML file.")
    init_from: str | None = _option(None, "Instead of a recipe: a saved ensemble to fine-tune, or the word shipped.")
    backbone: str | None = _option(None, "A Hub id or folder that replaces the recipe's backbones.")
    generative_backbone: str | None = _option(
        None, "The same for the language model of a recipe that has encoders too."
    )
    data: str | None = _option(
        None, "NLI4CT's folder or archive, or your labelled file. Left out, NLI4CT is downloaded."
    )
    trials: str | None = _option(None, "A folder in which NCT ids are looked up first.")
    translator: str | None = _option(None, "Back-translation: one instructed model, THERE,BACK for two, or none.")
    nli: list[str] = _option(
        [], "What EvidenceSCL and PairSCL mix in: multinli (the default), JSON Lines files such as MedNLI, or none."
    )
    set: list[str] = _option([], "Changes to the members' recipes, such as model.lora_rank=8 'm-*:model.head_size=96'.")
    folds: int | None = _option(None, "Train each member once for each of this many folds.")
    only: list[str] = _option([], "Train only these members, such as '*-fold3', so that jobs can share a recipe.")
    max_examples: int | None = _option(None, "Use at most this many statements of each source, for a quick trial.")


@dataclass
class CtrTrainingArguments(TrainingArguments):
    output_dir: str = _option("trainer_output", "Where the model is saved. A run that was cut short resumes from it.")
    head_learning_rate: float | None = _option(None, "For all but the backbone. Left out, it is --learning_rate.")
    backbone_dropout: float | None = _option(None, "Replaces the backbone's dropout. 0 is much faster on a CPU.")
    low_precision_backbone: bool = _option(True, "Compute in bfloat16, or a frozen backbone in int8, where faster.")
    batches_like_lengths: bool = _option(False, "Batch statements of like length, and keep opposed pairs together.")
    keeps_best: int = _option(
        1, "How many checkpoints become members, by --metric_for_best_model. Without it, the last."
    )
    stops_within: float = _option(0.0, "Stop once the training and held-out losses differ by less than this.")


RANGES: dict[str, Any] = {
    **dict.fromkeys(("learning_rate", "head_learning_rate", "weight_decay", "num_train_epochs"), Weight),
    **dict.fromkeys(("per_device_train_batch_size", "per_device_eval_batch_size"), PositiveInt),
    **dict.fromkeys(("gradient_accumulation_steps", "max_examples"), PositiveInt),
    "backbone_dropout": Annotated[float, Field(ge=0, lt=1)],
    "metric_for_best_model": Annotated[str, Field(pattern="^(eval_)?(loss|accuracy|f1|evidence_f1)$")],
}
"""What would otherwise fail deep inside the Trainer, or after an epoch."""


def _parser() -> HfArgumentParser:
    return HfArgumentParser((RunArguments, CtrTrainingArguments), prog="training/run.py", allow_abbrev=False)  # type: ignore[arg-type]


def parse_arguments(
    command_line: Sequence[str], defaults: dict[str, Any] | None = None
) -> tuple[RunArguments, CtrTrainingArguments]:
    """What was typed wins over `defaults`, a recipe's training settings."""
    if unknown := (defaults or {}).keys() - {known.name for known in fields(CtrTrainingArguments)}:
        raise InputError(f"The recipe has the unknown training setting {', '.join(sorted(unknown))}.")
    parser = _parser()
    parser.set_defaults(**{"report_to": "none", "save_total_limit": 1} | (defaults or {}))
    parser.parse_args(list(command_line))  # Reports a misspelt option as a usage error.
    try:
        run, training = parser.parse_args_into_dataclasses(list(command_line), look_for_args_file=False)
    except (ValueError, ImportError) as error:  # TrainingArguments refuses what this machine cannot do.
        raise InputError(str(error)) from None
    for name, kind in RANGES.items():
        checked(getattr(run if hasattr(run, name) else training, name), kind | None, f"--{name}")
    return run, training
