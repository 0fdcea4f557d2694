"""Parses users' JSON with limits on size and depth, and rejects repeated keys that would drop a value."""

import json
import re
from functools import partial
from itertools import accumulate
from typing import Any

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.record_limits import check_limit

ALL_BUT_BRACKETS = re.compile(r'(?:"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++)++')


def too_deep(most_levels: int) -> InputError:
    return InputError(f"It is nested deeper than the limit of {most_levels} levels.")


def parse_json(text: str, most_values: int, most_levels: int, allows_equal_repeats: bool = False) -> Any:
    without_repeats = partial(_without_repeats, allows_equal=allows_equal_repeats)
    check_limit(sum(map(text.count, ",{[")), most_values, "It", "values")
    if _depth(text) > most_levels:
        raise too_deep(most_levels)
    try:
        return json.loads(text, object_pairs_hook=without_repeats, parse_constant=lambda _: None)
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"It is not valid JSON ({error}). Correct it, or get the file again.") from None


def is_cut_short(text: str) -> bool:
    """Whether the text is empty, or is a JSON object that lacks its end."""
    brackets = ALL_BUT_BRACKETS.sub("", text)
    return text.lstrip()[:1] in ("", "{") and brackets.count("}") < max(brackets.count("{"), 1)


def _depth(text: str) -> int:
    """Returns the nesting depth by counting brackets, so that the limit does not depend on the parser's stack."""
    return max(accumulate(1 if bracket in "[{" else -1 for bracket in ALL_BUT_BRACKETS.sub("", text)), default=0)


def _without_repeats(pairs: list[tuple[str, object]], allows_equal: bool) -> dict[str, object]:
    """Builds a JSON object, and raises on a repeated key, where plain `json` would silently keep the last value."""
    values = dict(pairs)
    seen: set[str] = set()
    for key, value in pairs if len(values) < len(pairs) else ():
        if key in seen and not allows_equal:
            raise InputError(f"The key {key[:40]!r} is given twice in one object. Remove one.")
        seen.add(key)
        if values[key] != value:
            raise InputError(f"The key {key[:40]!r} is given twice in one object, with different values. Remove one.")
    return values
