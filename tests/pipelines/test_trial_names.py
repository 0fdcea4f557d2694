import json

import pytest

from mgnet_ctr import EXAMPLE_TRIAL, TrialLibrary
from mgnet_ctr.pipelines.trial_names import with_roles
from mgnet_ctr.statements.query import Query


def fictional(nct_id, acronym, drug):
    record = json.loads(EXAMPLE_TRIAL.read_text(encoding="utf-8").replace("Fictumab", drug).replace("fictumab", drug))
    record["protocolSection"]["identificationModule"] |= {"nctId": nct_id, "acronym": acronym}
    return TrialLibrary().get(record)


TRIALS = fictional("NCT99999981", "CARE", "Fictumab"), fictional("NCT99999982", "FABLE-2", "Mockanib")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("NCT99999981", "nct99999982"),
        ("the CARE trial", "FABLE-2"),
        ("the fictumab study", "the trial of Mockanib"),
        ("the first trial", "the second study"),
    ],
)
def test_a_trial_is_known_by_its_id_acronym_drug_or_place(first, second):
    statement = f"In {second}, 62 had nausea, and care was worse than in {first}."
    renaming = with_roles(Query(statement, *TRIALS))
    renamed = renaming.query.statement
    assert renamed == "In the secondary trial, 62 had nausea, and care was worse than in the primary trial."
    for words, original in (("62", "62"), ("the secondary trial", second), ("primary", first), (renamed, statement)):
        start = renamed.index(words)
        span = renaming.original_place(start, is_end=False), renaming.original_place(start + len(words), is_end=True)
        assert statement[slice(*span)] == original


def test_what_both_trials_have_names_neither():
    assert (
        with_roles(Query("The placebo trial was larger.", *TRIALS)).query.statement == "The placebo trial was larger."
    )
