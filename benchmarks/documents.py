"""Figures for the audit of whole papers: python benchmarks/documents.py DATA [--only outcomes papers errors speed]"""

import argparse
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from answers import print_table
from bart import BART_NAME, time_bart, with_nearest_lines
from planting import (
    RANK,
    Error,
    possible_errors,
    with_error,
    with_primary_demoted,
    with_ranks_swapped,
    without_primary_outcome,
)
from stopwatch import Timing, apart, timed

from mgnet_ctr import EXAMPLE_TRIAL, SHIPPED_MODEL, Trial, load_pipeline, load_trial
from mgnet_ctr.pipelines.audit.audit_context import contexts
from mgnet_ctr.pipelines.audit.audit_entries import sentence_entry
from mgnet_ctr.pipelines.audit.auditing import audit_document
from mgnet_ctr.pipelines.audit.outcome_audit import OutcomeReport, audit_outcomes
from mgnet_ctr.statements.documents.document import Document
from mgnet_ctr.statements.documents.document_files import read_document, read_text_document
from mgnet_ctr.statements.documents.passages import read_paper
from mgnet_ctr.statements.query import CONTRADICTION

ERRORS_OF_A_KIND = 10
"""In text, and in tables."""
LONGEST_CLAIM_ON_A_NUMBER = 80
TIMED_PAPER = "NCT00734474"


def papers(data: Path) -> Iterator[tuple[Path, Trial]]:
    """Each document whose name begins with an NCT id, with its record."""
    for path in sorted((data / "documents").glob("NCT*")):
        name = f"{path.name[:11]}.json"
        saved = next(data.rglob(name), None)
        yield path, load_trial(saved or json.loads(ZipFile(data / "registry" / "more.zip").read(name)))


def outcomes_in(abstract: str, trial: Trial) -> list[OutcomeReport]:
    return audit_outcomes(read_paper(read_text_document(abstract), trial.id), trial)


def has_swap(abstract: str, trial: Trial) -> bool:
    return any(each.finding in ("promoted", "demoted") for each in outcomes_in(abstract, trial))


def first_primary(abstract: str, trial: Trial) -> OutcomeReport:
    return next(each for each in outcomes_in(abstract, trial) if each.type == "primary")


def report_outcomes(folder: Path) -> None:
    """Needs no model. An abstract of a later analysis may truly leave the primary outcome out."""
    pairs = [
        (file.read_text(encoding="utf-8"), load_trial(file.with_suffix(".json")))
        for file in sorted(folder.glob("*.txt"))
    ]
    ranked = [(text, trial) for text, trial in pairs if "primary" in map(str.lower, RANK.findall(text))]
    measures = {
        "First primary outcome found": [first_primary(*pair).status != "omitted" for pair in pairs],
        "The same, where the abstract names a primary outcome": [
            first_primary(*pair).status != "omitted" for pair in ranked
        ],
        "Called omitted once its sentences are cut": [
            first_primary(without_primary_outcome(text, trial), trial).status == "omitted" for text, trial in pairs
        ],
        "Swaps found, planted in the abstract": [has_swap(with_ranks_swapped(text), trial) for text, trial in ranked],
        "Swaps found, planted in the record": [has_swap(text, with_primary_demoted(trial)) for text, trial in ranked],
        "Swaps claimed, with none planted": [has_swap(*pair) for pair in pairs],
        "Time frames or unregistered outcomes claimed": [
            any(each.finding in ("time frame", "unregistered") for each in outcomes_in(*pair)) for pair in pairs
        ],
    }
    print_table(folder.name, ["Abstracts"], {name: [f"{sum(hits)} of {len(hits)}"] for name, hits in measures.items()})


def report_papers(check, documents: list[tuple[Path, Trial]], folder: Path | None) -> None:
    """Every Contradiction is counted, so true discrepancies make this an upper bound on false alarms."""
    counts = {}
    for path, trial in documents:
        audit = audit_document(check, path, trial)
        if folder:
            (folder / f"{path.stem}.json").write_text(json.dumps(audit, ensure_ascii=False), encoding="utf-8")
        labels = [each["label"] for each in audit["sentences"]]
        counts[path.name] = (
            len(audit["skipped"]),
            len(labels),
            labels.count("Entailment"),
            labels.count(CONTRADICTION),
        )
    counts["All"] = tuple(map(sum, zip(*counts.values(), strict=True)))
    rows = {name: [*map(str, own), f"{own[3] / own[1]:.1%}"] for name, own in counts.items()}
    print_table("Paper", ["Set aside", "Checked", "Confirmed", "Contradicted", "Share of those checked"], rows)


def find_error(check, document: Document, trial: Trial, error: Error) -> tuple[bool, bool]:
    """Whether the error is caught, and located. Verdicts are independent, so only its sentence is checked."""
    paper = read_paper(with_error(document, error), trial.id)
    changed = with_error(document, error).blocks[error.block].text
    for passage, context in contexts(paper):
        text = paper.blocks[passage.block].block.text
        start = error.start - (0 if error.cell is not None else changed.find(text))  # An abstract is cut at its labels.
        if (
            text in changed
            and (error.cell is not None or passage.start <= start < passage.end)
            and (error.cell is None or text == changed)
        ):
            result = check({"statement": passage.statement, "primary": trial, "context": context}, rectify="none")
            places = [
                claim["place"]
                for claim in sentence_entry(paper, passage, result)["claims"]
                if claim["label"] == CONTRADICTION
                and claim["place"]
                and len(claim["text"]) <= LONGEST_CLAIM_ON_A_NUMBER
            ]
            is_located = any(each["cell"] == error.cell and each["start"] <= start < each["end"] for each in places)
            return result["label"] == CONTRADICTION, is_located
    return False, False  # The audit set its sentence aside.


def report_errors(check, documents: list[tuple[Path, Trial]], seed: int) -> None:
    chance = random.Random(seed)
    read = [(read_document(path), trial) for path, trial in documents]
    possible = [
        (document, trial, error) for document, trial in read for error in possible_errors(document, trial, chance)
    ]
    rows = {}
    for name, in_a_table in (("In text", False), ("In tables", True)):
        pool = [each for each in possible if (each[2].cell is not None) == in_a_table]
        found = [find_error(check, *each) for each in chance.sample(pool, min(ERRORS_OF_A_KIND, len(pool)))]
        rows[name] = [str(len(pool)), str(len(found)), *(str(sum(column)) for column in zip(*found, strict=True))]
    print_table("Wrong figures", ["Possible places", "Planted", "Caught", "Located"], rows)


def time_audit(model: str, data: Path) -> Timing:
    path, trial = next(pair for pair in papers(data) if pair[0].name.startswith(TIMED_PAPER))
    check = load_pipeline(model)
    check({"statement": "The drug was safe.", "primary": EXAMPLE_TRIAL})
    return timed(f"The audit of {path.name}", lambda: audit_document(check, path, trial))


def time_bart_on_the_paper(data: Path) -> Timing:
    path, trial = next(pair for pair in papers(data) if pair[0].name.startswith(TIMED_PAPER))
    statements = [passage.statement for passage in read_paper(read_document(path)).passages]
    return time_bart(f"{BART_NAME} on its {len(statements)} sentences and rows", with_nearest_lines(statements, trial))


def main() -> None:
    steps = ["outcomes", "papers", "errors", "speed"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="Holds abstracts/, documents/ and registry/.")
    parser.add_argument("--only", nargs="*", choices=steps, default=steps)
    parser.add_argument("--parts", nargs="*", default=["study", "measure"], help="Folders in abstracts/.")
    parser.add_argument("--papers", default="", help="A regular expression that picks documents by name.")
    parser.add_argument("--audits", type=Path, help="A folder in which each paper's audit is saved.")
    parser.add_argument("--model", default=SHIPPED_MODEL)
    parser.add_argument("--seed", type=int, default=0, help="Picks the planted errors.")
    args = parser.parse_args()
    for part in args.parts if "outcomes" in args.only else ():
        report_outcomes(args.data / "abstracts" / part)
    if "speed" in args.only:
        timings = [apart(time_audit, args.model, args.data), apart(time_bart_on_the_paper, args.data)]
        print_table("Work", ["Time, peak memory"], {each.work: [str(each)] for each in timings})
    if {"papers", "errors"} & set(args.only):
        check = load_pipeline(args.model)
        documents = [pair for pair in papers(args.data) if re.search(args.papers, pair[0].name)]
        if args.audits:
            args.audits.mkdir(parents=True, exist_ok=True)
        if "errors" in args.only:
            report_errors(check, documents, args.seed)
        if "papers" in args.only:
            report_papers(check, documents, args.audits)


if __name__ == "__main__":
    main()
