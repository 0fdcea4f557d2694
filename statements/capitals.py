"""Puts a statement that was typed in capitals into ordinary case, since the verdict member reads case as meaning."""

import re
from collections.abc import Iterable

from mgnet_ctr.trials.recent_trials import kept_for_recent_trials
from mgnet_ctr.trials.trial import Trial

_WORD = re.compile(r"[^\W\d_][^\W_]*")
_SENTENCE_START = re.compile(r"(?:^\W*|[.!?] )[a-z]")


def in_ordinary_case(statement: str, trials: Iterable[Trial]) -> str:
    """Turns "HER2 STATUS AND ECOG WERE RECORDED." into "HER2 status and ECOG were recorded.", of the same length.

    A word keeps its capitals if it has a digit, or if the records write it only as an abbreviation.
    """
    if not statement.isupper() or len(statement.lower()) != len(statement):
        return statement
    spellings = [_abbreviations(trial) for trial in trials]

    def spelt(found: re.Match[str]) -> str:
        word = found[0].lower()
        return next((own[word] for own in spellings if word in own), word if word.isalpha() else found[0])

    return _SENTENCE_START.sub(lambda found: found[0].upper(), _WORD.sub(spelt, statement))


@kept_for_recent_trials
def _abbreviations(trial: Trial) -> dict[str, str]:
    """Maps "ecog" to "ECOG" and "hba1c" to "HbA1c". Text in capitals, such as a heading, says nothing on spelling."""
    texts = {line.text for line in trial.lines() if not line.text.isupper()} | {trial.title}
    words = {word for text in texts for word in _WORD.findall(text)}
    ordinary = {word.lower() for word in words if word[1:] == word[1:].lower()}
    return {word.lower(): word for word in sorted(words) if word.isascii() and word.lower() not in ordinary}
