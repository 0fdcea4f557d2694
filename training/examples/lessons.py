"""Lessons: cases with the answers that a member should give."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mgnet_ctr.modeling_mgnet.members.member_base import MemberConfig
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.pipelines.cases import Case, prepare_case
from mgnet_ctr.pipelines.judging import find_evidence
from mgnet_ctr.statements.query import LABELS, NOT_ADDRESSED, Example, LineKey
from mgnet_ctr.training.examples.corpus import Corpus
from mgnet_ctr.training.generation.generate import generate_examples
from mgnet_ctr.training.generation.rewording import append_aside, reword
from mgnet_ctr.training.losses import IGNORED
from mgnet_ctr.training.recipe_files import DataRecipe

MOST_DISTRACTORS = 3


@dataclass(frozen=True)
class Lesson:
    case: Case
    label: int
    evidence: frozenset[LineKey] | None = None
    pair: str = ""
    """Shared by statements that are meant to be told apart."""

    @property
    def evidence_labels(self) -> list[int]:
        return [IGNORED if self.evidence is None else int(key in self.evidence) for key in self.case.lines]


def statement_lessons(
    corpus: Corpus,
    data: DataRecipe,
    config: MemberConfig,
    uses_arithmetic: bool,
    seed: int,
    finder: EnsembleModel | None = None,
) -> tuple[list[Lesson], list[Lesson]]:
    """Lessons to train on, and held-out ones. `finder` chooses the lines to read where none are marked."""
    examples = corpus.train + (corpus.written_train if data.written else [])
    for kind, count in data.generated.items():
        if trials := corpus.trials(kind):
            examples += generate_examples(trials, min(count, corpus.limit or count), seed)
    varied = [_varied(example, data.reworded, seed) for example in examples]
    train = [
        lesson
        for lesson in lessons_from(varied, config, uses_arithmetic, finder)
        if lesson.case.calculated_verdict is None or random.Random(lesson.pair).random() < data.calculated
    ]
    held_out = corpus.held_out + (corpus.written_held_out if data.written else [])
    return train, lessons_from(held_out, config, uses_arithmetic, finder)


def lessons_from(
    examples: Sequence[Example], config: MemberConfig, uses_arithmetic: bool, finder: EnsembleModel | None = None
) -> list[Lesson]:
    lessons = []
    for example in examples:
        pair = pair_key(example)
        case = prepare_case(example.query, uses_arithmetic)
        if config.reads == "evidence" and example.evidence is not None:
            case = _with_gold_evidence(case, example.evidence, random.Random(pair))
        elif config.reads == "evidence" and finder:
            (case,), _ = find_evidence(finder, [case])
        is_known = config.verdict_labels == 3 or example.label != NOT_ADDRESSED
        lessons.append(Lesson(case, LABELS.index(example.label) if is_known else IGNORED, example.evidence, pair))
    return lessons


def pair_key(example: Example) -> str:
    """Our own statements name their pair in their id; in NLI4CT a pair is a premise."""
    if example.id.count("/") == 2:
        return example.id.rpartition("/")[0]
    return " ".join([*(trial.id for trial in example.query.trials.values()), str(example.query.section)])


def _varied(example: Example, share: float, seed: int) -> Example:
    chance = random.Random(f"{seed} {example.id}")
    statement = example.query.statement
    for vary in (reword, append_aside):
        if chance.random() < share:
            statement = vary(statement, chance)
    return replace(example, query=replace(example.query, statement=statement))


def _with_gold_evidence(case: Case, gold: frozenset[LineKey], chance: random.Random) -> Case:
    """Stands in for the evidence members: the marked lines, and a few wrong ones that share words with the statement.

    So the label always follows from the premise, and verdict members need not wait for the evidence members.
    """
    order = {key: place for place, key in enumerate(case.query.line_keys())}
    words = dict.fromkeys(gold, 0.0) | dict(zip(case.lines, case.word_scores, strict=True))
    lines = sorted(words, key=order.__getitem__)
    others = [lines[n] for n in np.argsort([-words[key] for key in lines], kind="stable") if lines[n] not in gold]
    distractors = others[: chance.randint(0, MOST_DISTRACTORS)]
    return replace(
        case,
        lines=tuple(lines),
        word_scores=tuple(words[key] for key in lines),
        evidence_scores=tuple(0.9 if key in gold else 0.4 if key in distractors else 0.0 for key in lines),
    )
