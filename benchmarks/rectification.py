"""Whether the default rectification does its job and no harm: python benchmarks/rectification.py DEV_JSON"""

import argparse
import random

from answers import print_table

from mgnet_ctr import SHIPPED_MODEL, CtrEntailmentPipeline, Trial, load_pipeline
from mgnet_ctr.statements.labelled import read_examples
from mgnet_ctr.statements.query import ENTAILMENT, Query
from mgnet_ctr.trials.trial import ADVERSE_EVENTS

WORDINGS = (
    "{count} patients in cohort 1 of the primary trial suffered from {event}.",
    "There were {count} cases of {event} in the first cohort of the primary trial.",
    "The primary trial recorded {event} in {count} of its cohort 1 participants.",
)
ROWS_TOGETHER = 4


def event_counts(trial: Trial) -> list[tuple[str, int]]:
    rows = (row for row in trial.tables.events.rows if row.term)
    return [(str(row.term), each.affected) for row in rows for each in row.counts if each.group == 0 and each.affected]


def entailed(check: CtrEntailmentPipeline, groups: list[list[Query]]) -> tuple[list[list[bool]], list[list[bool]]]:
    """For each group, asked together, which statements are entailed before rectification and after."""
    before = [check(group, rectify="none", binary=True) for group in groups]
    after = [check.rectify(group, results, "logic") for group, results in zip(groups, before, strict=True)]
    return tuple([[each["label"] == ENTAILMENT for each in group] for group in side] for side in (before, after))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", help="A file of NLI4CT on whose trials the model was not trained.")
    parser.add_argument("--model", default=SHIPPED_MODEL)
    parser.add_argument("--trials", type=int, default=40, help="How many of its trials to use.")
    args = parser.parse_args()
    trials = dict.fromkeys(example.query.primary for example in read_examples(args.gold))
    chosen = [trial for trial in trials if len(event_counts(trial)) >= ROWS_TOGETHER][: args.trials]
    chance = random.Random(0)
    rivals, tables = [], []
    for trial in chosen:
        wording = chance.choice(WORDINGS)
        rows = chance.sample(event_counts(trial), ROWS_TOGETHER)
        event, count = rows[0]
        for groups, claims in ((rivals, [rows[0], (event, count + chance.randint(1, 3))]), (tables, rows)):
            groups.append([Query(wording.format(event=e, count=n), trial, section=ADVERSE_EVENTS) for e, n in claims])

    check = load_pipeline(args.model)
    measured = {}
    for name, uses_arithmetic in (("As shipped", True), ("With the arithmetic switched off", False)):
        check.model.config.uses_arithmetic = uses_arithmetic
        both = [f"{sum(map(all, side))} of {len(rivals)}" for side in entailed(check, rivals)]
        before, after = ([verdict for group in side for verdict in group] for side in entailed(check, tables))
        spoilt = sum(old and not new for old, new in zip(before, after, strict=True))
        measured[name] = [*both, f"{spoilt} of {sum(before)}"]
    columns = ["Rival counts both entailed, before", "After", "Right verdicts on different rows turned wrong"]
    print_table("Rectification", columns, measured)


if __name__ == "__main__":
    main()
