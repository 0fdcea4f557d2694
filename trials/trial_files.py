"""Finds the trials in a file or a record."""

import json
from pathlib import Path

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.extract_reader import read_extract
from mgnet_ctr.trials.record_fields import Fields
from mgnet_ctr.trials.study_reader import read_study
from mgnet_ctr.trials.trial import Trial


def read_record(record: dict) -> Trial:
    return read_study(Fields(record)) if "protocolSection" in record else read_extract(Fields(record))


def read_file(path: Path) -> list[Trial]:
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {error}") from error
    return [read_record(record) for record in (data if isinstance(data, list) else data.get("studies", [data]))]
