"""Claims about tables. Each statement holds with the first wording in its brackets, and fails with the second."""

import re

import numpy as np
import pytest

from mgnet_ctr.pipelines.splitting import cases_of
from mgnet_ctr.statements.query import Query

CHOICE = re.compile(r"\[(.*?)\|(.*?)\]")

ON_THE_RECORD = """
Nausea was reported by [62|52] participants in the fictumab arm.
Diarrhea was more than [twice|three times] as common with fictumab as with placebo.
Headache was [less|more] frequent with fictumab than with placebo.
Compared with placebo, fictumab had a [higher|lower] rate of vomiting.
Across both arms, [92|82] participants had nausea.
The serious adverse event rate was [7|12] percentage points higher with fictumab.
No placebo participant had serious [heart failure|sepsis].
Rash occurred in 15.5% of fictumab patients, versus [4.5|9.5]% of placebo patients.
Rash was more common with fictumab (15.5% vs [4.5|9.5]%).
Nausea occurred in [31% and 15%|15% and 31%] of the fictumab and placebo groups, respectively.
Median PFS was [4.6|6.4] months longer with fictumab than with placebo.
Median PFS on placebo was about [42|60] weeks.
The 95% CI for median PFS with fictumab was [12.1|10.1] to 16.8 months.
The p-value for overall survival was [above|below] 0.05.
The trial enrolled [400|450] participants.
The placebo arm had [200|210] participants.
[Nine|Twelve] participants were lost to follow-up.
The mean age of participants was about [57|47] years.
"""
LESS_SURE = """
The hazard ratio for overall survival was [0.88|0.62].
There were [9|19] fewer deaths with fictumab.
Nearly a [third|half] of fictumab recipients experienced nausea.
Fictumab extended median progression-free survival by more than [four|six] months.
More than [half|three quarters] of the participants in each arm died.
Fictumab significantly improved [progression-free|overall] survival.
The fictumab trial included [400|450] patients.
[Eighteen|Eight] fictumab patients discontinued because of adverse events.
"""
FOR_THE_READER = """
Median overall survival was over [two|three] years in both arms.
At least [80|90]% of the fictumab group did not have a serious adverse event.
Most participants were [female|male].
[Cardiac failure|Colitis] occurred only in the fictumab arm.
[Fatigue|Nausea] was the most common non-serious adverse event in both arms.
On placebo, [pulmonary embolism|sepsis] affected more patients than any other serious adverse event.
Neither arm had a serious sepsis rate above [3|2]%.
Anaemia and [vomiting|headache] were both more common on fictumab than on placebo.
The 95% confidence interval for the overall survival hazard ratio [includes|excludes] 1.
"""
ON_DOSES = """
At week 4, SBP had [risen|fallen] on placebo.
Notrealin 20 mg lowered SBP by [10.2|7.3] mmHg at week 12.
Body weight fell by [2.5|4.5] kg by week 12 on notrealin 20 mg.
Mean body weight at baseline was [79.9|80.6] kg in the placebo group.
[Six|Nine] participants on notrealin 20 mg had a migraine attack.
"""
ON_EXTRACTS = """
[4|5] patients in cohort 1 of the primary trial had nausea.
A total of [12|14] patients in the primary trial had anaemia or nausea.
Cohort 1 of the primary trial had [3|2] more cases of anemia than cohort 2.
The [secondary|primary] trial had a higher percentage of patients with nausea.
[Unlike the secondary trial, the primary|Unlike the primary trial, the secondary] trial recorded no night sweats.
[6|2] patients in cohort [1|2] of the secondary trial had nausea.
"""
NOT_ADDRESSED = """
In patients over 65, nausea affected 31% on fictumab.
Nausea was treated with 500 units on fictumab.
Median PFS was 14.2 months in patients over 65.
Mean PFS was 16 months with fictumab.
Five-year survival was 30% with fictumab.
The median duration of response was 12 months with fictumab.
The complete response rate was 10% with fictumab.
Nausea was more common in women than in men.
Nausea occurred in 20% of the chemotherapy arm.
Nausea lasted longer with fictumab than with placebo.
Nausea was worse with fictumab than with placebo.
Grade 3 nausea occurred in 5% of fictumab patients.
Twenty patients had nausea in the first week.
Five patients were treated for nausea.
20 patients had diarrhoea and nausea.
Treatment-related serious adverse events occurred in 10% of fictumab patients.
Hair loss occurred in 10% of patients on fictumab.
Two patients died of sepsis.
35 patients received other therapy after the trial.
The trial enrolled 40 participants from Spain.
Nausea affected 62 patients on fictumab in the secondary trial.
"""


def both_ways(statement):
    return [CHOICE.sub(choice, statement) for choice in (r"\1", r"\2")]


@pytest.mark.parametrize("statement", ON_THE_RECORD.strip().splitlines())
def test_a_record_decides(verdict, statement):
    assert [verdict(each) for each in both_ways(statement)] == [True, False]


@pytest.mark.parametrize("statement", LESS_SURE.strip().splitlines())
def test_figures_are_checked_where_the_reader_has_the_last_word(leaning, statement):
    assert [leaning(each) for each in both_ways(statement)] == [True, False]


@pytest.mark.parametrize("statement", FOR_THE_READER.strip().splitlines())
def test_other_claims_get_a_table_row_to_read_and_no_wrong_verdict(trials, statement):
    for text, wrong in zip(both_ways(statement), (False, True), strict=True):
        (case,) = cases_of(Query(text, trials["record"]), uses_arithmetic=True)
        assert case.calculated_verdict is not wrong
        best = case.query.line(case.lines[int(np.argmax(case.passage_scores or case.word_scores))])
        assert best.row is not None or best.text.startswith("Analysis")


@pytest.mark.parametrize("statement", ON_DOSES.strip().splitlines())
def test_changes_doses_and_time_points_are_told_apart(leaning, statement):
    assert [leaning(each, "doses") for each in both_ways(statement)] == [True, False]


@pytest.mark.parametrize("statement", ON_EXTRACTS.strip().splitlines())
def test_two_extracts_are_compared(leaning, statement):
    assert [leaning(each, "extract", "other", "Adverse Events") for each in both_ways(statement)] == [True, False]


@pytest.mark.parametrize("statement", NOT_ADDRESSED.strip().splitlines())
def test_what_the_record_does_not_say_is_not_decided(verdict, statement):
    assert verdict(statement) is None


@pytest.mark.parametrize(
    "statement",
    [
        "There were no cases of night sweats in the primary trial or the secondary trial.",
        "There were more cases of nausea than anaemia in cohort 1 of the primary trial.",
        "There were over 10 more cases of anaemia in cohort 1 than in cohort 2 of the primary trial.",
    ],
)
def test_one_cell_does_not_confirm_a_claim_on_several(verdict, statement):
    assert verdict(statement, "extract", "other", "Adverse Events") is not True


def test_a_confidence_interval_in_a_record_says_nothing_of_single_patients(verdict):
    assert verdict("No patient on fictumab had a PFS over 20 months.") is None


def test_a_time_point_that_was_not_measured_is_not_decided(verdict):
    assert verdict("SBP fell by 11.4 mmHg at week 24 on the high dose.", "doses") is None


def test_the_work_and_its_lines_are_shown(work, trials):
    calculation = work("Fewer than 20% of fictumab patients had a serious adverse event.")
    assert "38/200 (19.0%) is fewer than 20%, as stated" in calculation.text
    first = calculation.lines[0]
    assert "38/200" in trials["record"].sections[first.section].lines[first.position].text


def test_undecided_facts_do_the_sums(work):
    calculation = work("Among smokers, nausea was less common with fictumab than with placebo.")
    assert calculation.holds is None
    assert "62/200 (31.0%) is more than 30/200 (15.0%), contrary to the statement" in calculation.text


def test_a_false_clause_decides_though_the_other_is_not_understood(verdict):
    assert verdict("Ten placebo patients had nausea, whereas sleep was disturbed on fictumab.") is False
    assert verdict("Thirty placebo patients had nausea, whereas sleep was disturbed on fictumab.") is None


def test_a_second_sentence_that_reports_something_is_checked(verdict):
    assert verdict("Thirty placebo patients had nausea. Rash affected 90 patients on fictumab.") is False


def test_a_given_section_is_the_only_one_read(work):
    assert work("Thirty placebo patients had nausea.", section="Eligibility") is None


def test_a_step_is_not_said_again(work):
    calculation = work("Nausea was more common with fictumab than with placebo (31% vs 15%).")
    assert calculation.holds and calculation.text.count("62/200") == calculation.text.count("30/200") == 1
    assert work("Rash occurred in 31 patients on fictumab and 9 on placebo.").text.count("as stated") == 1
