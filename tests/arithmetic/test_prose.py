"""Sentences as journals write them, on fictional trials."""

import pytest

from mgnet_ctr.arithmetic.checks.significance import is_significant
from mgnet_ctr.trials.tables import Analysis

SOUND = (
    "Median PFS was 14·2 months (95% CI 12·1–16·8) with fictumab and 9·6 months (8·0–11·3) with placebo "
    "(HR 0·62 [0·49–0·79]; p<0·001) (Table 2)."
)


def wrong_ones(found):
    return [text for text, link in found if link.wrong > 0.5]


def test_a_sentence_of_eleven_figures_is_confirmed(verdict):
    assert verdict(SOUND) is True


@pytest.mark.parametrize(("true", "wrong"), [("16·8", "16·3"), ("8·0", "8·4"), ("0·62", "0·66"), ("0·79", "0·74")])
def test_one_wrong_figure_among_them_is_found_alone(verdict, links, true, wrong):
    assert verdict(SOUND.replace(true, wrong)) is False
    assert wrong_ones(links(SOUND.replace(true, wrong))) == [wrong]


def test_swapped_arms_are_found(links):
    swapped = "Nausea occurred in 62 patients (31.0%) on placebo and 30 (15.0%) on fictumab."
    assert wrong_ones(links(swapped)) == ["62", "31.0%", "30", "15.0%"]


def test_a_figure_before_the_results_does_not_shift_their_arms(links):
    found = links(
        "Over 2.6 years, nausea occurred in 62 (31%) of the fictumab group and 30 (15%) of the placebo group."
    )
    assert [text for text, link in found if link.right > 0.5] == ["62", "31%", "30", "15%"]


def test_a_time_point_is_a_claim(links):
    statement = "At week {}, the change in SBP was -11.4 mmHg on notrealin 20 mg and -1.2 mmHg on placebo."
    assert wrong_ones(links(statement.format(12), "doses")) == []
    assert wrong_ones(links(statement.format(4), "doses"))


def test_an_outcomes_rank_is_a_claim(links):
    assert wrong_ones(links("The primary outcome was overall survival.")) == ["primary"]
    assert wrong_ones(links("The primary outcome was progression-free survival.")) == []


def test_the_context_explains_an_abbreviation_and_the_former(leaning):
    context = "We compared fictumab with placebo, and counted pulmonary embolism (PEM). {}"
    for statement, holds in [
        ("PEM occurred in 6 patients on the former.", True),
        ("PEM occurred in 6 patients on the latter.", False),
    ]:
        assert leaning(statement, context=context.format(statement)) is holds


def test_a_subgroup_that_the_write_up_keeps_to_is_not_accused(leaning):
    statement = "Nausea occurred in 41 of 163 patients on fictumab."
    assert leaning(statement, context=f"We studied the 163 patients with liver disease. {statement}") is None


def test_a_total_above_a_reporting_threshold_is_only_a_floor(leaning):
    assert leaning("Fewer than 70% of placebo patients had a non-serious adverse event.") is None
    assert leaning("Fewer than 60% of placebo patients had a non-serious adverse event.") is False


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"p_value": 0.03}, True),
        ({"p_value": 0.03, "notes": "Tested at a one-sided significance level of 0.0125."}, False),
        ({"p_value": 0.03, "confidence_level": 97.5}, None),
        ({"p_value": 0.001, "hypothesis": "non inferiority"}, None),
        ({"parameter": "Hazard Ratio", "lower": 0.8, "upper": 1.1}, False),
    ],
)
def test_significance_is_judged_at_the_analysiss_own_level(fields, expected):
    found = is_significant(Analysis((0, 1), 0, **fields))
    assert (found and found[0]) is expected


@pytest.mark.parametrize(
    ("statement", "fact"),
    [
        ("A hemoglobin of 85 g/L would exclude a patient.", "85 g/L (8.5 g/dL) is not at least 9 g/dL"),
        ("An 80-year-old with gout is eligible.", "80-year is not at most 75 year"),
        ("A platelet count of 80 x 10^9/L is too low for entry.", "is not at least 100000"),
    ],
)
def test_a_patients_value_is_set_against_its_limit_and_left_to_the_reader(work, statement, fact):
    assert fact in work(statement).text and work(statement).holds is None


def test_a_daily_total_is_worked_out(work):
    assert "20 mg 2 times a day, or 40 a day, as stated" in work("Notrealin was taken at 40 mg a day.", "doses").text


@pytest.mark.parametrize(
    "statement",
    [
        "62 fictumab patients had nausea. All cases proved fatal.",
        "Nausea led to treatment ending in 62 fictumab patients.",
        "There were 62 cases of nausea per patient on fictumab.",
        "62 women on fictumab had nausea.",
        "62 patients not on fictumab had nausea.",
        "Nausea was absent in 62 patients on fictumab.",
        "Mean PFS was 14.2 months with fictumab.",
    ],
)
def test_a_matching_figure_does_not_decide_for_other_words(verdict, statement):
    assert verdict(statement) is None


@pytest.mark.parametrize(
    ("statement", "wrong"),
    [
        ("Nausea: 4 (33%) for Fictumab, 2 (14%) for Placebo.", False),
        ("Nausea: 0 for Fictumab, 1 (13%) for Placebo.", False),
        ("Eight patients had colitis (seven in the fictumab group).", False),
        ("Nausea: 72 (36%) for Fictumab, 44 (22%) for Placebo.", True),
        ("Nausea: 30 (15%) for Fictumab, 62 (31%) for Placebo.", True),
        ("Of 380 patients, 344 (90.5%) completed the study.", False),
        ("In all, 344 (90.5%) completed the study.", True),
    ],
)
def test_a_write_ups_figures_for_other_patients_are_not_doubted(links, statement, wrong):
    doubted = set(wrong_ones(links(statement, context=f"We report a trial. {statement}"))) - {"380"}
    assert bool(doubted) is wrong


def test_one_wrong_count_is_not_excused_by_an_unrelated_figure(links):
    statement = "A total of 420 patients underwent randomization and were followed for a mean of 3.5 years."
    assert "420" in wrong_ones(links(statement, context=f"We report a trial. {statement}"))


def test_a_share_of_those_who_completed_does_not_excuse_their_wrong_count(links):
    statement = "A total of 150 patients in the fictumab group completed the study, 21 (12.5%) of whom moved house."
    assert "150" in wrong_ones(links(statement, context=f"We report a trial. {statement}"))


def test_an_allocation_ratio_is_checked_against_the_arms_sizes(work, leaning):
    statement = "Patients were randomly assigned in a {} ratio to fictumab or placebo."
    assert leaning(statement.format("1:1")) is True
    assert "1.00 is not 2:1, contrary" in work(statement.format("2:1")).text


def test_superiority_is_a_claim_of_significance(links):
    assert wrong_ones(links("Fictumab was superior to placebo for overall survival.")) == ["superior"]
    assert wrong_ones(links("Fictumab was superior to placebo for progression-free survival.")) == []


@pytest.mark.parametrize(
    ("statement", "figures"),
    [
        ("We enrolled women with reduced ejection fraction.", []),
        ("We enrolled women with heart failure and reduced ejection fraction.", []),
        ("Fictumab was associated with reduced nausea.", ["reduced"]),
        ("Death was a component of the primary outcome.", []),
    ],
)
def test_words_that_describe_patients_or_components_claim_no_result(links, statement, figures):
    assert [text for text, _ in links(statement)] == figures


def test_a_count_of_people_does_not_confirm_a_rate_for_each_person(leaning):
    assert leaning("There were 31 cases of rash on fictumab.") is True
    assert leaning("There were 31 cases of rash per participant on fictumab.") is not True


def test_one_wrong_end_of_an_interval_is_doubted_beside_counts_of_another_population(links):
    statement = "Progression occurred in 81 (45%) and 112 (62%) patients (HR for PFS 0.62; 95% CI, 0.49 to 0.88)."
    assert "0.88" in wrong_ones(links(statement, context=f"We report a trial. {statement}"))


def test_an_interval_out_of_order_is_still_an_interval(links):
    statement = "Median PFS was 14.2 months (12.1–16.8) with fictumab and 9.6 months ({}–11.3) with placebo."
    assert wrong_ones(links(statement.format("8.0"))) == []
    assert wrong_ones(links(statement.format("12.4"))) == ["12.4"]


@pytest.mark.parametrize("words", ["narrowly missed", "fell short of", "did not reach"])
def test_falling_short_of_significance_denies_it(links, words):
    statement = f"The difference in {{}} survival {words} significance."
    assert wrong_ones(links(statement.format("overall"))) == []
    assert wrong_ones(links(statement.format("progression-free"))) == ["significance"]


def test_a_declared_outcome_is_held_to_its_time_frame(links):
    statement = "The primary outcome was the change in systolic blood pressure at week {}."
    assert wrong_ones(links(statement.format(12), "doses")) == []
    assert wrong_ones(links(statement.format(26), "doses")) == ["week 26"]


def test_a_threshold_is_held_to_the_title_of_the_row_that_has_the_results(links):
    statement = "Pain fell by at least {}% in 62.5% of patients on notrealin 20 mg and 27.5% on placebo."
    assert wrong_ones(links(statement.format(30), "doses")) == []
    assert wrong_ones(links(statement.format(50), "doses")) == ["at least 50%"]


def test_a_percentage_is_checked_where_only_the_rows_name_has_the_sign(links):
    statement = "Pain fell by at least 30% (%): {} for notrealin 20 mg, 27.5 for placebo."
    assert wrong_ones(links(statement.format("62.5"), "doses")) == []
    assert wrong_ones(links(statement.format("67.5"), "doses")) == ["67.5"]
