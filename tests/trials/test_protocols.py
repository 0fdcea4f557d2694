"""Protocols in plain text, and files of every format as people save them."""

import pytest

from mgnet_ctr.trials.library import load_trial


@pytest.fixture
def placed(saved):
    return lambda text: {line.text: (line.section, line.context) for line in load_trial(saved("a.md", text)).lines()}


def test_the_example_protocol(examples, placed):
    found = placed((examples / "fictional_protocol.txt").read_bytes())
    assert found["Creatinine < 1.5 mg/dL"] == ("Eligibility", "Inclusion Criteria > Adequate organ function")
    assert found["Ménière's disease"] == ("Eligibility", "Exclusion Criteria")
    assert found["Matching placebo once daily for 12 weeks"] == ("Intervention", "Placebo arm")
    assert found["Mean change in migraine days: -1.9"] == ("Results", "Outcome at week 12 > Placebo")
    assert found["No participant died."] == ("Adverse Events", "")


@pytest.mark.parametrize(
    ("heading", "section"),
    [
        ("## 4.2 Exclusion criteria", "Eligibility"),
        ("**Study treatments**", "Intervention"),
        ("III. PRIMARY ENDPOINTS", "Results"),
        ("Safety and tolerability:", "Adverse Events"),
    ],
)
def test_headings_as_people_type_them(placed, heading, section):
    assert placed(f"Results\nNone yet.\n{heading}\nSome text.")["Some text."][0] == section


def test_a_general_heading_ends_the_criteria(placed):
    assert placed("Exclusion criteria\n- Smokers\nEthics\nApproved.")["Approved."] == ("Intervention", "Ethics")


def test_wrapped_lines_are_joined(placed):
    start = "Every participant who took a dose was included in the"
    assert placed(f"Results\n{start}\nsafety analysis.").keys() == {f"{start} safety analysis."}


@pytest.mark.parametrize("example", ["protocol.txt", "trial.json", "trial.xml", "extract.json"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(examples, saved, example, encoding):
    text = (examples / f"fictional_{example}").read_text(encoding="utf-8").replace("≥", "±").replace("Nausea", "Nausée")
    resaved = saved("Download.TXT", f"\n{text}\n".replace("\n", "\r\n").encode(encoding))
    assert load_trial(resaved).sections == load_trial(saved(example, text)).sections


def test_text_without_headings_is_sorted_by_its_wording(placed):
    found = placed(
        "Adults with migraine were eligible. They took Fictumab 10 mg vs. Placebo daily. Median pain fell by 2.1.\n\n"
        "Nausea was the commonest adverse event.\n\nPeople were excluded if they had:\n- Epilepsy\n- Gout"
    )
    assert {text: section for text, (section, _) in found.items()} == {
        "Adults with migraine were eligible.": "Eligibility",
        "They took Fictumab 10 mg vs. Placebo daily.": "Intervention",
        "Median pain fell by 2.1.": "Results",
        "Nausea was the commonest adverse event.": "Adverse Events",
        "People were excluded if they had:": "Eligibility",
        "Epilepsy": "Eligibility",
        "Gout": "Eligibility",
    }
