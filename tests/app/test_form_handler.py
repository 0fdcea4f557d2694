import pytest

from mgnet_ctr import EXAMPLE_TRIAL, TrialLibrary, load_pipeline, load_trial
from mgnet_ctr_app.web.form_handler import LINES, NOTE, SENTENCES, FormHandler

DIED, LEFT = "Nobody died.", "Nobody left."
BOTH = f"{DIED} {LEFT}"


@pytest.fixture(scope="module")
def handler(tiny_checkpoint, tmp_path_factory):
    return FormHandler(load_pipeline(tiny_checkpoint), TrialLibrary(), tmp_path_factory.mktemp("downloads"))


@pytest.mark.parametrize(
    ("text", "kind", "checked"),
    [
        ("## Safety\n*Nobody* died.\n\nNobody left.", SENTENCES, [(DIED, BOTH), (LEFT, BOTH)]),
        (DIED, SENTENCES, [(DIED, "")]),
        (f"{DIED}\n{LEFT}", SENTENCES, [(DIED, ""), (LEFT, "")]),
        (f"{BOTH}\n- {LEFT}", LINES, [(BOTH, ""), (LEFT, "")]),
        (f"{DIED}\n{LEFT}", NOTE, [(BOTH, "")]),
    ],
)
def test_only_running_text_is_its_sentences_context(handler, queries, text, kind, checked):
    handler.check_text(load_trial(EXAMPLE_TRIAL), None, "", text, kind)
    assert [(query.statement, query.context) for query in queries] == checked
