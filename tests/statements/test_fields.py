import pandas as pd
import pytest

from mgnet_ctr.statements.fields import canonical_fields, read_query
from mgnet_ctr.statements.query import Query
from mgnet_ctr.trials.errors import InputError

ROW = {"statement": "Nobody died.", "primary": "NCT99999901"}


@pytest.mark.parametrize("trial", ["trial", "NCT ID", "Primary_id", " nct-number ", "PRIMARY"])
@pytest.mark.parametrize("statement", ["Statement", "claim", "STATEMENT "])
def test_keys_are_known_however_they_are_spelled(trial, statement):
    fields = canonical_fields({trial: "t", statement: "s", "Section_id": "Results", "My note": 1})
    assert fields == {"primary": "t", "statement": "s", "section": "Results", "My note": 1}


def test_the_documented_name_wins_over_a_synonym():
    assert canonical_fields({"Claim": 7, "Statement": "s"}) == {"Claim": 7, "statement": "s"}


def test_two_spellings_that_disagree_are_refused():
    with pytest.raises(InputError, match="'statement' and 'Statement'"):
        canonical_fields({"statement": "a", "Statement": "b"})


@pytest.mark.parametrize("blank", [None, float("nan"), "", "  ", pd.NA])
def test_blank_optional_values_are_absent(library, blank):
    query = read_query(ROW | {"secondary": blank, "section": blank}, library)
    assert (query.secondary, query.section) == (None, None)


def test_an_empty_section_is_no_error(library):
    assert read_query(ROW | {"section": "results"}, library).section == "Results"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"statement": " \n"}, "empty"),
        ({"statement": "..."}, "empty of words"),
        ({"statement": 12}, "must be text"),
        ({"statement": "a" * 10_001}, "limit is 10,000"),
        ({"statement": "caf\udce9"}, "UTF-8"),
        ({"section": "Methods"}, "'Methods'"),
        ({"primary": None}, "No trial"),
        ({"secondary": "absent.json"}, "absent.json"),
    ],
)
def test_bad_input_names_its_cause(library, change, cause):
    with pytest.raises(InputError, match=cause):
        read_query(ROW | change, library)


def test_a_query_is_checked_too(library):
    trial = library.get("NCT99999901")
    assert read_query(Query("a" * 10_000, trial, section="adverse events"), library).section == "Adverse Events"
    with pytest.raises(InputError, match="empty"):
        read_query(Query("", trial), library)


def test_bare_text_shows_the_right_call(library):
    with pytest.raises(InputError, match="must be a dict"):
        read_query("Nobody died.", library)
