import pytest

from mgnet_ctr.statements.documents.document_files import read_text_document
from mgnet_ctr.statements.documents.passages import read_paper
from mgnet_ctr.statements.documents.reported_trial import UnclearTrialError, reported_trial
from mgnet_ctr.statements.documents.row_wording import worded_row


def reasons(text, trial=""):
    return [each.unchecked for each in read_paper(read_text_document(text), trial).passages]


@pytest.mark.parametrize(
    ("section", "text", "expected"),
    [
        ("Introduction", "Migraine affects 12% of adults.", ["background"]),
        ("Introduction", "We randomised 400 adults.", [None]),
        ("Methods", "Adults aged 18 to 75 were eligible [4]. Samples were frozen.", [None, "procedure"]),
        ("Methods", "A sample of 400 gave 90% power.", ["procedure"]),
        ("Methods\n## Statistical analysis", "Tests used a level of 5%.", ["procedure"]),
        ("Results", "Pain fell by 3 mg/m² [4]. In an earlier trial it fell by 9%.", [None, "other study"]),
        ("Results", "Previous treatment was recorded in 12 patients.", [None]),
        ("Results\n## Summary", "Nobody died.", [None]),
        (
            "Discussion",
            "Lee et al. gave imaginib. Pain fell by 9%. In our trial it fell by 4%.",
            ["other study"] * 2 + [None],
        ),
        ("Discussion", "In the OTHER trial, 9% died. ", ["other study"]),
        ("Discussion", "Pain fell by 4%. It may fall by 9% in children.", [None, "background"]),
        ("Acknowledgements", "We thank 400 patients.", []),
    ],
)
def test_what_is_held_against_the_record(section, text, expected):
    assert reasons(f"# Methods\n\n# {section}\n\n{text}") == expected


def test_an_abstract_in_one_paragraph_is_cut_at_its_labels():
    text = "OBJECTIVE: To ease pain. PARTICIPANTS: 400 adults took part. RESULTS: Pain fell. CONCLUSIONS: It works."
    assert reasons(text) == ["background", None, None, None]


def test_a_text_without_sections_is_checked_whole():
    assert reasons("# Background\n\nPain fell. Nobody died.") == [None, None]
    assert reasons("Pain fell by 4% [1]. Nobody died [1].") == [None, None]


def test_paragraphs_are_counted_as_markdown_shows_them():
    passages = read_paper(read_text_document("# Results\nPain fell.\nNobody died.\n\nTwo left.")).passages
    assert [each.paragraph for each in passages] == [1, 1, 2]


def test_a_sister_trial_is_set_aside():
    text = (
        "# Results\nFICT-1 (NCT99999901) had 40 adults. Two died.\n\nFICT-2 (NCT99999902) had 30.\n\nIn FICT-1, 9 left."
    )
    assert reasons(text, "NCT99999902") == ["other study", "other study", None, "other study"]


@pytest.mark.parametrize(
    ("header", "cells", "caption", "expected"),
    [
        (
            ["", "All (N=80)", "P value"],
            ["Men, n (%)", "8 (10)", "<0.01"],
            "Table 1. Baseline characteristics",
            "At baseline, Men: 8 (10%) in total, P <0.01.",
        ),
        (["", "Drug (n=80)"], ["Age, mean (SD)", "8 (10)"], "", "Age, mean (SD): 8 (10) for Drug."),
        (
            ["", "Drug", "HR (95% CI)"],
            ["Death, %", "4.1", "0.8 (0.6–0.9)"],
            "",
            "Death, %: 4.1% for Drug, HR 0.8 (95% CI 0.6–0.9).",
        ),
        (
            ["", "Drug n", "Placebo"],
            ["Sepsis", "12", "—"],
            "Table 2. Serious adverse events",
            "Serious adverse events, Sepsis: n = 12 for Drug.",
        ),
    ],
)
def test_a_row_is_worded_with_its_heads(header, cells, caption, expected):
    assert worded_row(tuple(cells), tuple(header), "", caption).statement == expected


@pytest.mark.parametrize(
    "text",
    [
        "# Introduction\nImaginib works (NCT99999902).\n# Methods\nWe did a trial (nct 99999901).",
        "An earlier study (NCT99999902) came first. This is NCT99999901.",
        "# Methods\nAdults came from NCT99999902.\n# Results\nNone died.\n# Trial registration\nNCT99999901",
        "# Methods\nSee NCT99999901.\n# References\n1. Registration of a trial, NCT99999902.",
    ],
)
def test_the_trial_is_the_one_reported(text):
    assert reported_trial(read_text_document(text)) == "NCT99999901"


@pytest.mark.parametrize(
    ("text", "message", "candidates"),
    [
        ("Nobody died.", "names no trial", ()),
        ("An earlier trial (NCT99999902) differed.", "cites NCT99999902", ("NCT99999902",)),
        ("Trial registration: NCT99999901, NCT99999902.", "NCT99999901, NCT99999902", ("NCT99999901", "NCT99999902")),
    ],
)
def test_an_unclear_trial_lists_the_candidates(text, message, candidates):
    with pytest.raises(UnclearTrialError, match=message) as caught:
        reported_trial(read_text_document(text))
    assert caught.value.candidates == candidates
