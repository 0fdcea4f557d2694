"""A statement's claims as a reader is shown them: marks on its words, and notes on what the record says."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from mgnet_ctr.pipelines.claim_results import SWAPPED_ARMS
from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, NOT_ADDRESSED

Claim = dict[str, Any]
Note = dict[str, Any]
"""`parts` names one or more claims, and `record` is what the record says of them all."""

QUOTED_WORDS = 9
"""The pipeline's remark on a swapped arm, which stands where the record's words would."""


def pieces(statement: str, claims: Sequence[Claim]) -> list[dict[str, Any]]:
    """The statement, cut wherever another claim begins. A figure shows through the clause that holds it."""
    owners: list[int | None] = [None] * len(statement)
    for number, claim in sorted(enumerate(claims), key=lambda pair: -len(pair[1]["text"])):
        owners[claim["start"] : claim["end"]] = [number] * len(claim["text"])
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
                "is_whole": len(places) == len(claim.get("text", "")),
            }
        )
    return cut


def wrong_notes(statement: str, claims: Sequence[Claim]) -> list[Note]:
    return [note | {"says": _says(note["record"])} for note in _by_record(statement, _labelled(claims, CONTRADICTION))]


def confirmed_notes(statement: str, claims: Sequence[Claim]) -> list[Note]:
    return _by_record(statement, _labelled(claims, ENTAILMENT))


def unaddressed_parts(statement: str, claims: Sequence[Claim]) -> list[str]:
    """A clause speaks for its figures, unless the record confirms some of them."""
    unaddressed, confirmed = _labelled(claims, NOT_ADDRESSED), _labelled(claims, ENTAILMENT)
    mixed = [claim for claim in unaddressed if any(_holds(claim, other) for other in confirmed)]
    plain = [claim for claim in unaddressed if claim not in mixed]
    parts = [_named(statement, claim) for claim in plain if not any(_holds(other, claim) for other in plain)]
    for claim in mixed:
        is_everything = all(_holds(claim, other) for other in claims if other is not claim)
        parts.append("the rest of the statement" if is_everything else f"the rest of {_named(statement, claim)}")
    return list(dict.fromkeys(parts))


def reasons_for_silence(claims: Sequence[Claim]) -> list[str]:
    """Why the record cannot answer, where it says so: "No results are posted for this study."."""
    return list(dict.fromkeys(claim["record"] for claim in _labelled(claims, NOT_ADDRESSED) if claim["record"]))


def _labelled(claims: Iterable[Claim], label: str) -> list[Claim]:
    return [claim for claim in claims if claim["label"] == label]


def _holds(outer: Claim, inner: Claim) -> bool:
    return outer["start"] <= inner["start"] and inner["end"] <= outer["end"] and outer["text"] != inner["text"]


def _by_record(statement: str, claims: Iterable[Claim]) -> list[Note]:
    """A count and its share rest on one cell, which need be given only once."""
    names: dict[str | None, dict[str, None]] = {}
    for claim in claims:
        names.setdefault(claim["record"], {})[_named(statement, claim)] = None
    return [{"parts": ", ".join(parts), "record": record} for record, parts in names.items()]


def _says(record: str | None) -> str:
    if record == SWAPPED_ARMS:
        return "the record posts these figures for another arm"
    return f"the record says {record}" if record else "the record does not bear this out"


def _named(statement: str, claim: Claim) -> str:
    """Tells apart figures that are written alike, where no mark can: '"200" after "34 of"'."""
    words = claim["text"].split()
    quoted = " ".join(words if len(words) <= QUOTED_WORDS else [*words[:5], "…", *words[-3:]])
    alike = re.findall(rf"(?<![\w.·]){re.escape(claim['text'])}(?!\w|[.·]\d)", statement)
    before = " ".join(statement[: claim["start"]].split()[-2:]).rstrip(" ([")
    return f'"{quoted}" after "{before}"' if len(alike) > 1 and before else f'"{quoted}"'
