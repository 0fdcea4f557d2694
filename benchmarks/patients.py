"""How often described patients are rejected: python benchmarks/patients.py DATA --predictions DIR"""

import argparse
import json
import random
from pathlib import Path

from answers import interval, print_table, share
from asking import Asker

from mgnet_ctr import SHIPPED_MODEL, EnsembleModel, TrialLibrary
from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, Example, Query
from mgnet_ctr.trials.trial import ELIGIBILITY


def patient_examples(data: Path, part: str, voice: str, pairs: int | None) -> list[Example]:
    """NLI4PR's pairs of a patient and a trial's criteria. A seeded sample of `pairs` of them, if that is given."""
    rows = map(json.loads, (data / "outside" / "patients.jsonl").read_text(encoding="utf-8").splitlines())
    own = [row for row in rows if row["part"] == part]
    random.Random(0).shuffle(own)
    library, examples = TrialLibrary(), []
    for number, row in enumerate(own[:pairs]):
        modules = {"identificationModule": {"nctId": f"NCT9{number:07}"}}
        trial = library.get(
            {"protocolSection": modules | {"eligibilityModule": {"eligibilityCriteria": row["criteria"]}}}
        )
        query = Query(f"{' '.join(row[voice].split())} This patient is eligible.", trial, section=ELIGIBILITY)
        examples.append(Example(str(number), query, ENTAILMENT if row["eligible"] else CONTRADICTION))
    return examples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="Holds outside/patients.jsonl.")
    parser.add_argument("--predictions", type=Path, required=True, help="A folder that keeps them between runs.")
    parser.add_argument("--model", default=SHIPPED_MODEL)
    parser.add_argument("--part", choices=("study", "measure"), default="measure")
    parser.add_argument("--voice", choices=("patient", "in_own_words"), default="patient")
    parser.add_argument("--pairs", type=int, help="Fewer make a quicker run.")
    args = parser.parse_args()
    args.predictions.mkdir(parents=True, exist_ok=True)
    ask = Asker(EnsembleModel.from_pretrained(args.model), args.predictions / "patients.json")
    answers = ask(patient_examples(args.data, args.part, args.voice, args.pairs), "none", binary=False)
    rows = {}
    for name, label in (("Eligible", ENTAILMENT), ("Excluded", CONTRADICTION)):
        own = [each for each in answers if each.example.label == label]
        rejected = share(lambda answer: answer.result["label"] == CONTRADICTION)
        rows[name] = [f"{round(rejected(own) * len(own))} of {len(own)}", interval(rejected, own)]
    print_table(f"Patients of {args.part}", ["Rejected", "Share"], rows)


if __name__ == "__main__":
    main()
