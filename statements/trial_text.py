"""Reads a trial that is given as a plain string, the way other pipelines take their premise."""

import hashlib
import re
from dataclasses import replace
from pathlib import Path

from mgnet_ctr.trials.errors import reading
from mgnet_ctr.trials.nct_ids import nct_id
from mgnet_ctr.trials.readers.legacy_xml.xml_study import xml_study
from mgnet_ctr.trials.readers.text_headings import section_heading
from mgnet_ctr.trials.readers.text_reader import read_text
from mgnet_ctr.trials.readers.trial_files import STARTS, read_json_trial, read_record
from mgnet_ctr.trials.record_limits import MAX_DOCUMENT_BYTES, check_limit
from mgnet_ctr.trials.trial import Trial
from mgnet_ctr.trials.trial_memory import TrialMemory

NAME = "the given text"
WORDS_OF_A_SENTENCE, WORDS_WITHOUT_A_FULL_STOP = 3, 6
_LIKE_A_PATH = re.compile(r"""^["']?(?:[/\\]|~/|\.\.?[/\\]|[a-z]:[/\\]|https?://)|\w\.[a-z]{2,5}["']?$""", re.I)

# Rectification and the search index know a trial by its identity, so one text must give one object.
_MEMORY = TrialMemory()


def is_trial_text(typed: str) -> bool:
    """Whether a string is a trial's text and not an id or a path, even a mistyped one. Only its form is used."""
    typed = typed.strip()
    if nct_id(typed):
        return False
    if "\n" in typed or "\r" in typed or typed.startswith(("{", "<")):
        return True
    fewest = WORDS_OF_A_SENTENCE if typed.endswith(".") else WORDS_WITHOUT_A_FULL_STOP
    return len(typed.split(maxsplit=fewest)) >= fewest and not _LIKE_A_PATH.search(typed)


def trial_or_reference(value: object, section: str | None = None) -> object:
    """Reads `value` as a `Trial` if it is a trial's text. Anything else is returned for a library to look up."""
    if isinstance(value, str) and is_trial_text(value) and not Path(value.strip().strip('"')).exists():
        return trial_from_text(value, section)
    return value


def trial_from_text(text: str, section: str | None = None) -> Trial:
    """Reads a protocol, a bare passage, or a record's JSON or XML. A passage is taken as `section`, if one is given."""
    with reading("the trial given as text"):
        check_limit(len(text), MAX_DOCUMENT_BYTES, "It", "characters")
        content = text.encode(errors="replace")
        return _MEMORY.get((hashlib.sha256(content).digest(), section), lambda: _read(content.decode(), section))


def _read(text: str, section: str | None) -> Trial:
    text = text.removeprefix("\ufeff")
    if STARTS[".json"].match(text[:1000]):
        trial = read_json_trial(text)
    elif STARTS[".xml"].match(text[:1000]):
        trial = read_record(xml_study(text))
    elif section and not _has_section_headings(text):
        trial = read_text(f"{section}\n\n{text}")  # Sorting it by keywords might leave that section empty.
    else:
        trial = read_text(text)
    return replace(trial, id=trial.id or NAME)


def _has_section_headings(text: str) -> bool:
    return any(heading and not heading.is_general for heading in map(section_heading, text.splitlines()))
