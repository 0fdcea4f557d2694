"""Divides a statement into sentences, and sets aside those that only define a term."""

import re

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


def without_asides(statement: str) -> list[str]:
    """The sentences, less those that say nothing of a trial, such as a term's definition."""
    statement = _ACRONYM.sub("the trial", statement)
    sentences = [sentence for sentence in _SENTENCE_END.split(statement) if sentence.strip()]
    return [sentence for sentence in sentences if not _is_aside(sentence)] or sentences[:1]


def _is_aside(sentence: str) -> bool:
    return not _ABOUT_TRIAL.search(sentence) and bool(_DEFINES.search(sentence) or not _REPORTS.search(sentence))
