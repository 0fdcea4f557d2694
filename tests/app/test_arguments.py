import subprocess
import sys
from pathlib import Path

import pytest

from mgnet_ctr.pipelines.ctr_entailment import RECTIFY_MODES
from mgnet_ctr.statements.answers import WRITERS
from mgnet_ctr.trials.trial import SECTIONS
from mgnet_ctr_app import arguments


@pytest.mark.parametrize(
    ("words", "status"), [("--help", 0), ("check example", 2), ("audit none.pdf", 2), ("predict none.csv", 2)]
)
def test_help_and_mistakes_load_no_torch(words, status):
    command = [sys.executable, "-X", "importtime", "-m", "mgnet_ctr_app", *words.split()]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == status
    assert "mgnet_ctr_app.arguments" in done.stderr
    assert "torch" not in done.stderr


def test_the_parsers_copies_match_the_package():
    assert (arguments.SECTIONS, arguments.RECTIFY_MODES) == (SECTIONS, RECTIFY_MODES)
    assert set(arguments.OUTPUT_ENDINGS) == {*WRITERS, ".html"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["check", "example", " "], "Statement 1 is empty"),
        (["check", "example", "Nobody", "died"], "quotation marks"),
        (["check", "example", "in.csv"], "--text"),
        (["check", "example", "NCT99999902", "Both had deaths."], "--secondary"),
        (["check", "example", "Nobody died.", "--section", "Methods"], "Unknown section 'Methods'"),
        (["check", "example", "--text", "in.csv", "--html", "link.html"], "also an input"),
        (["check", "example", "Nobody died.", "--html", "in.csv"], "must end in .html"),
        (["predict", __file__, "--trials", "in.csv", "--out", "in.csv"], "also an input"),
        (["predict", "in.csv", "--out", "./in.csv"], "also an input"),
        (["predict", "in.csv", "--out", "link.csv"], "also an input"),
        (["predict", "in.csv", "--out", "out.pdf"], "must end in"),
        (["predict", "in.csv", "--out", "nowhere/out.csv"], "no folder nowhere"),
        (["predict", "in.csv", "--out", "x" * 300 + ".csv"], "Cannot write"),
        (["predict", "in.csv", "--out", "out.csv", "--batch-size", "0"], "at least 1"),
        (["score", "in.csv", "\x1b[2J"], r"no file \x1b[2J"),
        (["audit", "none.pdf"], "no file none.pdf"),
        (["audit", "link.html", "--html", "link.html"], "also an input"),
        (["audit", "example", "--trial", "in.csv", "--html", "link.html"], "also an input"),
        (["mcp", "--reader-model", "any"], "both --reader"),
        (["serve", "--port", "70000"], "not a port"),
    ],
)
def test_a_mistake_is_named_before_any_work(run, words, cause):
    Path("in.csv").write_text("mine")
    Path("link.csv").symlink_to("in.csv")
    Path("link.html").symlink_to("in.csv")
    done = run(*words)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err
    assert Path("in.csv").read_text() == "mine"
