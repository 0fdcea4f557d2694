"""Finds the trial that a document reports, among those that it names."""

import re
from collections import defaultdict

from mgnet_ctr.statements.documents.document import Document
from mgnet_ctr.statements.documents.other_studies import is_about_another_study, is_about_own_study, registered_names
from mgnet_ctr.statements.documents.paper_parts import placed_blocks
from mgnet_ctr.statements.documents.section_names import PaperPart
from mgnet_ctr.statements.documents.sentence_breaks import sentence_spans
from mgnet_ctr.trials.errors import InputError

MOST_CANDIDATES_LISTED = 10
DECLARED, IN_THE_OPENING, REGISTERED, NAMED, CITED = range(5)
"""The ways in which a document can mention a trial, from the strongest sign that it is its own to the weakest."""

_ID = re.compile(r"NCT[-#: ]{0,2}([0-9]{8})(?![0-9])", re.IGNORECASE)
_REGISTRY = re.compile(r"(?i)regist|clinical ?trials\.gov|identifier")
_REGISTRATION = re.compile(
    r"(?i)\b(?:is|was|been) (?:\w+ly )?registered\b|\bregistration\b|\.gov (?:number|identifier)"
)


class UnclearTrialError(InputError):
    """Raised when a document names no trial as its own, or names several."""

    def __init__(self, message: str, candidates: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.candidates = candidates


def reported_trial(document: Document) -> str:
    """Returns the NCT id of the trial that the document reports. Raises `UnclearTrialError` for none or a tie."""
    named: dict[int, list[str]] = defaultdict(list, {DECLARED: list(document.registrations)})
    named[IN_THE_OPENING] += _ids(document.title)
    for block, part, section in placed_blocks(document):
        for start, end in sentence_spans(block.text) if _ID.search(block.text) else ():
            sentence = block.text[start:end]
            named[_standing(sentence, part, section)] += _ids(sentence)
            titled = registered_names(sentence).items() if part is not PaperPart.REFERENCES else ()
            named[NAMED] += [number for name, number in titled if name in document.title.casefold().split()]
    standing, ids = next(((rank, named[rank]) for rank in range(CITED + 1) if named[rank]), (CITED, []))
    candidates = tuple(dict.fromkeys(ids))
    if len(candidates) == 1 and standing != CITED:
        return candidates[0]
    listed = ", ".join(candidates[:MOST_CANDIDATES_LISTED]) + ", ..." * (len(candidates) > MOST_CANDIDATES_LISTED)
    if not candidates:
        problem = "The document names no trial by an NCT id."
    elif standing == CITED:
        problem = f"The document cites {listed}, but names no trial as its own."
    else:
        problem = f"The document names several trials: {listed}."
    raise UnclearTrialError(f"{problem} Say which trial it reports.", candidates)


def _ids(text: str) -> list[str]:
    return [f"NCT{digits}" for digits in _ID.findall(text)]


def _standing(sentence: str, part: PaperPart, section: str) -> int:
    """Ranks how strongly a sentence presents its NCT ids as the paper's own, from DECLARED to CITED."""
    # A citation mark beside an id is most often that of the trial's own protocol.
    if part is PaperPart.REFERENCES or is_about_another_study(sentence, PaperPart.METHODS, set()):
        return CITED
    is_argued = part in (PaperPart.BACKGROUND, PaperPart.DISCUSSION)
    if part is PaperPart.REGISTRATION or (_REGISTRATION.search(sentence) and not is_argued):
        return DECLARED
    if is_argued:
        is_own = is_about_own_study(sentence, set()) or re.search(r"(?i)\b(?:is|was) registered", sentence)
        return NAMED if is_own else CITED
    if part in (PaperPart.ABSTRACT, PaperPart.FRONT) or section.lower().startswith("abstract"):
        return IN_THE_OPENING
    return REGISTERED if _REGISTRY.search(sentence) else NAMED
