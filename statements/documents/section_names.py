"""The parts of a paper, and the headings that open them."""

import re
from enum import Enum, auto

from mgnet_ctr.trials.readers.text_headings import LONGEST_HEADING, undecorated


class PaperPart(Enum):
    FRONT = auto()
    """Everything before the first known heading. In a note or a summary, that is the whole text."""
    ABSTRACT = auto()
    BACKGROUND = auto()
    METHODS = auto()
    PROCEDURE = auto()
    """Statistics and ethics, whose figures are plans and not results."""
    RESULTS = auto()
    DISCUSSION = auto()
    CONCLUSION = auto()
    REGISTRATION = auto()
    BACK = auto()
    REFERENCES = auto()


_NAMES = {
    PaperPart.ABSTRACT: r"(?:structured |graphical )*abstract|summary|synopsis",
    PaperPart.BACKGROUND: r"(?:introduction|background|importance|rationale|context|aims?|objectives?|purpose)"
    r"(?:(?: and |/| & )\w+)?|research in context|evidence before this study|what is (?:already )?known.*",
    PaperPart.METHODS: r"(?:(?:materials?|patients|subjects|participants|(?:research |study )?design)"
    r"(?:,? and |, | & ))*"
    r"(?:methods?|methodology)(?:(?: and |/)(?:materials|design|analysis))?|design, setting,? and participants"
    r"|main outcomes? (?:and )?measures?",
    PaperPart.PROCEDURE: r"(?:statistic(?:s|al)|sample size|power|ethic(?:s|al)|data analys[ie]s)(?: [a-z]+){0,4}",
    PaperPart.RESULTS: r"(?:(?:methods|measurements) and )?(?:main )?(?:results|findings)(?: and discussion)?",
    PaperPart.DISCUSSION: r"discussion|comment|(?:study |strengths and )?limitations(?: of the study)?",
    PaperPart.CONCLUSION: r"conclusions?(?:(?: and |/)\w+)?|interpretation",
    PaperPart.REGISTRATION: r"(?:(?:clinical ?)?trials?(?:\.gov)? |study )?regist(?:ration|ry)(?: number| information)?"
    r"|clinicaltrials\.gov(?: identifier| number)?",
    PaperPart.BACK: r"acknowledge?ments?|(?:sources? of |role of the )?funding(?: sources?| information|/support)?"
    r"|(?:declarations? of )?(?:conflicts? of|competing|duality of) interests?(?: statement)?|declarations?(?: of .*)?"
    r"|disclosures?|contributors|author(?:s|s['’]|['’]s)? (?:contributions?|information|affiliations?|details)"
    r"|affiliations|article information|correspondence|key ?words|copyright|footnotes|data (?:availability|sharing).*"
    r"|(?:electronic )?supp(?:lementa(?:ry|l)|orting) (?:materials?|information)"
    r"|(?:non-?standard |list of )?abbreviations(?: and acronyms)?",
    PaperPart.REFERENCES: r"references?(?: list)?|bibliography|(?:literature|works) cited",
}
_PATTERNS = {part: re.compile(names) for part, names in _NAMES.items()}
_LABEL = re.compile(r"([A-Z][\w ,/&.]{2,45}?) ?(?::|—|(?<=[A-Z]{3})\.(?= )) ?(?=\S)")
_LABEL_OF_METHODS = re.compile(
    r"(?:(?:study |trial )?(?:design|setting|participants|patients|subjects|interventions?|exposures?)"
    r"(?:,? and |, |/)?)+"
    r"|(?:main |primary |and |secondary )*(?:outcome measures?|measurements)"
)
MAIN_PARTS = frozenset(PaperPart) - {PaperPart.PROCEDURE, PaperPart.REGISTRATION, PaperPart.BACK}


def part_named(heading: str) -> PaperPart | None:
    """Returns the part that a heading such as "RESULTS" or "2. Patients and methods" names, or None."""
    if len(heading) > LONGEST_HEADING:
        return None
    name = undecorated(heading).rstrip(":.— ").casefold()
    return next((part for part, names in _PATTERNS.items() if names.fullmatch(name)), None)


def run_in_label(text: str) -> re.Match[str] | None:
    """Matches a label such as "RESULTS: " at the start of a paragraph. The first group is the label's name."""
    label = _LABEL.match(text)
    return label if label and part_labelled(label[1]) else None


def part_labelled(label: str) -> PaperPart | None:
    """Returns the part that an abstract's label names. Unlike in a heading, "Patients" or "Design" means methods."""
    return part_named(label) or (PaperPart.METHODS if _LABEL_OF_METHODS.fullmatch(label.casefold()) else None)
