"""The training command: accelerate launch training/run.py --recipe NAME --output_dir DIR"""

from collections.abc import Sequence
from fnmatch import fnmatch

from mgnet_ctr.training.arguments import parse_arguments
from mgnet_ctr.training.command import run_command
from mgnet_ctr.training.ensemble.finishing import finish
from mgnet_ctr.training.examples.corpus import load_corpus
from mgnet_ctr.training.fine_tuning import fine_tune
from mgnet_ctr.training.members.member_training import train_member
from mgnet_ctr.training.recipe_files import load_recipe, recipe_names
from mgnet_ctr.trials.errors import InputError


def train(command_line: Sequence[str]) -> None:
    run, args = parse_arguments(command_line)
    if run.init_from:
        fine_tune(run, args, command_line)
        return
    if run.recipe is None:
        raise InputError(f"Give --init_from, or --recipe: one of {', '.join(recipe_names())}, or a YAML file's path.")
    recipe = load_recipe(run)
    for pattern in run.only:
        if not any(fnmatch(name, pattern) for name in recipe.members):
            raise InputError(f"{recipe.name} has no member {pattern}. It has {', '.join(recipe.members)}.")
    with args.main_process_first():
        corpus = load_corpus(run, recipe)
    chosen = [name for name in recipe.members if any(fnmatch(name, pattern) for pattern in run.only or ["*"])]
    folders = [train_member(name, recipe, corpus, command_line) for name in chosen]
    if args.should_save and not run.only:
        finish(recipe, corpus, folders, args)


if __name__ == "__main__":
    run_command(train)
