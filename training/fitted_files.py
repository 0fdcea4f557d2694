"""The command line of fit_links and fit_ranker. Weights are written as Python, since Hub code has no data files."""

import argparse
import json
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from mgnet_ctr.training.arguments import RunArguments
from mgnet_ctr.training.examples.corpus import Corpus, load_corpus
from mgnet_ctr.training.recipe_files import load_recipe


def fit_and_write(
    name: str, fit: Callable[[Corpus], dict[str, Any]], target: ModuleType, command_line: Sequence[str]
) -> None:
    command = f"python -m mgnet_ctr.training.{name}"
    parser = argparse.ArgumentParser(prog=command, description=fit.__doc__)
    parser.add_argument("--data", help="NLI4CT's folder. Left out, it is downloaded.")
    parser.add_argument("--trials", help="A folder in which NCT ids are looked up first.")
    args = parser.parse_args(command_line)
    run = RunArguments(recipe="default", data=args.data, trials=args.trials)
    Path(str(target.__file__)).write_text(source(command, fit(load_corpus(run, load_recipe(run)))), encoding="utf-8")


def source(command: str, fitted: dict[str, Any]) -> str:
    # Lines may break only between JSON's values, so the spaces inside its strings are escaped.
    text = json.dumps(fitted, separators=(",\n", ":\n")).replace(" ", r"\u0020")
    lines = textwrap.fill(text, 120, break_on_hyphens=False, break_long_words=False)
    return f'"""Fitted weights. Written by `{command}`; do not edit."""\n\nFITTED = r"""\n{lines}\n"""\n'
