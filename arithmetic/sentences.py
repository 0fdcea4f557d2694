"""Divides a statement into sentences and whole claims, and sets aside sentences that only define a term."""

import re
from collections.abc import Sequence

from mgnet_ctr.arithmetic.stances import speaks_of_entry

_SENTENCE_END = re.compile(
    r"(?<!\bvs)(?<!\bapprox)(?<!\be\.g)(?<!\bi\.e)[.!?]+\s+(?!than\b)"
    r"|(?<=\btrial)\s+(?=[A-Z][a-z]* .{0,80}\b(?:is|are|refers|means)\b)"
)
_NAME = r"[A-Z][A-Z-]{3,}(?:[ -]\d)?"
_ACRONYM = re.compile(
    rf"^{_NAME}(?= (?:enrol|recruit|randomi|includ))|(?<=part in ){_NAME}|(?<=enrolled in ){_NAME}(?=\.)"
)
_DEFINES = re.compile(r"\b(?:(?:is|are) (?!more|less|higher|lower|not)|refers? to|means|characteri[sz]ed|defined)")
_REPORTS = re.compile(
    r"\d|\b(?:affected|occurred|reached|experienced|received|lasted|fell|rose|enrolled|placebo|nobody|than|no \w+s"
    r"|(?:more|less) (?:common|frequent|likely|often))\b",
    re.IGNORECASE,
)
_ABOUT_TRIAL = re.compile(
    r"\b(?:(?:primary|secondary|this|the) (?:clinical )?(?:trial|study)|(?:cohort|arm|group) \d|placebo (?:arm|group)"
    r"|was|were|had|did|died|eligible|excluded|however|\d+%? (?:of )?(?:patient|participant)s?)\b",
    re.IGNORECASE,
)
_IS_PARTICULAR = re.compile(
    r"^the (?:\S+ ){1,2}(?:trial|study|arm|group)\b|^the (?!term)(?:\S+ ){1,3}(?:is|are) (?!an? |the )"
    r"|\b(?:both|between) (?:groups|arms)\b|\btook part\b|\b(?:is|are) \d",
    re.IGNORECASE,
)
# A definition has participles, as in "a drug used to treat pain", but no past tense with an object.
_TELLS = re.compile(
    r"^(?:\S+ ){1,4}(?:\w+ed|took|got) (?!(?:by|in|to|for|with|from|as|on|of|at|into|when|through)\b)"
    r"|\b(?:could|would|must)\b"
)
_JOINT = re.compile(r";\s*|,? (?:and|but|while|whereas|although|however),? ")
_AUXILIARY = r"(?:was|were|is|are|had|has|have|did|do|does|could|would|may|can|cannot|must|will|should)\b"
_FINITE = re.compile(
    rf"\b(?:{_AUXILIARY}|(?:meets?|met|fails?|falls?|passes|fell|rose|took|got|(?<!-)(?!aged)\w+ed)\b)"
)
_LEANS = re.compile(rf"(?:{_AUXILIARY}|(?:who|whose|which|that|with|then|also|not)\b)")
_DESCRIBES = re.compile(rf"\b(?:who|whose|if)\b|^(?!.*\b{_AUXILIARY}).*\b(?:with|aged)\b", re.IGNORECASE)


def without_asides(statement: str) -> list[str]:
    """The sentences, less those that say nothing of a trial, such as a term's definition."""
    statement = _ACRONYM.sub("the trial", statement)
    sentences = [sentence for sentence in _SENTENCE_END.split(statement) if sentence.strip()]
    return [sentence for sentence in sentences if not _is_aside(sentence)] or sentences[:1]


def _is_aside(sentence: str) -> bool:
    if _ABOUT_TRIAL.search(sentence) or _IS_PARTICULAR.search(sentence) or speaks_of_entry(sentence.lower()):
        return False
    return bool(_DEFINES.search(sentence)) or not (_REPORTS.search(sentence) or _TELLS.search(sentence))


def whole_claims(sentences: Sequence[str]) -> list[str]:
    """The sentences, divided wherever both sides of a conjunction have a subject and a verb."""
    claims = []
    for sentence in sentences:
        start = 0
        for joint in _JOINT.finditer(sentence):
            left, right = sentence[start : joint.start()], sentence[joint.end() :]
            # In "a patient treated with X and an ECOG of 1 could enrol", the first half only describes a person.
            describes = joint[0] == " and " and _DESCRIBES.search(left) and not speaks_of_entry(left.lower())
            if _FINITE.search(left) and _FINITE.search(right) and not _LEANS.match(right) and not describes:
                claims.append(left)
                start = joint.end()
        claims.append(sentence[start:])
    return claims
