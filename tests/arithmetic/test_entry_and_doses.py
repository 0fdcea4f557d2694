import pytest


@pytest.mark.parametrize(
    ("statement", "holds"),
    [
        ("A 70-year-old meets the age requirement.", True),
        ("A 70-year-old with gout is within the age limits.", True),
        ("A 70-year-old with gout is eligible.", None),
        ("An 80-year-old with gout is eligible.", False),
        ("Patients older than 75 were excluded.", True),
        ("Patients older than 65 were excluded.", False),
        ("The trial was open to adults aged 18 to 75.", True),
        ("Participants had to be at least 21 years old.", False),
        ("There was no upper age limit.", False),
        ("A patient with an ECOG performance status of 2 would be ineligible.", True),
        ("Participants needed an ECOG score of 0 or 1.", True),
        ("Participants needed an ECOG score of 0 to 2.", False),
        ("A hemoglobin of 85 g/L would exclude a patient.", True),
        ("A hemoglobin of 95 g/L would exclude a patient.", False),
        ("A platelet count of 80 x 10^9/L is too low for entry.", True),
        ("An ejection fraction of 55% would not rule a patient out.", True),
        ("A patient who had chemotherapy two weeks before randomization would be excluded.", True),
        ("Men were eligible.", True),
        ("A creatinine of 2 mg/dL would exclude a patient.", None),
    ],
)
def test_entry_criteria(verdict, statement, holds):
    assert verdict(statement) is holds


@pytest.mark.parametrize(
    ("statement", "holds"),
    [
        ("A BMI of 30 was within the allowed range.", True),
        ("A BMI of 38 was within the allowed range.", False),
        ("An ISS score of 10 was enough to qualify.", False),
        ("There was no upper age limit.", True),
        ("A creatinine of 1.4 mg/dL would exclude a patient.", None),
    ],
)
def test_criteria_with_several_numbers(verdict, statement, holds):
    assert verdict(statement, "doses") is holds


@pytest.mark.parametrize(
    ("trial", "statement", "holds"),
    [
        ("record", "Fictumab was given at 200 mg every three weeks.", True),
        ("record", "Fictumab was given at 0.2 g every 21 days.", True),
        ("record", "Fictumab 200 mg was given q3w.", True),
        ("record", "Fictumab 200 mg was infused weekly.", False),
        ("record", "The dose of fictumab was 400 mg.", False),
        ("record", "Fictumab was infused over one hour.", True),
        ("record", "Fictumab was infused over 30 minutes.", False),
        ("record", "Fictumab 200 mg was taken by mouth.", None),
        ("record", "The placebo group received fictumab 200 mg.", None),
        ("record", "Ondansetron 8 mg was given before each infusion.", None),
        ("doses", "Notrealin was taken at a total of 40 mg a day.", True),
        ("doses", "Notrealin was taken at a total of 60 mg a day.", False),
        ("doses", "Notrealin 20 mg was taken once daily.", False),
        ("doses", "Treatment lasted about three months.", True),
        ("doses", "Treatment lasted 24 weeks.", False),
        ("doses", "The starting dose of notrealin was 20 mg.", None),
        ("doses", "The 5 mg arm received 20 mg of notrealin.", None),
    ],
)
def test_doses_and_schedules(verdict, trial, statement, holds):
    assert verdict(statement, trial) is holds


def test_a_daily_total_is_worked_out(work):
    assert "20 mg twice a day (40 mg a day)" in work("Notrealin was taken at 40 mg a day.", "doses").text
