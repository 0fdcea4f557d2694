"""A small template language, and the word-level helpers that make trial text read as prose."""

import re
from collections.abc import Mapping, Sequence
from random import Random

Slots = Mapping[str, Sequence[str]]
"""Each slot holds one text, or several to choose from."""

_ALTERNATIVES = re.compile(r"\[([^\[\]]*)\]")
_POLARITY = re.compile(r"<([^<>~]*)~([^<>~]*)>")
_SLOT = re.compile(r"\{(\w+)\}")
_COMMON: Slots = {
    "patients": ("patients", "patients", "participants", "participants", "subjects", "individuals"),
    "candidates": ("patients", "patients", "people", "candidates", "individuals", "participants"),
}
_COUNTED = "(?:patient|participant|subject|individual|case|point|day|week|month|year)"
_AGREEMENT = (
    (re.compile(rf"(?<![\w.,-])((?:1|one) (?:more |fewer )?{_COUNTED})s\b"), r"\1"),
    (re.compile(rf"\bthere were (?=(?:[a-z]+ ){{0,3}}(?:1|one) {_COUNTED}\b)"), "there was "),
    (re.compile(rf"\b((?:1|one) {_COUNTED}) were\b"), r"\1 was"),
    (
        re.compile(r"\bevents was (?=(?:more|less) (?:common|frequent)|(?:not )?(?:re\w+ed|observed|seen) in)"),
        "events were ",
    ),
    (re.compile(r"\ba (?=(?:8\d?|11|18)-year|[aeio][a-z]|ECOG)"), "an "),
)
_FILLER_WORDS = (
    "a an the of in on at to by for from with without and or as any all who is are was were be been have has had that "
    "than per their other number percentage percent proportion participants patients subjects mean median change "
    "baseline total rate score history known prior previous current active use disease disorder week month day year "
    "study trial time treatment increased decreased severe serious clinically significant within"
)
_FILLERS = frozenset(_FILLER_WORDS.split())
_SAME_MEANING = {
    "renal": "kidne", "hepat": "liver", "cardi": "heart", "myoca": "heart", "pyrex": "fever", "morta": "death",
    "survi": "death", "died": "death", "malig": "cance", "tumor": "cance", "tumou": "cance", "carci": "cance",
    "neopl": "cance", "lacta": "pregn", "nursi": "pregn", "pulmo": "lung", "aller": "hyper",
}  # fmt: skip


def fill(template: str, rng: Random, slots: Slots, affirm: bool = True) -> str:
    """Resolves `[a|b]` at random, `<yes~no>` by `affirm`, and `{slot}` last, so that trial text is never parsed.

    The draws from `rng` depend only on the template, so one seed gives a true and a false claim the same wording.
    """

    def one_of(options: Sequence[str]) -> str:
        draw = rng.random()
        return options if isinstance(options, str) else options[int(draw * len(options))]

    while "[" in template:
        template = _ALTERNATIVES.sub(lambda match: one_of(tuple(match[1].split("|"))), template)
    chosen = {name: one_of(slots[name] if name in slots else _COMMON[name]) for name in _SLOT.findall(template)}
    template = _POLARITY.sub(lambda match: match[1 if affirm else 2], template)
    return _SLOT.sub(lambda match: chosen[match[1]], template)


def sentence(clause: str) -> str:
    clause = " ".join(clause.split())
    for pattern, mended in _AGREEMENT:
        clause = pattern.sub(mended, clause)
    if "secondary trial" not in clause:
        before, trial, after = clause.partition(" of the primary trial")
        clause = before + trial + after.replace(trial, "")
    first = clause.split()[0]
    return (clause[0].upper() + clause[1:] if first.islower() else clause) + "."


def in_prose(title: str) -> str:
    """Lowercases a title for use inside a sentence, except for acronyms, codes and eponyms."""
    if title.isupper():
        title = re.sub(r"\b[A-Z]{5,}\b", lambda match: match[0].lower(), title)
    return re.sub(
        r"^A(?= [a-z])|\b[A-Z][a-z]+\b(?!['’]s)", lambda match: match[0].lower(), " ".join(title.split())
    ).rstrip(".;, ")


def without_asides(text: str) -> str:
    """Drops abbreviations and footnote marks in brackets."""
    return re.sub(r"\s+\([A-Za-z]?[A-Z][\w-]*\)|\s*\[\w+\]|\s*\*+(?! ?U)|[†®™]", "", text).strip()


def stems(text: str) -> frozenset[str]:
    """Returns the content words of `text`, cut to five letters so that spellings and inflections of a word match."""
    words = re.findall(r"[a-z]{3,}", text.lower())
    cut = (re.sub("[ao]e", "e", word).removesuffix("s")[:5] for word in words if _FILLERS.isdisjoint({word, word[:-1]}))
    return frozenset(_SAME_MEANING.get(stem, stem) for stem in cut)
