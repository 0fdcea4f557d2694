"""Finds the trials in a file or a record, whatever its format."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from mgnet_ctr.trials.errors import InputError, reading
from mgnet_ctr.trials.nct_ids import nct_id
from mgnet_ctr.trials.readers.extract_reader import read_extract
from mgnet_ctr.trials.readers.json_records import json_records, record_id
from mgnet_ctr.trials.readers.legacy_xml.xml_study import xml_study
from mgnet_ctr.trials.readers.record_fields import Fields
from mgnet_ctr.trials.readers.study.study_reader import read_study
from mgnet_ctr.trials.readers.text_reader import read_text
from mgnet_ctr.trials.record_limits import MAX_DOCUMENT_BYTES, MAX_FILE_BYTES, check_limit
from mgnet_ctr.trials.text_decoding import decoded
from mgnet_ctr.trials.trial import SECTIONS, Trial

# Browsers and editors save a record under any name, so its first characters count as well as its ending.
STARTS = {".json": re.compile(r'\W*?\{\s*"'), ".xml": re.compile(r"\W*?<(?:\?xml|clinical_study)")}
PAPER_ENDINGS = (".pdf", ".docx", ".html", ".htm", ".xhtml", ".nxml", ".nbib")
PAPER_MARKS = re.compile(rb"\A\s*%PDF-|<(?:article|pmc-articleset|PubmedArticleSet)[\s>]|^PMID[-:] \d", re.MULTILINE)
PAPER_READERS: list[Callable[[Path], Trial]] = []
"""The pipeline registers its reader of papers here, since `trials` may not import `statements`."""
ADVICE = {
    ".zip": "Unpack it, and give a file from it, or its folder as --trials.",
    **dict.fromkeys((".csv", ".tsv", ".xlsx", ".ris"), "Download the study as JSON, which holds its results."),
    **dict.fromkeys((".doc", ".odt", ".rtf"), "Save the protocol as DOCX, PDF or plain text."),
}


def read_record(record: Fields | dict[str, Any]) -> Trial:
    record = record if isinstance(record, Fields) else Fields(record)
    if record.child("protocolSection") or record.child("resultsSection"):
        return read_study(record)
    if not any(record.has(name) for name in SECTIONS):
        raise InputError(
            f"It is not a trial: a registry study has the key 'protocolSection', an NLI4CT extract {list(SECTIONS)}."
        )
    return read_extract(record)


def read_json_trial(content: str) -> Trial:
    return read_record(_only(json_records(content)))


def read_trial(path: Path) -> Trial:
    """Reads the trial in a file that holds exactly one."""
    with reading(path):
        found = _contents(path)
        return _named(found if isinstance(found, Trial) else read_record(_only(found)), path)


def read_file(path: Path) -> list[Trial]:
    with reading(path):
        found = _contents(path)
        if isinstance(found, Trial):
            return [_named(found, path)]
    trials = []
    for number, record in enumerate(found, 1):
        with reading(f"study {number} in {path}" if len(found) > 1 else path):
            trials.append(_named(read_record(record), path))
    return trials


def records_in(path: Path) -> list[Fields]:
    found = _contents(path)
    if isinstance(found, Trial):
        raise InputError("It holds no registry studies. Give it as the trial itself.")
    return found


def _contents(path: Path) -> Trial | list[Fields]:
    """Returns a Trial for text or a paper. JSON and XML give raw records, since a caller may want one of many."""
    check_limit(path.stat().st_size, MAX_FILE_BYTES, "It", "bytes")
    if not path.is_file():
        raise InputError("It is not a file. Name one trial's file, or give a folder as --trials and name an NCT id.")
    ending = path.suffix.lower()
    if ending in ADVICE:
        raise InputError(f"Trials are read from JSON, XML, plain text and papers, not {ending}. {ADVICE[ending]}")
    saved = path.read_bytes()
    if PAPER_READERS and (ending in PAPER_ENDINGS or (ending != ".json" and PAPER_MARKS.search(saved[:100_000]))):
        return PAPER_READERS[-1](path)
    content = decoded(saved)
    if not content.strip():
        raise InputError("It is empty.")
    if "\0" in content:
        raise InputError("It holds NUL characters: it is binary, or in an unusual encoding. Save it as UTF-8.")
    ending = next((kind for kind, start in STARTS.items() if start.match(content[:1000])), ending)
    if ending == ".json":
        return json_records(content)
    check_limit(path.stat().st_size, MAX_DOCUMENT_BYTES, "It", "bytes for XML and text")
    if ending == ".xml":
        return [Fields(xml_study(content))]
    return read_text(content)


def _only(records: list[Fields]) -> Fields:
    if len(records) > 1:
        names = ", ".join(record_id(record)[:40] or "no id" for record in records[:5]) + ", ..." * (len(records) > 5)
        raise InputError(
            f"It holds {len(records):,} studies ({names}), where one trial is expected. "
            "Name one by its NCT id, and give their file as --trials (trials= in Python)."
        )
    return records[0]


def _named(trial: Trial, path: Path) -> Trial:
    return trial if trial.id else replace(trial, id=nct_id(path.stem) or path.stem)
