import io
import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from mgnet_ctr import EXAMPLE_TRIAL

TRUE = "More patients had nausea on Fictumab than on placebo."
FALSE = "34 of 200 patients in the placebo arm had nausea."
MARKUP = '=1+1 <img src="x" onerror="document.title=1"> ${1+1} {{7*7}} was seen.'


def test_verdicts_come_with_their_work_and_evidence(check):
    done = check("example", TRUE, "--section", "adverse_events", FALSE)
    header, first, second, tally = done.out.split("\n\n")
    assert done.status == 0
    assert "FICTIONAL" in header and "2025-01-15" in header
    assert header.endswith("Only the Adverse Events section of the record was read.")
    assert first.startswith(f"1. {TRUE}\n   Entailment ")
    assert "62/200" in first and "\n   Adverse Events" in first
    assert second.startswith(f"2. {FALSE}\n   Contradiction ")
    assert second.endswith('\n   ✗ "34": the record says Nausea, Placebo: 30/200 (15.0%)')
    assert tally.startswith("1 entailment, 1 contradiction;")


def test_a_terminal_gets_wrapped_lines_and_none_of_the_users_control_codes(check, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "40")
    out = check("example", f"{TRUE} [blink]Now\x1b[2J").out
    assert "[blink]Now\\x1b[2J" in out and "\x1b[2J" not in out
    assert "\n   \x1b[1mthan on placebo." in out


@pytest.mark.parametrize("source", ["summary.md", "-"])
def test_a_summary_is_checked_sentence_by_sentence(check, monkeypatch, source):
    content = f"# Safety\n\n{TRUE} {FALSE}\n".encode("utf-16")
    Path("summary.md").write_bytes(content)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    results = json.loads(check("example", "--text", source, "--json", "--html", "report.html").out)
    assert [(each["statement"], each["label"]) for each in results] == [(TRUE, "Entailment"), (FALSE, "Contradiction")]
    assert FALSE in re.sub("<[^>]+>", "", Path("report.html").read_text())


def test_only_a_summarys_sentences_have_it_as_their_context(check, queries):
    Path("summary.md").write_text(f"# Safety\n\n**{TRUE}**\n\n- {FALSE}\n")
    assert check("example", "Nobody died.", "Nobody left.", "--text", "summary.md").status == 0
    assert [query.context for query in queries] == ["", "", f"{TRUE} {FALSE}", f"{TRUE} {FALSE}"]


def test_json_gives_the_statement_in_which_the_claims_have_their_places(check):
    (result,) = json.loads(check("example", f"  In  all,\n{FALSE}", "--json").out)
    assert result["claims"]
    assert all(result["statement"][claim["start"] : claim["end"]] == claim["text"] for claim in result["claims"])


def test_two_trials_are_both_named(check, fictional_benchmark):
    trials = ["NCT99990001", "--secondary", "NCT99990002", "--trials", fictional_benchmark / "CT json"]
    out = check(*trials, "Both trials exclude pregnant women.").out
    assert out.startswith("Primary: NCT99990001\nSecondary: NCT99990002\n")


def test_an_id_is_found_in_a_file_of_studies(check):
    Path("export.json").write_text(f"[{EXAMPLE_TRIAL.read_text()}]")
    assert check("NCT99999901", TRUE, "--trials", "export.json").out.startswith("NCT99999901  FICTIONAL")


def test_the_report_puts_doubts_first_and_keeps_text_as_text(check, page):
    results = json.loads(check("example", TRUE, MARKUP, "--json", "--html", "report.html").out)
    assert [each["needs_review"] for each in results] == [False, True]
    page.goto(Path("report.html").resolve().as_uri())
    assert page.locator("h3").all_inner_texts() == [MARKUP, TRUE]
    assert page.locator("img, script").count() == 0
    marked = page.locator("article").last.locator("mark").all_text_contents()
    assert sorted(marked) == sorted(line["text"].strip() for line in results[0]["evidence"])
    expect(page.locator("body")).to_contain_text("Record of 2025-01-15")
    expect(page.locator("body")).to_contain_text("model default-")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.json", TRUE], "missing.json"),
        (["example", "word " * 3000], "limit is 10,000"),
        (["example", "--text", "paper.pdf"], "not plain text"),
        (["example", "--text", "long.txt"], "limit of 100,000"),
        (["example", "--text", "blank.txt"], "no sentences"),
        (["example", "--text", "empty.txt"], "is empty"),
        (["example", TRUE, "--model", "damaged"], "damaged"),
        (["example", TRUE, "--device", "abacus"], "device 'abacus'"),
        (["example", TRUE, "--reader", "no address", "--reader-model", "any"], "base address"),
    ],
)
def test_a_mistake_gets_one_line(check, words, cause):
    Path("paper.pdf").write_text("%PDF-1.7")
    Path("long.txt").write_text("Long. " * 100_000)
    Path("blank.txt").write_text("\n")
    Path("empty.txt").touch()
    Path("damaged").mkdir()
    Path("damaged/config.json").write_text("{")
    done = check(*words)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err
