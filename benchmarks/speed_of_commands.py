"""Races of the commands, each started as a user would start it, and of the web page."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from gradio_client import Client
from speed_of_pipeline import ON_ANY_TRIAL, warm_pipeline
from stopwatch import Race, Setting, Timing, timed

from mgnet_ctr import EXAMPLE_TRIAL, load_trial
from mgnet_ctr.training.generation.generate import generate_examples
from mgnet_ctr_app.arguments import OUTPUT_ENDINGS

COMMAND = str(shutil.which("mgnet-ctr", path=Path(sys.executable).parent))
ROWS_FOR_A_STATEMENT = 25
"""So the usual 200 statements make files of 5,000 and 50,000 rows."""


def run(name: str, *arguments: object, status: int = 0, times: int = 1) -> Timing:
    def work() -> None:
        done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True)
        assert done.returncode == status, done.stderr

    return min((timed(name, work, in_children=True) for _ in range(times)), key=lambda timing: timing.seconds)


def help_against_import(setting: Setting) -> Race:
    imports = run("Importing transformers and torch", sys.executable, "-c", "import transformers, torch", times=3)
    return [
        (run("`mgnet-ctr --help`", COMMAND, "--help", times=3), imports),
        (run("An error in the arguments", COMMAND, "predict", status=2, times=3), imports),
    ]


def loading(setting: Setting) -> Race:
    bart = "import transformers as t; t.pipeline('text-classification', 'facebook/bart-large-mnli')('A.')"
    ours = run(
        "`mgnet-ctr check` on one statement, from the start", COMMAND, "check", "example", ON_ANY_TRIAL[0], times=2
    )
    return [(ours, run("The same with `facebook/bart-large-mnli`", sys.executable, "-c", bart, times=2))]


def formats(setting: Setting) -> Race:
    """BM25 stands in for the model, so that the time is that of reading, keeping and writing the rows."""
    race = []
    with TemporaryDirectory() as name:
        folder, dev, count = Path(name), setting.dev(), setting.statements * ROWS_FOR_A_STATEMENT
        recipe = ["--recipe", "bm25", "--data", setting.data / "nli4ct", "--output_dir", folder / "model"]
        run("Building the model", sys.executable, "-m", "mgnet_ctr.training.run", *recipe)
        options = ["--model", folder / "model", "--trials", setting.data / "nli4ct"]
        for size in (count, 10 * count):
            with (folder / f"{size}.csv").open("w", newline="", encoding="utf-8") as file:
                queries = (dev[number % len(dev)].query for number in range(size))
                rows = ((query.primary.id, query.section, query.statement) for query in queries)
                csv.writer(file).writerows([("trial", "section", "statement"), *rows])
        for ending in OUTPUT_ENDINGS:
            usual, tenfold = (
                run(title, COMMAND, "predict", folder / f"{size}.csv", "--out", folder / f"out{ending}", *options)
                for title, size in (
                    (f"`predict` to `{ending}`, {count:,} rows", count),
                    ("Ten times as many", 10 * count),
                )
            )
            race.append((usual, tenfold))
    return race


def web_page(setting: Setting) -> Race:
    examples = generate_examples([load_trial(EXAMPLE_TRIAL)], setting.statements // 4, seed=0)
    statements = [example.query.statement for example in examples]
    os.environ |= {"GRADIO_ANALYTICS_ENABLED": "False", "HF_HUB_DISABLE_TELEMETRY": "1", "no_proxy": "127.0.0.1"}
    with subprocess.Popen([COMMAND, "serve"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            client = Client(server.stdout.readline().strip(), verbose=False, analytics_enabled=False)

            def visit(texts: list[str]) -> None:
                form = ("example", None, "", None, "Any", "\n".join(texts), "One statement a line")
                assert "<article" in client.predict(*form, api_name="/check")[0]

            visit(list(ON_ANY_TRIAL))
            work = f"The web page with its three downloads, {len(statements)} statements"
            page = timed(work, lambda: visit(statements), in_children=True)
        finally:
            server.terminate()
    check = warm_pipeline()
    rows = [{"statement": text, "primary": EXAMPLE_TRIAL} for text in statements]
    return [(page, timed("The pipeline alone", lambda: check(rows)))]
