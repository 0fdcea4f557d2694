"""Finds the records in JSON: one study or extract, a page of the API, or the website's export."""

import json
from collections.abc import Mapping
from typing import Any

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.json_parsing import parse_json, too_deep
from mgnet_ctr.trials.readers.record_fields import Fields
from mgnet_ctr.trials.readers.study.study_reader import study_id
from mgnet_ctr.trials.record_limits import MAX_FILE_BYTES, MAX_JSON_VALUES, MAX_NESTING, check_limit


def as_json(record: Mapping[Any, Any]) -> str:
    """Serialises a record with sorted keys, so that equal records give equal text."""
    try:
        return json.dumps(record, sort_keys=True, default=_plain)
    except RecursionError:
        raise too_deep(MAX_NESTING) from None
    except (TypeError, ValueError) as error:
        raise InputError(f"It is not like JSON, whose keys are text ({error}).") from None


def json_records(content: str) -> list[Fields]:
    check_limit(len(content), MAX_FILE_BYTES, "It", "bytes")
    data = parse_json(content, MAX_JSON_VALUES, MAX_NESTING, allows_equal_repeats=True)
    if isinstance(data, dict) and data.get("studies") is not None:
        records = Fields(data).children("studies")
    elif isinstance(data, list):
        records = Fields({"studies": data}).children("studies")
    else:
        records = [Fields(data)]
    if not records:
        raise InputError("It holds no studies.")
    return records


def record_id(record: Fields) -> str:
    return study_id(record) or record.text("Clinical Trial ID")


def _plain(value: Any) -> object:
    """Converts a value that `json` cannot write, such as an array or a date from a data frame."""
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)
