import pytest

from mgnet_ctr import EXAMPLE_TRIAL, TrialLibrary, load_pipeline, load_trial
from mgnet_ctr_app.web.desk import Desk

WRITE_UP = "Nobody died. Nobody left."


@pytest.mark.parametrize(
    ("text", "is_summary", "contexts"),
    [
        ("## Safety\n*Nobody* died.\n\nNobody left.", True, [WRITE_UP, WRITE_UP]),
        ("Nobody died.", True, [""]),
        ("Nobody died.\nNobody left.", False, ["", ""]),
    ],
)
def test_a_pasted_summary_is_its_sentences_context(tiny_checkpoint, tmp_path, queries, text, is_summary, contexts):
    desk = Desk(load_pipeline(tiny_checkpoint), TrialLibrary(), tmp_path)
    desk.answer(load_trial(EXAMPLE_TRIAL), None, "", text, is_summary)
    assert [query.context for query in queries] == contexts
