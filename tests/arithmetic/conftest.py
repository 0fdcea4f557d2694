"""Fictional trials: the package's two examples, and a record with doses, changes and time points."""

import copy
import json
from pathlib import Path

import pytest

from mgnet_ctr.arithmetic.calculator import calculate, check_clauses
from mgnet_ctr.statements.claims.clauses import split_claims
from mgnet_ctr.statements.query import Query
from mgnet_ctr.trials.library import TrialLibrary

EXAMPLES = Path(__file__).resolve().parents[2] / "api" / "examples"
DOSE_ARMS = {
    "Notrealin 5 mg": "Notrealin 5 mg by mouth twice daily for 12 weeks.",
    "Notrealin 20 mg": "Notrealin 20 mg by mouth twice daily for 12 weeks.",
    "Placebo": "Matching placebo by mouth twice daily for 12 weeks.",
}


def _outcome(title, unit, rows, kind="SECONDARY", statistic="MEAN"):
    ids = [f"OG00{place}" for place in range(len(DOSE_ARMS))]

    def cells(values):
        return [{"groupId": group, "value": str(value)} for group, value in zip(ids, values, strict=True)]

    return {
        "type": kind,
        "title": title,
        "timeFrame": "Baseline, Weeks 4 and 12",
        "paramType": statistic,
        "unitOfMeasure": unit,
        "reportingStatus": "POSTED",
        "groups": [{"id": group, "title": name} for group, name in zip(ids, DOSE_ARMS, strict=True)],
        "denoms": [{"units": "Participants", "counts": cells([40, 40, 40])}],
        "classes": [{"title": label, "categories": [{"measurements": cells(row)}]} for label, row in rows.items()],
    }


def _dose_record():
    arms = [{"label": name, "description": text, "interventionNames": []} for name, text in DOSE_ARMS.items()]
    for arm in arms:
        arm["type"] = "PLACEBO_COMPARATOR" if arm["label"] == "Placebo" else "EXPERIMENTAL"
        arm["interventionNames"] = [f"Drug: {arm['label'].split()[0]}"]
    criteria = (
        "Inclusion Criteria:\n\n* Body mass index above 18 kg/m2 but not exceeding 35 kg/m2\n"
        "* Imaginary Symptom Scale (ISS) score (item 2) of at least 14\n\n"
        "Exclusion Criteria:\n\n* Creatinine over 1.5 mg/dL in men or over 1.3 mg/dL in women"
    )
    outcomes = [
        _outcome(
            "Change From Baseline in Systolic Blood Pressure (SBP)",
            "mmHg",
            {"Week 4": [-3.1, -6.0, 0.5], "Week 12": [-5.5, -11.4, -1.2]},
            "PRIMARY",
        ),
        _outcome(
            "Participants Whose Pain Fell by at Least 30%", "percent", {"": [47.5, 62.5, 27.5]}, statistic="NUMBER"
        ),
        _outcome("Body Weight", "kg", {"Baseline": [81.0, 80.4, 79.9], "Week 12": [80.0, 77.9, 80.6]}),
        _outcome(
            "Number of Participants With a Migraine Attack",
            "Participants",
            {"With an attack": [12, 6, 18], "Without an attack": [28, 34, 22]},
            statistic="COUNT_OF_PARTICIPANTS",
        ),
    ]
    return {
        "protocolSection": {
            "identificationModule": {"nctId": "NCT99999903", "briefTitle": "FICTIONAL: Notrealin in Hypertension"},
            "armsInterventionsModule": {"armGroups": arms},
            "eligibilityModule": {"eligibilityCriteria": criteria, "minimumAge": "21 Years", "sex": "ALL"},
        },
        "resultsSection": {"outcomeMeasuresModule": {"outcomeMeasures": outcomes}},
    }


@pytest.fixture(scope="session")
def trials():
    extract = json.loads((EXAMPLES / "fictional_extract.json").read_text(encoding="utf-8"))
    other = copy.deepcopy(extract) | {"Clinical Trial ID": "NCT99999904"}
    other["Adverse Events"] = ["Adverse Events 1:", "  Total: 9/30 (30.00%)", "  Nausea 6/30 (20.00%)"]
    other["Adverse Events"] += ["  Night sweats 2/30 (6.67%)"]
    other["Results"] = [
        "Outcome Measurement: ",
        "  Progression-free Survival (PFS)",
        "Results 1: ",
        "  Arm/Group Title: Imaginib",
        "  Overall Number of Participants Analyzed: 30",
        "  Median (Full Range)",
        "  Unit of Measure: months  7.5        (2.0 to 19.0)",
    ]
    sources = {"record": EXAMPLES / "fictional_trial.json", "doses": _dose_record(), "extract": extract, "other": other}
    library = TrialLibrary()
    return {name: library.get(source) for name, source in sources.items()}


@pytest.fixture(scope="session")
def work(trials):
    """Gives a statement's calculation."""

    def calculation(statement, primary="record", secondary=None, section=None):
        return calculate(Query(statement, trials[primary], trials.get(secondary), section))

    return calculation


@pytest.fixture(scope="session")
def verdict(work):
    """Gives True, False, or None where the arithmetic abstains."""

    def holds(*arguments, **options):
        calculation = work(*arguments, **options)
        return calculation and calculation.holds

    return holds


@pytest.fixture(scope="session")
def links(trials):
    """Gives each figure's link, by the figure's text."""

    def linked(statement, primary="record", secondary=None, section=None, context=""):
        query = Query(statement, trials[primary], trials.get(secondary), section, context)
        found = (link for check in check_clauses(query, split_claims(statement)) for link in check.links)
        return [(statement[link.figure.start : link.figure.end], link) for link in found]

    return linked


@pytest.fixture(scope="session")
def leaning(links):
    """Gives False if a figure is probably wrong, True if all are probably right, and otherwise None."""

    def side(*arguments, **options):
        found = [link for _, link in links(*arguments, **options)]
        if any(link.wrong > 0.5 for link in found):
            return False
        return True if found and all(link.right > 0.5 for link in found) else None

    return side
