"""INF-UFRGS's datasets (sections 3.1 and 4.3): one instance for each pair of a line and a statement."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from mgnet_ctr.pipelines.cases import Case
from mgnet_ctr.pipelines.shortlisting import prepare_case
from mgnet_ctr.statements.query import LABELS, NEUTRAL, NOT_ADDRESSED, Example, LineKey, Query
from mgnet_ctr.training.examples.corpus import Corpus
from mgnet_ctr.training.examples.general_nli import nli_pairs
from mgnet_ctr.training.examples.instances import Instance
from mgnet_ctr.training.recipe_files import DataRecipe
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.trial import RESULTS, SECTIONS, Line, Section, Trial


def pair_instances(
    corpus: Corpus, data: DataRecipe, line_labels: int, seed: int
) -> tuple[list[Instance], list[Instance]]:
    """Balanced instances to train on, and held-out ones."""
    chance = random.Random(seed)
    most = corpus.limit or data.most_pairs
    train, held_out = (
        _coupled(_balanced(list(_trial_pairs(examples, line_labels)), most, chance))
        for examples in (corpus.train, corpus.held_out)
    )
    if not train:
        raise InputError("This recipe learns from evidence lines, and no statement in --data has evidence indexes.")
    for source in data.nli_files:
        train += _balanced(list(islice(_general_pairs(source, line_labels), data.pairs_of_a_file)), most, chance)
    return train, held_out


def _trial_pairs(examples: Sequence[Example], line_labels: int) -> Iterator[Instance]:
    """A line that is not evidence is neutral or, with two labels, keeps its statement's label."""
    for example in examples:
        if example.evidence is None or (example.label == NOT_ADDRESSED and line_labels == 2):
            continue
        query = example.query
        keys = dict.fromkeys([*sorted(example.evidence), *prepare_case(query).lines])
        # A text that the section repeats makes one pair, and is evidence if any copy is.
        for key in reversed({query.line(key).text: key for key in reversed(keys)}.values()):
            label = LABELS.index(example.label) if key in example.evidence or line_labels == 2 else NEUTRAL
            yield Instance(Case(query, (key,)), label, example.evidence, example.id)


def _general_pairs(source: str, line_labels: int) -> Iterator[Instance]:
    """Neutral pairs are not evidence. With two labels they count as entailed, as in the paper."""
    key = LineKey("primary", RESULTS, 0)
    for number, (premise, hypothesis, label) in enumerate(nli_pairs(source)):
        sections = {name: Section(name) for name in SECTIONS}
        sections[RESULTS] = Section(RESULTS, (Line(RESULTS, 0, premise),))
        case = Case(Query(hypothesis, Trial(source, sections)), (key,))
        evidence = frozenset(() if label == NEUTRAL else (key,))
        yield Instance(case, min(label, line_labels - 1), evidence, f"{source} {number}")


def _balanced(instances: list[Instance], most: int | None, chance: random.Random) -> list[Instance]:
    """As many of each label as the rarest has, in their first order."""
    by_label: dict[int, list[int]] = {}
    for number, instance in enumerate(instances):
        by_label.setdefault(instance.label, []).append(number)
    size = min(map(len, by_label.values()), default=0)
    if most and by_label:
        size = min(size, max(1, most // len(by_label)))
    return [instances[n] for n in sorted(n for numbers in by_label.values() for n in chance.sample(numbers, size))]


def _coupled(instances: list[Instance]) -> list[Instance]:
    """Section 5's grouping: a statement's evidence and its other lines take turns, so that they share batches."""
    sides: dict[str, tuple[list[Instance], list[Instance]]] = {}
    for instance in instances:
        sides.setdefault(instance.pair, ([], []))[instance.evidence_labels[0]].append(instance)
    return [
        replace(instance, pair=f"{statement} {number}")
        for statement, both in sides.items()
        for number, couple in enumerate(zip_longest(*both))
        for instance in couple
        if instance
    ]
