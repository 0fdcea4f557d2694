"""Builds training instances: a member's inputs (cases) with their target labels."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mgnet_ctr.modeling_mgnet.members.member_base import MemberConfig
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.pipelines.cases import Case
from mgnet_ctr.pipelines.judging import find_evidence
from mgnet_ctr.pipelines.member_inputs import ask
from mgnet_ctr.pipelines.splitting import cases_of
from mgnet_ctr.statements.query import (
    CONTRADICTION,
    ENTAILMENT,
    LABELS,
    NEUTRAL,
    NOT_ADDRESSED,
    Example,
    LineKey,
    Query,
)
from mgnet_ctr.training.examples.corpus import Corpus
from mgnet_ctr.training.examples.patients import patient_cases
from mgnet_ctr.training.examples.premise_labels import Target, premise_target, without_lines
from mgnet_ctr.training.generation.caveats import caveat_examples
from mgnet_ctr.training.generation.generate import generate_examples
from mgnet_ctr.training.generation.rewording import append_aside, reword
from mgnet_ctr.training.losses import IGNORED
from mgnet_ctr.training.recipe_files import DataRecipe
from mgnet_ctr.trials.search.wording import concepts
from mgnet_ctr.trials.trial import SECTIONS

MOST_DISTRACTORS = 3
EASY_SENTENCES = 0.5


@dataclass(frozen=True)
class Instance:
    case: Case
    label: int
    evidence: frozenset[LineKey] | None = None
    pair: str = ""
    """A key shared by contrasting statements, such as a true one and its false version."""
    left_out: int | None = None
    """A label that the loss neither raises nor lowers."""

    @property
    def evidence_labels(self) -> list[int]:
        return [IGNORED if self.evidence is None else int(key in self.evidence) for key in self.case.lines]


def statement_instances(
    corpus: Corpus,
    data: DataRecipe,
    config: MemberConfig,
    uses_arithmetic: bool,
    seed: int,
    finder: EnsembleModel | None = None,
) -> tuple[list[Instance], list[Instance]]:
    """Returns the training and held-out instances. `finder` selects evidence for examples with no gold lines."""
    examples = [each for each in corpus.train if _is_kept(each, data.labelled, seed)]
    examples += _written(corpus.written_train, data, seed)
    for kind, count in data.generated.items():
        if trials := corpus.trials(kind):
            examples += generate_examples(trials, min(count, corpus.limit or count), seed)
    examples += caveat_examples(min(data.caveats, corpus.limit or data.caveats), seed)
    varied = [_varied(example, data.reworded, seed) for example in examples]
    train = [
        instance
        for instance in instances_from(varied, config, uses_arithmetic, finder, data.hidden)
        if instance.case.calculated_verdict is None or random.Random(instance.pair).random() < data.calculated
    ]
    patients = patient_cases(corpus.limit) if data.patients else ()
    train += [
        Instance(case, label, None, pair)
        for pair, case, label in patients
        if random.Random(f"{seed} {case.query.statement}").random() < data.patients
    ]
    held_out = corpus.held_out + _written(corpus.written_held_out, data, seed)
    return train, instances_from(held_out, config, uses_arithmetic, finder)


def _is_kept(example: Example, share: float, seed: int) -> bool:
    """Samples about `share` of the examples. The statements of a pair are kept or dropped together."""
    return random.Random(f"{seed} {pair_key(example)}").random() < share


def _written(examples: list[Example], data: DataRecipe, seed: int) -> list[Example]:
    if not data.written:
        return []
    return [each for each in examples if _is_kept(each, _share_of(each, data), seed)]


def _share_of(example: Example, data: DataRecipe) -> float:
    """Returns the probability of keeping a written example.

    Write-up sentences with no evidence and no number are common and mostly easy, so fewer of them are kept.
    """
    if example.marks is None:
        return data.statements
    is_easy = not example.evidence and not any(map(str.isdigit, example.query.statement))
    return data.write_ups * (EASY_SENTENCES if is_easy else 1)


def instances_from(
    examples: Sequence[Example],
    config: MemberConfig,
    uses_arithmetic: bool,
    finder: EnsembleModel | None = None,
    hidden: float = 0.0,
) -> list[Instance]:
    """Returns an instance for each clause whose label is known. See `DataRecipe.hidden` for `hidden`."""
    instances = []
    for example in examples:
        cases = cases_of(example.query, uses_arithmetic)
        for number, (case, label) in enumerate(zip(cases, clause_labels(example, cases), strict=True)):
            pair = pair_key(example) + f" {number}" * bool(number)
            # In a sentence with an error, the other clauses duplicate those of the correct version.
            if label is None or (example.label == CONTRADICTION and label != CONTRADICTION):
                continue
            target: Target | None = Target(LABELS.index(label))
            if config.reads == "evidence" and example.evidence is not None:
                gold = own_lines(example.evidence, case.query, [each.query for each in cases])
                chance = random.Random(pair)
                if case.query.has_extracts:
                    case = _with_gold_evidence(case, gold, chance)
                elif case.calculated_verdict is not None:
                    continue  # The arithmetic decides this clause, so the member never sees it.
                else:
                    if chance.random() < hidden and not any(link.figure.is_exact for link in case.links):
                        case = without_lines(case, gold)
                    target = premise_target(example, label, case, gold, config.evidence_words)
            elif config.reads == "evidence" and finder:
                case = find_evidence(partial(ask, finder), finder.config, [case])[0].case
            if target is None:
                continue
            # NLI4CT's "Contradiction" includes silence, which a member for whole records must not learn.
            if case.is_benchmark and config.judges == "others" and label != NOT_ADDRESSED:
                target = Target(target.label, left_out=NEUTRAL)
            is_known = config.verdict_labels == 3 or target.label != NEUTRAL
            instances.append(
                Instance(case, target.label if is_known else IGNORED, example.evidence, pair, target.left_out)
            )
    return instances


def clause_labels(example: Example, cases: Sequence[Case]) -> list[str | None]:
    """Returns each clause's label, or None if the example's label does not say which of its clauses is at fault."""
    if len(cases) == 1 or example.label == ENTAILMENT:
        return [example.label] * len(cases)
    clauses = [case.check.clause for case in cases if case.check]
    return [None if example.marks is None else example.label_of(clause.start, clause.end) for clause in clauses]


def own_lines(marked: frozenset[LineKey], clause: Query, clauses: Sequence[Query]) -> frozenset[LineKey]:
    """Returns the sentence's gold lines that belong to `clause`.

    A line is dropped if it shares more than twice as many words with another clause.
    """

    def shared(key: LineKey, each: Query) -> int:
        line = each.line(key)
        return len(concepts(f"{line.context} {line.text}") & concepts(each.statement))

    return frozenset(key for key in marked if 2 * shared(key, clause) >= max(shared(key, each) for each in clauses))


def pair_key(example: Example) -> str:
    """Returns the key of an example's pair: its id's prefix if generated or written, and its premise in NLI4CT."""
    if example.id.count("/") == 2:
        return example.id.rpartition("/")[0]
    return " ".join([*(trial.id for trial in example.query.trials.values()), str(example.query.section)])


def _varied(example: Example, share: float, seed: int) -> Example:
    if example.marks is not None:
        return example
    chance = random.Random(f"{seed} {example.id}")
    statement = example.query.statement
    # An appended definition keeps the label only in NLI4CT. On a whole record it would count as not addressed.
    for vary in (reword, append_aside) if example.query.primary.is_extract else (reword,):
        if chance.random() < share:
            statement = vary(statement, chance)
    return replace(example, query=replace(example.query, statement=statement))


def _with_gold_evidence(case: Case, gold: frozenset[LineKey], chance: random.Random) -> Case:
    """Simulates the evidence members: selects the gold lines, and a few distractors that share words with the claim.

    So the label always follows from the premise, and verdict members need not wait for the evidence members.
    """
    words = dict.fromkeys(gold, 0.0) | dict(zip(case.lines, case.word_scores, strict=True))
    lines = sorted(words, key=lambda key: (key.trial, SECTIONS.index(key.section), key.position))
    others = [lines[n] for n in np.argsort([-words[key] for key in lines], kind="stable") if lines[n] not in gold]
    distractors = others[: chance.randint(0, MOST_DISTRACTORS)]
    return replace(
        case,
        lines=tuple(lines),
        word_scores=tuple(words[key] for key in lines),
        evidence_scores=tuple(0.9 if key in gold else 0.4 if key in distractors else 0.0 for key in lines),
    )
