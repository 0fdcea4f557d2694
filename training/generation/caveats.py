"""Generates statements on invented records whose figures carry a caveat, which real records have too seldom.

The caveats are a planned enrolment, a missing value, and a reporting threshold for adverse events.
"""

from collections.abc import Iterator
from random import Random

from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, NOT_ADDRESSED, Example, Query
from mgnet_ctr.trials.library import TrialLibrary

_DRUGS = ("Fablinib", "Mockastat", "Storiglutide", "Notrealumab", "Pretendazole", "Madeupril", "Dreamoxetine")
_CONTROLS = ("Placebo", "Usual Care", "Chemotherapy")
_OUTCOMES = (
    "Overall Survival",
    "Time to Relapse",
    "Duration of Response",
    "Time to First Admission",
    "Time to Healing",
)
_NOT_REACHED = ("Median not reached due to too few events.", "NA: the median was not reached.", "Not reached")
_NOT_COLLECTED = (
    *("Data were not collected.", "Not assessed, because the study ended early.", "No samples were analysed."),
    *("The data were lost.", "This measure was dropped from the protocol, and no data were gathered."),
)
_PEOPLE = ("patients", "participants", "people", "subjects")
_DID_ENROL = (
    *("{n} {people} took part.", "The trial enrolled {n} {people}.", "A total of {n} {people} were randomized."),
    *(
        "In all, {n} {people} were recruited.",
        "The study included {n} {people}.",
        "Of the {n} {people} who enrolled, some had {drug}.",
    ),
)
_WILL_ENROL = ("The trial aims to enrol {n} {people}.", "The target was {n} {people}.", "{n} {people} were planned.")

Labelled = tuple[str, str]


def caveat_examples(records: int, seed: int) -> list[Example]:
    """Invents `records` records, and returns one or two labelled statements on each."""
    chance, library = Random(seed), TrialLibrary()
    examples = []
    for number in range(records):
        record, statements = (_enrolment, _missing_value, _threshold)[number % 3](chance)
        record["protocolSection"]["identificationModule"] = {"nctId": f"NCT9{number:07}"}
        trial = library.get(record)
        examples += [
            Example(f"caveat/{number}/{place}", Query(text[0].upper() + text[1:], trial), label)
            for place, (text, label) in enumerate(statements)
        ]
    return examples


def _enrolment(chance: Random) -> tuple[dict, list[Labelled]]:
    count, is_planned = chance.randint(20, 900), chance.random() < 0.75
    words = {"n": count, "people": chance.choice(_PEOPLE), "drug": chance.choice(_DRUGS).lower()}
    enrolment = {"count": count, "type": "ESTIMATED" if is_planned else "ACTUAL"}
    design = {"enrollmentInfo": enrolment, "studyType": "INTERVENTIONAL", "designInfo": {"allocation": "RANDOMIZED"}}
    did, will = chance.choice(_DID_ENROL[: None if is_planned else -1]), chance.choice(_WILL_ENROL)
    statements = [(did.format(**words), NOT_ADDRESSED if is_planned else ENTAILMENT)]
    if is_planned:
        is_true = chance.random() < 0.6
        planned = will.format(**words | {"n": count if is_true else count + chance.randint(10, 200)})
        statements.append((planned, ENTAILMENT if is_true else CONTRADICTION))
    return {"protocolSection": {"designModule": design}}, statements


def _missing_value(chance: Random) -> tuple[dict, list[Labelled]]:
    drug, control, title = chance.choice(_DRUGS), chance.choice(_CONTROLS), chance.choice(_OUTCOMES)
    is_unreached, other = chance.random() < 0.45, f"{chance.uniform(3, 30):.1f}"
    comment = chance.choice(_NOT_REACHED if is_unreached else _NOT_COLLECTED)
    values = [{"groupId": "0", "value": "NA", "comment": comment}, {"groupId": "1", "value": other}]
    outcome = {"type": "SECONDARY", "title": title, "paramType": "MEDIAN", "unitOfMeasure": "months"}
    classes = {"groups": _groups(drug, control), "classes": [{"categories": [{"measurements": values}]}]}
    name, arm = title.lower(), chance.choice(("with {}", "in the {} arm", "for those on {}")).format(drug.lower())
    unreached = chance.choice(("median {} was not reached {}.", "the median {} had not been reached {}."))
    missing = chance.choice(("no data on {} were collected {}.", "{} was not measured {}."))
    statements = [
        (unreached.format(name, arm), ENTAILMENT if is_unreached else CONTRADICTION),
        (missing.format(name, arm), CONTRADICTION if is_unreached else ENTAILMENT),
    ]
    if not is_unreached and chance.random() < 0.4:
        statements[1] = (f"median {name} was longer {arm} than with {control.lower()}.", NOT_ADDRESSED)
    results = {"outcomeMeasuresModule": {"outcomeMeasures": [outcome | classes]}}
    return {"protocolSection": {}, "resultsSection": results}, statements


def _threshold(chance: Random) -> tuple[dict, list[Labelled]]:
    groups, threshold = _groups(chance.choice(_DRUGS), chance.choice(_CONTROLS)), chance.choice((0, 2, 5, 5, 5))
    size = chance.randint(60, 400)
    counts = [0, 0] if chance.random() < 0.4 else [chance.randint(6, size // 2) for _ in groups]
    for group, count in zip(groups, counts, strict=True):
        group |= {"otherNumAffected": count, "otherNumAtRisk": size, "seriousNumAtRisk": size}
        group["seriousNumAffected"] = chance.randint(0, 12)
    events = {"frequencyThreshold": str(threshold), "eventGroups": groups}
    statements = list(_on_a_floor(chance, groups[0]["title"].lower(), counts[0], size, bool(threshold)))
    return {"protocolSection": {}, "resultsSection": {"adverseEventsModule": events}}, chance.sample(statements, 2)


def _on_a_floor(chance: Random, drug: str, count: int, size: int, is_floor: bool) -> Iterator[Labelled]:
    """Yields statements on a count of events. If `is_floor`, it is a lower bound and cannot confirm upper bounds."""
    unsure, people = NOT_ADDRESSED if is_floor else ENTAILMENT, chance.choice(_PEOPLE)
    event = chance.choice(
        ("a non-serious adverse event", "any non-serious side effect", "adverse events that were not serious")
    )
    above = 5 * (100 * count // size // 5 + chance.randint(1, 3))
    yield f"{chance.choice(('under', 'less than', 'fewer than'))} {above}% of {people} on {drug} had {event}.", unsure
    nobody = chance.choice(("nobody", f"none of the {people}", f"no {people}", f"nobody on {drug}"))
    yield f"{nobody} had {event}.", CONTRADICTION if count else unsure
    if count:
        yield f"at least {count} {people} on {drug} had {event}.", ENTAILMENT
        yield f"no more than {count + chance.randint(0, 9)} {people} on {drug} had {event}.", unsure


def _groups(*titles: str) -> list[dict]:
    return [{"id": str(number), "title": title} for number, title in enumerate(titles)]
