"""Validates one input and turns it into a `Query`, accepting the common spellings of its keys."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from mgnet_ctr.statements.capitals import in_ordinary_case
from mgnet_ctr.statements.query import Query
from mgnet_ctr.statements.trial_text import trial_or_reference
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import TrialLibrary
from mgnet_ctr.trials.trial import section_name

MAX_STATEMENT_CHARACTERS = 10_000
MAX_CONTEXT_CHARACTERS = 1_000_000

# Best first: where a row has both `statement` and `claim`, the second is just another of the user's columns.
_SPELLINGS = {
    "statement": ("statement", "claim", "statements", "claims", "statementtext", "claimtext", "hypothesis"),
    "primary": (
        *("primary", "primaryid", "primarytrial", "primarytrialid"),
        *("trial", "trialid", "nctid", "nct", "nctnumber", "nctno", "trial1"),
    ),
    "secondary": ("secondary", "secondaryid", "secondarytrial", "secondarytrialid", "secondarynctid", "trial2"),
    "section": ("section", "sectionid", "sectionname"),
    "context": ("context",),
    "label": ("label", "goldlabel", "gold"),
    "primary_evidence_index": ("primaryevidenceindex",),
    "secondary_evidence_index": ("secondaryevidenceindex",),
}
_MEANINGS = {
    spelling: (name, rank) for name, spellings in _SPELLINGS.items() for rank, spelling in enumerate(spellings)
}


def squeezed(word: object) -> str:
    """Lowers the case and drops spaces and punctuation: "NCT ID" and "nct_id" both become "nctid"."""
    return re.sub(r"[\W_]+", "", str(word).casefold())


def field_name(key: object) -> str | None:
    """Returns the field that `key` is a spelling of ("NCT ID" gives "primary"), or None."""
    meaning = _MEANINGS.get(squeezed(key))
    return meaning[0] if meaning else None


def is_blank(value: object) -> bool:
    """True for the ways in which files and data frames say that a cell is empty."""
    if isinstance(value, str):
        return not value.strip()
    # pandas.NA is recognised by name, so that checkpoints do not need pandas.
    return value is None or (isinstance(value, float) and math.isnan(value)) or type(value).__name__ == "NAType"


def canonical_fields(mapping: Mapping[Any, Any]) -> dict[str, Any]:
    """Returns `mapping` with known keys renamed to their field names. Other keys are kept as they are."""
    rivals: dict[str, list[tuple[int, Any]]] = {}
    for key in mapping:
        if meaning := _MEANINGS.get(squeezed(key)):
            rivals.setdefault(meaning[0], []).append((meaning[1], key))

    names = {}
    for name, ranked in rivals.items():
        best = min(rank for rank, _ in ranked)
        keys = [key for rank, key in ranked if rank == best]
        filled = [key for key in keys if not is_blank(mapping[key])] or keys
        for other in filled[1:]:
            if not is_blank(mapping[other]) and mapping[other] != mapping[filled[0]]:
                raise InputError(f"Both {filled[0]!r} and {other!r} give the {name}, and they differ. Rename one.")
        names[filled[0]] = name
    fields = {key: value for key, value in mapping.items() if key not in names}
    return fields | {name: mapping[key] for key, name in names.items()}


def read_statement(value: object) -> str:
    """Validates a statement, and returns it on one line with single spaces."""
    if is_blank(value):
        raise InputError("The statement is empty. Give a sentence to check.")
    if not isinstance(value, str):
        raise InputError(f"The statement must be text, not {type(value).__name__} ({str(value)[:40]}).")
    statement = " ".join(value.split())
    if len(statement) > MAX_STATEMENT_CHARACTERS:
        raise InputError(
            f"The statement {statement[:40]!r}... has {len(statement):,} characters; the limit is "
            f"{MAX_STATEMENT_CHARACTERS:,}. Split it into sentences."
        )
    if not any(character.isalnum() for character in statement):
        raise InputError(f"The statement {statement[:40]!r} is empty of words. Give a sentence to check.")
    if re.search("[\ud800-\udfff]", statement):
        raise InputError(f"The statement {statement[:40]!r} has bytes that are not text. Write it in UTF-8.")
    return statement


def _read_context(value: object) -> str:
    if is_blank(value):
        return ""
    if not isinstance(value, str):
        raise InputError(f"The context must be text, not {type(value).__name__} ({str(value)[:40]}).")
    if len(value) > MAX_CONTEXT_CHARACTERS:
        raise InputError(f"The context has {len(value):,} characters; the limit is {MAX_CONTEXT_CHARACTERS:,}.")
    return _tidied(value)


@lru_cache(maxsize=4)
def _tidied(context: str) -> str:
    """Normalises a context's whitespace. It is cached so that the sentences of one document share one copy."""
    return " ".join(context.encode(errors="replace").decode().split())


def read_query(row: Mapping[Any, Any] | Query, library: TrialLibrary) -> Query:
    """Validates one input, and loads its trials."""
    if isinstance(row, Query):
        row = {"statement": row.typed or row.statement, **row.trials, "section": row.section, "context": row.context}
    if not isinstance(row, Mapping):
        raise InputError(
            f'An input must be a dict such as {{"statement": "...", "primary": "NCT01234567"}}, '
            f"not {type(row).__name__}."
        )
    fields = canonical_fields(row)
    if "statement" not in fields:
        raise InputError(f"No statement is given. Add the key 'statement'; the keys here are {list(row)[:10]}.")
    statement = read_statement(fields["statement"])
    section = None if is_blank(fields.get("section")) else section_name(fields["section"])
    if is_blank(fields.get("primary")):
        raise InputError(
            "No trial is given. Put an NCT id, a file's path or the trial's text under 'primary' or 'trial'."
        )
    primary = library.get(trial_or_reference(fields["primary"], section))
    has_secondary = not is_blank(fields.get("secondary"))
    secondary = library.get(trial_or_reference(fields["secondary"], section)) if has_secondary else None
    recased = in_ordinary_case(statement, filter(None, (primary, secondary)))
    context = _read_context(fields.get("context"))
    if recased != statement:
        context = context.replace(statement, recased)
    typed = "" if fields["statement"] == recased else fields["statement"]
    return Query(recased, primary, secondary, section, context, typed)
