"""`mgnet-ctr score`: scores predictions against gold labels."""

import argparse
import json
from collections.abc import Iterator

from mgnet_ctr.evaluate_metrics.measures import Scores
from mgnet_ctr.evaluate_metrics.scoring import name_ids, score_files
from mgnet_ctr_app.printable import say

_TITLES = {"f1": "F1", "ece": "ECE", "three_way_accuracy": "Three-way", "balanced_accuracy": "Balanced acc."}


def run(arguments: argparse.Namespace) -> int:
    report = score_files(arguments.gold, arguments.predictions, arguments.trials)
    if report["extra_ids"]:
        say(f"Left out {name_ids(report['extra_ids'])}, which {arguments.gold} lacks.")
    if arguments.json:
        print(json.dumps(report, indent=2))
    else:
        print("\n\n".join("\n".join(_table(name, scores)) for name, scores in report.items() if name != "extra_ids"))
    return 0


def _table(name: str, scores: Scores) -> Iterator[str]:
    measures = [key for key in scores if key not in ("by_section", "baselines")]
    sections = {f"  {section}": own for section, own in scores["by_section"].items()}
    rows = [[name.capitalize(), *(_TITLES.get(key, key.replace("_", " ").capitalize()) for key in measures)]]
    for title, own in ({"Overall": scores} | sections | scores.get("baselines", {})).items():
        rows.append([title, *(_cell(own[key]) for key in measures)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for title, *cells in rows:
        yield "  ".join([title.ljust(20), *map(str.rjust, cells, widths[1:], strict=False)])


def _cell(value: float | None) -> str:
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
