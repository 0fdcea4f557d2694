"""Estimates each common word's doubt: how likely a claim is to be unconfirmed if its table row lacks that word."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from mgnet_ctr.arithmetic.linking.candidates import Candidates
from mgnet_ctr.arithmetic.linking.cells import RowKind
from mgnet_ctr.arithmetic.linking.clause_view import ClauseView
from mgnet_ctr.arithmetic.linking.rows.row_index import row_index
from mgnet_ctr.statements.claims.clauses import Word, split_claims
from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, Example
from mgnet_ctr.trials.search.wording import concepts, stem

FEWEST_TRIALS = 10
"""A word keeps the full doubt unless it is unmatched in confirmed claims on at least this many trials."""
HARMLESS_RATE = 0.4
"""Up to this share of a word's uses may be in claims that fail for other reasons."""
TURNING_RATE = 0.12
"""A word keeps the full doubt if it changed labels this often, relative to the trials where it was harmless."""
MOST_WORDS_LEFT = 6


def fit_word_doubts(examples: Iterable[Example]) -> dict[str, float]:
    """Returns a doubt from 0 to 1 for each common word.

    It takes the clauses whose figures all match a gold row, and counts the trials on which each word that the row lacks
    is confirmed or not.
    """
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
    """Yields words that changed a claim's label almost on their own, as "only" and "per" can."""
    for mark in example.marks or ():
        changed = concepts(example.query.statement[mark.start : mark.end]) ^ concepts(mark.was)
        yield from changed if len(changed) <= (3 if mark.was else 2) and mark.kind != "unknown" else ()


def _left_over(example: Example) -> Iterator[Word]:
    """Yields the words that the gold rows lack, in clauses whose figures those rows all explain."""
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
