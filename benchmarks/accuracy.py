"""The shipped model's figures, with confidence intervals: python benchmarks/accuracy.py DATA --predictions DIR"""

import argparse
import copy
import random
import re
from collections.abc import Sequence
from pathlib import Path

from answers import Answer, Measure, Select, accuracy, calibration_error, evidence_f1, f1, interval, print_table, share
from asking import Asker, registry_statements
from reliability_plot import plot_reliability
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from mgnet_ctr import SHIPPED_MODEL, EnsembleModel, TrialLibrary
from mgnet_ctr.evaluate_metrics.measures import contrast_scores
from mgnet_ctr.evaluate_metrics.scored_files import read_gold
from mgnet_ctr.statements.labelled import read_examples
from mgnet_ctr.statements.query import ENTAILMENT, NOT_ADDRESSED, Example
from mgnet_ctr.training.examples.written_statements import FOR_TRAINING, written_examples
from mgnet_ctr.trials.trial import SECTIONS


def changed(model: EnsembleModel, **settings: object) -> EnsembleModel:
    config = copy.deepcopy(model.config)
    config.update(settings)
    return EnsembleModel(config, model.weights, model.sources)


def is_right(answer: Answer) -> bool:
    return answer.result["label"] == answer.example.label


def is_calculated(answer: Answer) -> bool:
    return answer.result["calculation"] is not None


def is_unflagged(answer: Answer) -> bool:
    return not answer.result["needs_review"]


def says_not_addressed(answer: Answer) -> bool:
    return answer.result["label"] == NOT_ADDRESSED


TRUST = {
    "Accuracy": accuracy,
    "Share unflagged": share(is_unflagged),
    "Accuracy of those": share(is_right, is_unflagged),
    "Share that `calculation` decides": share(is_calculated),
    "Accuracy where it decides": share(is_right, is_calculated),
    "Expected calibration error": calibration_error,
}


def print_breakdown(title: str, answers: list[Answer], kinds: dict[str, Select], measures: dict[str, Measure]) -> None:
    parts = {name: list(filter(select, answers)) for name, select in kinds.items()}
    rows = {
        f"{name} ({len(own)})": [interval(each, own) for each in measures.values()]
        for name, own in parts.items()
        if own
    }
    print_table(title, list(measures), rows)


def statement_only(train: Sequence[Example], test: Sequence[Example]) -> list[Answer]:
    guesser = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression())
    guesser.fit([each.query.statement for each in train], [each.label for each in train])
    guesses = guesser.predict([each.query.statement for each in test])
    return [Answer(example, {"label": str(guess)}) for example, guess in zip(test, guesses, strict=True)]


def report_benchmark(ask: Asker, train: list[Example], dev: list[Example]) -> list[Answer]:
    modes = {f'`rectify="{mode}"`': ask(dev, mode, binary=True) for mode in ("none", "logic", "paper")}
    alone, default, _ = modes.values()
    modes["Always Entailment"] = [Answer(example, {"label": ENTAILMENT}) for example in dev]
    modes["Statement alone, TF-IDF and logistic regression"] = statement_only(train, dev)
    rows = {name: [interval(accuracy, answers), interval(f1, answers)] for name, answers in modes.items()}
    print_table("dev.json", ["Accuracy", "F1"], rows)

    def has_number(answer: Answer) -> bool:
        return bool(re.search(r"\d", re.sub(r"(?i)\b(cohort|arm|group)s? \d\b", "", answer.example.query.statement)))

    kinds: dict[str, Select] = {"All": lambda _: True}
    kinds |= {name: lambda each, name=name: each.example.query.section == name for name in SECTIONS}
    kinds |= {"With a digit": has_number, "Without": lambda each: not has_number(each)}
    print_breakdown('dev.json, `rectify="none"`', alone, kinds, {"Accuracy": accuracy, "Evidence F1": evidence_f1})
    return default


def report_contrast(ask: Asker, file: Path, library: TrialLibrary, count: int | None) -> None:
    gold = read_gold(file)
    examples = read_examples(file, library)
    rewrites = [example for example in examples if gold[example.id].kind]
    rewrites = random.Random(0).sample(rewrites, len(rewrites))[:count]
    sources = {each.example.id: each for each in ask([e for e in examples if not gold[e.id].kind], "none", True)}

    def measure(name: str) -> Measure:
        def value(answers: Sequence[Answer]) -> float:
            golds = [gold[each.example.id] for each in answers]
            return contrast_scores(
                [each.result["label"] for each in answers],
                [each.label for each in golds],
                [str(each.kind) for each in golds],
                [sources[each.source].result["label"] for each in golds],
                [gold[each.source].label for each in golds],
            )[name]

        return value

    measures = {
        name.capitalize().replace("_", " "): measure(name)
        for name in ("faithfulness", "consistency", "balanced_accuracy")
    }
    print_breakdown("dev_contrast.json", ask(rewrites, "none", True), {"Rewrites": lambda _: True}, measures)


def report_registry(answers: list[Answer], notes: dict[str, dict], train: list[Example]) -> None:
    def note(answer: Answer) -> dict:
        return notes[answer.example.id]

    def is_unaddressed(answer: Answer) -> bool:
        return answer.example.label == NOT_ADDRESSED

    def shows_the_line(answer: Answer) -> bool:
        phrase = " ".join(note(answer)["evidence"].casefold().split())
        return any(phrase in f"{line['context']} {line['text']}".casefold() for line in answer.result["evidence"][:3])

    measures = {
        "The right line is among the first three": share(shows_the_line, lambda each: bool(note(each)["evidence"])),
        "Unaddressed statements that get `NotAddressed`": share(says_not_addressed, is_unaddressed),
        "Others that get it": share(says_not_addressed, lambda each: not is_unaddressed(each)),
    }
    rows = {name: [interval(measure, answers)] for name, measure in measures.items()}
    rows["Accuracy of the statement alone"] = [interval(accuracy, statement_only(train, [e.example for e in answers]))]
    print_table("Registry statements", ["Value"], rows)
    kinds: dict[str, Select] = {name: lambda each, name=name: note(each)["section"] == name for name in SECTIONS}
    kinds |= {"Numeric": lambda each: note(each)["numeric"], "Not numeric": lambda each: not note(each)["numeric"]}
    print_breakdown("Registry statements", answers, kinds, {"Accuracy": accuracy})


def report_ablation(ask: Asker, args: argparse.Namespace, dev: list[Example], registry: list[Example]) -> None:
    model = ask.voters
    uncalibrated = copy.copy(ask)
    uncalibrated.voters = changed(model, calibration={})
    askers = {
        "The whole model": lambda: ask,
        "Without the arithmetic": lambda: Asker(
            changed(model, uses_arithmetic=False), args.predictions / "no-arithmetic.json"
        ),
        "Lines chosen by shared words, not by MGNet": lambda: Asker(
            changed(model, evidence_weights={}), args.predictions / "no-evidence.json"
        ),
        "The verdict member trained on NLI4CT alone": lambda: Asker(
            EnsembleModel(
                model.config, model.weights | EnsembleModel.from_pretrained(args.ablate).weights, model.sources
            ),
            args.predictions / "no-supervision.json",
        ),
        "Without the fitted calibration": lambda: uncalibrated,
    }
    rows = {}
    for name, asker in askers.items():
        own = asker()
        both = own(dev, "none", binary=True), own(registry, "none", binary=False)
        rows[name] = [interval(measure, answers) for answers in both for measure in (accuracy, calibration_error)]
    print_table('`rectify="none"`', ["Dev accuracy", "Dev ECE", "Registry accuracy", "Registry ECE"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="Holds nli4ct/, registry/v2/ and registry/statements.jsonl.")
    parser.add_argument("--predictions", type=Path, required=True, help="A folder that keeps them between runs.")
    parser.add_argument("--model", default=SHIPPED_MODEL)
    parser.add_argument("--rewrites", type=int, help="Measure a random sample of the contrast set; 0 skips it.")
    parser.add_argument(
        "--ablate", metavar="MEMBER", help="Also leave parts out. MEMBER is a verdict member trained on NLI4CT alone."
    )
    parser.add_argument("--plot", type=Path, help="Where to save the reliability plot.")
    args = parser.parse_args()
    args.predictions.mkdir(parents=True, exist_ok=True)
    ask = Asker(EnsembleModel.from_pretrained(args.model), args.predictions / "whole.json")
    print(f"Model {ask.voters.version}")

    extracts, records = TrialLibrary(args.data / "nli4ct" / "CT json"), TrialLibrary(args.data / "registry" / "v2")
    train, dev = (read_examples(args.data / "nli4ct" / f"{name}.json", extracts) for name in ("train", "dev"))
    registry, notes = registry_statements(args.data, records)

    default = {"dev.json": report_benchmark(ask, train, dev), "Registry statements": ask(registry, "logic", False)}
    report_registry(default["Registry statements"], notes, written_examples(FOR_TRAINING, records))
    rows = {name: [interval(measure, answers) for answers in default.values()] for name, measure in TRUST.items()}
    print_table("Default settings", list(default), rows)
    if args.plot:
        plot_reliability(default, args.plot)
    if args.rewrites != 0:
        report_contrast(ask, args.data / "nli4ct" / "dev_contrast.json", extracts, args.rewrites)
    if args.ablate:
        report_ablation(ask, args, dev, registry)


if __name__ == "__main__":
    main()
