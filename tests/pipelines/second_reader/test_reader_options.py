import json
import pickle
import re
import shlex
import shutil
from pathlib import Path

import pytest

from mgnet_ctr import EXAMPLE_TRIAL, InputError, load_pipeline
from mgnet_ctr_app.main import main

DOCS = (Path(__file__).parents[3] / "docs" / "integrations.md").read_text(encoding="utf-8")
ROW = {"statement": "The drug is an antibody.", "primary": EXAMPLE_TRIAL}


@pytest.fixture(scope="module")
def doubting_checkpoint(tiny_checkpoint, tmp_path_factory):
    """Flags every verdict."""
    folder = shutil.copytree(tiny_checkpoint, tmp_path_factory.mktemp("doubting") / "checkpoint")
    config = folder / "config.json"
    config.write_text(re.sub(r'"review_below": [\d.]+', '"review_below": 1.0', config.read_text()))
    return folder


@pytest.fixture
def server(stand_in):
    return stand_in(lambda request: request.cite("confirmed", "An invented antibody"))


def example(language, server):
    code = next(block for block in re.findall(rf"```{language}\n(.*?)```", DOCS, re.DOTALL) if "reader" in block)
    return code.replace("http://localhost:8000/v1", server.url)


def test_the_documented_program(doubting_checkpoint, server, capsys):
    exec(example("python", server).replace('"ctr-entailment"', f'"ctr-entailment", {str(doubting_checkpoint)!r}'), {})
    assert capsys.readouterr().out == "[('Entailment', 'reader')]\n"
    assert server.requests[0].body["model"] == "my-model"


def test_the_documented_command(doubting_checkpoint, server, capsys):
    assert main([*shlex.split(example("sh", server))[1:], "--json", "--model", str(doubting_checkpoint)]) == 0
    assert json.loads(capsys.readouterr().out)[0]["claims"][0]["judged_by"] == "reader"


def test_a_call_turns_the_reader_on_or_off_and_no_copy_holds_the_key(doubting_checkpoint, server, monkeypatch):
    monkeypatch.setenv("MGNET_CTR_READER_KEY", "fictional-key")
    reader = {"reader": server.url, "reader_model": "m"}
    alone, with_reader = load_pipeline(doubting_checkpoint), load_pipeline(doubting_checkpoint, **reader)
    assert with_reader(ROW, reader=False) == alone(ROW) and not server.requests
    assert alone(ROW, **reader) == with_reader(ROW) != alone(ROW)
    assert alone.audit(ROW["statement"], EXAMPLE_TRIAL, **reader)["sentences"][0]["claims"][0]["judged_by"] == "reader"

    copied = pickle.dumps(with_reader)
    assert b"fictional-key" not in copied and pickle.loads(copied)(ROW) == with_reader(ROW)
    for half in ({"reader": server.url}, {"reader_model": "m"}):
        with pytest.raises(InputError, match="both an address and a model"):
            alone(ROW, **half)
