"""The invented, model-labelled patients that come with the package, each with criteria that fit or do not."""

import json
from collections.abc import Iterator

from mgnet_ctr.pipelines.cases import Case, criterion_case
from mgnet_ctr.pipelines.patients.criterion_cases import criteria_for
from mgnet_ctr.pipelines.patients.patient_notes import read_note
from mgnet_ctr.statements.query import FALSE, NEUTRAL, TRUE, Query
from mgnet_ctr.training.examples.written_statements import WRITTEN
from mgnet_ctr.trials.library import TrialLibrary
from mgnet_ctr.trials.readers.registry_markup import Block, as_markup

LABELS = {"applies": TRUE, "does not apply": FALSE, "not stated": NEUTRAL}


def patient_cases(limit: int | None = None) -> Iterator[tuple[str, Case, int]]:
    """Yields the patient's name, the case and the label for each criterion that needs the model."""
    rows = [json.loads(line) for line in (WRITTEN / "patients.jsonl").read_text(encoding="utf-8").splitlines()]
    for number, row in enumerate(rows[:limit]):
        query = Query(row["note"], TrialLibrary().get(_fictional_record(row["criteria"])))
        labels = {each["text"]: LABELS[each["label"]] for each in row["criteria"]}
        for criterion in criteria_for(query, note) if (note := read_note(query)) else ():
            if criterion.premise and (text := query.line(criterion.key).text) in labels:
                yield f"patient/{number}", criterion_case(query, criterion), labels[text]


def _fictional_record(criteria: list[dict[str, str]]) -> dict:
    blocks = [
        block
        for kind in ("inclusion", "exclusion")
        for block in (
            Block(f"{kind.title()} Criteria:"),
            *(Block(each["text"], 1) for each in criteria if each["kind"] == kind),
        )
    ]
    return {
        "protocolSection": {
            "identificationModule": {"nctId": "NCT99999999"},
            "eligibilityModule": {"eligibilityCriteria": as_markup(blocks)},
        }
    }
