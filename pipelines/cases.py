"""Defines `Case`: a clause prepared for the members, with the arithmetic's findings and the lines to read."""

from dataclasses import dataclass, replace
from functools import cached_property

from mgnet_ctr.arithmetic.calculation import Calculation
from mgnet_ctr.arithmetic.calculator import ClauseCheck
from mgnet_ctr.arithmetic.linking.link_model import Link
from mgnet_ctr.pipelines.patients.criterion_cases import Criterion
from mgnet_ctr.statements.query import LineKey, Query
from mgnet_ctr.trials.search.record_passages import Passage
from mgnet_ctr.trials.trial import Trial

MOST_LINES_READ_WHOLE, MOST_CHARACTERS_READ_WHOLE = 500, 50_000
"""The limits beyond which an extract's section is searched like a record instead of being read whole.

NLI4CT's largest sections have 146 lines and 12,837 characters.
"""


@dataclass(frozen=True)
class Case:
    query: Query
    """Its statement is the clause, as the members read it."""
    lines: tuple[LineKey, ...] = ()
    """The lines to read, in reading order."""
    word_scores: tuple[float, ...] = ()
    """Each line's BM25 score."""
    check: ClauseCheck | None = None
    """None for a model that does not use the arithmetic."""
    passages: tuple[Passage, ...] = ()
    """On a whole record, the passage that each line is from."""
    passage_scores: tuple[float, ...] = ()
    """On a whole record, each line's probability of being evidence according to the passage ranker."""
    evidence_scores: tuple[float, ...] = ()
    """Each line's probability of being evidence, as set by `find_evidence`."""
    criterion: Criterion | None = None
    """Set only for a note on a patient. The case's statement is then the criterion, and its premise the note."""
    other_statement: str = ""
    """The second statement of a pair, for the joint network."""

    @cached_property
    def domain(self) -> str:
        return "patient" if self.criterion else domain_of(self.query)

    @property
    def is_benchmark(self) -> bool:
        return self.domain == "benchmark"

    @property
    def links(self) -> tuple[Link, ...]:
        return self.check.links if self.check else ()

    @property
    def calculation(self) -> Calculation | None:
        return self.check.calculation if self.check else None

    @property
    def calculated_verdict(self) -> bool | None:
        if self.criterion:
            return self.criterion.applies
        return self.calculation.holds if self.calculation else None

    @property
    def needs_a_member(self) -> bool:
        return bool(self.criterion.premise) if self.criterion else self.calculated_verdict is None


def criterion_case(query: Query, criterion: Criterion) -> Case:
    return Case(replace(query, statement=criterion.hypothesis), (criterion.key,), (1.0,), criterion=criterion)


def domain_of(query: Query) -> str:
    """Returns the calibration domain of a query: "benchmark", "record" or "write-up".

    Each is calibrated separately, since they differ in how often their statements are false.
    """
    if query.section and all(_is_read_whole(each, query.section) for each in query.trials.values()):
        return "benchmark"
    return "write-up" if query.context else "record"


def _is_read_whole(trial: Trial, section: str) -> bool:
    lines = trial.sections[section].lines
    is_short = trial.is_extract and len(lines) <= MOST_LINES_READ_WHOLE
    return is_short and sum(len(line.text) for line in lines) <= MOST_CHARACTERS_READ_WHOLE
