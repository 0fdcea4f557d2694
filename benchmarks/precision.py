"""What reduced precision costs the shipped model: python benchmarks/precision.py DATA --predictions DIR"""

import argparse
from pathlib import Path

from answers import accuracy, evidence_f1, print_table
from asking import Asker, registry_statements

from mgnet_ctr import SHIPPED_MODEL, EnsembleModel, TrialLibrary
from mgnet_ctr.statements.labelled import read_examples

FORMATS = ("float32", "bfloat16", "int8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="Holds nli4ct/, registry/v2/ and registry/statements.jsonl.")
    parser.add_argument("--predictions", type=Path, required=True, help="A folder that keeps them between runs.")
    args = parser.parse_args()
    args.predictions.mkdir(parents=True, exist_ok=True)
    dev = read_examples(args.data / "nli4ct" / "dev.json")
    registry, _ = registry_statements(args.data, TrialLibrary(args.data / "registry" / "v2"))

    rows, exact = {}, None
    for name in FORMATS:
        ask = Asker(EnsembleModel.from_pretrained(SHIPPED_MODEL, dtype=name), args.predictions / f"{name}.json")
        alone, on_dev, on_records = ask(dev, "none", True), ask(dev, "logic", True), ask(registry, "logic", False)
        results = [answer.result for answer in on_dev + on_records]
        exact = exact or results
        changed = sum(ours["label"] != theirs["label"] for ours, theirs in zip(results, exact, strict=True))
        figures = accuracy(on_dev), accuracy(alone), evidence_f1(on_dev), accuracy(on_records)
        rows[name] = [*(f"{figure:.3f}" for figure in figures), f"{changed} of {len(results)}"]
    columns = ["Dev accuracy", 'With `rectify="none"`', "Dev evidence F1", "Registry accuracy", "Verdicts that differ"]
    print_table("Format", columns, rows)


if __name__ == "__main__":
    main()
