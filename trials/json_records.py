"""Finds the records in JSON: one study or extract, a page of the API, or the website's export."""

import json
from collections.abc import Mapping
from itertools import chain
from typing import Any

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.record_fields import Fields
from mgnet_ctr.trials.record_limits import MAX_FILE_BYTES, MAX_JSON_VALUES, MAX_NESTING, check_limit
from mgnet_ctr.trials.study_reader import study_id

CONTAINERS = (dict, list)
TOO_DEEP = f"It is nested deeper than the limit of {MAX_NESTING} levels."


def as_json(record: Mapping[Any, Any]) -> str:
    """Equal records give equal text."""
    try:
        return json.dumps(record, sort_keys=True, default=_plain)
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except (TypeError, ValueError) as error:
        raise InputError(f"It is not like JSON, whose keys are text ({error}).") from None


def json_records(content: str) -> list[Fields]:
    data = _parse(content)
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


def _parse(content: str) -> object:
    check_limit(len(content), MAX_FILE_BYTES, "It", "bytes")
    check_limit(sum(map(content.count, ",{[")), MAX_JSON_VALUES, "It", "values")
    try:
        data = json.loads(content, object_pairs_hook=_without_repeats, parse_constant=lambda _: None)
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"It is not valid JSON ({error}). Correct it, or download it again.") from None
    level = [data] if isinstance(data, CONTAINERS) else []
    for _ in range(MAX_NESTING):
        inside = chain.from_iterable(each.values() if isinstance(each, dict) else each for each in level)
        level = [value for value in inside if isinstance(value, CONTAINERS)]
    if level:
        raise InputError(TOO_DEEP)
    return data


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    values = dict(pairs)
    for key, value in pairs if len(values) < len(pairs) else ():
        if values[key] != value:
            raise InputError(f"The key {key[:40]!r} is given twice in one object, with different values. Remove one.")
    return values


def _plain(value: Any) -> object:
    """Records that come out of a data frame or a Dataset hold arrays and dates."""
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)
