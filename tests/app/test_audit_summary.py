"""An audit's summary, given audits that are written out here."""

from mgnet_ctr_app.display.audit_terminal import print_audit
from mgnet_ctr_app.display.report import audit_fragment

MARKUP = '"><img src=x>\x1b[2J'


def outcome(title, rank):
    found = {"status": "omitted", "called": None, "finding": "omitted", "note": "It is not there."}
    return {"type": rank, "title": title, "time_frame": "", "sentences": [], "evidence": []} | found


def audit(title="A paper", has_results=True, **parts):
    return {
        "trial": {"id": "NCT99999901", "title": title, "date": None, "has_results": has_results},
        "document": {"name": title, "title": title, "is_abstract": False, "blocks": []},
        **{"sentences": [], "skipped": [], "outcomes": [], "harms": []} | parts,
    }


def test_a_large_record_still_gets_a_short_summary(capsys):
    outcomes = [*(outcome(f"Scale {number}", "secondary") for number in range(40)), outcome("Survival", "primary")]
    arms = [{"arm": f"Dose {number}", "affected": number, "at_risk": 50} for number in range(9)]
    harm = {"kind": "event", "title": "Rash", "is_serious": False, "arms": arms, "mentioned": False}
    large = audit(outcomes=outcomes, harms=[harm | {"finding": "omitted", "sentences": [], "evidence": []}])
    print_audit(large, has_report=True)
    assert capsys.readouterr().out.split("\n\n")[2:4] == [
        "Outcomes. Of 41 registered: 41 not found.\n"
        "   ✗ Not found: Survival\n     It is not there.\n"
        "   ✗ Not found: 40 outcomes that are not primary\n     Scale 0; Scale 1; Scale 2; and 37 more.",
        "Harms.\n   ✗ Not mentioned: Rash (0.0% to 16.0% across 9 arms)",
    ]
    page = audit_fragment(large, "test")
    assert "<b>41</b> outcomes to query" in page and "Scale 39" in page


def test_a_record_without_results_is_not_taken_for_a_clean_bill(capsys):
    print_audit(audit(has_results=False), has_report=True)
    for shown in (capsys.readouterr().out, audit_fragment(audit(has_results=False), "test")):
        assert "no posted results" in shown


def test_titles_stay_text(capsys):
    marked_up = audit(MARKUP, outcomes=[outcome(MARKUP, "primary")])
    print_audit(marked_up, has_report=True)
    page = audit_fragment(marked_up, "test")
    assert "<img" not in page and "\x1b" not in page + capsys.readouterr().out
