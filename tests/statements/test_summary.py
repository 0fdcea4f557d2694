import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mgnet_ctr.statements.summary import context_of, split_summary
from mgnet_ctr.trials.errors import InputError

FICTIONAL_SUMMARY = """\
```markdown
# Summary of the FICTION trial

Here is a summary:

**Design**
Fictimab (2.5 mg b.i.d.) was tested vs. placebo in 532 pts. with fever. The HR was 0.71 (p<0.001).

### Eligibility
* **Inclusion criteria:**
    * Platelets > 100*10*9/L
* **Exclusion criteria**
    * Pregnant or breastfeeding women at screening.

Adverse events
The most common events were:
• Nausea (24%)

1. **Deaths:** No patients *died* on study.
2) More patients had nausea on the drug than on placebo

| Event | Drug | Placebo |
|---|---|---|
| Rash | 4% | 1% |
---
```
"""


def test_a_language_models_summary():
    assert split_summary(FICTIONAL_SUMMARY) == [
        "Fictimab (2.5 mg b.i.d.) was tested vs. placebo in 532 pts. with fever.",
        "The HR was 0.71 (p<0.001).",
        "Inclusion criteria: Platelets > 100*10*9/L",
        "Exclusion criteria: Pregnant or breastfeeding women at screening.",
        "The most common events were: Nausea (24%)",
        "Deaths: No patients died on study.",
        "More patients had nausea on the drug than on placebo",
        "Rash: Drug 4%, Placebo 1%",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("> 50% responded\nNobody died\nRash was rare", ["> 50% responded", "Nobody died", "Rash was rare"]),
        ("Rash was seen in\r\n12 patients, and\r\nnobody died.", ["Rash was seen in 12 patients, and nobody died."]),
        ("Median age:\n54 years", ["Median age: 54 years"]),
        ("**Nobody died.**\n\n## Rash fell by 5%", ["Nobody died.", "Rash fell by 5%"]),
        (
            "Of the 532 women enrolled, 12 withdrew:\n- Most of them had a rash.",
            ["Of the 532 women enrolled, 12 withdrew:", "Most of them had a rash."],
        ),
        ("#\u00a0Results\nNobody\u00a0died.", ["Nobody died."]),
        ("# Only a heading\n\n---", []),
    ],
)
def test_no_claim_is_dropped_or_cut(text, expected):
    assert split_summary(text) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "Rash fell in the Smith et al. FICTION trial.",
        "Smith et al. (2019), Lee et al. [4] and Kim et al. 2020 agree.",
        "In the Smith et al.12 FICTION trial, rash fell.",
        "It was Fictumab vs. Placebo, and 4% vs. 2%.",
        "Rash fell (Fig. 2), as Fig. S2, Figs. 3 and 4 and Suppl. Table 1 show.",
        "Site No. 3 closed in Sept. 2019, with approx. 30 patients.",
        "See p.12 Table 2 or Fig.2 Panel A for doses of 2.5 Gy and 0.12 IU.",
        "It was funded by F. Fictmann.",
    ],
)
def test_an_abbreviation_does_not_end_a_sentence(sentence):
    assert split_summary(f"Nobody died. {sentence} Nobody left.") == ["Nobody died.", sentence, "Nobody left."]


@pytest.mark.parametrize("gap", [" ", "\n"])
@pytest.mark.parametrize("second", ["Nobody died.", "hsCRP fell.", "30 patients left."])
@pytest.mark.parametrize("mark", ["12", "4,5", "6–8", "[3]", " [3, 4]", "[3][4]", "(3)", "¹²"])
def test_a_citation_mark_stays_with_its_sentence(mark, second, gap):
    assert split_summary(f"It beat placebo.{mark}{gap}{second}") == [f"It beat placebo.{mark}", second]


@pytest.mark.parametrize(
    "first", ["The answer was no.", "Rash fell in arms of group A and B.", "They took vitamin D.", "It fell by 5%.6"]
)
def test_what_only_looks_like_an_abbreviation_or_a_decimal_ends_a_sentence(first):
    assert split_summary(f"{first} Nobody died.") == [first, "Nobody died."]


def test_a_wrapped_line_may_end_in_an_abbreviation():
    assert split_summary("It is in the Smith et al.\nFICTION trial.") == ["It is in the Smith et al. FICTION trial."]


def test_the_context_holds_each_statement_as_it_is_checked():
    statements = split_summary(FICTIONAL_SUMMARY)
    assert all(statement in context_of(statements) for statement in statements)
    assert context_of(statements[:1]) == ""


@pytest.mark.parametrize(("text", "limit"), [("word " * 20_001, "100,000"), ("word " * 2_001, "10,000")])
def test_limits(text, limit):
    with pytest.raises(InputError, match=limit):
        split_summary(text)


PIECES = [
    "\n",
    "\n\n",
    "\n- ",
    "\n  * ",
    "**",
    ". ",
    ": ",
    "|",
    "(",
    '"',
    "∯",
    "ȸ",
    "> ",
    "e.g. ",
    "et al. ",
    "drug.12 ",
    "Dose ",
    "\x1b",
    "`",
]


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10), st.lists(st.sampled_from(PIECES), max_size=10))
def test_a_sentence_survives_whatever_surrounds_it(before, after):
    statements = split_summary(f"{''.join(before)} Exactly 37% of all the patients had a rash. {''.join(after)}")
    assert any("37% of all the patients" in statement for statement in statements)


def test_text_copied_from_a_pdf_gives_whole_sentences():
    copied = (
        "Median progression-\nfree survival was 14.2 months in the Ficti-\nmab group and 9.6 months with Placebo (P =\n"
        "0.01). Of the patients randomised in Europe,\n62 had nausea, and most of those in Group\n"
        "A had signi\u00ad\nﬁcant fatigue during the first- \nand second-line phases of the study, at week\n\n"
        "twelve or later."
    )
    assert split_summary(copied) == [
        "Median progression-free survival was 14.2 months in the Fictimab group and 9.6 months with "
        "Placebo (P = 0.01).",
        "Of the patients randomised in Europe, 62 had nausea, and most of those in Group A had significant fatigue "
        "during the first- and second-line phases of the study, at week twelve or later.",
    ]


def test_a_wrapped_number_does_not_open_a_list():
    text = "The median age of all the women who were enrolled was\n1. Nobody died."
    assert split_summary(text) == ["The median age of all the women who were enrolled was 1.", "Nobody died."]


def test_a_table_pasted_with_tabs():
    assert split_summary("Event\tDrug\tPlacebo\nRash\t4%\t1%") == ["Rash: Drug 4%, Placebo 1%"]
