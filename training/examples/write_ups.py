"""The model-written write-ups of registry records, whose sentences are marked claim by claim.

In a sentence, `<<words>>` are what the record does not address, and `{{true|wrong|kind}}` is a minimal error.
"""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, NOT_ADDRESSED, Example, Mark, Query
from mgnet_ctr.training.examples.written_statements import WRITTEN, lines_by_fingerprint, registry_trial
from mgnet_ctr.trials.library import TrialLibrary

WRITE_UPS_FOR_TRAINING = tuple(f"write_ups_{number}.jsonl" for number in (1, 2, 3, 4, 5, 6, 8, 9, 10))
WRITE_UPS_HELD_OUT = ("write_ups_7.jsonl", "write_ups_11.jsonl")

_MARKUP = re.compile(r"<<(?P<silent>.+?)>>(?!>)|\{\{(?P<true>[^|]+)\|(?P<wrong>[^|]*)\|(?P<kind>\w+)\}\}")

logger = logging.getLogger(__name__)


def write_up_examples(files: Iterable[str], library: TrialLibrary, limit: int | None = None) -> list[Example]:
    """Returns an example for each sentence as written, and one more for each of its errors.

    A write-up is skipped if its evidence lines have changed in the registry.
    """
    rows = [json.loads(line) for file in files for line in (WRITTEN / file).read_text(encoding="utf-8").splitlines()]
    examples: list[Example] = []
    changed = 0
    for row in rows:
        if limit and len(examples) >= limit:
            break
        trial = registry_trial(library, row["trial"])
        known = lines_by_fingerprint(trial)
        if not all(known.keys() >= set(sentence["evidence"]) for sentence in row["sentences"]):
            changed += 1
            continue
        texts = [unmarked(sentence["text"])[0] for sentence in row["sentences"]]
        for place, sentence in enumerate(row["sentences"]):
            evidence = frozenset(known[fingerprint] for fingerprint in sentence["evidence"])
            for number, (text, marks) in enumerate(_versions(sentence["text"])):
                context = " ".join([*texts[:place], text, *texts[place + 1 :]]) * (row["voice"] != "statements")
                name = f"write-up/{row['trial']}-{row['voice']}-{place}/{number}"
                example = Example(name, Query(text, trial, context=context), ENTAILMENT, evidence, marks)
                examples.append(replace(example, label=example.label_of(0, len(text))))
    if changed:
        logger.warning("Left out %d write-ups whose evidence has changed in the registry.", changed)
    return examples[:limit]


def _versions(marked: str) -> Iterator[tuple[str, tuple[Mark, ...]]]:
    yield unmarked(marked)
    yield from (unmarked(marked, found.start()) for found in _MARKUP.finditer(marked) if found["kind"])


def unmarked(marked: str, error_at: int | None = None) -> tuple[str, tuple[Mark, ...]]:
    """Returns the sentence without markup, and its marks. Only the error that starts at `error_at` is applied."""
    text, marks, done = "", [], 0
    for found in _MARKUP.finditer(marked):
        text += marked[done : found.start()]
        done = found.end()
        if found["silent"]:
            marks.append(Mark(len(text), len(text) + len(found["silent"]), NOT_ADDRESSED))
        elif found.start() == error_at:
            marks.append(Mark(len(text), len(text) + len(found["wrong"]), CONTRADICTION, found["kind"], found["true"]))
        text += found["silent"] or found["wrong" if found.start() == error_at else "true"]
    return text + marked[done:], tuple(marks)
