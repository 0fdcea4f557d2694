import pytest

from mgnet_ctr import EXAMPLE_TRIAL, TrialLibrary
from mgnet_ctr.statements.fields import read_query


@pytest.mark.parametrize(
    "statement",
    [
        "Patients with ECOG 2 were not eligible. The dose was 200 mg.",
        "Nausea occurred in 31% of the fictumab arm of NCT99999901.",
    ],
)
def test_a_statement_in_capitals_is_read_as_the_ordinary_one(statement):
    context = f"It was a trial. {statement}"
    row = {"statement": statement.upper(), "primary": EXAMPLE_TRIAL, "context": f"It was a trial. {statement.upper()}"}
    query = read_query(row, TrialLibrary())
    assert (query.statement, query.context, query.typed) == (statement, context, statement.upper())


def test_mixed_case_is_left_alone():
    query = read_query({"statement": "The CARE trial did NOT stop.", "primary": EXAMPLE_TRIAL}, TrialLibrary())
    assert (query.statement, query.typed) == ("The CARE trial did NOT stop.", "")
