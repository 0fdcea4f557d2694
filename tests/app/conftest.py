import socket
import sys
from typing import NamedTuple

import pytest

from mgnet_ctr_app.main import main


class Done(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="module", autouse=True)
def no_registry(tmp_path_factory):
    """An id that is not found locally goes to a loopback port that is ours and refuses."""
    with socket.socket() as held, pytest.MonkeyPatch.context() as patch:
        held.bind(("127.0.0.1", 0))
        patch.setenv("MGNET_CTR_REGISTRY_URL", f"http://127.0.0.1:{held.getsockname()[1]}")
        patch.setenv("MGNET_CTR_CACHE", str(tmp_path_factory.mktemp("registry")))
        patch.setenv("no_proxy", "127.0.0.1")
        yield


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
def check(run, tiny_checkpoint):
    return lambda *arguments: run("check", "--model", tiny_checkpoint, *arguments)


@pytest.fixture
def predict(run, tiny_checkpoint):
    return lambda *arguments: run("predict", "--model", tiny_checkpoint, *arguments)
