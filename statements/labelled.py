"""Statements with their gold labels and evidence, in any format that `read_rows` takes."""

import re
from pathlib import Path

from mgnet_ctr.statements.fields import is_blank, squeezed
from mgnet_ctr.statements.query import LABELS, Example, LineKey, Query, Role
from mgnet_ctr.statements.rows import Row, read_rows, trial_folder
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import TrialLibrary

EVIDENCE_FIELDS: dict[Role, str] = {"primary": "primary_evidence_index", "secondary": "secondary_evidence_index"}
NO_SECTION = "Evidence indexes count the lines of one section. Name it under 'section'."


def read_examples(path: str | Path, library: TrialLibrary | None = None) -> list[Example]:
    """Reads labelled statements. Without a library, NCT ids are looked up first in `CT json` beside the file."""
    if library is None:
        library = TrialLibrary(trial_folder(path))
    examples = []
    for row in read_rows(path):
        try:
            query = row.query(library)
            examples.append(Example(row.id, query, read_label(row.fields.get("label")), _evidence(row, query)))
        except InputError as error:
            raise InputError(f"{path}, {row.place}: {error}") from None
    return examples


def read_label(value: object) -> str:
    for label in LABELS:
        if squeezed(value) == squeezed(label):
            return label
    found = "The label is missing" if is_blank(value) else f"Unknown label {value!r}"
    raise InputError(f"{found}. Put one of {', '.join(LABELS)} under 'label'.")


def read_indexes(value: object) -> list[int] | None:
    """Reads line numbers from a list, or from a cell such as "0, 3" or "[0 3]". An empty cell gives None."""
    if is_blank(value):
        return None
    parts = value if isinstance(value, list) else re.findall(r"[^\s,;\[\]]+", str(value))
    if not all(re.fullmatch(r"[0-9]{1,9}(\.0)?", str(part)) for part in parts):
        raise InputError(f"Evidence indexes must be whole numbers from 0, such as [0, 3], not {value!r}.")
    return [int(float(part)) for part in parts]


def marked_lines(row: Row) -> list[tuple[Role, int]] | None:
    """Returns the row's gold evidence as (trial, index) pairs, or None if the row has not even an empty list."""
    marked = {role: read_indexes(row.fields.get(name)) for role, name in EVIDENCE_FIELDS.items()}
    if all(indexes is None for indexes in marked.values()):
        return None
    return [(role, index) for role, indexes in marked.items() for index in indexes or ()]


def _evidence(row: Row, query: Query) -> frozenset[LineKey] | None:
    if (marked := marked_lines(row)) is None:
        return None
    keys = set()
    for role, index in marked:
        if query.section is None:
            raise InputError(NO_SECTION)
        if role not in query.trials:
            raise InputError("There are secondary evidence indexes, but no secondary trial.")
        trial = query.trials[role]
        if index >= (count := len(trial.sections[query.section].lines)):
            raise InputError(
                f"Evidence index {index} is past the end of {query.section} in {trial.id}, "
                f"which has {count} lines, counted from 0."
            )
        keys.add(LineKey(role, query.section, index))
    return frozenset(keys)
