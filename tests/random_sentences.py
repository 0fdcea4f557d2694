"""A random fictional record, and a sentence that reports one of its rows as a journal would."""

import random
from dataclasses import dataclass

from mgnet_ctr.trials.library import load_trial

ARMS = ("Fictumab", "Placebo")
OUTCOMES = ["Relapse", "Stroke", "Hospitalization", "Remission", "Fracture", "Amputation"]
FORMS = [
    "{name} occurred in {a} of {n} patients ({pa}%) in the fictumab group and in {b} of {m} ({pb}%) in the placebo"
    " group (hazard ratio, {hr}; 95% CI, {low} to {high}; P = {p}).",
    "{name} occurred in {a} ({pa}%) of {n} patients on fictumab versus {b} ({pb}%) of {m} on placebo"
    " (HR {hr} [95% CI {low}–{high}]; p={p}).",
    "{name} occurred in {b}/{m} and {a}/{n} patients in the placebo and fictumab groups, respectively (HR {hr}).",
]


@dataclass
class Written:
    trial: object
    form: str
    values: dict

    def text(self):
        return self.form.format(**self.values)

    def with_one_wrong_figure(self, chance):
        """The sentence, and where the wrong figure starts."""
        key = chance.choice([key for key in self.values if key != "name" and f"{{{key}}}" in self.form])
        decimals = len(self.values[key].partition(".")[2])
        wrong = f"{float(self.values[key]) + chance.randint(3, 6) * 10**-decimals:.{decimals}f}"
        before = self.form.partition(f"{{{key}}}")[0].format(**self.values)
        return self.form.format(**self.values | {key: wrong}), len(before)


def random_sentence(seed):
    chance = random.Random(seed)
    n, m = chance.randint(300, 500), chance.randint(520, 900)
    rows = []
    for name in OUTCOMES:
        a, b, hr = chance.randint(20, 90), chance.randint(100, 250), chance.uniform(0.45, 0.8)
        figures = {"a": a, "b": b, "n": n, "m": m, "pa": f"{100 * a / n:.1f}", "pb": f"{100 * b / m:.1f}"}
        figures |= {"hr": f"{hr:.2f}", "low": f"{hr * 0.8:.2f}", "high": f"{hr * 1.22:.2f}"}
        rows.append({"name": name, "p": f"{chance.uniform(0.002, 0.04):.3f}"} | {k: str(v) for k, v in figures.items()})
    record = {
        "protocolSection": {
            "identificationModule": {"nctId": "NCT99999905", "briefTitle": "FICTIONAL: Random Results"}
        },
        "resultsSection": {"outcomeMeasuresModule": {"outcomeMeasures": list(map(_outcome, rows))}},
    }
    return Written(load_trial(record), chance.choice(FORMS), chance.choice(rows))


def _outcome(row):
    def cells(*keys):
        return [{"groupId": arm, "value": row[key]} for arm, key in zip(ARMS, keys, strict=True)]

    analysis = {"groupIds": list(ARMS), "paramType": "Hazard Ratio (HR)", "paramValue": row["hr"], "pValue": row["p"]}
    return {
        "type": "SECONDARY",
        "title": f"Number of Participants With {row['name']}",
        "paramType": "COUNT_OF_PARTICIPANTS",
        "unitOfMeasure": "Participants",
        "groups": [{"id": arm, "title": arm} for arm in ARMS],
        "denoms": [{"units": "Participants", "counts": cells("n", "m")}],
        "classes": [{"categories": [{"measurements": cells("a", "b")}]}],
        "analyses": [analysis | {"ciPctValue": "95", "ciLowerLimit": row["low"], "ciUpperLimit": row["high"]}],
    }
