"""Measures how far each common word changes a claim when the record's row does not have it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from mgnet_ctr.arithmetic.linking.candidates import Candidates
from mgnet_ctr.arithmetic.linking.cells import RowKind
from mgnet_ctr.arithmetic.linking.clause_view import ClauseView
from mgnet_ctr.arithmetic.linking.row_index import row_index
from mgnet_ctr.statements.claims.clauses import Word, split_claims
from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, Example
from mgnet_ctr.trials.search.wording import concepts, stem

FEWEST_TRIALS = 10
"""A word that confirmed claims on fewer trials left over keeps the full doubt."""
HARMLESS_RATE = 0.4
"""Up to this share of a word's uses may be in claims that fail for other reasons."""
TURNING_RATE = 0.12
"""A word that turned a claim this often, beside the trials on which it did no harm, keeps the full doubt."""
MOST_WORDS_LEFT = 6


def fit_word_doubts(examples: Iterable[Example]) -> dict[str, float]:
    """Among clauses whose figures a marked row explains, counts the words left over by whether they are confirmed."""
    trials: dict[bool, defaultdict[str, set[str]]] = {True: defaultdict(set), False: defaultdict(set)}
    turning: Counter[str] = Counter()
    for example in examples:
        turning.update(_turning_words(example))
        for word in _left_over(example) if example.label != CONTRADICTION else ():
            trials[example.label_of(word.start, word.end) == ENTAILMENT][word.text].add(example.query.primary.id)
    doubts = {}
    for text, confirmed in sorted(trials[True].items()):
        failed = len(trials[False][text]) + 2
        if len(confirmed) >= FEWEST_TRIALS and turning[stem(text)] < max(2, TURNING_RATE * len(confirmed)):
            doubts[text] = round(max(failed / (failed + len(confirmed)) - HARMLESS_RATE, 0) / (1 - HARMLESS_RATE), 2)
    return doubts


def _turning_words(example: Example) -> Iterator[str]:
    """Words that made a claim false or unconfirmed all but alone, as "only" and "per" can."""
    for mark in example.marks or ():
        changed = concepts(example.query.statement[mark.start : mark.end]) ^ concepts(mark.was)
        yield from changed if len(changed) <= (3 if mark.was else 2) and mark.kind != "unknown" else ()


def _left_over(example: Example) -> Iterator[Word]:
    query, sentence = example.query, split_claims(example.query.statement)
    for clause in (each for each in sentence.clauses if each.figures):
        found = Candidates(view := ClauseView(query, sentence, clause, row_index(query)))
        marked = example.evidence or frozenset()
        rows = [
            row
            for row in found.rows
            if row.kind is not RowKind.TEXT
            and found.explained[row]
            and any(cell.lines[0] in marked for cell in row.cells)
        ]
        if all(any(figure in found.explained[row] for row in rows) for figure in found.figures):
            words = view.unexplained(rows)
            yield from words if len(words) <= MOST_WORDS_LEFT else ()
