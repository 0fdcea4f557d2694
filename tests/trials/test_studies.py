"""Registry studies, as JSON and as legacy XML."""

import time

import pytest

from mgnet_ctr.trials.library import load_trial
from mgnet_ctr.trials.readers.registry_markup import markup_blocks, markup_text
from mgnet_ctr.trials.trial import ADVERSE_EVENTS, ELIGIBILITY, RESULTS


def measured(cells, label="", **measure):
    """The lines and numbers of an outcome with one row, in two groups of 50."""
    ids = ["OG000", "OG001"]
    measurements = [{"groupId": group} | cell for group, cell in zip(ids, cells, strict=False)]
    measure |= {
        "groups": [{"id": group} for group in ids],
        "denoms": [{"units": "Participants", "counts": [{"groupId": group, "value": "50"} for group in ids]}],
        "classes": [{"title": label, "categories": [{"measurements": measurements}]}],
    }
    trial = load_trial({"resultsSection": {"outcomeMeasuresModule": {"outcomeMeasures": [measure]}}})
    return [
        (trial.sections[RESULTS].lines[each.line].text, each) for each in trial.tables.outcomes[0].rows[0].measurements
    ]


def contexts(criteria):
    trial = load_trial({"protocolSection": {"eligibilityModule": {"eligibilityCriteria": criteria}}})
    return {line.text: line.context for line in trial.lines(ELIGIBILITY)}


def test_lines_carry_their_context_and_tables_point_to_them(examples):
    trial = load_trial(examples / "fictional_trial.json")
    assert (trial.id, trial.updated) == ("NCT99999901", "2025-01-15")
    tables, results = trial.tables, trial.sections[RESULTS].lines
    assert (tables.minimum_age.years, tables.maximum_age.years, tables.enrolment.count) == (18, 75, 400)
    assert [arm.interventions for arm in tables.arms] == [("Fictumab",), ("Placebo",)]

    placebo, analysis = tables.outcomes[0].rows[0].measurements[1], tables.outcomes[0].analyses[0]
    assert (placebo.value, placebo.lower, placebo.upper, placebo.analysed) == (9.6, 8.0, 11.3, 200)
    line = results[placebo.line]
    assert line.text == "median 9.6 (95% confidence interval 8.0 to 11.3) months, 200 participants analysed"
    assert line.context == "Primary outcome: Progression-free Survival (PFS) > Time frame: Up to 24 months > Placebo"
    assert (analysis.estimate, analysis.p_relation, analysis.p_value) == (0.62, "<", 0.001)

    nausea = next(row for row in tables.events.rows if row.term == "Nausea")
    first, second = (trial.sections[ADVERSE_EVENTS].lines[count.line] for count in nausea.counts)
    assert (first.text, second.headings[-1], first.row) == ("Nausea: 62/200 (31.0%)", "Placebo", second.row)


def test_xml_gives_the_same_trial_as_json(examples):
    legacy, current = (load_trial(examples / f"fictional_trial.{ending}") for ending in ("xml", "json"))
    assert vars(legacy) == vars(current)


def test_older_xml_gives_denominators_as_a_measure(saved):
    def measure(title, value):
        cells = f'<measurement_list><measurement group_id="O1" value="{value}"/></measurement_list>'
        return (
            f"<measure><title>{title}</title><units>participants</units><param>Number</param>"
            f"<category_list><category>{cells}</category></category_list></measure>"
        )

    measures = f"<measure_list>{measure('Number of Participants', 40)}{measure('Response', 10)}</measure_list>"
    results = f"<clinical_results><outcome_list><outcome>{measures}</outcome></outcome_list></clinical_results>"
    trial = load_trial(saved("old.xml", f"<clinical_study>{results}</clinical_study>"))
    assert [line.text for line in trial.lines(RESULTS)] == ["Outcome: Response", "10 of 40 participants (25.0%)"]


@pytest.mark.parametrize(("written", "value"), [("-.7", -0.7), ("1,313", 1313), ("NA", None), ("< 0.001", None)])
def test_values_are_kept_as_written(written, value):
    [(text, measurement)] = measured([{"value": written}])
    assert text.startswith(written) and (measurement.written, measurement.value) == (written, value)


@pytest.mark.parametrize(
    ("dispersion", "shown", "figures"),
    [
        ("Standard Deviation", "5 (standard deviation 2) mg", (2, None, None)),
        ("FULL_RANGE", "5 (full range 1 to 9) mg", (None, 1, 9)),
        (None, "5 mg", (None, None, None)),
    ],
)
def test_stale_spreads_and_limits_are_left_out(dispersion, shown, figures):
    cell = {"value": "5", "spread": "2", "lowerLimit": "1", "upperLimit": "9"}
    [(text, measurement)] = measured([cell], dispersionType=dispersion, unitOfMeasure="mg")
    assert text == f"{shown}, 50 participants analysed"
    assert (measurement.spread, measurement.lower, measurement.upper) == figures


@pytest.mark.parametrize(
    ("label", "analysed"),
    [
        ("Week 4 (n=8, 10)", [8, 10]),
        ("Week 4 (N=8, N=10): Worse", [8, 10]),
        ("Week 4, n=8,10", [8, 10]),
        ("Week 4 (n=18)", [50, 50]),
        ("Samples (n=80, 100)", [50, 50]),
    ],
)
def test_a_label_may_give_its_rows_denominators(label, analysed):
    found = measured([{"value": "2"}] * 2, label, paramType="COUNT_OF_PARTICIPANTS")
    assert [measurement.analysed for _, measurement in found] == analysed
    assert found[0][0] == f"{label}: 2 of {analysed[0]} participants ({200 / analysed[0]:.1f}%)"


def test_a_long_label_is_read_quickly():
    start = time.process_time()
    measured([{"value": "2"}], "n=1," * 24_000 + "1x")
    assert time.process_time() - start < 4


def test_criteria_stand_under_their_side_and_their_parents():
    found = contexts(
        "Key Inclusion Criteria:\n\n• Adults\n\n* Consent\n* Blood counts:\n\n  * Platelets \\> 100\n\n"
        "a. Back pain\n\n* Fit\n\nEXCLUSION CRITERIA\n\nPart 2:\n\n\\- Meets the inclusion criteria of another trial"
    )
    assert found["Adults"] == found["Consent"] == found["Fit"] == "Inclusion Criteria"
    assert found["Platelets > 100"] == "Inclusion Criteria > Blood counts"
    assert found["Meets the inclusion criteria of another trial"] == "Exclusion Criteria > Part 2"


def test_alternatives_do_not_take_in_the_criteria_after_them():
    found = contexts("Women must use one of:\n\n* Pills; or\n* Patches; or,\n* Implants\n* Fever above 38 C")
    assert (found["Implants"], found["Fever above 38 C"]) == ("Women must use one of", "")


@pytest.mark.parametrize(
    ("markup", "text"),
    [("Dose 2*3*4 if <5 or >9", None), ("Age \\>= 18", "Age >= 18"), ("A &amp; B", "A & B"), ("1. a\n2. b", "a b")],
)
def test_markup_loses_no_characters(markup, text):
    assert markup_text(markup) == (text or markup)


def test_html_gives_the_blocks_of_the_same_commonmark():
    as_html = (
        "<p>Inclusion Criteria:</p><ul><li>Age &gt;&#x2F;= 18</li>\n<li><p>One <b>of</b>:</p>"
        '<ol start="2"><li>ANC <LLN or >ULN</li><li>10<sup>9</sup> cells<br/>or more</li></ol></li></ul>Others'
    )
    as_commonmark = (
        "Inclusion Criteria:\n\n* Age \\>/= 18\n* One of:\n\n"
        "  2. ANC <LLN or >ULN\n  3. 10^9 cells\n     or more\n\nOthers"
    )
    assert markup_blocks(as_html) == markup_blocks(as_commonmark)
    assert [block.depth for block in markup_blocks(as_html)] == [0, 1, 1, 2, 2, 2, 0]


@pytest.mark.parametrize(
    ("written", "date"),
    [
        *((form, "2024-03-15") for form in ("2024-03-15T09:30:00Z", "2024-03-15 00:00:00", "2024/3/15", 20240315)),
        *((form, "2024-03-15") for form in ("March 15, 2024", "15 Mar 2024", "15.03.2024", "3/15/2024")),
        *((form, "2024-03") for form in ("2024-03", "March 2024", "03/2024")),
        *((form, None) for form in ("01/02/2024", "2024-02-30", "202412", "2024", "soon", 1710460800000)),
    ],
)
def test_a_date_is_read_in_any_clear_form_and_is_never_dropped_in_silence(new_study, caplog, written, date):
    study = new_study()
    study["protocolSection"]["statusModule"]["lastUpdatePostDateStruct"]["date"] = written
    assert load_trial(study).updated == date
    assert (str(written) in caplog.text) == (date is None)
