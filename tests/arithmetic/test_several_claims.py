"""Statements in which the words of one number or claim stand beside another. None may get the wrong verdict."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mgnet_ctr.arithmetic.sentences import whole_claims, without_asides

seeded = settings(max_examples=200, derandomize=True, deadline=None, database=None)
PEOPLE = ["A {}-year-old", "A {} year old man", "A patient aged {}", "Someone who is {} years old"]
TRAITS = {
    "ECOG 1": True,
    "an ECOG of 3": False,
    "platelets 220,000": True,
    "a 60% ejection fraction": True,
    "a haemoglobin of 7": False,
    "2 measurable lesions": True,
    "stage 4 breast cancer": True,
    "chemotherapy 10 weeks ago": True,
}
CLAIMS = {
    "62 patients on Fictumab had nausea": True,
    "rash was more common with placebo than with Fictumab": False,
    "median PFS was 9.6 months with placebo": True,
    "the mean age was 56.8 years": True,
    "the hazard ratio for PFS was 0.62": True,
    "Fictumab was given at 200 mg every 3 weeks": True,
    "a creatinine of 2 mg/dL would exclude a patient": False,
    "an 80-year-old would be excluded": True,
    "a 70-year-old meets the age criterion": True,
    "pregnant women could take part": False,
}


@seeded
@given(
    st.sampled_from(PEOPLE),
    st.sampled_from([16, 50, 82]),
    st.lists(st.sampled_from(list(TRAITS)), min_size=1, max_size=2, unique=True),
    st.booleans(),
)
def test_each_number_of_a_person_keeps_its_own_meaning(verdict, person, age, traits, says_eligible):
    statement = (
        f"{person.format(age)} with {' and '.join(traits)} {'was eligible' if says_eligible else 'was excluded'}."
    )
    is_eligible = age == 50 and all(map(TRAITS.get, traits))
    assert verdict(statement) in (None, is_eligible == says_eligible)


@seeded
@given(st.permutations(list(CLAIMS)), st.sampled_from([" and ", ", and ", "; ", ", while ", ". "]))
def test_two_claims_are_true_only_together(verdict, claims, joint):
    assert verdict(joint.join(claims[:2]) + ".") in (None, CLAIMS[claims[0]] and CLAIMS[claims[1]])


@pytest.mark.parametrize(
    ("statement", "holds"),
    [
        ("A 50-year-old with ECOG 1 was eligible.", True),
        ("A 50-year-old with ECOG 3 was eligible.", False),
        ("A 50-year-old with ECOG 3 meets the age criterion.", True),
        ("An 80-year-old with a hemoglobin of 12 g/dL satisfies the hemoglobin criterion.", True),
        ("An 80-year-old with ECOG 0 is excluded because of her ECOG score.", False),
        ("62 patients on Fictumab had nausea, and the hazard ratio for PFS was 0.62.", True),
        ("62 patients on Fictumab had nausea, and the hazard ratio for PFS was 0.9.", False),
        ("An 80-year-old is too young for the trial.", None),
        ("Patients under 18 or over 65 were excluded.", None),
        ("Both 17-year-olds and 60-year-olds were excluded.", None),
        ("Patients over 75 and men were excluded.", None),
        ("Some patients over 70 were excluded.", None),
        ("The trial excluded people outside the ages of 18 to 75.", None),
        ("Patients over 65 had to have an extra heart scan.", None),
        ("A woman with a 2-year-old child could take part.", None),
        ("A patient whose hemoglobin fell by 2 g/dL could enrol.", None),
        ("30 patients not on Fictumab had nausea.", None),
        ("Two thirds of the patients with nausea were on Fictumab.", None),
        ("There were 150 episodes of nausea on Fictumab.", None),
        ("The trial lasted 5 years.", None),
    ],
)
def test_a_number_is_judged_only_by_what_it_measures(verdict, statement, holds):
    assert verdict(statement) is holds


@pytest.mark.parametrize(
    ("sentence", "is_aside"),
    [
        ("Nausea is a feeling of sickness.", True),
        ("A drug used to treat advanced cancer.", True),
        ("The Fictumab trial used a crossover design.", False),
        ("Smokers may take part.", False),
        ("The sensor is worn on the wrist.", False),
    ],
)
def test_only_a_definition_is_set_aside(sentence, is_aside):
    assert (sentence not in without_asides(f"62 patients had nausea. {sentence}")) == is_aside


@pytest.mark.parametrize(
    ("sentence", "count"),
    [
        ("Nausea was common and 3 patients died", 2),
        ("Nausea and rash were common", 1),
        ("A patient treated with Fictumab and an ECOG of 1 could enrol", 1),
        ("She is 50 and has an ECOG of 1", 1),
    ],
)
def test_a_sentence_is_divided_only_between_whole_claims(sentence, count):
    assert len(whole_claims([sentence])) == count
