"""Tells what a paper says of its own trial from what it says of other studies."""

import re

from mgnet_ctr.statements.documents.section_names import PaperPart

_STUDIES = (
    r"(?:stud(?:y|ies)|trials?|reports?|analys[ie]s|series|cohorts?|work|research|data|findings|experience|RCTs?)"
)
_OTHER_STUDY = re.compile(
    r"\bet al\b|\band (?:colleagues|co-?workers)\b|\bmeta-?analys[ie]s\b|\bsystematic review|\bliterature\b"
    r"|\b(?i:previous|prior|earlier|another|recent|published|several|pilot|preclinical|observational|retrospective)"
    rf"(?:ly)? (?!(?:to|or|and|in|of|the|this|our)\b)(?:[\w/-]+,? ){{0,3}}{_STUDIES}\b"
    r"(?! (?:drug|treatment|medication|visit|entry))"
    r"|\b(?i:other) (?:[\w/-]+ ){0,2}(?:studies|trials)\b"
    r"|\b(?:has|have) (?:\w+ )?been (?:\w+ly )?(?:shown|reported|found|demonstrated|observed|associated)\b"
)
_CITATION = re.compile(
    r"(?<![m\dχxrRI−⁻-])(?<!mm)(?<![⁰¹²³⁴⁵⁶⁷⁸⁹])[¹²³⁴⁵⁶⁷⁸⁹]|(?<![\d%] )(?<![\d%])\[\d{1,3}(?: ?[,–-] ?\d{1,3})*\]"
    r"|\[\d{1,3}(?:[,–-]\d{1,3})*\]\.?$|[a-z)%][.,]\d{1,3}(?:[,–-]\d{1,3})*$|[a-z] \(\d{1,2}(?: ?[,–-] ?\d{1,2})*\)\.$"
    r"|\([A-Z][^()\d]{2,60},? (?:19|20)\d\d[a-z]?[;)]"
)
_OWN_STUDY = re.compile(
    r"\b(?:[Ww]e|[Oo]ur)\b|\b(?i:this|the (?:present|current)) (?:[\w-]+ ){0,2}(?:study|trial|analysis|report)\b"
)
_NAMED_TRIAL = re.compile(r"\b([A-Z][A-Za-z]*[A-Z]{2}[\w-]*)\)?(?: [A-Z\d][\w-]*)? (?:study|trial)\b")
_ACRONYM = r"\b(?!NCT|ID\b|URL)([A-Z]{3}[\w-]{0,20})"
_NAME_THEN_ID = (
    re.compile(
        rf"(?:^|[(]|[.,] |\b(?i:the|in|and|of) ){_ACRONYM}(?: study| trial)?[;,]? "
        r"\(?(?:ClinicalTrials\.gov[\w ,:]{0,14})?(NCT\d{8})"
    ),
    re.compile(r"\b[Tt]he ((?:(?!the )[\w/-]+ ){2,4}(?:study|trial)) \((NCT\d{8})"),
)
_ID_THEN_NAME = re.compile(rf"(NCT\d{{8}}) (?:for |\(){_ACRONYM}")
_ARGUED_PARTS = (PaperPart.BACKGROUND, PaperPart.DISCUSSION, PaperPart.CONCLUSION, PaperPart.FRONT, PaperPart.ABSTRACT)


def trial_names(text: str) -> set[str]:
    """Returns the trial acronyms in a text, such as FICTION in "the FICTION trial"."""
    return set(_NAMED_TRIAL.findall(text))


def registered_names(text: str) -> dict[str, str]:
    """Maps each trial name that is written beside an NCT id, in lower case, to that id."""
    pairs = [(name, number) for pattern in _NAME_THEN_ID for name, number in pattern.findall(text)]
    pairs += [(name, number) for number, name in _ID_THEN_NAME.findall(text)]
    return {name.casefold(): number for name, number in pairs}


def is_cited(text: str) -> bool:
    return bool(_CITATION.search(text))


def is_about_own_study(sentence: str, own_names: set[str]) -> bool:
    return bool(_OWN_STUDY.search(sentence)) or any(name in sentence for name in own_names)


def is_about_another_study(sentence: str, part: PaperPart, own_names: set[str]) -> bool:
    """Whether a sentence reports on another study.

    Citations and trial names do not count in the methods and results, where they mean a method or the paper's trial.
    """
    if _OTHER_STUDY.search(sentence):
        return True
    names_another = part in (PaperPart.BACKGROUND, PaperPart.DISCUSSION) and trial_names(sentence) - own_names
    return part in _ARGUED_PARTS and bool(names_another or is_cited(sentence))
