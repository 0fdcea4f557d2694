"""What a statement says of the people that it describes, and whether it is about entry to a trial at all."""

import re
from typing import Literal

Stance = Literal["admitted", "meets", "excluded", "required"]
"""They may enter, meet one criterion, are kept out, or are the only ones let in."""

_RULE = r"(?:criteri(?:on|a)|requirements?|threshold|cut-?off|rule|range|limits?|window)"
_MAY = r"(?:can|cannot|could|may|would|able to) (?:\w+ ){0,3}"
_ENTER = r"(?:enrol+(?:ed)?|join(?:ed)?|take part|participate|enter(?:ed)?|volunteer|randomi[sz]ed|recruited)\b"
_TOO = r"too (?:old|young|high|low|heavy|light|short|long|large|small)"
_RULED_OUT = r"rul\w+ (?:\w+ ){0,3}out\b"
_MEETS = rf"(?:meets?|met|satisf\w+|pass(?:es|ed)?|within|inside|in|fits?) the (?:\S+ ){{0,4}}{_RULE}"
_STANCES: dict[Stance, str] = {
    "excluded": rf"\b(?:exclud\w+|exclusion\w*|ineligible|barred|bars?|disqualif\w+|{_RULED_OUT}|turned away"
    rf"|ke(?:pt|eps?) (?:\w+ ){{0,2}}out|{_TOO}|outside|fail(?:s|ed)?|prevent\w*|closed to)\b",
    "meets": rf"\b(?:meets?|met|satisf\w+|fulfil\w*|acceptable|enough|sufficient|{_MEETS})\b",
    "required": r"\b(?:must|ha(?:d|ve|s) to|requir(?:ed|es?)|need(?:ed|s)?|necessary|only|minimum|maximum|restricted"
    r"|(?:upper|lower) (?:age )?limit|limited to)\b",
    "admitted": r"\b(?:el[ie]g\w*ble|eliglbe|qualif\w+|allowed|permitted|accept(?:s|ed)?|open to|admitted|included in"
    rf"|{_MAY}(?:{_ENTER}|included|start)|(?:trial|study) (?:enrolled|recruited|included))\b",
}
_DENIED: dict[Stance, Stance] = {"excluded": "meets", "meets": "excluded", "admitted": "excluded"}
_DENIAL = re.compile(rf"\bnot (?:\w+ ){{0,2}}(?:{'|'.join(_STANCES.values())}|{_ENTER})|\bcannot (?:\w+ )?{_ENTER}")
_OF_ENTRY = re.compile(
    r"\b(?:(?:in)?eligib(?!le (?:patients|participants))|exclu[ds](?!ively|e[ds] (?:0|1)\b)|inclusion"
    r"|criteri(?:on|a\.?$)|(?:dis)?qualif|candidates?|requirement|age (?:limit|range)|(?:minimum|maximum) age"
    r"|barred|acceptable|allowed"
    rf"|(?:for|bar|from) (?:entry|enrol)|(?:old|young|high|low) enough|open to|had to|must|{_RULED_OUT}|{_TOO}"
    rf"|{_MEETS}|{_MAY}{_ENTER}|accept(?:s|ed)\b|(?:required|needed) (?:an? |to have|to be)"
    r"|(?:trial|study) (?:only )?(?:enrolled|recruited|included) (?:[a-z]+ ){1,4}(?:aged|older|younger|over|under))"
)
_ONE_RULE = re.compile(
    rf"the (?!(?:\S+ )?(?:entry|inclusion|eligibility|trial|study|enrol+ment|screening)\S* criteria)"
    rf"(?:\S+ ){{1,4}}{_RULE}"
)
_AGE_RULE = re.compile(r"age (?:limit|range|criteri|require|window)|(?:old|young) enough|too (?:old|young)|\w age\W*$")
_OBSCURES = re.compile(
    r"\b(?:fell|fallen|dropped|rose|risen|increased|decreased|declined|improved) (?:by|from)\b"
    r"|\b(?:whose|with an?|has an?|her|his) (?:\S+ ){0,3}(?:mother|father|sister|brother|son|daughter|child|partner)\b"
    r"|^some\b|\bnext year\b|\boutside (?:[a-z]+ ){0,4}\d|^only .*\bexcluded\b"
)
"""The number is a change, another person's, or not that of everyone who is meant."""
_REASON = re.compile(r"\b(?:because of|due to|on (?:account|grounds) of) (?:\S+ ?){1,4}")
_ONE_PERSON = re.compile(r"(?:if )?(?:an?|someone|somebody|anyone|anybody)\b|\w+ (?:is|has)\b")


def speaks_of_entry(text: str) -> bool:
    return bool(_OF_ENTRY.search(text))


def stance_of(text: str, is_denied: bool) -> Stance | None:
    """None where a denial applies to something else, as in "patients who do not smoke"."""
    if _OBSCURES.search(text):
        return None
    stance = next((stance for stance, pattern in _STANCES.items() if re.search(pattern, text)), None)
    if stance == "excluded" and " and " in text and re.search(r"\b(?:eligible|accepted|allowed|must|only)\b", text):
        return None
    if stance and is_denied:
        return _DENIED.get(stance) if _DENIAL.search(text) else None
    return stance


def rule_named(text: str) -> str:
    """The words that pick one criterion, as in "meets the age criterion" and "excluded because of her ECOG"."""
    if re.search(r"\b(?:old|young) enough|\btoo (?:old|young)", text):
        return "age"
    found = _REASON.search(text) or _ONE_RULE.search(text)
    return found[0] if found else ""


def lists_groups(text: str) -> bool:
    """Whether "and" may join two kinds of people, and not two facts about one person."""
    return not _ONE_PERSON.match(text) and bool(
        re.search(r"(?<!between \d)(?<!between \d\d) and |\bas (?:were|are)\b", text)
    )


def sets_a_condition(text: str) -> bool:
    """In "patients over 65 had to have a scan", the number says who, and not what is required."""
    return bool(re.search(r"^(?:(?!must|ha(?:d|ve|s) to)\D)*\d.*\b(?:must|ha(?:d|ve|s) to)\b", text))


def is_about_one_rule(text: str, is_of_age: bool) -> bool:
    """Whether the rest of a person's description is beside the point, as in "... is within the age limits"."""
    return bool(
        _AGE_RULE.search(text) and not re.search(r"years of age\W*$", text) if is_of_age else _ONE_RULE.search(text)
    )
