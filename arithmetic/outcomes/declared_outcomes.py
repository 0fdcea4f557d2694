"""Finds the registered outcomes that a clause means when it calls an outcome primary or secondary."""

from dataclasses import dataclass, field

from mgnet_ctr.arithmetic.outcomes.outcome_declarations import declarations
from mgnet_ctr.arithmetic.outcomes.registered_outcomes import RegisteredOutcomes, outcomes_of, words_for
from mgnet_ctr.statements.query import LineKey, Query
from mgnet_ctr.trials.trial import RESULTS


@dataclass(frozen=True)
class DeclaredOutcomes:
    """Outcomes are given by the lines of their titles."""

    named: frozenset[LineKey] = frozenset()
    likeness: dict[LineKey, float] = field(default_factory=dict)
    """How well the clause's words for its outcome match each registered one, from 0 to 1."""


def declared_outcomes(query: Query, clause: str) -> DeclaredOutcomes:
    declared = [each for each in declarations(clause) if each.name]
    if not declared or query.secondary or query.has_extracts or not outcomes_of(query.primary):
        return DeclaredOutcomes()
    registered = RegisteredOutcomes(query.primary, words_for(query.primary, [query.context, clause]))
    lines = {each: LineKey("primary", RESULTS, each.outcome.line) for each in registered.all}
    names = [(keys, each.is_definition) for each in declared if (keys := registered.words.keys(each.name))]
    return DeclaredOutcomes(
        frozenset(lines[named] for each in declared if (named := registered.named_by(each))),
        {line: max((registered.likeness(each, *name) for name in names), default=0) for each, line in lines.items()},
    )
