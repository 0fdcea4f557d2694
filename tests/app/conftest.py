import re
import shutil
import sys
from typing import NamedTuple

import pytest

from mgnet_ctr import CtrEntailmentPipeline
from mgnet_ctr_app.main import main


class Done(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def no_proxy_for_loopback(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(scope="session")
def tiny_checkpoint(tiny_checkpoint, tmp_path_factory):
    """With a set threshold for review. One fitted to arbitrary verdicts may flag everything, and reorder the report."""
    folder = shutil.copytree(tiny_checkpoint, tmp_path_factory.mktemp("app") / "checkpoint")
    config = folder / "config.json"
    config.write_text(re.sub(r'"review_below": [\d.]+', '"review_below": 0.9', config.read_text()))
    return folder


@pytest.fixture(scope="session")
def command():
    return [sys.executable, "-m", "mgnet_ctr_app"]


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        capsys.readouterr()
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return Done(status, *capsys.readouterr())

    return call


@pytest.fixture
def queries(monkeypatch):
    """Those that reach the model."""
    seen = []
    forward = CtrEntailmentPipeline._forward

    def watched(self, queries, options):
        seen.extend(queries)
        return forward(self, queries, options)

    monkeypatch.setattr(CtrEntailmentPipeline, "_forward", watched)
    return seen


@pytest.fixture
def check(run, tiny_checkpoint):
    return lambda *arguments: run("check", "--model", tiny_checkpoint, *arguments)


@pytest.fixture
def predict(run, tiny_checkpoint):
    return lambda *arguments: run("predict", "--model", tiny_checkpoint, *arguments)
