"""Figures on published abstracts, and on known faults: python benchmarks/abstracts.py DATA --predictions DIR"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from answers import Answer, interval, print_table, share
from asking import Asker

from mgnet_ctr import EXAMPLE_TRIAL, SHIPPED_MODEL, EnsembleModel, TrialLibrary
from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, NOT_ADDRESSED, Example, Mark, Query

LONGEST_CLAIM_ON_A_NUMBER = 80
"""In characters. A longer claim does not point at a number."""
PARTLY = "Partly"


def read_rows(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def abstract_sentences(folder: Path) -> Iterator[Example]:
    """Each with its abstract as context. A planted error stands in the context too."""
    rows, library = read_rows(folder.with_suffix(".jsonl")), TrialLibrary(folder)
    published = {(row["trial"], row["sentence"]): row["statement"] for row in rows if "planted" not in row}
    for row in (row for row in rows if row["label"] != "Unclear"):
        abstract = " ".join((folder / f"{row['trial']}.txt").read_text(encoding="utf-8").split())
        context = abstract.replace(published[row["trial"], row["sentence"]], row["statement"])
        error = row.get("planted")
        marks = (Mark(error["start"], error["end"], CONTRADICTION, error["kind"]),) if error else ()
        query = Query(row["statement"], library.get(row["trial"]), context=context)
        yield Example(f"{row['trial']}/{row['sentence']}", query, row["label"], marks=marks)


def says(label: str):
    return lambda answer: answer.result["label"] == label


def labelled(*labels: str):
    return lambda answer: answer.example.label in labels


def planted(*kinds: str):
    return lambda answer: any(not kinds or mark.kind in kinds for mark in answer.example.marks)


def is_located(answer: Answer) -> bool:
    (error,) = answer.example.marks
    return any(
        claim["label"] == CONTRADICTION
        and claim["start"] < error.end
        and error.start < claim["end"]
        and (error.kind != "number" or len(claim["text"]) <= LONGEST_CLAIM_ON_A_NUMBER)
        for claim in answer.result["claims"]
    )


def unflagged(label: str):
    return lambda answer: says(label)(answer) and not answer.result["needs_review"]


MEASURES = {
    "False alarms": (says(CONTRADICTION), labelled(ENTAILMENT, PARTLY, NOT_ADDRESSED)),
    "Confirmed": (says(ENTAILMENT), labelled(ENTAILMENT)),
    "Absent but confirmed": (says(ENTAILMENT), labelled(NOT_ADDRESSED)),
    "Wrong numbers and swapped arms caught": (says(CONTRADICTION), planted("number", "arms")),
    "Wrong numbers and swapped arms located": (is_located, planted("number", "arms")),
    "Errors of all kinds caught": (says(CONTRADICTION), planted()),
    "Errors of all kinds located": (is_located, planted()),
    "Errors passed": (unflagged(ENTAILMENT), planted()),
    "Unflagged Contradictions that are errors": (labelled(CONTRADICTION), unflagged(CONTRADICTION)),
    "Published discrepancies caught": (says(CONTRADICTION), lambda a: labelled(CONTRADICTION)(a) and not planted()(a)),
}
KINDS = ("number", "arms", "direction", "significance", "time", "role", "design")


def report_abstracts(title: str, answers: list[Answer]) -> None:
    measures = MEASURES | {f"Caught: {kind}": (says(CONTRADICTION), planted(kind)) for kind in KINDS}
    rows = {
        name: [
            f"{sum(map(select, filter(among, answers)))} of {sum(map(among, answers))}",
            interval(share(select, among), answers),
        ]
        for name, (select, among) in measures.items()
    }
    print_table(title, ["Sentences", "Share"], rows)


def report_faults(ask: Asker, data: Path) -> None:
    rows, records = read_rows(data / "faults" / "statements.jsonl"), TrialLibrary(data / "registry" / "v2")
    own = {"example": EXAMPLE_TRIAL} | {file.stem: file for file in (data / "faults").glob("*.json")}
    queries = [Query(row["statement"], records.get(own.get(row["trial"], row["trial"]))) for row in rows]
    answers = ask([Example("", query, "") for query in queries], "none", binary=False)
    wrong = [
        (row, each.result) for row, each in zip(rows, answers, strict=True) if each.result["label"] not in row["right"]
    ]
    passed = sum(not result["needs_review"] for _, result in wrong)
    kinds = ", ".join(row["kind"] for row, _ in wrong)
    print(
        f"\nKnown faults: {len(rows) - len(wrong)} of {len(rows)} right, {passed} wrong and unflagged. Wrong: {kinds}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="Holds abstracts/, faults/ and registry/v2/.")
    parser.add_argument("--predictions", type=Path, required=True, help="A folder that keeps them between runs.")
    parser.add_argument("--model", default=SHIPPED_MODEL)
    parser.add_argument("--parts", nargs="*", default=["study", "measure"], help="Folders in abstracts/.")
    args = parser.parse_args()
    args.predictions.mkdir(parents=True, exist_ok=True)
    ask = Asker(EnsembleModel.from_pretrained(args.model), args.predictions / "abstracts.json")
    print(f"Model {ask.voters.version}")
    for part in args.parts:
        report_abstracts(part, ask(list(abstract_sentences(args.data / "abstracts" / part)), "none", binary=False))
    report_faults(ask, args.data)


if __name__ == "__main__":
    main()
