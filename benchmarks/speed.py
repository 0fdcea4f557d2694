"""Speed as ratios from one run, with peak memory: python benchmarks/speed.py DATA. Run it on idle cores."""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from answers import print_table
from speed_of_members import members_sharing_layers, mgnet_against_literal
from speed_of_pipeline import growth, help_against_import, one_record, pipeline_against_bart
from stopwatch import Setting

RACES = {
    "pipeline": pipeline_against_bart,
    "mgnet": mgnet_against_literal,
    "sharing": members_sharing_layers,
    "record": one_record,
    "growth": growth,
    "help": help_against_import,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="Holds nli4ct/ and registry/v2/.")
    parser.add_argument("--statements", type=int, default=200, help="Fewer make a quicker run.")
    parser.add_argument("--only", nargs="+", choices=RACES, default=list(RACES))
    args = parser.parse_args()
    rows = {}
    # A process for each race, so that none inherits another's memory.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in args.only:
            for first, second in pool.submit(RACES[name], Setting(args.data, args.statements)).result():
                rows[first.work] = [str(first), second.work, str(second), f"{second.seconds / first.seconds:.1f}"]
    print_table("Work", ["Time, peak memory", "Beside", "Time, peak memory", "Ratio of the times"], rows)


if __name__ == "__main__":
    main()
