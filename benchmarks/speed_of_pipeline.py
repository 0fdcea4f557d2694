"""Races of the shipped pipeline. Models are loaded and warmed up before the clock starts."""

import gc
import json
from dataclasses import replace
from pathlib import Path

import torch
from abstracts import abstract_sentences
from bart import BART_NAME, time_bart, with_nearest_lines
from stopwatch import Race, Setting, timed

from mgnet_ctr import EXAMPLE_TRIAL, CtrEntailmentPipeline, load_pipeline, load_trial
from mgnet_ctr.modeling_mgnet.backends.backbones import fastest_precision
from mgnet_ctr.training.generation.generate import generate_examples
from mgnet_ctr_app.sources import EXAMPLE_PAPER

EXAMPLE_EXTRACT = EXAMPLE_TRIAL.with_name("fictional_extract.json")
BATCH_SIZES = (1, 4)
ON_ANY_TRIAL = (
    "Pregnant women could take part.",
    "The trial compared an oral drug with placebo.",
    "The primary outcome improved more in the treatment group than in the control group.",
    "Serious infections were the main safety concern.",
    "Fewer than 5% of the patients had nausea.",
)


def warm_pipeline() -> CtrEntailmentPipeline:
    check = load_pipeline()
    check([{"statement": text, "primary": EXAMPLE_TRIAL} for text in (*ON_ANY_TRIAL, "Pregnant women were excluded.")])
    return check


def records_by_size(setting: Setting) -> list[Path]:
    return sorted(
        (setting.data / "registry" / "v2").glob("*.json"), key=lambda file: len(list(load_trial(file).lines()))
    )


def pipeline_against_bart(setting: Setting) -> Race:
    queries = [example.query for example in setting.dev()]
    check = warm_pipeline()
    check({"statement": ON_ANY_TRIAL[0], "primary": EXAMPLE_EXTRACT, "section": "Eligibility"})  # Loads their member.
    ours = timed(f"The shipped pipeline, {len(queries)} statements of dev.json", lambda: check(queries))
    check = None
    gc.collect()
    pairs = [
        {"text": " ".join(query.line(key).text for key in query.line_keys()), "text_pair": query.statement}
        for query in queries
    ]
    stock = time_bart(BART_NAME, pairs)
    # Sorting by length spares BART its padding.
    pairs.sort(key=lambda pair: len(pair["text"]))
    dtype = torch.bfloat16 if fastest_precision(torch.device("cpu")) == torch.bfloat16 else torch.float32
    tuned = [time_bart(f"BART in {str(dtype)[6:]}, batches of {size}", pairs, dtype, size) for size in BATCH_SIZES]
    return [(ours, stock), (replace(ours, work="The same run"), min(tuned, key=lambda timing: timing.seconds))]


def abstracts_against_bart(setting: Setting) -> Race:
    examples = [each for each in abstract_sentences(setting.data / "abstracts" / "measure") if not each.marks]
    queries = [example.query for example in examples[: setting.statements]]
    check = warm_pipeline()
    ours = timed(f"{len(queries)} sentences of published abstracts", lambda: check(queries))
    check = None
    gc.collect()
    pairs = [pair for query in queries for pair in with_nearest_lines([query.statement], query.primary)]
    return [(ours, time_bart(f"{BART_NAME}, each with three retrieved lines", pairs))]


def longer_paper(setting: Setting) -> Race:
    check, paper = warm_pipeline(), EXAMPLE_PAPER.read_text(encoding="utf-8")
    body, heading, references = paper.partition("## References")
    timings = [
        timed(name, lambda text=text: check.audit(text, EXAMPLE_TRIAL))
        for name, text in (
            ("The audit of the fictional paper", paper),
            ("Ten times as long", body * 10 + heading + references),
        )
    ]
    return [(timings[0], timings[1])]


def one_record(setting: Setting) -> Race:
    files = records_by_size(setting)
    largest, median = files[-1], files[len(files) // 2]
    examples = generate_examples([load_trial(largest)], setting.statements, seed=0)
    rows = [{"statement": example.query.statement, "primary": largest} for example in examples]
    model = warm_pipeline().model

    def alone(file: Path, statements: list[str]) -> None:
        for statement in statements:
            CtrEntailmentPipeline(model)({"statement": statement, "primary": file})

    together = timed(
        f"{len(rows)} generated statements on the largest record", lambda: CtrEntailmentPipeline(model)(rows)
    )
    separate = timed("Each in a fresh pipeline", lambda: alone(largest, [row["statement"] for row in rows]))
    on_median = timed(
        "Five statements on the median record, each in a fresh pipeline", lambda: alone(median, list(ON_ANY_TRIAL))
    )
    return [(together, separate), (on_median, timed("On the largest", lambda: alone(largest, list(ON_ANY_TRIAL))))]


def growth(setting: Setting) -> Race:
    check = warm_pipeline()
    usual = [example.query for example in setting.dev()[: setting.statements // 10]]
    # The same statements on copies of their trials: as much work each, and nothing to share.
    tenfold = [example.query for _ in range(10) for example in setting.dev()[: len(usual)]]
    race = [
        (timed(f"{len(usual)} statements", lambda: check(usual)), timed("Ten times as many", lambda: check(tenfold)))
    ]

    files = records_by_size(setting)
    record, longer = (json.loads(files[len(files) // 2].read_bytes()) for _ in range(2))
    results = longer["resultsSection"]
    results["outcomeMeasuresModule"]["outcomeMeasures"] *= 14
    for kind in {"seriousEvents", "otherEvents"} & results["adverseEventsModule"].keys():
        events = results["adverseEventsModule"][kind]
        events[:] = [event | {"term": f"{event['term']} {copy}"} for copy in range(14) for event in events]
    timings = [
        timed(
            f"Five statements on {len(list(load_trial(each).lines())):,} lines",
            lambda each=each: check([{"statement": text, "primary": each} for text in ON_ANY_TRIAL]),
        )
        for each in (record, longer)
    ]
    return [*race, (timings[0], timings[1])]
