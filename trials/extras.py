"""Imports the libraries that only an extra installs."""

from importlib import import_module
from types import ModuleType

from mgnet_ctr.trials.errors import InputError


def require(module_name: str, extra: str) -> ModuleType:
    """Imports an optional library, or a module of ours that uses one. If it is missing, the error says what to run."""
    try:
        return import_module(module_name)
    except ModuleNotFoundError as error:
        if __name__.startswith("mgnet_ctr."):
            advice = f'It comes with the extra {extra!r}. In your clone of mgnet-ctr, run: pip install ".[{extra}]"'
        else:  # A checkpoint's copy of this code runs without the package, and so has no extras.
            advice = f"Run: pip install {error.name}"
        raise InputError(f"This needs the library {error.name}. {advice}") from error
