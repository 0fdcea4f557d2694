"""Turns each entry criterion into a case for the verdict member: does this description fit the patient?"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from mgnet_ctr.arithmetic.checks.limits import limit_facts
from mgnet_ctr.arithmetic.linking.candidates import Candidates
from mgnet_ctr.arithmetic.linking.clause_view import ClauseView
from mgnet_ctr.arithmetic.linking.row_index import row_index
from mgnet_ctr.pipelines.patients.patient_notes import PatientNote, Span
from mgnet_ctr.pipelines.premises.excerpts import excerpt
from mgnet_ctr.statements.claims.clauses import split_claims
from mgnet_ctr.statements.query import LineKey, Query
from mgnet_ctr.trials.search.wording import concepts
from mgnet_ctr.trials.trial import ELIGIBILITY, Line

WORDS_OF_A_NOTE, WORDS_OF_A_CRITERION, MOST_FACTS = 150, 70, 3
"""Of a longer note, each criterion is read beside the sentences that share most words with it."""
_REQUIREMENT = re.compile(r"(?i)^(?:\w+ ){0,3}must\b")
_SEX = re.compile(r"(?i)(?:sex: )?(male|female)s?(?: only)?\.?")
_ONE_OF = re.compile(r"(?i)\b(?:one|two|1|2|any|either)\b[^.]*(?:following|below|:$)")


@dataclass(frozen=True)
class Criterion:
    key: LineKey
    kind: Literal["inclusion", "exclusion"]
    text: str
    premise: str = ""
    """What the verdict member reads of the note. Empty where the age or sex settles it."""
    applies: bool | None = None
    """Whether its description fits the patient, where the age or sex settles that."""
    quote: Span | None = None
    """The words of the note that bear on it most."""

    @property
    def hypothesis(self) -> str:
        return f"The patient fits this: {self.text.rstrip('.,;: ')}."


def criteria_for(query: Query, note: PatientNote) -> list[Criterion]:
    facts = _limit_facts(query)
    criteria = []
    for line, text in _criterion_lines(query):
        key = LineKey("primary", ELIGIBILITY, line.index)
        is_exclusion = any("exclu" in heading.lower() for heading in line.headings) and not _REQUIREMENT.match(text)
        criterion = Criterion(key, "exclusion" if is_exclusion else "inclusion", text)
        if settled := _by_age_or_sex(query, note, criterion):
            criteria.append(settled)
            continue
        words = concepts(text)
        ranked = sorted(note.sentences, key=lambda span: -len(words & concepts(note.text[slice(*span)])))
        premise = " ".join([_within_room(note, ranked), *facts.get(key, [])[:MOST_FACTS]])
        shortened = excerpt(text, note.text, WORDS_OF_A_CRITERION)
        criteria.append(replace(criterion, text=shortened, premise=premise, quote=ranked[0]))
    return criteria


def _criterion_lines(query: Query) -> Iterator[tuple[Line, str]]:
    """The items under "at least one of the following" are one criterion, since no single one is required."""
    lines = list(query.primary.lines(ELIGIBILITY))
    tables = query.primary.tables
    limits = {limit.line for limit in (tables.minimum_age, tables.maximum_age) if limit}
    limits |= {tables.sex.line} if tables.sex and tables.sex.admitted != "all" else set()
    has_lists = any(line.headings for line in lines)
    joined: set[int] = set()
    for line in lines:
        if line.index in joined or (has_lists and not line.headings and line.index not in limits):
            continue
        if not line.is_heading:
            introduction = [
                heading.rstrip(": ") for heading in line.headings[1:][-1:] if "criteria" not in heading.lower()
            ]
            yield line, ": ".join([*introduction, line.text])
        elif line.headings and _ONE_OF.search(line.text):
            depth = len(line.headings)
            items = [
                each
                for each in lines[line.index + 1 :]
                if each.headings[:depth] == line.headings
                and len(each.headings) > depth
                and line.text.startswith(each.headings[depth][:30])
            ]
            joined.update(each.index for each in items)
            yield line, f"{line.text} {'; or '.join(each.text for each in items)}"


def _by_age_or_sex(query: Query, note: PatientNote, criterion: Criterion) -> Criterion | None:
    tables, line = query.primary.tables, criterion.key.position
    if sex := _SEX.fullmatch(criterion.text):
        known = note.sex and replace(criterion, applies=note.sex[0] == sex[1].lower(), quote=note.sex[1])
        return replace(known or criterion, kind="inclusion")
    for limit, is_lowest in ((tables.minimum_age, True), (tables.maximum_age, False)):
        if limit and limit.line == line and note.age:
            years, span = note.age
            return replace(criterion, applies=years >= limit.years if is_lowest else years <= limit.years, quote=span)
    return None


def _limit_facts(query: Query) -> dict[LineKey, list[str]]:
    sentence, index = split_claims(query.statement), row_index(query)
    facts: dict[LineKey, list[str]] = {}
    for clause in (clause for clause in sentence.clauses if clause.figures):
        view = ClauseView(replace(query, section=ELIGIBILITY), sentence, clause, index)
        for text, key in limit_facts(Candidates(view)):
            facts.setdefault(key, []).append(f"{text}.")
    return facts


def _within_room(note: PatientNote, ranked: list[Span]) -> str:
    """The opening sentence, which says who the patient is, and the best others; in the note's order."""
    kept, room = [], WORDS_OF_A_NOTE
    for span in dict.fromkeys([ranked[0], note.sentences[0], *ranked]):
        words = note.text[slice(*span)].split()[:WORDS_OF_A_NOTE]
        if len(words) <= room:
            kept.append((span, " ".join(words)))
            room -= len(words)
    return " ".join(text for _, text in sorted(kept))
