"""Assembles the trained members, calibrates the ensemble, and saves it with its model card."""

from collections.abc import Sequence
from pathlib import Path

from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.training.arguments import CtrTrainingArguments
from mgnet_ctr.training.ensemble.assembly import assemble
from mgnet_ctr.training.ensemble.fitting import fit_combination, judge, paper_calibration
from mgnet_ctr.training.ensemble.held_out_figures import held_out_figures, print_figures
from mgnet_ctr.training.examples.corpus import Corpus
from mgnet_ctr.training.recipe_files import Recipe


def finish(recipe: Recipe, corpus: Corpus, folders: Sequence[Path], args: CtrTrainingArguments) -> None:
    model = assemble([EnsembleModel.from_pretrained(folder) for folder in folders]).to(args.device)
    if recipe.names_backbones:
        model.weights = {name: {key: w.half() for key, w in own.items()} for name, own in model.weights.items()}
    is_measured = (model.gives_verdicts or model.gives_evidence) and not recipe.trains_on_dev
    judged = judge(model, corpus.held_out + corpus.written_held_out if is_measured else [])
    if recipe.thresholds is None:
        fit_combination(model, judged)
    else:
        model.config.calibration = paper_calibration(recipe.thresholds)
    figures = held_out_figures(model.config, judged)
    model.config.card = {"recipe": recipe.name, "data": describe_data(recipe, corpus), "figures": figures}
    print_figures("On the held-out part:", figures)
    publish(model, args, with_backbones=not recipe.names_backbones)


def publish(model: EnsembleModel, args: CtrTrainingArguments, with_backbones: bool) -> None:
    """Saves to --output_dir, and pushes if asked."""
    model.save_pretrained(args.output_dir, with_backbones)
    print(f'Saved. Load it with pipeline("ctr-entailment", model="{args.output_dir}")')
    if args.push_to_hub:
        commit = model.push_to_hub(
            args.hub_model_id or Path(args.output_dir).resolve().name,
            private=args.hub_private_repo,
            token=args.hub_token,
            with_backbones=with_backbones,
        )
        print(f"Pushed: {commit.commit_url}")


def describe_data(recipe: Recipe, corpus: Corpus) -> list[str]:
    is_benchmark = all(example.query.primary.is_extract for example in corpus.train)
    credit = ", in the form of NLI4CT (Jullien et al., 2023)" if is_benchmark else ""
    described = [
        f"{len(corpus.train):,} labelled statements of {corpus.file.name}{credit}; "
        f"{len(corpus.held_out):,} more were held out."
    ]
    if recipe.trains_on_dev:
        described.append("The folds also hold the held-out statements, so no figure is given for them.")
    if corpus.written_train:
        described.append(
            f"{len(corpus.written_train):,} model-written, model-labelled statements and sentences of write-ups, on "
            "ClinicalTrials.gov records; "
            f"{len(corpus.written_held_out):,} more, on other records, were held out."
        )
    if any(stage.data.patients for member in recipe.members.values() for stage in member.stages):
        described.append("Invented patients' notes and criteria, model-labelled one by one.")
    if any(member.data.generated for member in recipe.members.values()):
        described.append(
            "Statements generated from the training trials' own lines and tables. "
            "These draw on the same pool of trials as NLI4CT's test sets."
        )
    return described
