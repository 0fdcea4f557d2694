"""Turns each entry criterion into a case for the verdict member: does this description fit the patient?"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

from mgnet_ctr.arithmetic.checks.limits import limit_facts
from mgnet_ctr.arithmetic.linking.candidates import Candidates
from mgnet_ctr.arithmetic.linking.clause_view import ClauseView
from mgnet_ctr.arithmetic.linking.rows.row_index import row_index
from mgnet_ctr.pipelines.patients.patient_notes import PatientNote, Span
from mgnet_ctr.pipelines.premises.excerpts import excerpt
from mgnet_ctr.statements.claims.clauses import split_claims
from mgnet_ctr.statements.claims.figure import Figure
from mgnet_ctr.statements.query import LineKey, Query
from mgnet_ctr.trials.readers.criteria_headings import as_heading
from mgnet_ctr.trials.search.wording import concepts
from mgnet_ctr.trials.trial import ELIGIBILITY, Line

WORDS_OF_A_NOTE, WORDS_OF_A_CRITERION, MOST_FACTS = 150, 70, 3
"""Limits on what is read for one criterion. A longer note is cut to the sentences that best match the criterion."""
_REQUIREMENT = re.compile(r"(?i)^(?:\w+ ){0,3}must\b|no ")
_PERMISSION = re.compile(
    r"(?i)^(?!no\b)[^.;:]*(?<!not )\b(?:allowed|permitted|acceptable)\W*$|^no (?:condition|restriction|limit)s? on"
    r"|^(?=.*\baccept).*\bhealthy\b"
)
"""Matches a line such as "Prior surgery is allowed", which excludes nobody."""
_SEX = re.compile(r"(?i)(?:sex: )?(male|female)s?(?: only)?[.,;]?")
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
    """The span of the note that is most relevant to it."""

    @property
    def hypothesis(self) -> str:
        return f"The patient fits this: {self.text.rstrip('.,;: ')}."


def criteria_for(query: Query, note: PatientNote) -> list[Criterion]:
    facts = _limit_facts(query)
    criteria = []
    for line, text in _criterion_lines(query):
        key = LineKey("primary", ELIGIBILITY, line.index)
        criterion = Criterion(
            key, "exclusion" if _is_excluding(line) and not _is_the_sex_field(query, line) else "inclusion", text
        )
        if settled := _by_age_or_sex(note, criterion):
            criteria.append(settled)
            continue
        words = concepts(text)
        ranked = sorted(note.sentences, key=lambda span: -len(words & concepts(note.text[slice(*span)])))
        premise = " ".join([_within_room(note, ranked), *facts.get(key, [])[:MOST_FACTS]])
        shortened = excerpt(text, note.text, WORDS_OF_A_CRITERION)
        criteria.append(replace(criterion, text=shortened, premise=premise, quote=ranked[0]))
    return criteria


def _criterion_lines(query: Query) -> Iterator[tuple[Line, str]]:
    """Yields each criterion's line and text.

    The items under "at least one of the following" become one criterion, since no single one is required.
    """
    lines = list(query.primary.lines(ELIGIBILITY))
    tables = query.primary.tables
    limits = {limit.line for limit in (tables.minimum_age, tables.maximum_age) if limit}
    limits |= {tables.sex.line} if tables.sex and tables.sex.admitted != "all" else set()
    is_listed = any(line.headings for line in lines)
    leads = {as_heading(line.text) for line in lines if line.text.endswith(":") and "criteria" not in line.text.lower()}
    joined: set[Line] = set()
    for line in lines:
        is_a_field = is_listed and not line.headings and line.index not in limits
        if line in joined or is_a_field or not concepts(line.text) or _PERMISSION.search(line.text):
            continue
        lead = as_heading(line.text)
        items = list(takewhile(lambda each, lead=lead: lead in each.headings[1:], lines[line.index + 1 :]))  # type: ignore[misc]
        if items and _ONE_OF.search(line.text) and not _is_excluding(line):
            joined.update(items)
            yield line, f"{line.text} {'; or '.join(each.text for each in items)}"
        elif not (line.is_heading or (items and line.text.endswith(":"))):
            yield line, ": ".join([*(heading for heading in line.headings[-1:] if heading in leads), line.text])


def _is_excluding(line: Line) -> bool:
    """Whether a line is an exclusion criterion. "Patients must ..." is a requirement even in the exclusion list."""
    is_listed = any("exclu" in heading.lower() for heading in line.headings)
    return is_listed and not _REQUIREMENT.match(line.text)


def _is_the_sex_field(query: Query, line: Line) -> bool:
    """Whether a line is the registry's sex field, which follows the exclusion list in a record copied as text."""
    following = query.primary.sections[ELIGIBILITY].lines[line.index + 1 : line.index + 2]
    return bool(_SEX.fullmatch(line.text)) and any(
        re.search(r"(?i)\bhealthy\b|must be at", each.text) for each in following
    )


def _by_age_or_sex(note: PatientNote, criterion: Criterion) -> Criterion | None:
    """Decides a criterion that is only about age or sex, and returns None for any other.

    `applies` stays None if the note does not give the age or sex.
    """
    if sex := _SEX.fullmatch(criterion.text):
        return replace(criterion, applies=note.sex[0] == sex[1].lower(), quote=note.sex[1]) if note.sex else criterion
    text = criterion.text.replace("Minimum age:", "Age at least").replace("Maximum age:", "Age at most")
    for clause in split_claims(text, is_one_clause=True).clauses:
        others = {word.key for word in clause.words if word.figure is None} - concepts(
            "participant must between inclusive"
        )
        bounds = [figure.in_unit("year") for figure in clause.figures if figure.relation != "="]
        is_a_range = len({each.relation[0] for each in bounds if each}) == len(clause.figures) > 0
        if (
            (others or _REQUIREMENT.match(text))
            and others <= concepts("age old years")
            and is_a_range
            and _is_between(bounds)
        ):
            if note.age is None:
                return criterion
            return replace(
                criterion, applies=all(each.admits(note.age[0]) for each in bounds if each), quote=note.age[1]
            )
    return None


def _is_between(bounds: list[Figure | None]) -> bool:
    """Whether the bounds form one interval: true for "over 18 and under 65", false for "under 18 or over 65"."""
    ends = {each.relation[0]: each.value for each in bounds if each}
    return ends.get(">", -math.inf) <= ends.get("<", math.inf)


def _limit_facts(query: Query) -> dict[LineKey, list[str]]:
    sentence, index = split_claims(query.statement), row_index(query)
    facts: dict[LineKey, list[str]] = {}
    for clause in (clause for clause in sentence.clauses if clause.figures):
        view = ClauseView(replace(query, section=ELIGIBILITY), sentence, clause, index)
        for text, key in limit_facts(Candidates(view)):
            facts.setdefault(key, []).append(f"{text}.")
    return facts


def _within_room(note: PatientNote, ranked: list[Span]) -> str:
    """Shortens a note to the best sentence, the opening one and the next best that fit, in the note's order."""
    kept, room = [], WORDS_OF_A_NOTE
    for span in dict.fromkeys([ranked[0], note.sentences[0], *ranked]):
        words = note.text[slice(*span)].split()[:WORDS_OF_A_NOTE]
        if len(words) <= room:
            kept.append((span, " ".join(words)))
            room -= len(words)
    return " ".join(text for _, text in sorted(kept))
