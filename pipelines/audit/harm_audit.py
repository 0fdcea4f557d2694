"""Says whether a paper mentions deaths, serious events and the events that differ most between arms."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from mgnet_ctr.arithmetic.outcomes.outcome_declarations import declarations
from mgnet_ctr.arithmetic.outcomes.outcome_words import OutcomeWords
from mgnet_ctr.statements.documents.passages import Paper, Passage
from mgnet_ctr.statements.documents.section_names import PaperPart
from mgnet_ctr.trials.search.wording import concepts
from mgnet_ctr.trials.tables import EventCount, EventRow, EventTable
from mgnet_ctr.trials.trial import Trial

EVENTS_OF_A_KIND = 3
"""The most events reported from the serious table, and from the non-serious one."""
CLEAR_DIFFERENCE = 1.96
"""The difference between arms, in standard errors, from which an event is reported."""

_DEATH = re.compile(r"(?i)\b(?:deaths?|died|mortality|(?<!non-)fatal(?:it(?:y|ies))?)\b")
_SURVIVAL = re.compile(r"(?i)\b(?:overall survival|survived)\b")
_SERIOUS = re.compile(
    r"(?i)(?<!non-)\bserious\b(?: [\w/-]+){0,4} (?:events?|effects?|reactions?|(?:TE)?AEs?)\b"
    r"|\b(?:TE)?SAEs?\b|events? (?:\w+ ){1,3}serious"
)
_QUALIFIERS = concepts("nos blood acute disorder increased decreased count")


@dataclass(frozen=True)
class HarmReport:
    kind: Literal["deaths", "serious", "event"]
    title: str
    is_serious: bool
    counts: list[EventCount]
    passages: list[Passage]


def audit_harms(paper: Paper, trial: Trial) -> list[HarmReport]:
    """Finds the paper's mentions of deaths, serious events and the events that differ most between arms.

    Mentions in the methods or in an outcome's definition do not count.
    """
    events = trial.tables.events
    said = [
        each
        for each in paper.passages
        if each.is_own
        and each.part not in (PaperPart.METHODS, PaperPart.PROCEDURE)
        and not any(declared.is_definition for declared in declarations(each.statement))
    ]
    totals = {row.kind: _arms(row, events) for row in events.rows if row.term is None}
    deaths = [each for words in (_DEATH, _SURVIVAL) for each in said if words.search(each.statement)]
    serious = [each for each in said if _SERIOUS.search(each.statement)]
    reports = [
        HarmReport("deaths", "Deaths", True, totals.get("death", []), list(dict.fromkeys(deaths))),
        HarmReport("serious", "Serious adverse events", True, totals.get("serious", []), serious),
    ]
    words = OutcomeWords(each.block.text for each in paper.blocks)
    wordings = [(each, concepts(words.spelled_out(each.statement))) for each in said]
    for row in _differing_most(events):
        term = concepts(row.term or "")
        passages = [each for each, keys in wordings if (term - _QUALIFIERS or term) <= keys]
        reports.append(HarmReport("event", row.term or "", row.kind == "serious", _arms(row, events), passages))
    return reports


def _arms(row: EventRow, events: EventTable) -> list[EventCount]:
    return [
        each
        for each in row.counts
        if each.affected is not None and each.at_risk and not events.groups[each.group].is_total
    ]


def _differing_most(events: EventTable) -> list[EventRow]:
    gaps = sorted(((_gap(_arms(row, events)), row) for row in events.rows if row.term), key=lambda pair: -pair[0])
    chosen: dict[str | None, EventRow] = {}  # A term can stand in both tables.
    for kind in ("serious", "other"):
        clear = [row for gap, row in gaps if row.kind == kind and gap >= CLEAR_DIFFERENCE and row.term not in chosen]
        chosen |= {row.term: row for row in clear[:EVENTS_OF_A_KIND]}
    return list(chosen.values())


def _gap(counts: list[EventCount]) -> float:
    """Returns the two-proportion z statistic between the arms with the highest and the lowest rate."""
    arms = sorted(((each.affected or 0) / each.at_risk, each.at_risk) for each in counts if each.at_risk)
    if len(arms) < 2:
        return 0.0
    (low, first), (high, second) = arms[0], arms[-1]
    pooled = (low * first + high * second) / (first + second)
    variance = pooled * (1 - pooled) * (1 / first + 1 / second)
    return (high - low) / math.sqrt(variance) if variance > 0 else 0.0
