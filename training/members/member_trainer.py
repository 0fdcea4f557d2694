"""The Trainer for one member."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save_file
from sklearn.metrics import f1_score
from torch import Tensor, nn
from transformers import EvalPrediction, Trainer, TrainerCallback, TrainerControl, TrainerState

from mgnet_ctr.modeling_mgnet.checkpoints.checkpoint_files import WEIGHTS
from mgnet_ctr.modeling_mgnet.members.member_base import Member
from mgnet_ctr.statements.query import TRUE
from mgnet_ctr.training.arguments import CtrTrainingArguments
from mgnet_ctr.training.losses import IGNORED, Objective
from mgnet_ctr.training.members.batching import TARGETS, PairSampler


class MemberTrainer(Trainer):
    args: CtrTrainingArguments
    model: Member
    loss_is_scaled_for_ga = False  # The objective is a mean, which the Trainer must divide by the accumulation steps.

    def __init__(self, *, objective: Objective, **kwargs: Any) -> None:
        kwargs["args"].remove_unused_columns = False
        kwargs["args"].label_names = list(TARGETS)
        super().__init__(compute_metrics=held_out_metrics, **kwargs)
        self.objective: Objective = objective
        self.add_callback(StopWhenLossesMeet())
        self.trained_names = {name for name, weight in self.model.named_parameters() if weight.requires_grad}

    def compute_loss(
        self, model: nn.Module, inputs: dict[str, Any], return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        output = model(**{key: value for key, value in inputs.items() if key not in TARGETS})
        loss = self.objective(output, inputs, self.gather_with_gradient)
        return (loss, output) if return_outputs else loss

    def gather_with_gradient(self, rows: Tensor) -> Tensor:
        """Gathers the rows of all processes. Only the local rows get a gradient, scaled up since DDP averages it."""
        processes = self.accelerator.num_processes
        if processes == 1:
            return rows
        parts = list(self.accelerator.gather(rows.detach().contiguous()).chunk(processes))
        parts[self.accelerator.process_index] = rows.detach() + processes * (rows - rows.detach())
        return torch.cat(parts)

    @torch.no_grad()
    def prediction_step(self, model: nn.Module, inputs: dict[str, Any], *unused: Any, **also_unused: Any) -> Any:
        inputs = self._prepare_inputs(inputs)
        loss, output = self.compute_loss(model, inputs, return_outputs=True)
        heads = {
            "labels": output.get("line_logits", output.get("logits")),
            "evidence_labels": output.get("evidence_logits"),
        }
        logits = {target: head.float() for target, head in heads.items() if head is not None}
        return loss, logits, {target: inputs[target] for target in logits}

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        """Creates the optimizer, with a separate learning rate for the heads."""
        if self.optimizer is None:
            model = model or self.model
            decaying = set(self.get_decay_parameter_names(model))
            groups: dict[tuple[float, float], list[Tensor]] = {}
            for name, weight in model.named_parameters():
                if weight.requires_grad:
                    head_rate = None if "backbone." in name else self.args.head_learning_rate
                    decay = self.args.weight_decay if name in decaying else 0.0
                    groups.setdefault((head_rate or self.args.learning_rate, decay), []).append(weight)
            kind, settings = self.get_optimizer_cls_and_kwargs(self.args, model)
            self.optimizer = kind(
                [{"params": weights, "lr": rate, "weight_decay": decay} for (rate, decay), weights in groups.items()],
                **settings,
            )
        return self.optimizer

    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        if self.args.batches_like_lengths:
            return PairSampler(train_dataset or self.train_dataset, self.args.train_batch_size, self.args.seed)
        return super()._get_train_sampler(train_dataset)

    def _save(self, output_dir: str | None = None, state_dict: dict[str, Tensor] | None = None) -> None:
        """Saves only the trained weights, under the names that resuming expects, and keeps copies of the best."""
        if self.args.should_save:
            folder = Path(output_dir or self.args.output_dir)
            folder.mkdir(parents=True, exist_ok=True)
            state = state_dict or self.model.state_dict()
            save_file({name: state[name].cpu().contiguous() for name in self.trained_names}, folder / WEIGHTS)
            best = self._best_files()
            if (file := self._best_file(self.state.global_step)) in best:
                file.parent.mkdir(exist_ok=True)
                shutil.copyfile(folder / WEIGHTS, file)
            for outdone in set(file.parent.glob("*")) - set(best):
                outdone.unlink()

    def save_kept(self) -> list[Path]:
        """Saves the last weights, and returns the files to keep: the best on the held-out part, or else the last."""
        last = Path(self.args.output_dir, "last")
        self.save_model(str(last))
        return [file for file in self._best_files() if file.is_file()] or [last / WEIGHTS]

    def _best_files(self) -> list[Path]:
        metric = f"eval_{str(self.args.metric_for_best_model).removeprefix('eval_')}"
        measured = [entry for entry in self.state.log_history if metric in entry]
        ranked = sorted(measured, key=lambda entry: entry[metric], reverse=bool(self.args.greater_is_better))
        return [self._best_file(int(entry["step"])) for entry in ranked[: self.args.keeps_best]]

    def _best_file(self, step: int) -> Path:
        return Path(self.args.output_dir, "best", f"step-{step}.safetensors")

    def _issue_warnings_after_load(self, load_result: Any) -> None:
        if missing := self.trained_names & set(load_result.missing_keys):
            raise ValueError(f"The training checkpoint lacks {sorted(missing)[0]}.")


class StopWhenLossesMeet(TrainerCallback):
    """Stops when the training and held-out losses differ by less than `stops_within` (INF-UFRGS, section 4)."""

    def on_evaluate(self, args: Any, state: TrainerState, control: TrainerControl, **kwargs: Any) -> None:
        losses = [entry["loss"] for entry in state.log_history if "loss" in entry]
        if losses and abs(losses[-1] - kwargs["metrics"]["eval_loss"]) < args.stops_within:
            control.should_training_stop = True


def held_out_metrics(prediction: EvalPrediction) -> dict[str, float]:
    """Computes the Trainer's metrics. `f1` is the verdict F1 if the member gives verdicts, or else the evidence F1."""
    metrics = {}
    for head, logits in sorted(prediction.predictions.items()):  # type: ignore[union-attr]
        labels = prediction.label_ids[head]
        known = labels != IGNORED
        if head == "labels":
            guesses = logits.argmax(axis=-1)[known]
            metrics["accuracy"] = float(np.mean(guesses == labels[known])) if known.any() else 0.0
            metrics["f1"] = f1_score(labels[known] == TRUE, guesses == TRUE, zero_division=0) if known.any() else 0.0
        else:
            found = f1_score(labels[known] == 1, logits[known] > 0, zero_division=0) if known.any() else 0.0
            metrics["f1"] = metrics["evidence_f1"] = found
    return metrics
