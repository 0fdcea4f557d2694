"""The training command: accelerate launch training/run.py --recipe NAME --output_dir DIR"""

import sys
from collections.abc import Sequence

from mgnet_ctr.training.arguments import parse_arguments
from mgnet_ctr.training.corpus import load_corpus
from mgnet_ctr.training.finishing import finish
from mgnet_ctr.training.member_training import train_member
from mgnet_ctr.training.recipe_files import load_recipe, recipe_names
from mgnet_ctr.trials.errors import InputError


def train(command_line: Sequence[str]) -> None:
    run, args = parse_arguments(command_line)
    if run.recipe is None:
        raise InputError(f"Give --recipe: one of {', '.join(recipe_names())}, or a YAML file's path.")
    changes = run.set + ([f"data.translator={run.translator}"] if run.translator else [])
    recipe = load_recipe(run.recipe, run.backbone, changes)
    if unknown := set(run.only) - recipe.members.keys():
        raise InputError(f"{recipe.name} has no member {', '.join(sorted(unknown))}. It has {', '.join(recipe.members)}.")
    with args.main_process_first():
        corpus = load_corpus(run, recipe)
    folders = [
        train_member(name, recipe, corpus, parse_arguments(command_line, recipe.members[name].training)[1])
        for name in run.only or recipe.members
    ]
    if args.should_save and not run.only:
        finish(recipe, corpus, folders, args)


def main() -> None:
    try:
        train(sys.argv[1:])
    except InputError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
