"""Assigns a protocol's headings to sections, and also the sentences that have no heading."""

import re
from typing import NamedTuple

from mgnet_ctr.trials.trial import ADVERSE_EVENTS, ELIGIBILITY, INTERVENTION, RESULTS

LONGEST_HEADING = 100
NUMBERING = re.compile(
    r"(?:(?:section|part) )?(?:\d{1,2}(?:\.\d{1,2})*[.):]?|[IVX]{1,4}[.):]|[A-Z][.)]) +(?:[-–] )?", re.I
)
DECORATION = "#*_=[] "
QUALIFIERS = r"(?:(?:the|study|trial|key|main|major|patient|participant|subject|primary|secondary|summary of) )*"
# A heading with one of these names may have its text on the same line, after a colon.
CLEAR_NAMES = {
    ELIGIBILITY: r"eligibility(?: criteria| requirements)?|(?:(?:in|ex)clusions?(?: criteri(?:a|on))?|entry criteria)",
    INTERVENTION: r"interventions?",
    RESULTS: r"(?:efficacy )?results?|outcomes?(?: measures?| measurements?)?|end ?points?",
    ADVERSE_EVENTS: r"(?:(?:serious|non serious|other|common|treatment (?:emergent|related)) )*"
    r"(?:adverse (?:events?|effects?|reactions?)|side effects?)",
}
OTHER_NAMES = {
    ELIGIBILITY: r"population|participants|selection(?: criteria| of (?:patients|participants|subjects))?"
    r"|who can (?:take part|participate|join)",
    INTERVENTION: r"(?:treatment )?(?:arms|groups)|treatments?(?: plan| regimens?)?|dosing|dosage|administration",
    RESULTS: r"efficacy|findings|baseline characteristics|flow|disposition",
    ADVERSE_EVENTS: r"safety(?: results| data| outcomes)?|tolerability|toxicit(?:y|ies)|harms|s?aes",
}
# These belong to no section, but must end the one before: a protocol's ethics are not exclusion criteria.
GENERAL_NAMES = {
    INTERVENTION: r"background|introduction|rationale|objectives?|aims?|purpose|design|methods|procedures|assessments"
    r"|randomi[sz]ation|blinding|statistic(?:s|al \w+)|sample size|ethics|funding|references|synopsis|abstract",
    RESULTS: r"conclusions?|discussion|limitations",
}

# In the order in which they are tried.
TELLING_WORDS = {
    ELIGIBILITY: re.compile(
        r"\b(?:in)?eligib|\b(?:in|ex)clusion\b|\b(?:were|are|be) excluded if|\bmust\b|\b(?:had|have) to\b"
    ),
    ADVERSE_EVENTS: re.compile(r"\badverse\b|\bside.effect|\btoxicit|\b(?:s|te)?aes?\b|\btolerated\b"),
    RESULTS: re.compile(r"\boutcome|\bend.?point|\bmedian\b|\bmean\b|\bratio\b|\bp ?[=<]|\d ?%|\bsignifican|\bdied\b"),
}


class Heading(NamedTuple):
    section: str
    title: str
    """The heading without its number and Markdown signs."""
    is_general: bool = False
    has_text: bool = False


def undecorated(line: str) -> str:
    text = " ".join(line.replace("**", "").split()).strip(DECORATION)
    number = NUMBERING.match(text)
    return text[number.end() if number else 0 :].strip(DECORATION)


def section_heading(line: str) -> Heading | None:
    """Parses a heading such as "## 4.2 Exclusion criteria" or "Intervention: 10 mg daily". Other lines give None."""
    if re.match(r"\s*[-*+•]\s+\w", line):
        return None
    title, _, rest = undecorated(line).partition(":")
    title, has_text = title.strip(DECORATION + "-."), bool(rest.strip(DECORATION))
    # A numbered line that goes on after its colon is an item of a list.
    if len(title) > LONGEST_HEADING or (has_text and line.lstrip()[:1].isdigit() and not _names_criteria(title)):
        return None
    name = re.sub(r"[-_ ]+", " ", re.sub(r"\((?:\D*|\D+ \d)\)$", "", title)).strip().casefold()
    parts = re.split(r" ?[/&,] ?| and ", name)
    for names in (CLEAR_NAMES,) if has_text else (CLEAR_NAMES, OTHER_NAMES, GENERAL_NAMES):
        section = _section_named(parts[0], names)
        if section and all(_is_known(part) for part in parts[1:]):
            return Heading(section, title, names is GENERAL_NAMES, has_text)
    return None


def section_of_sentence(sentence: str, usual: str | None = None) -> str:
    """Picks a section for a sentence by its keywords. Without any, it returns `usual`, or else Intervention."""
    lowered = sentence.casefold()
    return next((section for section, words in TELLING_WORDS.items() if words.search(lowered)), usual or INTERVENTION)


def _names_criteria(title: str) -> bool:
    return title.casefold().endswith("criteria")


def _section_named(name: str, names: dict[str, str]) -> str | None:
    return next((section for section, known in names.items() if re.fullmatch(f"{QUALIFIERS}(?:{known})", name)), None)


def _is_known(name: str) -> bool:
    return any(_section_named(name, names) for names in (CLEAR_NAMES, OTHER_NAMES, GENERAL_NAMES))
