"""Idioms rewritten into the few wordings that the grammar reads. Each works on normalised text."""

import re
from collections.abc import Callable

TRIAL = r"(?:clinical |research )?(?:trials?|study|studies)"
ARM = r"(?:cohort|arm|group|intervention)"
_PEOPLE = r"(?:patient|participant|subject|individual|people|person|women|woman|men|child|volunteer|adult|those|infant)"
OF_PEOPLE = rf"(?= (?:of )?(?:the )?(?:(?!of |in |for |among )[\w-]+ ){{0,3}}?{_PEOPLE})"
_TIME = r"(?:minute|hour|day|week|month|year)"
_LIST = r"\d{1,4}(?:(?:,? and |, ?| ?- ?| to | through )\d{1,4}\b(?![%/]|\.\d)){1,12}"
_INFLAMMATIONS = {
    "esophagus": "esophagitis",
    "oesophagus": "esophagitis",
    "liver": "hepatitis",
    "colon": "colitis",
    "stomach": "gastritis",
    "lungs": "pneumonitis",
    "appendix": "appendicitis",
    "bladder": "cystitis",
    "gallbladder": "cholecystitis",
    "throat": "pharyngitis",
}
_COMPARATIVE = r"(?:older|younger|longer|shorter|earlier|sooner|more|less|higher|lower)"


def _each_time(found: re.Match[str]) -> str:
    """Turns "weeks 4, 8" into "week 4, week 8"."""
    return re.sub(r"\d+", lambda number: f"{found['unit']} {number[0]}", found["list"].replace("-", " to "))


_TRIALS_AND_ARMS = (
    (r"\b(primary|secondary) (?:clinical )?(?:experiment|investigation|research(?! trial| study))\b", r"\1 trial"),
    (rf"\b(?:main|initial|principal|chief|first) {TRIAL}\b(?! drug| visit| day| dose|:)", "primary trial"),
    (rf"\b(?:second|subsequent) {TRIAL}\b(?! drug| visit| day| dose)", "secondary trial"),
    (rf"\b(primary|secondary) (and|or|nor) (?:the )?(primary|secondary) {TRIAL}", r"\1 trial \2 \3 trial"),
    (rf"\b(?:both|each|the 2)(?: of the)?(?: 2)? {TRIAL}", "both primary trial and secondary trial"),
    (rf"\b(n?either)(?: of the)?(?: 2)? {TRIAL}(?! arm| group| cohort)", r"\1 primary trial or secondary trial"),
    (r"\bcohort(?=\d)", "cohort "),
    (rf"\b(?:patient|study|treatment) (?={ARM}s?\b)(?<!the treatment )", ""),
    (
        rf"\b{ARM}(s)? ([1-9a-d]) (and|or) ([1-9b-d])\b(?![%/]|\.\d|(?(1)%| (?:{_PEOPLE}|cases?|in\b)))",
        r"cohort \2 \3 cohort \4",
    ),
    (rf"\b(?:first|1st) {ARM}\b", "cohort 1"),
    (rf"\b(?:second|2nd) {ARM}\b", "cohort 2"),
    (rf"\b(?:the|all) [2-9] (?=(?:treatment |study |dose )?(?:{ARM}|dose)s)", "all "),
    (
        rf"\b(both|each|either|all|every) (?:doses?|dose (?:levels?|{ARM}s?)|treatments|regimens|drugs?|routes?)\b",
        r"\1 arm",
    ),
    (r"\b(?:(low|high)(?:er|est)?)[ -](?=(?:[\w-]+ )?(?:dose|dosage)\b(?! of \d))", r"\1 "),
    (r"\b(?:top|largest|biggest)(?= (?:[\w-]+ )?dose\b)", "high"),
    (r"\bsmallest(?= (?:[\w-]+ )?dose\b)", "low"),
    (r"\b(?:any |all |the |either )?(?:the )?other (?:[2-9] )?(?:arm|group|cohort|dose|treatment)s?\b", "the rest"),
    (r"\bthe others?(?=[.,]|$)|(?<=than )without it\b", "the rest"),
    (r"\b(?<![.-])([\d.]{1,8}) (and|or) (?=[\d.]{1,8} ?(m?c?g(?:/kg)?) (?:doses|groups|arms))", r"\1 \3 \2 "),
    (r"\bdummy\b", "placebo"),
    (r"(?<!stage )(?<!grade )(?<!class )(?<!phase )(?<!type )(?<!arm )(?<![-/])\biv\b", "intravenous"),
    (r"\ban earlier\b|^earlier\b", "prior"),
)
_TIMES = (
    (rf"\b(?P<unit>{_TIME})s (?P<list>{_LIST})", _each_time),
    (rf"(?<=at )(?P<list>{_LIST}) (?P<unit>{_TIME})s", _each_time),
    (rf"\ba ({_TIME})(?= on\b(?! average)| later| after| {_COMPARATIVE})", r"1 \1"),
    (rf"(?<!at )(?<!than )(?<!within )\b(\d+ {_TIME}s?) (?:on(?=,)|later\b|(?=after|post))", r"at \1 "),
    (
        r"\bbefore (?:treatment|dosing|the (?:study|trial|intervention))|\bpre-?treatment\b|\binitially\b"
        r"|\bat (?:the )?(?:(?:study|trial) )?(?:start|outset|beginning|entry)(?: of the (?:study|trial))?\b(?! of)",
        "at baseline",
    ),
    (
        r"\b(?:started|began)(?: (?:out|off|the (?:study|trial)))? with(?= an? (?:mean|median|average))",
        "at baseline had",
    ),
    (r"\b(?:during|throughout|over the course of) (?:the )?(?:follow-up|study period|trial period)(?=[.,]|$)", ""),
)
_MEASURES = (
    (r"\bnon[ -]?serious\b|\bnot serious\b", "nonserious"),
    (r"\ball[ -]causes?\b|\b(?:from|of|due to) any cause\b", "allcause"),
    (r"\bleast[ -]squares?\b", "ls"),
    (r"\b(?:took|take|taking) part\b|\bparticipated\b|\bjoined\b|\b(?:sample|cohort) sizes?\b", "enrolled"),
    (r"\b(?:did not (?:complete|finish)|dropped out(?: of)?|drop-?outs?)\b", "not completed"),
    (r"\bfinished\b", "completed"),
    (r"\bresponded\b|\bresponders?\b", "response"),
    (r"\bon average\b|\baveraged\b", "mean"),
    (r"\b(?:went|gone|go|goes|came|come|was|were) down\b|\bdown(?= by)", "decreased"),
    (r"\b(?:went|gone|go|goes|was|were) up\b(?! to)|\bup(?= by)", "increased"),
    (r"\b(?:an? )?(?:increase|rise) in (?=[a-z])", "increased "),
    (
        r"\b(?:study )?(?:treatment|drug)[ -]related\b|\brelated to (?:the )?(?:study )?(?:treatment|drug)\b",
        "drugrelated",
    ),
    (
        r"\b(?:complete(?: response)?(?: \(cr\))?|cr) or (?:partial response(?: \(pr\))?|pr\b)",
        "objective response",
    ),
    (rf"\binflammation of the ({'|'.join(_INFLAMMATIONS)})\b", lambda found: _INFLAMMATIONS[found[1]]),
    (
        r"\b(?:(?:abnormally )?low (?:numbers?|levels?|counts?) of|deficiency of|shortage of) "
        r"(platelet|neutrophil|lymphocyte|white blood cell|red blood cell|potassium|sodium|calcium)s?"
        r"(?: in the blood)?",
        lambda found: f"low {found[1]}{' count' * found[1].endswith('cell')}",
    ),
    (r"\b(hemoglobin|haemoglobin|platelet|neutrophil) levels\b", r"\1"),
    (r"\blost to follow[ -]?up\b", "losttofollowup"),
    (r"\b(?:treated|medication|treatment|therapy) for (?=[a-z])(?!up to|about|at least|more|less|the|an? )", "remedy "),
    (r"\b(same|equal|similar)(?: in)? size\b", r"\1 enrolled"),
    (r"\bas (?:high|great|large|big)\b", "as much"),
    (r"\bvein thromb", "venous thromb"),
    (r"\bhalved\b", "decreased 50%"),
)
_LOGIC = (
    (r", an? (?:[a-z-]+ ){0,3}(?:condition|disorder|disease|complication)\b[^,.;\d]{0,120}(?=[,.;]|$)", ""),
    (rf"^(?:unlike|in contrast to) (the \w+ {TRIAL}),? (.*\b(?:not?|none)\b.*?)[. ]*$", r"\2, whereas \1 did"),
    (r"\bcan't\b", "cannot"),
    (r"n['’]t\b", " not"),
    (r"\bmore \w+ than (?:any|every|all) other(?= (?:[\w-]+ )?(?:adverse|side eff|event|s?aes?\b))", "most common"),
    (r"\bfailed to\b|\b(?:narrowly )?missed(?= (?:statistical )?significance)", "did not"),
    (r" at the (?:5%|0\.05) level", ""),
    (r"\bnon-?significant", "not significant"),
    (r"\bwhether or not\b", "regardless of"),
    (r"\bas ?well as\b", "and"),
    (r"\b(?:when )?(?:compared|in comparison|relative|as opposed) (?:to|with)\b", "versus"),
    (r"\b(?:in|by) (?:comparison|contrast)\b(?! to| with)|\bon the other hand\b|\bconversely\b", "whereas"),
    (r"\b(?:almost|nearly|virtually|roughly|about|essentially|much) (?:identical|the same|equal(?:ly)?)\b", "similar"),
    (r"\b(?:further|farther)\b(?=.* than)", "more"),
    (r"\babove(?= that| those| placebo)", "higher than"),
    (r"\bbelow(?= that| those| placebo)", "lower than"),
    (r"\b(?:outperformed|beat|(?:was|were) superior to)\b", "better than"),
    (r"\b(?:was|were) inferior to\b", "worse than"),
    (r"\b(?:exceeded|exceeds|outnumbered)\b(?! (?:about |a )?[-≈\d])", "more than"),
)
_AMOUNTS = (
    (r"\bof all(?= (?:the )?(?:[\w-]+ ){0,2}(?:patient|participant|subject|wom|child))", "of"),
    (r"\b(?:an? |the )(less|more|fewer|greater) than (?:an? )?(?=\d)|\b(less|more) than an? (?=\d)", r"\1\2 than "),
    (r"\bin all(?=[,.]|$)|\bas a whole\b", "in total"),
    (r"\b(?:at least 1|1 or more|≥ ?1|>= ?1)(?= (?:[\w-]+ ){0,3}(?:adverse|s?aes?\b|teaes?\b|side eff))", "an"),
    (rf"(?<!the )(?<!at )\bmost(?! common| freq| often){OF_PEOPLE}|\b(?:the |a )?(?:vast )?majority\b", "> 50%"),
    (r"\b(?:the |a )?minority\b", "< 50%"),
    (r"\b(?:nearly|almost|virtually) (?:all|every(?:one)?)\b", "nearly 100%"),
    (rf"\b(?:several|multiple|a multitude of)(?= (?:\w+ )?(?:{_PEOPLE}|case|instance|incident|occurr))", "> 1"),
    (
        r"(?:(?<=than )|(?<=occurred )|(?<=least )|(?<=only )|(?<=recorded ))once\b(?! a | daily| weekly| every)",
        "1 case",
    ),
    (r"(?:(?<=than )|(?<=occurred )|(?<=least ))twice\b(?! a | as | daily| weekly)", "2 cases"),
)
_REWRITES: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (re.compile(pattern), replacement)  # type: ignore[misc]
    for pattern, replacement in (*_LOGIC, *_TRIALS_AND_ARMS, *_TIMES, *_MEASURES, *_AMOUNTS)
]


def rewritten(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text
