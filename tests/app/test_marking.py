"""The terminal and the report, given results that are written out here."""

import html
import re

import pytest

from mgnet_ctr import EXAMPLE_TRIAL, load_trial
from mgnet_ctr.statements.fields import read_query
from mgnet_ctr.trials.library import TrialLibrary
from mgnet_ctr_app.display.findings import finding
from mgnet_ctr_app.display.report import report_fragment
from mgnet_ctr_app.display.terminal import print_findings

TRUE, FALSE, SILENT = "Entailment", "Contradiction", "NotAddressed"
PLACEBO = "Nausea, Placebo: 30/200 (15.0%)"
NO_RESULTS = "No results are posted for this study."
TRIAL = load_trial(EXAMPLE_TRIAL)
LINE = next(line for line in TRIAL.lines("Adverse Events") if line.text.startswith("Nausea: 30/200"))


def judged(statement, label, *claims, **changes):
    """Each claim is its text, label and record. It stands at the text's last place in the statement."""
    entries = [
        {"start": (start := statement.rindex(text)), "end": start + len(text), "text": text}
        | {"label": own, "record": record, "judged_by": "model" if " " in text else "arithmetic"}
        for text, own, record in claims
    ]
    line = {"trial": "primary", "section": LINE.section, "index": LINE.index, "text": LINE.text, "context": "Placebo"}
    result = {"label": label, "score": 0.9, "needs_review": False, "rectified": False, "calculation": None}
    query = read_query({"statement": statement, "primary": TRIAL}, TrialLibrary())
    return query, result | {"evidence": [line], "claims": entries} | changes


WRONG = judged(
    " On  placebo,\n34 of 200 had nausea.",
    FALSE,
    ("34", FALSE, PLACEBO),
    ("200", TRUE, PLACEBO),
    calculation=f"{PLACEBO} is not 34",
)
SOUND = judged("30 had nausea.", TRUE, ("30", TRUE, PLACEBO), calculation=f"{PLACEBO}, as stated")
PARTLY = judged(
    "30 had nausea for 5 days; all cases proved fatal.",
    SILENT,
    ("30 had nausea for 5 days", SILENT, None),
    ("30", TRUE, PLACEBO),
    ("5", SILENT, None),
    ("all cases proved fatal", SILENT, None),
)
UNPOSTED = judged("7 were cured.", SILENT, ("7 were cured", SILENT, NO_RESULTS), ("7", SILENT, NO_RESULTS))


@pytest.fixture
def printed(capsys):
    """The paragraphs after the header, each as its lines."""

    def show(*pairs):
        print_findings(*map(list, zip(*pairs, strict=True)))
        return [paragraph.splitlines() for paragraph in capsys.readouterr().out.split("\n\n")[1:]]

    return show


def report(*pairs):
    findings = [finding(str(number), query.statement, query, result) for number, (query, result) in enumerate(pairs)]
    return report_fragment(findings, "test", None)


def marks(page):
    heading = re.search("<h3>(.*?)</h3>", page)[1]
    return [(label, html.unescape(text)) for label, text in re.findall(r'"claim (\w+)[^>]*>([^<]*)', heading)]


def test_a_write_up_can_be_read_at_a_glance_in_a_pipe(printed):
    assert printed(WRONG, SOUND, PARTLY, UNPOSTED) == [
        ["1. On placebo, 34 of 200 had nausea.", "   Contradiction 90%", f'   ✗ "34": the record says {PLACEBO}'],
        ["2. 30 had nausea.", "   Entailment 90%"],
        [
            "3. 30 had nausea for 5 days; all cases proved fatal.",
            "   Partly confirmed 90%",
            '   ✓ Confirmed: "30"',
            '   ? Not addressed: "5", "all cases proved fatal", the rest of "30 had nausea for 5 days"',
        ],
        ["4. 7 were cured.", "   Not addressed 90%", f"   ? {NO_RESULTS}"],
        [
            "1 entailment, 1 contradiction, 1 partly confirmed, 1 not addressed; 0 to review. "
            "--html or --json gives the evidence. Not for clinical decisions."
        ],
    ]


def test_a_few_statements_get_their_grounds_once(printed):
    wrong, sound, _ = printed(WRONG, SOUND)
    assert "".join(wrong).count("30/200") == 1
    assert sound[2:] == [f"   Calculation: {PLACEBO}, as stated", "   Adverse Events > Placebo", f"     - {LINE.text}"]


def test_an_accusation_without_a_record_still_has_its_evidence(printed):
    bare = judged("Nobody had nausea.", FALSE, ("Nobody had nausea", FALSE, None))
    assert printed(bare, SOUND, SOUND, SOUND)[0][2:] == [
        '   ✗ "Nobody had nausea": the record does not bear this out',
        "   Adverse Events > Placebo",
        f"     - {LINE.text}",
    ]


def test_figures_on_one_cell_share_a_line_and_twins_are_told_apart(printed):
    pair = judged("It was 62 of 210 and 34 of 210.", FALSE, ("34", FALSE, PLACEBO), ("210", FALSE, PLACEBO))
    assert printed(pair)[0][2:] == [f'   ✗ "34", "210" after "34 of": the record says {PLACEBO}']


def test_a_terminal_highlights_the_wrong_figure_alone(printed, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert re.findall("\x1b\\[1;7;31m([^\x1b]*)", printed(WRONG)[0][0]) == ["34"]


@pytest.mark.parametrize("changes", [{"claims": []}, {}], ids=["evidence only", "saved before claims"])
def test_a_result_without_claims_is_shown(printed, changes):
    query, result = judged("30 had nausea.", None if changes else FALSE, score=None)
    pair = query, {key: value for key, value in result.items() if key != "claims"} | changes
    assert printed(*[pair] * 4)[0][-1] == f"     - {LINE.text}"
    assert "<h3>30 had nausea.</h3>" in report(pair)


def test_the_report_marks_each_claim_and_a_figure_shows_through_its_clause():
    assert marks(report(WRONG)) == [(FALSE, "34"), (TRUE, "200")]
    assert marks(report(PARTLY)) == [
        *((TRUE, "30"), (SILENT, " had nausea for "), (SILENT, "5"), (SILENT, " days")),
        (SILENT, "all cases proved fatal"),
    ]


def test_the_report_leads_with_contradictions_and_counts_the_partly_confirmed():
    doubted = PARTLY[0], PARTLY[1] | {"needs_review": True}
    page = report(SOUND, doubted, UNPOSTED, WRONG, (WRONG[0], WRONG[1] | {"needs_review": True}))
    assert re.findall(r'<article class="(\w+)"', page) == [FALSE, FALSE, "Partly", TRUE, SILENT]
    tiles = {name: int(count) for count, name in re.findall(r'"tile[^>]*><b>(\d+)</b> ([^<]+)', page)}
    assert tiles == {"Statements": 5, TRUE: 1, FALSE: 2, "Partly confirmed": 1, "Not addressed": 1, "To review": 2}
    text = html.unescape(re.sub("<[^>]+>", "", page))
    assert f'"34": the record says {PLACEBO}' in text and "is not 34" not in text
    assert 'Not addressed: "5", "all cases proved fatal"' in text and text.count(NO_RESULTS) == 1


def test_a_patients_failed_criteria_come_before_those_to_ask(printed):
    criteria = [
        {"text": "Adult", "kind": "inclusion", "status": "met", "quote": "aged 40"},
        {"text": "ECOG 0 or 1", "kind": "inclusion", "status": "not stated", "quote": None},
        {"text": "Pregnant", "kind": "exclusion", "status": "failed", "quote": "is <b>pregnant"},
    ]
    pair = judged("A woman aged 40 is <b>pregnant.", FALSE, criteria=criteria)
    assert printed(pair)[0][2:] == [
        "   Bars the patient: 1",
        '     ✗ Exclusion: Pregnant (the note says "is <b>pregnant")',
        "   Still to ask: 1",
        "     ? Inclusion: ECOG 0 or 1",
        "   Does not bar the patient: 1",
    ]
    page = report(pair)
    assert re.findall(r"clusion:</b> (.*)", page) == ["Pregnant", "ECOG 0 or 1", "Adult"]
    assert re.findall(r'"criteria"( open)?', page) == [" open", " open", ""] and "<b>pregnant" not in page


def test_a_readers_accusation_is_credited_to_it(printed):
    query, result = judged("Nobody had nausea.", FALSE, ("Nobody had nausea", FALSE, PLACEBO))
    result["claims"][0]["judged_by"] = "reader"
    assert printed((query, result))[0][2].endswith("(judged by the reader model)")
    assert "judged by the reader model" in report((query, result))


def test_claims_and_records_stay_text(printed):
    markup = '"><img src=x> [blink]\x1b[2J\u202e'
    pair = judged(f"{markup} was seen.", FALSE, (markup, FALSE, markup))
    page, out = report(pair), "".join(printed(pair)[0])
    assert "<img" not in page and not set("\x1b\u202e") & set(page + out)
    assert out.count("[blink]\\x1b[2J\\u202e") == 3
