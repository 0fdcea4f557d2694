"""Scores an ensemble with each kind of member left out, and by section (THiFLY, tables 2, 3 and 5)."""

import argparse
import copy
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from mgnet_ctr.evaluate_metrics.measures import Scores, by_section, entailment_scores, evidence_scores
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.pipelines.results import Result, evidence_keys
from mgnet_ctr.statements.query import Example
from mgnet_ctr.training.command import run_command
from mgnet_ctr.training.ensemble.fitting import best_device
from mgnet_ctr.training.ensemble.saved_predictions import SavedPredictions
from mgnet_ctr.training.examples.corpus import labelled_examples

COLUMNS = ("recall", "precision", "f1", "accuracy")


def family(member: str) -> str:
    """Returns a member's name without its fold and checkpoint suffixes: "cls-fold2-best3" gives "cls"."""
    return re.sub(r"(-fold\d+|-holdout)?(-best\d+)?$", "", member, count=1)


def without(model: EnsembleModel, votes: str, left_out: str) -> EnsembleModel:
    """Returns an ensemble, without weights, whose config drops the family `left_out` from the field `votes`."""
    config = copy.deepcopy(model.config)
    setattr(
        config, votes, {name: weight for name, weight in getattr(config, votes).items() if family(name) != left_out}
    )
    return EnsembleModel(config)


def ablate(command_line: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m mgnet_ctr.training.ablate", description=__doc__)
    parser.add_argument("model", help="A saved ensemble.")
    parser.add_argument("gold", type=Path, help="A labelled file that no member was trained on.")
    parser.add_argument(
        "--predictions", required=True, type=Path, help="Written on the first run, and read on later ones."
    )
    parser.add_argument("--trials", help="A folder in which NCT ids are looked up first.")
    args = parser.parse_args(command_line)
    examples = labelled_examples(args.gold, args.trials)
    model = EnsembleModel.from_pretrained(args.model).to(best_device())
    saved = SavedPredictions(model, args.predictions)

    def print_table(title: str, votes: str, rectify: str, own: list[Example], score: Callable[..., Scores]) -> None:
        def scored(voters: EnsembleModel) -> Scores:
            return score(own, saved.results(voters, [example.query for example in own], rectify, binary=True))

        whole = scored(model)
        families = list(dict.fromkeys(map(family, getattr(model.config, votes))))
        rows = {"all members": whole}
        rows |= {f"without {name}": scored(without(model, votes, name)) for name in families if len(families) > 1}
        rows |= {f"all members, {section}": scores for section, scores in whole["by_section"].items()}
        columns = [column for column in COLUMNS if column in whole]
        print(f"\n| {title} | {' | '.join(columns)} |\n|---{'|---' * len(columns)}|")
        for name, scores in rows.items():
            print(f"| {name} | {' | '.join(f'{scores[column]:.3f}' for column in columns)} |")

    if model.gives_verdicts:
        print_table("Verdicts, each statement alone", "verdict_weights", "none", examples, _verdict_scores)
        if model.config.joint_member:
            print_table("Verdicts, with equation 24", "verdict_weights", "paper", examples, _verdict_scores)
    if model.gives_evidence and (marked := [example for example in examples if example.evidence is not None]):
        print_table("Evidence", "evidence_weights", "none", marked, _evidence_scores)


def _verdict_scores(examples: list[Example], results: list[Result]) -> Scores:
    said, gold = [result["label"] for result in results], [example.label for example in examples]
    return by_section(entailment_scores, [each.query.section for each in examples], predictions=said, references=gold)


def _evidence_scores(examples: list[Example], results: list[Result]) -> Scores:
    found, gold = list(map(evidence_keys, results)), [example.evidence for example in examples]
    return by_section(evidence_scores, [each.query.section for each in examples], predictions=found, references=gold)


if __name__ == "__main__":
    run_command(ablate)
