"""`mgnet-ctr audit`, from the command line to its report in Chromium."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from mgnet_ctr_app.sources import EXAMPLE_PAPER

HAZARD_RATIO = '✗ "0.52": the record says Progression-free Survival (PFS): Hazard Ratio (HR) 0.62'


@pytest.fixture
def audit(run, tiny_checkpoint):
    return lambda *arguments: run("audit", "--model", tiny_checkpoint, *arguments)


def test_a_papers_record_comes_from_the_registry(audit, stand_in_registry, monkeypatch, tmp_path):
    monkeypatch.setenv("MGNET_CTR_REGISTRY_URL", stand_in_registry.url)
    monkeypatch.setenv("MGNET_CTR_CACHE", str(tmp_path / "cache"))
    Path("paper.md").write_text(EXAMPLE_PAPER.read_text().replace("NCT99999901", "NCT99999907"))
    done = audit("paper.md")
    assert (done.status, stand_in_registry.requests) == (0, ["/studies/NCT99999907"])  # Not the cited trial.
    header, conflicts, outcomes, harms, tally = done.out.split("\n\n")
    assert "NCT99999907" in header and "2025-01-15" in header
    assert re.search(rf"Results > Efficacy, paragraph \d.*\n   Median PFS .*\n   {re.escape(HAZARD_RATIO)}", conflicts)
    assert "✗ Demoted: Progression-free Survival" in outcomes and "✗ Promoted: " in outcomes
    assert "✓ Mentioned: Deaths (Fictumab 112/200, Placebo 121/200)" in harms
    assert "confirmed" in tally and "Checking: 100%" in done.err and "Checking" not in done.out

    Path("paper.md").write_text("Of 200 patients on placebo, 30 had nausea. Trial registration: NCT99999907.")
    assert json.loads(audit("paper.md", "--json", "--refresh").out)["trial"]["id"] == "NCT99999907"
    assert len(stand_in_registry.requests) == 2


def test_the_examples_report_links_every_mark_and_fits_a_phone(audit, page):
    found = json.loads(audit("example", "--json", "--html", "report.html").out)
    page.goto(Path("report.html").resolve().as_uri())
    assert page.locator("section").evaluate_all("all => all.map(each => each.id)") == [
        *("conflicts", "outcomes", "harms", "paper", "record")
    ]
    conflicts = sum(sentence["label"] == "Contradiction" for sentence in found["sentences"])
    assert page.locator(".conflict").count() == int(page.locator(".tile b").first.inner_text()) == conflicts
    counts = map(int, page.locator(".counts b").all_inner_texts())
    assert sum(counts) == len(found["sentences"]) + len(found["skipped"])
    expect(page.locator(".conflict").filter(has_text="0.52").locator(".says")).to_contain_text("0.62")

    shown = page.locator(".paper [id]").evaluate_all("all => all.map(each => each.textContent)")
    written = ["".join(block["cells"]) or block["text"] for block in found["document"]["blocks"]]
    assert ["".join(text.split()) for text in shown] == ["".join(text.split()) for text in written]
    assert page.evaluate("[...document.links].filter(link => !document.querySelector(link.hash)).length") == 0
    page.locator("tr").filter(has_text="Nausea").get_by_role("link", name="30", exact=True).click()
    expect(page.locator(":target")).to_contain_text("Nausea: 30/200")

    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.emulate_media(media="print")
    expect(page.locator("#outcomes details .row").first).to_be_visible()


def test_a_paper_that_names_no_trial_is_told_the_option(audit):
    Path("paper.txt").write_text("34 of 200 patients in the placebo arm had nausea.\x1b[2J")
    done = audit("paper.txt", "--html", "report.html")
    assert (done.status, done.out, Path("report.html").exists()) == (2, "", False)
    assert done.err.endswith("Use --trial.\n")
    out = audit("paper.txt", "--trial", "example").out
    assert '✗ "34": the record says Nausea, Placebo: 30/200' in out and "\x1b" not in out
