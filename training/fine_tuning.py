"""Fine-tunes a saved ensemble on a user's labelled statements (--init_from)."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from mgnet_ctr.modeling_mgnet.members.member_types import MEMBER_TYPES
from mgnet_ctr.modeling_mgnet.members.modeling_generative import GenerativeConfig
from mgnet_ctr.modeling_mgnet.members.modeling_pair_scl import PairSCLConfig
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.pipelines.cases import domain_of
from mgnet_ctr.statements.query import NOT_ADDRESSED
from mgnet_ctr.training.arguments import CtrTrainingArguments, RunArguments
from mgnet_ctr.training.ensemble.finishing import describe_data, publish
from mgnet_ctr.training.ensemble.fitting import fit_combination, judge
from mgnet_ctr.training.ensemble.held_out_figures import held_out_figures, print_figures
from mgnet_ctr.training.examples.corpus import Corpus, load_corpus
from mgnet_ctr.training.losses import Objective
from mgnet_ctr.training.members.member_training import train_member
from mgnet_ctr.training.recipe_files import MemberRecipe, Recipe
from mgnet_ctr.trials.errors import InputError

SHIPPED = "shipped"
HELD_OUT = 0.25
SCHEDULE: dict[str, Any] = {
    "per_device_train_batch_size": 8,
    "num_train_epochs": 2,
    "warmup_steps": 0.1,
    "backbone_dropout": 0.0,
    "batches_like_lengths": True,
    "save_steps": 50,
}
ADAPTER_RATE, BACKBONE_RATE = 1e-4, 1e-5


def fine_tune(run: RunArguments, args: CtrTrainingArguments, command_line: Sequence[str]) -> None:
    if run.recipe or run.backbone or run.set or run.folds:
        raise InputError(
            "--init_from takes its members from the checkpoint: leave out --recipe, --backbone, --set and --folds."
        )
    if run.data is None:
        raise InputError("--init_from needs your labelled statements as --data.")
    name = str(files("mgnet_ctr") / SHIPPED if run.init_from == SHIPPED else run.init_from)
    if Path(name).resolve() == Path(args.output_dir).resolve():
        raise InputError("--output_dir would overwrite the model of --init_from. Choose another.")
    start = EnsembleModel.from_pretrained(name).to(args.device)
    recipe = Recipe(
        f"{start.config.card.get('recipe', 'ensemble')}-tuned",
        {},
        HELD_OUT,
        uses_arithmetic=start.config.uses_arithmetic,
    )
    with args.main_process_first():
        corpus = load_corpus(run, recipe)
    recipe = replace(recipe, members=_members(start, corpus, run.only))
    folders = {member: train_member(member, recipe, corpus, command_line, start) for member in recipe.members}
    if not args.should_save:
        return

    before = held_out_figures(start.config, judge(start, corpus.held_out))
    model = _with_members(start, folders).to(args.device)
    judged = judge(model, corpus.held_out)
    fit_combination(model, judged)
    after = held_out_figures(model.config, judged)
    data = [*start.config.card.get("data", ()), *(f"Fine-tuned on {text}" for text in describe_data(recipe, corpus))]
    model.config.card = {"recipe": recipe.name, "data": data, "figures": after}
    print_figures("Before, on the held-out part:", before)
    print_figures("After, on the held-out part, which also set the calibration:", after)
    publish(model, args, with_backbones=True)


def _members(start: EnsembleModel, corpus: Corpus, only: Sequence[str]) -> dict[str, MemberRecipe]:
    """Returns a recipe for each member that the data can train. Evidence-only members need evidence indexes."""
    has_evidence = any(example.evidence for example in corpus.train)
    labels: Literal[2, 3] = 3 if any(example.label == NOT_ADDRESSED for example in corpus.train) else 2
    voters = {name for each in corpus.train for name in start.config.voters(domain_of(each.query) == "benchmark")}
    members = {}
    for name, settings in start.config.members.items():
        config = start.member_config(name)
        if name == start.config.joint_member or not MEMBER_TYPES[config.model_type].needs_backbone:
            continue
        if (isinstance(config, PairSCLConfig) or not config.verdict_labels) and not has_evidence:
            continue
        if config.verdict_labels and name not in voters:
            continue
        if isinstance(config, PairSCLConfig):
            loss = Objective(line_verdict=1.0, evidence=1.0)
        elif isinstance(config, GenerativeConfig):
            loss = Objective(sequence=1.0)
        else:
            loss = Objective(float(bool(config.verdict_labels)), float(config.finds_evidence), labels_in_data=labels)
        source = start.sources[settings["backbone"]]
        training = SCHEDULE | {"learning_rate": ADAPTER_RATE if config.lora_rank else BACKBONE_RATE}
        members[name] = MemberRecipe(config.settings(), source.name, source.revision, loss, training=training)
    # "verdict" also names "verdict-nli4ct", so that it means whichever of them judges this data.
    named = {each: [name for name in members if f"{name}-".startswith(f"{each}-")] for each in only}
    if unknown := {each for each in only if not named[each]}:
        raise InputError(
            f"--only {', '.join(sorted(unknown))}: this data can train {', '.join(members) or 'no member'}."
        )
    if not members:
        raise InputError("This model's members learn from evidence, and no statement in --data has evidence indexes.")
    return {name: members[name] for name in members if not only or any(name in own for own in named.values())}


def _with_members(start: EnsembleModel, folders: dict[str, Path]) -> EnsembleModel:
    """Returns `start` with the members in `folders` replaced. It keeps its votes and calibration until refitted."""
    model = EnsembleModel(start.config, dict(start.weights), dict(start.sources))
    start.members.clear()
    for name, folder in folders.items():
        tuned = EnsembleModel.from_pretrained(folder)
        model.weights[name] = tuned.weights.get(name, {})
        if not model.member_config(name).lora_rank:
            key = model.config.members[name]["backbone"]
            model.sources[key] = tuned.sources["0"]
            model.config.backbones[key]["revision"] = None
    return model
