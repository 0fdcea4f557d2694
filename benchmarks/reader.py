"""What a second reader gains and costs: python benchmarks/reader.py DATA --reader URL --reader-model NAME"""

import argparse
import random
import time
from dataclasses import replace
from pathlib import Path

from abstracts import MEASURES, abstract_sentences
from answers import Answer, print_table

from mgnet_ctr import load_pipeline
from mgnet_ctr.pipelines.second_reader.second_reading import flagged_claims


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="Holds abstracts/.")
    parser.add_argument("--reader", required=True)
    parser.add_argument("--reader-model", required=True)
    parser.add_argument("--model")
    parser.add_argument("--part", default="study", help="A folder in abstracts/.")
    parser.add_argument("--claims", type=int, help="Draw sentences at random until this many claims are flagged.")
    args = parser.parse_args()
    check = load_pipeline(args.model, rectify="none")
    alone = check.options()
    with_reader = replace(alone, reader=args.reader, reader_model=args.reader_model)
    reader = check.reader(with_reader)

    examples = list(abstract_sentences(args.data / "abstracts" / args.part))
    random.Random(0).shuffle(examples)
    before, flagged, start = [], 0, time.perf_counter()
    for example in examples:
        before.append(Answer(example, check(example.query)))
        flagged += len(flagged_claims(before[-1].result))
        if args.claims and flagged >= args.claims:
            break
    judged = time.perf_counter()
    results = check.review([each.example.query for each in before], [each.result for each in before], with_reader)
    read = time.perf_counter()
    after = [Answer(each.example, result) for each, result in zip(before, results, strict=True)]

    print(f"Model {check.model.version}, reader {args.reader_model}: {len(before)} sentences, {flagged} flagged claims")
    measures = MEASURES | {"Flagged": (lambda answer: answer.result["needs_review"], lambda answer: True)}
    rows = {
        name: [f"{sum(map(select, filter(among, each)))} of {sum(map(among, each))}" for each in (before, after)]
        for name, (select, among) in measures.items()
    }
    rows["Seconds"] = [f"{judged - start:.0f}", f"{read - start:.0f}"]
    print_table("Sentences", ["Alone", "With the reader"], rows)
    print_table("Replies", ["Claims"], {outcome: [str(count)] for outcome, count in reader.outcomes.most_common()})


if __name__ == "__main__":
    main()
