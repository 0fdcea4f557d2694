"""Imports the libraries that only an extra installs."""

from importlib import import_module
from types import ModuleType

from mgnet_ctr.trials.errors import InputError


def require(module_name: str, extra: str) -> ModuleType:
    """Imports an optional library, or a module of ours that uses one. If it is missing, the error says what to run."""
    try:
        return import_module(module_name)
    except ModuleNotFoundError as error:
        raise InputError(
            f"This needs the library {error.name}, which comes with the extra '{extra}'. "
            f'In your clone of mgnet-ctr, run: pip install ".[{extra}]"'
        ) from error
