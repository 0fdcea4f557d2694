"""Draws topics from a trial's eligibility criteria, using only those that clearly admit or exclude a patient."""

import re
from functools import lru_cache
from random import Random
from typing import NamedTuple

from mgnet_ctr.training.generation.phrasing import in_prose, without_asides
from mgnet_ctr.training.generation.scene import Scene
from mgnet_ctr.training.generation.topics import Topic, exactly, yes_or_no
from mgnet_ctr.trials.trial import ELIGIBILITY, Line, Trial

# A double space is where the benchmark's text lost a sign such as ≥.
_QUALIFIED = re.compile(
    r"\b(except\w*|unless|allow\w*|permit\w*|acceptable|(in)?eligible|exclu\w+|if|may|however|other than|but|note"
    r"|following"
    r"|only|either|cohort|part|arm|phase|group|regardless|without|prediction|judg\w+|above|below|criteri\w+"
    r"|for (wom|m)en)\b|[:;]|\. |\S  +\S",
    re.I,
)
_OPENS_OPTIONS = re.compile(r"\b(one|1|any|either|or|allowed|permitted|except\w*|unless|eligible|only)\b.*:$", re.I)
_SUBJECT = re.compile(r"^(?:the |all )?(?:patient|participant|subject|individual)s? ", re.I)
_NOT_A_NOUN_PHRASE = re.compile(
    r"\b(is|are|was|were|be|been|has|have|had|must|should|will|can|cannot|not|no|who|patients?|subjects?|participants?"
    r"|wom[ae]n"
    r"|men|(fe)?males?|aged?|years? old|consent|\w*able to|willing\w*|pregnant|\w*menopausal|recipients?"
    r"|candidates?)\b|^(\w+(ing|ly)|at|in|on|for|and|or|more|less"
    r"|\w*(?<!ict)(?<!roll)(?<!ment)(?<!firm)(?<!reat)(?<!pair)(?<!vanc)(?<!pect)ed|agrees?|meets?|provides?|requires?"
    r"|suitable|na[iï]ve|capable|free|fit|allergic|positive for)\b(?<!cally)|^\W|^\d"
)
_MAY_JOIN = (
    "[{who} <[may be|can be|are] eligible for~are [not eligible|ineligible] for> {trial}"
    "|{who} <[can|may]~[cannot|may not]> [take part in|participate in|enrol in|join|enter] {trial}"
    "|{who} <are not~are> [excluded|barred] from {trial}"
    "|{trial} <[accepts|admits|is open to]~[excludes|does not accept|is closed to]> {who}"
    "|{who} <were~were not> [allowed|permitted] to [take part in|enter] {trial}"
    "|{trial} <did not exclude~excluded> {who}]"
)
_NEEDED = (
    "[{candidates} <[must|need to|have to]~do not [need|have] to> {meet} to [take part in|be eligible for|enter"
    "|qualify for] {trial}"
    "|{trial} <requires~does not require> {candidates} to {meet}"
    "|to [join|enrol in] {trial}, {candidates} <had to~did not have to> {meet}]"
)
_MUST = (
    "[{candidates} must <~not >{meet} to [be eligible for|take part in|join] {trial}"
    "|only {candidates} who <~do not >{meet} [are eligible for|can enter] {trial}]"
)
_LISTED = (
    "[{thing} is an <inclusion~exclusion> criterion [for|in|of] {trial}"
    "|{trial} lists {thing} among its <inclusion~exclusion> criteria]"
)
_LIMIT = re.compile(
    r"([A-Za-z][A-Za-z ]{2,40}?) (?:of )?(>=|≥|>|at least|greater than|=<|<=|≤|<|less than) ?(\d[\d,]*(?:\.\d+)?)"
    r"( ?(?:%|[a-zA-Zµμ]*/[\w^³²]+|(?:x|times) ULN|months|weeks|kg|cm|mmHg))"
)
_ECOG = re.compile(r"(?:ECOG|Zubrod|WHO)\D{0,40}?(?:0 ?(?:-|to|or|–) ?|0, 1,? or |(?:≤|<=|=<) ?)([12])\b(?!,| or)")
_ADULTS = re.compile(
    r"(?:(?:>=|≥|at least) ?(\d\d) years(?! (?:since|from|after))"
    r"|(\d\d) years (?:of age |old )?(?:or|and) (?:older|over))",
    re.I,
)


class _Criterion(NamedTuple):
    line: Line
    verb: str
    """Either "have" or "be"."""
    thing: str
    required: bool
    is_negated: bool


def criterion(scene: Scene, rng: Random) -> Topic | None:
    required = rng.random() < 0.5
    if not (criteria := [found for found in _criteria(scene.trial) if found.required == required]):
        return None
    found = rng.choice(criteria)
    having, lacking = ("with", "without") if found.verb == "have" else ("who are", "who are not")
    frames = [(_MAY_JOIN, having)] * 4 + [(_MAY_JOIN, lacking)] * (found.verb == "have") + [(_NEEDED, "")] * 2
    if found.verb == "have":
        frames += [(_MUST, "")] + [(_LISTED, "")] * (not found.is_negated)
    template, link = rng.choice(frames)
    slots = {
        "who": tuple(
            f"{people} {link} {found.thing}"
            for people in ("patients", "patients", "people", "candidates", "individuals")
        ),
        "meet": f"{found.verb} {found.thing}",
        "thing": found.thing,
        "trial": scene.trial_nouns,
    }
    evidence = scene.cite(ELIGIBILITY, found.line.index)
    return Topic(found.thing, frozenset(), template, slots, evidence, yes_or_no(required != (link == lacking)))


def limit(scene: Scene, rng: Random) -> Topic | None:
    """Draws a topic on whether a patient with a given laboratory value or performance status is eligible."""
    if not (
        lines := [found for found in _plain_lines(scene.trial) if _LIMIT.fullmatch(found[1]) or _ECOG.search(found[1])]
    ):
        return None
    line, text, included = rng.choice(lines)
    above = rng.random() < 0.5
    if found := _LIMIT.fullmatch(text):
        name, bound = in_prose(found[1]), float(found[3].replace(",", ""))
        number = float(f"{bound * (rng.uniform(1.1, 1.5) if above else rng.uniform(0.5, 0.9)):.2g}")
        if (
            _NOT_A_NOUN_PHRASE.search(name)
            or re.search(r"\b(or|with)\b", name)
            or number == bound
            or ("%" in found[4] and number > 100)
        ):
            return None
        meets = above == (found[2] in (">=", "≥", ">", "at least", "greater than"))
        article = "" if name.endswith("s") else "a "
        return _admission(
            scene, line.index, f"with {article}{name} of {number:,.10g}{found[4]}", name, meets == included
        )
    highest = int(_ECOG.findall(text)[0])
    status = rng.randint(highest + 1, 3) if above else rng.randint(0, highest)
    return (
        _admission(scene, line.index, f"with a performance status of {status}", "status", not above)
        if included
        else None
    )


def age(scene: Scene, rng: Random) -> Topic | None:
    youngest, oldest = scene.trial.tables.minimum_age, scene.trial.tables.maximum_age
    ends = [(end.years, end.line, end is oldest) for end in (youngest, oldest) if end]
    if not ends:
        written = ((line, _ADULTS.search(text)) for line, text, included in _plain_lines(scene.trial) if included)
        ends = [
            (int(found[1] or found[2]), line.index, False)
            for line, found in written
            if found and re.search(r"\bage|old", line.text, re.I)
        ]
    if not ends:
        return None
    years, position, is_upper = rng.choice(ends)
    if years < 6 or years != int(years):
        return None
    if rng.random() < 0.35:
        template = (
            "[the minimum age for {trial} [is|was] {n}[| years]"
            "|{candidates} [must|had to] be [at least {n} years old|aged {n} or older] to [join|take part in] {trial}]"
        )
        if is_upper:
            template = (
                "[the [maximum age|upper age limit] for {trial} [is|was] {n}[| years]"
                "|{trial} [accepts|was open to] {candidates} up to the age of {n}]"
            )
        usual = (45, 55, 60, 65, 70, 75, 80, 85) if is_upper else (18, 18, 18, 20, 21, 30, 40, 50, 65)
        # A lower minimum would still be met by everyone, so only stricter limits are plainly wrong.
        wrong = [number for number in usual if (number < years if is_upper else number > years)]
        stances = [exactly(number) for number in (years, *rng.sample(wrong, min(2, len(wrong))))]
        evidence = scene.cite(ELIGIBILITY, position)
        return Topic("age", frozenset(), template, {"trial": scene.trial_nouns}, evidence, stances) if wrong else None
    probe = int(years) + rng.choice((-1, 1)) * rng.randint(1, 5)
    admitted = all(probe <= end if upper else probe >= end for end, _, upper in ends)
    if admitted == ((probe > years) == is_upper):
        return None
    return _admission(scene, position, rng.choice((f"aged {probe}", f"who are {probe} years old")), "age", admitted)


def sex(scene: Scene, rng: Random) -> Topic | None:
    if not (allowed := scene.trial.tables.sex):
        return None
    asked = rng.choice(("female", "male"))
    people = ("women", "female patients", "females") if asked == "female" else ("men", "male patients", "males")
    slots, evidence = {"who": people, "trial": scene.trial_nouns}, scene.cite(ELIGIBILITY, allowed.line)
    return Topic("sex", frozenset(), _MAY_JOIN, slots, evidence, yes_or_no(allowed.admitted in ("all", asked)))


def _admission(scene: Scene, position: int, described: str, matter: str, admitted: bool) -> Topic:
    slots = {
        "who": tuple(f"{people} {described}" for people in ("patients", "people", "candidates")),
        "trial": scene.trial_nouns,
    }
    return Topic(matter, frozenset(), _MAY_JOIN, slots, scene.cite(ELIGIBILITY, position), yes_or_no(admitted))


@lru_cache(maxsize=4096)
def _plain_lines(trial: Trial) -> list[tuple[Line, str, bool]]:
    """Returns (line, text, is_inclusion) for the short criteria that have no exception and are not among options."""
    # An extract's lists are flat, so any line after the start of a list of options may be one of them.
    plain, in_options = [], set()
    for line in trial.lines(ELIGIBILITY):
        top, text = "".join(line.headings[:1]).lower(), without_asides(line.text).rstrip(".;, ")
        if _OPENS_OPTIONS.search(text) or ("inclusion" in top and re.search("exclu|ineligib", text, re.I)):
            in_options.add(top)
        sides = re.findall("inclusion|exclusion", top) or ["inclusion"] * text.startswith("No ")
        nested = len(line.headings) > 1 or (trial.is_extract and top in in_options)
        unfinished = text.endswith((" or", " and", " OR"))
        if (
            len(sides) == 1
            and not (line.is_heading or nested or unfinished or _QUALIFIED.search(text))
            and 0 < len(text.split()) <= 16
        ):
            plain.append((line, text, sides == ["inclusion"]))
    return plain


@lru_cache(maxsize=4096)
def _criteria(trial: Trial) -> list[_Criterion]:
    criteria = []
    for line, text, included in _plain_lines(trial):
        text = in_prose(_SUBJECT.sub("", text))
        if included and (
            negation := re.match(r"no (?!more|less|limit|restrict)|must not (?:have (?!had|been|\w+ed )|(?=be ))", text)
        ):
            text = text[negation.end() :]
        else:
            negation = None
        text = re.sub(r"^(?:who |must )?(?:with|have|has|having|presence of) (?!had |been )", "", text)
        text = re.sub(
            r"^pregnancy(?=$| or (lactation|breast.?feeding)$).*",
            lambda m: m[0].replace("ncy", "nt").replace("tion", "ting"),
            text,
        )
        state = re.fullmatch(
            r"(?:who |must )?(?:are |is |be )?((?:currently )?(?:pregnant|(?:un)?able to|(?:un)?willing|receiving"
            r"|taking)\b.*)",
            text,
        )
        if state and not re.search(r"\b(wom[ae]n|females?|patients?|subjects?|not|is|are|has|have)\b", state[1]):
            criteria.append(_Criterion(line, "be", state[1], included and not negation, bool(negation)))
        elif not _NOT_A_NOUN_PHRASE.search(text.lower()) and len(text) > 4:
            text = re.sub(
                r"^(?:any )?(?=(?:known |prior )?(?:history|diagnosis|life expectancy) of)", "a ", text
            ).removeprefix("any ")
            criteria.append(_Criterion(line, "have", text, included and not negation, bool(negation)))
    return criteria
