"""What reduced precision costs the shipped model: python benchmarks/precision.py DATA --predictions DIR"""

import argparse
from pathlib import Path

from answers import accuracy, evidence_f1, print_table
from asking import Asker, registry_statements

from mgnet_ctr import SHIPPED_MODEL, EnsembleModel, TrialLibrary
from mgnet_ctr.statements.labelled import read_examples

FORMATS = ("float32", "int8", "bfloat16")
COLUMNS = ("Dev", "Registry", "Rewrites", "All three", "Verdicts unlike float32's", "Dev evidence F1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="Holds nli4ct/, registry/v2/ and registry/statements.jsonl.")
    parser.add_argument("--predictions", type=Path, required=True, help="A folder that keeps them between runs.")
    args = parser.parse_args()
    args.predictions.mkdir(parents=True, exist_ok=True)
    dev, contrast = (read_examples(args.data / "nli4ct" / f"{name}.json") for name in ("dev", "dev_contrast"))
    originals = {example.id for example in dev}
    rewrites = [example for example in contrast if example.id not in originals]
    registry, _ = registry_statements(args.data, TrialLibrary(args.data / "registry" / "v2"))

    rows, exact = {}, None
    for name in FORMATS:
        ask = Asker(EnsembleModel.from_pretrained(SHIPPED_MODEL, dtype=name), args.predictions / f"{name}.json")
        sets = ask(dev, "logic", True), ask(registry, "logic", False), ask(rewrites, "none", True)
        answers = [answer for own in sets for answer in own]
        exact = exact or answers
        changed = sum(
            ours.result["label"] != theirs.result["label"] for ours, theirs in zip(answers, exact, strict=True)
        )
        accuracies = (f"{accuracy(own):.3f}" for own in (*sets, answers))
        rows[name] = [*accuracies, f"{changed} of {len(answers):,}", f"{evidence_f1(sets[0]):.3f}"]
    print_table("Accuracy in", COLUMNS, rows)


if __name__ == "__main__":
    main()
