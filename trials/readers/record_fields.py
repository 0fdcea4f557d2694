"""Typed access to a JSON record, whose fields may be missing or of the wrong type."""

import html
import math
import re
from typing import Any

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.record_limits import MAX_GROUPS, MAX_LINES, MAX_OUTCOMES, MAX_TEXT_CHARACTERS, check_limit

PLAIN_NUMBER = re.compile(r"[-+]?(?:(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
LONE_SURROGATE = re.compile("[\ud800-\udfff]")
ENTITY = re.compile(r"&#?\w{1,8};")
LARGEST_COUNT = 10**12
SCALARS = (str, int, float)
LISTS_OF_GROUPS = ("armGroups", "armGroupLabels", "groups", "eventGroups", "groupIds", "denoms", "counts")
LIST_LIMITS = {
    **dict.fromkeys(LISTS_OF_GROUPS, (MAX_GROUPS, "groups")),
    **dict.fromkeys(("outcomeMeasures", "measures", "periods"), (MAX_OUTCOMES, "tables")),
}


def parse_number(written: str) -> float | None:
    """Parses a number such as "-.7" or "1,313". Returns None for "NA", "< 0.001" and the like."""
    if not PLAIN_NUMBER.fullmatch(written):
        return None
    value = float(written.replace(",", ""))
    return value if math.isfinite(value) else None


def parse_count(written: str) -> int | None:
    value = parse_number(written)
    return int(value) if value is not None and 0 <= value <= LARGEST_COUNT and value.is_integer() else None


class Fields:
    """A JSON object. A missing field reads as empty; one of the wrong type is an error that gives its path."""

    __slots__ = ("_path", "_values")

    def __init__(self, values: object, path: str = "") -> None:
        if values is not None and not isinstance(values, dict):
            raise _wrong_type(path, "an object", values)
        self._values: dict[str, Any] = values or {}
        self._path = path

    def __bool__(self) -> bool:
        return bool(self._values)

    def has(self, key: str) -> bool:
        return self._values.get(key) is not None

    def child(self, key: str) -> Fields:
        return Fields(self._values.get(key), self._path_of(key))

    def children(self, key: str) -> list[Fields]:
        path = self._path_of(key)
        return [Fields(item, f"{path}[{place}]") for place, item in enumerate(self._list(key))]

    def raw(self, key: str) -> str:
        """Returns a field's text with its line breaks."""
        return self._as_text(key, self._values.get(key))

    def raw_list(self, key: str) -> list[str]:
        return [self._as_text(key, item) for item in self._list(key)]

    def text(self, key: str) -> str:
        """Returns a field's text on one line."""
        return _one_line(self.raw(key)) if key in self._values else ""

    def texts(self, key: str) -> list[str]:
        return [_one_line(item) for item in self.raw_list(key) if item.strip()]

    def words(self, key: str) -> str:
        """Returns an enumerated value as lower-case words: LEAST_SQUARES_MEAN becomes "least squares mean"."""
        return self.text(key).replace("_", " ").lower()

    def number(self, key: str) -> float | None:
        return parse_number(self.text(key))

    def count(self, key: str) -> int | None:
        value = self._values.get(key)
        return value if type(value) is int and 0 <= value <= LARGEST_COUNT else parse_count(self.text(key))

    def _list(self, key: str) -> list[object] | tuple[object, ...]:
        items = self._values.get(key)
        if items is not None and not isinstance(items, list | tuple):
            raise _wrong_type(self._path_of(key), "a list", items)
        limit, units = LIST_LIMITS.get(key, (MAX_LINES, "entries"))
        check_limit(len(items or ()), limit, self._path_of(key), units)
        return items or ()

    def _as_text(self, key: str, value: object) -> str:
        if value is None:
            return ""
        if not isinstance(value, SCALARS):
            raise _wrong_type(self._path_of(key), "text", value)
        text = str(value)
        if len(text) > MAX_TEXT_CHARACTERS:
            raise InputError(f"{self._path_of(key)} has more than the limit of {MAX_TEXT_CHARACTERS:,} characters.")
        # JSON can spell half a surrogate pair, which no tokenizer or output file takes.
        return text if text.isascii() else LONE_SURROGATE.sub("\ufffd", text)

    def _path_of(self, key: str) -> str:
        return f"{self._path}.{key}" if self._path else key


def _one_line(text: str) -> str:
    """Collapses whitespace and decodes HTML entities such as "&lt;". "R&D" and "&para" lack the ";" and are kept."""
    return " ".join(ENTITY.sub(lambda found: html.unescape(found[0]), text).split())


def _wrong_type(path: str, expected: str, found: object) -> InputError:
    return InputError(
        f"{path or 'A record'} should be {expected}, not {type(found).__name__}. Correct it, or download it again."
    )
