"""Settings from files and command lines, checked against their annotations."""

from functools import cache
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from mgnet_ctr.trials.errors import InputError

Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]

_adapter = cache(TypeAdapter)


def checked(value: Any, kind: Any, name: str = "") -> Any:
    """Validates `value` as type `kind` and returns it converted, or raises `InputError`.

    Text becomes a number where one is expected, since YAML reads 1e-3 as text.
    """
    try:
        return _adapter(kind).validate_python(value, extra="forbid")
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, filter(None, (name, *fault["loc"]))))
        causes = {"missing": "it is missing", "unexpected_keyword_argument": "there is no such setting"}
        cause = causes.get(fault["type"], f"{fault['msg'].lower()}, not {fault['input']!r:.60}")
        raise InputError(f"{place}: {cause}.") from None
