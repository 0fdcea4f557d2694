"""Loads a run's examples and splits them once, so that all members share the same held-out part."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from mgnet_ctr.statements.labelled import read_examples
from mgnet_ctr.statements.query import Example
from mgnet_ctr.statements.rows import read_rows, trial_folder
from mgnet_ctr.training.arguments import RunArguments
from mgnet_ctr.training.examples.folds import folds, hold_out
from mgnet_ctr.training.examples.nli4ct_data import training_file
from mgnet_ctr.training.examples.write_ups import WRITE_UPS_FOR_TRAINING, WRITE_UPS_HELD_OUT, write_up_examples
from mgnet_ctr.training.examples.written_statements import FOR_TRAINING, HELD_OUT, written_examples
from mgnet_ctr.training.recipe_files import Recipe
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import TrialLibrary
from mgnet_ctr.trials.trial import Trial


@dataclass(frozen=True)
class Corpus:
    file: Path
    train: list[Example]
    held_out: list[Example]
    written_train: list[Example] = field(default_factory=list)
    written_held_out: list[Example] = field(default_factory=list)
    limit: int | None = None
    folds_take_held_out: bool = False

    def fold(self, number: int, count: int) -> Corpus:
        """Returns a corpus that holds out fold `number` of `count`, and trains on the other folds."""
        parts = folds(self.train + self.held_out * self.folds_take_held_out, count)
        held_out = parts.pop(number)
        return replace(self, train=[example for part in parts for example in part], held_out=held_out)

    def trials(self, kind: str) -> list[Trial]:
        """Returns the "extracts" or "records" to generate statements from, except those held out or in a dev.json."""
        dev = self.file.with_name("dev.json")
        measured = [row.fields for row in read_rows(dev)] if dev.is_file() else []
        unseen = {fields.get(role) for fields in measured for role in ("primary", "secondary")}
        unseen |= {trial.id for example in self.held_out for trial in example.query.trials.values()}
        trials = {trial.id: trial for each in self.train + self.written_train for trial in each.query.trials.values()}
        return [t for name, t in sorted(trials.items()) if name not in unseen and t.is_extract == (kind == "extracts")]


def labelled_examples(file: Path, trials: str | None) -> list[Example]:
    """Reads a labelled file. Trials are looked up in a `CT json` folder beside it, or without one in --trials."""
    return read_examples(file, TrialLibrary(trial_folder(file) or trials))


def load_corpus(run: RunArguments, recipe: Recipe) -> Corpus:
    file = training_file(run.data)
    examples = [
        example
        for example in labelled_examples(file, run.trials)
        if not any(trial.id in recipe.unseen_trials for trial in example.query.trials.values())
    ]
    if len(examples) < 2:
        raise InputError(f"{file} has {len(examples)} labelled statements. Training needs at least 2.")
    train, held_out = hold_out(examples, recipe.held_out)
    if recipe.trains_on_dev and (dev := file.with_name("dev.json")).is_file():
        train, held_out = examples, labelled_examples(dev, run.trials)
    most = run.max_examples
    corpus = Corpus(file, train[:most], held_out[:most], limit=most, folds_take_held_out=recipe.trains_on_dev)
    if not any(member.data.written for member in recipe.members.values()):
        return corpus
    library = TrialLibrary(run.trials)
    train, held_out = (written_examples(files, library, run.max_examples) for files in (FOR_TRAINING, HELD_OUT))
    train += write_up_examples(WRITE_UPS_FOR_TRAINING, library, run.max_examples)
    held_out += write_up_examples(WRITE_UPS_HELD_OUT, library, run.max_examples)
    return replace(corpus, written_train=train, written_held_out=held_out)
