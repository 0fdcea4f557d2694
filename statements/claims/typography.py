"""Normalises journal typography and blanks references. The text keeps its length, so offsets stay valid."""

import re

_SIGNS = str.maketrans("−–—‐‑‒‹›⩽⩾≦≧×∼µ’\u00a0\u2009\u202f", "------<>≤≥≤≥x~μ'   ")
_DECIMAL_MARK = re.compile(r"(?<=\d)[·•∙](?=\d)|(?<=\b0),(?=\d)|(?<=\d),(?=\d\d? ?%)")
_EXHIBIT = r"(?:supplement(?:ary|al) |appendix )?e?(?:tables?|fig(?:ure)?s?\.?|appendix|refs?\.|pp?\.) ?[a-z]?\d+[a-z]?"
_NUMBER_LIST = r"\d{1,3}(?: ?[,-] ?\d{1,3})*"
_REFERENCES = re.compile(
    "|".join(
        (
            # The possessive *+ matters: "figs1" reads in two ways, so backtracking would be exponential.
            rf"[(\[](?:see )?{_EXHIBIT}(?:(?:,|;|,? and|-) ?(?:{_EXHIBIT}|[a-z]?\d+[a-z]?))*+[)\]]",
            rf"(?:\b(?:see|(?:as )?shown in|in) |; )?\b{_EXHIBIT}\b",
            rf"(?<![\d%] )(?<![\d%])\[{_NUMBER_LIST}\]|\[{_NUMBER_LIST}\](?=\.?$)(?<!\d \[\d\])(?<!\d \[\d\d\])",
            # A raised citation number, pasted as plain digits.
            rf"(?:(?<=[a-z)/][a-z)][.,;])|(?<=%\.)){_NUMBER_LIST}(?= |$)",
            r"(?<![m\d])[⁰¹²³⁴⁵⁶⁷⁸⁹]+(?:[,-][⁰¹²³⁴⁵⁶⁷⁸⁹]+)*(?<!0⁹)",
            r"\([^()\d]{2,60}(?:et al\.?,?|[a-z],) (?:19|20)\d\d[a-z]?\)|(?<=et al\.),? \(?(?:19|20)\d\d\)?",
            # PubMed writes a unit's exponent in brackets: "min(-1)", "mm(3)". The unit "m(2)" is read whole.
            r"(?<=[a-z])\(-[1-9]\)|(?<=[cm]m)\([23]\)",
            r"https?://\S+|\bwww\.\S+|\bdoi: ?\S+",
            r"(?:\b(?:this|the) (?:trial|study) (?:is|was) (?=registered))?"
            r"(?:\b(?:clinical ?trials\.gov|unique|registration|registered|number|identifier|no\.|with|at)[ ,:]*){0,5}"
            r"\b(?:(?:nct|isrctn|actrn) ?\d{6,}|(?:eudract[a-z ,:]{0,10})?\d{4}-\d{6}-\d\d)",
        )
    )
)
_SECTION_LABEL = re.compile(
    r"(?:(?:background|introduction|importance|context|objectives?|aims?|purpose|methods?|design|settings?|participants"
    r"|interventions?|main|outcomes|measures|results|findings|conclusions?|interpretation|relevance|research|and)"
    r"[ ,/]*){1,5}: "
)


def plain(text: str) -> str:
    """Lowers the case and normalises signs and decimal points: "P‹0·01" becomes "p<0.01"."""
    lowered = text.lower()
    if len(lowered) != len(text):
        lowered = "".join(character.lower()[0] for character in text)
    return plain_signs(lowered)


def plain_signs(text: str) -> str:
    return _DECIMAL_MARK.sub(".", text.translate(_SIGNS))


def without_references(plain_text: str) -> str:
    """Blanks what is not data: "(table 2)", citation marks, registration numbers, and an abstract's "results:"."""
    label = _SECTION_LABEL.match(plain_text)
    start = label.end() if label else 0
    return " " * start + _REFERENCES.sub(lambda found: " " * len(found[0]), plain_text[start:])
