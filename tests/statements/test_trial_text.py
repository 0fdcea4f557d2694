import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mgnet_ctr import EXAMPLE_TRIAL, InputError, load_trial
from mgnet_ctr.statements.fields import read_query
from mgnet_ctr.statements.trial_text import is_trial_text, trial_from_text

PASSAGE = "Nausea occurred in 9 of 80 fictional participants."


def query_on(trial, library, **others):
    return read_query({"statement": "Nobody died.", "primary": trial} | others, library)


@pytest.mark.parametrize("name", ["fictional_protocol.txt", "fictional_trial.json", "fictional_trial.xml"])
def test_a_files_text_gives_the_lines_of_the_file(library, name):
    file = EXAMPLE_TRIAL.with_name(name)
    trial = query_on(file.read_text(encoding="utf-8"), library).primary
    assert list(trial.lines()) == list(load_trial(file).lines())


@pytest.mark.parametrize(("section", "expected"), [(None, "Results"), ("adverse events", "Adverse Events")])
def test_a_passage_is_the_section_asked_about(library, section, expected):
    lines = query_on(PASSAGE, library, section=section).primary.lines()
    assert [(line.section, line.text) for line in lines] == [(expected, PASSAGE)]


def test_one_text_is_one_trial(library):
    query = query_on(PASSAGE, library, secondary=" ".join(PASSAGE.split()))
    assert query.primary is query.secondary


@pytest.mark.parametrize(
    "typed",
    [
        "NCT 0123 456",
        "The FICTION 3 trial",
        "copy of the record of our trial.json",
        r'"C:\My files\trials from last year\the second record"',
        "~/My files/trials from last year/the second record",
        "absent.json\n",
    ],
)
def test_a_mistyped_reference_is_an_error_and_not_a_premise(library, typed):
    with pytest.raises(InputError, match=r"not found|not an NCT id"):
        query_on(typed, library)


def test_a_file_named_like_a_sentence_is_still_a_file(library, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "the record of our second trial").write_bytes(EXAMPLE_TRIAL.read_bytes())
    assert query_on("the record of our second trial", library).primary.id == "NCT99999901"


def test_an_id_with_a_line_break_is_an_id():
    assert not is_trial_text("NCT\n99999901")


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.sampled_from(["Results", "\n", '{"', "<?xml", "|", "- ", "3/4", "\udce9"]) | st.text(max_size=5)))
def test_any_text_gives_a_trial_or_a_clear_error(pieces):
    try:
        assert trial_from_text("".join(pieces)).id
    except InputError as error:
        assert str(error).startswith("Cannot read the trial given as text: ")
