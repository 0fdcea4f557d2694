"""Rewrites of real statements that keep their label."""

import re
from random import Random

from mgnet_ctr.training.generation.glossary import DEFINITIONS

_SYNONYMS = (
    ("patients", "participants", "individuals", "subjects"),
    ("primary trial", "primary clinical trial", "primary study"),
    ("secondary trial", "secondary clinical trial", "secondary study"),
    ("the trial", "the study", "the clinical trial"),
    ("cohort 1", "cohort one"),
    ("cohort 2", "cohort two"),
    ("are excluded from", "are barred from", "cannot take part in", "are not eligible for", "are ineligible for"),
    ("be eligible for", "qualify for"),
    ("participate in", "take part in"),
    ("were recorded", "were reported", "were documented", "were observed"),
    ("was recorded", "was reported", "was documented", "was observed"),
    ("suffered from", "experienced"),
    ("cases of", "instances of", "occurrences of"),
    ("most common", "most frequent", "most prevalent"),
    ("are administered", "are given"),
    ("is administered", "is given"),
    ("orally", "by mouth"),
    ("twice daily", "twice a day"),
    ("once daily", "once a day"),
    ("higher than", "greater than"),
    ("whereas", "while"),
    ("approximately", "roughly"),
    ("compared to", "compared with", "in comparison with"),
    ("the majority of patients", "most patients"),
    ("percentage of", "proportion of"),
    ("prior to", "before"),
    ("tumor", "tumour"),
    ("diarrhea", "diarrhoea"),
    ("anemia", "anaemia"),
)
# These have other senses too ("while on treatment"), so they can replace a phrase but are never replaced.
_AMBIGUOUS = {
    "while",
    "experienced",
    "before",
    "greater than",
    "by mouth",
    "most patients",
    "the study",
    "proportion of",
}
_ALTERNATIVES = {
    phrase: [other for other in group if other != phrase]
    for group in _SYNONYMS
    for phrase in group
    if phrase not in _AMBIGUOUS
}
_PHRASE = re.compile(
    rf"(?<![\w-])({'|'.join(sorted(_ALTERNATIVES, key=len, reverse=True))})(?![\w'’-])", re.I | re.ASCII
)


def reword(statement: str, rng: Random) -> str:
    """Swaps at least one phrase for a synonym, if the statement has any. A repeated phrase gets the same synonym."""
    phrases = list(dict.fromkeys(phrase.lower() for phrase in _PHRASE.findall(statement)))
    rng.shuffle(phrases)
    swaps = {
        phrase: rng.choice(_ALTERNATIVES[phrase])
        for place, phrase in enumerate(phrases)
        if not place or rng.random() < 0.6
    }

    def swap(match: re.Match[str]) -> str:
        text = swaps.get(match[0].lower(), match[0])
        return text[0].upper() + text[1:] if match[0][0].isupper() else text

    return _PHRASE.sub(swap, statement)


def append_aside(statement: str, rng: Random) -> str:
    """Appends the definition of a term that the statement mentions, or of a random term if it mentions none."""
    spelling = re.sub("[ao]e", "e", statement.lower())
    mentioned = [term for term in DEFINITIONS if re.search(rf"\b{term.lower()}", spelling)]
    term = rng.choice(mentioned or list(DEFINITIONS))
    opening = rng.choice(("{term} is", "The term {term} means", "The term {term} refers to"))
    aside = f"{opening.format(term=term)} {DEFINITIONS[term]}."
    return f"{statement.rstrip('. ')}. {aside[0].upper()}{aside[1:]}"
