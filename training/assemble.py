"""Joins trained folders into one ensemble, and fits its votes, thresholds and calibration."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.training.command import run_command
from mgnet_ctr.training.ensemble.assembly import assemble
from mgnet_ctr.training.ensemble.fitting import best_device, fit_combination, judge
from mgnet_ctr.training.ensemble.held_out_figures import held_out_figures, print_figures
from mgnet_ctr.training.examples.corpus import labelled_examples
from mgnet_ctr.training.examples.folds import hold_out
from mgnet_ctr.training.examples.nli4ct_data import training_file
from mgnet_ctr.trials.errors import InputError


def assemble_and_fit(command_line: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m mgnet_ctr.training.assemble", description=__doc__)
    parser.add_argument("folders", nargs="+", help="Output folders of training runs, or Hub ids.")
    parser.add_argument("--output_dir", required=True, type=Path)
    parser.add_argument("--data", help="As in training. Left out, NLI4CT is downloaded.")
    parser.add_argument("--trials", help="A folder in which NCT ids are looked up first.")
    parser.add_argument(
        "--held_out",
        type=float,
        default=0.1,
        help="The share of --data to fit on: the part that training held out, or 1 for a file that no member has seen.",
    )
    args = parser.parse_args(command_line)
    if args.output_dir.resolve() in {Path(folder).resolve() for folder in args.folders}:
        raise InputError("--output_dir would overwrite one of the folders. Choose another.")
    examples = labelled_examples(training_file(args.data), args.trials)
    held_out = examples if args.held_out >= 1 else hold_out(examples, args.held_out)[1]
    parts = [EnsembleModel.from_pretrained(folder) for folder in args.folders]
    model = assemble(parts).to(best_device())
    judged = judge(model, held_out)
    fit_combination(model, judged)
    figures = held_out_figures(model.config, judged)
    data = list(dict.fromkeys(text for part in parts for text in part.config.card.get("data", ())))
    model.config.card = {"recipe": "assembled", "data": data, "figures": figures}
    print_figures("On the statements that set the votes and thresholds:", figures)
    model.save_pretrained(args.output_dir)


if __name__ == "__main__":
    run_command(assemble_and_fit)
