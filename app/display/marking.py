"""Turns a statement's claims into marks on its words, and notes on what the record says."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from mgnet_ctr.pipelines.claim_results import SWAPPED_ARMS
from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, NOT_ADDRESSED

Claim = dict[str, Any]
Note = dict[str, Any]
"""A remark under a statement: `parts` quotes one or more claims, and `record` is what the record says about them."""

QUOTED_WORDS = 9
"""A longer claim is quoted by its first and last words."""


def pieces(statement: str, claims: Sequence[Claim]) -> list[dict[str, Any]]:
    """Splits the statement into labelled pieces at its claims' boundaries. A figure in a clause keeps its own label."""
    owners: list[int | None] = [None] * len(statement)
    for number, claim in sorted(enumerate(claims), key=lambda pair: -_length(pair[1])):
        owners[claim["start"] : claim["end"]] = [number] * _length(claim)
    cut = []
    for owner, run in groupby(
        range(len(statement) - len(statement.lstrip()), len(statement.rstrip())), owners.__getitem__
    ):
        places = list(run)
        claim = {} if owner is None else claims[owner]
        cut.append(
            {
                "text": re.sub(r"\s+", " ", statement[places[0] : places[-1] + 1]),
                "label": claim.get("label"),
                "record": claim.get("record"),
                "evidence": claim.get("evidence", [])[:1],
                "is_whole": bool(claim) and len(places) == _length(claim),
            }
        )
    return cut


def wrong_notes(statement: str, claims: Sequence[Claim]) -> list[Note]:
    return [note | {"says": _says(note)} for note in _by_record(statement, _labelled(claims, CONTRADICTION))]


def confirmed_notes(statement: str, claims: Sequence[Claim]) -> list[Note]:
    return _by_record(statement, _labelled(claims, ENTAILMENT))


def unaddressed_parts(statement: str, claims: Sequence[Claim]) -> list[str]:
    """Quotes the parts of the statement that the record does not address.

    An unaddressed clause is quoted once, not figure by figure. If it has confirmed figures, it is "the rest of" the
    clause.
    """
    unaddressed, confirmed = _labelled(claims, NOT_ADDRESSED), _labelled(claims, ENTAILMENT)
    mixed = [claim for claim in unaddressed if any(_holds(claim, other) for other in confirmed)]
    plain = [claim for claim in unaddressed if claim not in mixed]
    parts = [_named(statement, claim) for claim in plain if not any(_holds(other, claim) for other in plain)]
    for claim in mixed:
        is_everything = all(_holds(claim, other) for other in claims if other is not claim)
        parts.append("the rest of the statement" if is_everything else f"the rest of {_named(statement, claim)}")
    return list(dict.fromkeys(parts))


def reasons_for_silence(claims: Sequence[Claim]) -> list[str]:
    """Lists the known reasons why the record cannot answer, such as "No results are posted for this study."."""
    return list(dict.fromkeys(claim["record"] for claim in _labelled(claims, NOT_ADDRESSED) if claim["record"]))


def _length(claim: Claim) -> int:
    return claim["end"] - claim["start"]


def _labelled(claims: Iterable[Claim], label: str) -> list[Claim]:
    return [claim for claim in claims if claim["label"] == label]


def _holds(outer: Claim, inner: Claim) -> bool:
    return outer["start"] <= inner["start"] and inner["end"] <= outer["end"] and outer["text"] != inner["text"]


def _by_record(statement: str, claims: Iterable[Claim]) -> list[Note]:
    """Makes one note for all claims on one cell, such as a count and its percentage."""
    groups: dict[str | None, list[Claim]] = {}
    for claim in claims:
        groups.setdefault(claim["record"], []).append(claim)
    return [
        {
            "parts": ", ".join(dict.fromkeys(_named(statement, claim) for claim in group)),
            "record": record,
            "evidence": group[0].get("evidence", [])[:1],
            "judged_by": group[0]["judged_by"],
        }
        for record, group in groups.items()
    ]


def _says(note: Note) -> str:
    if note["record"] == SWAPPED_ARMS:
        return "the record posts these figures for another arm"
    says = f"the record says {note['record']}" if note["record"] else "the record does not bear this out"
    return f"{says} (judged by the reader model)" if note["judged_by"] == "reader" else says


def _named(statement: str, claim: Claim) -> str:
    """Quotes a claim. A figure that occurs twice also gets the words before it: '"200" after "34 of"'."""
    words = claim["text"].split()
    quoted = " ".join(words if len(words) <= QUOTED_WORDS else [*words[:5], "…", *words[-3:]])
    alike = re.findall(rf"(?<![\w.·]){re.escape(claim['text'])}(?!\w|[.·]\d)", statement)
    before = " ".join(statement[: claim["start"]].split()[-2:]).rstrip(" ([")
    return f'"{quoted}" after "{before}"' if len(alike) > 1 and before else f'"{quoted}"'
