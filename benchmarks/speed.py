"""Speed as ratios from one run, with peak memory: python benchmarks/speed.py DATA. Run it on idle cores."""

import argparse
from pathlib import Path

from answers import print_table
from speed_of_commands import formats, help_against_import, loading, web_page
from speed_of_members import members_sharing_layers, mgnet_against_literal, training_against_literal
from speed_of_pipeline import abstracts_against_bart, growth, longer_paper, one_record, pipeline_against_bart
from stopwatch import Setting, apart

RACES = {
    "pipeline": pipeline_against_bart,
    "abstracts": abstracts_against_bart,
    "paper": longer_paper,
    "mgnet": mgnet_against_literal,
    "training": training_against_literal,
    "sharing": members_sharing_layers,
    "record": one_record,
    "growth": growth,
    "help": help_against_import,
    "loading": loading,
    "formats": formats,
    "page": web_page,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="Holds nli4ct/, abstracts/ and registry/v2/.")
    parser.add_argument("--statements", type=int, default=200, help="Fewer make a quicker run.")
    parser.add_argument("--only", nargs="+", choices=RACES, default=list(RACES))
    args = parser.parse_args()
    rows = {}
    for name in args.only:
        for first, second in apart(RACES[name], Setting(args.data, args.statements)):
            rows[first.work] = [str(first), second.work, str(second), f"{second.seconds / first.seconds:.1f}"]
    print_table("Work", ["Time, peak memory", "Beside", "Time, peak memory", "Ratio of the times"], rows)


if __name__ == "__main__":
    main()
