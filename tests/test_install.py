"""The package, installed outside the checkout: from a wheel with no extra, and from a git URL with all of them."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import distribution
from pathlib import Path

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from packaging.requirements import Requirement

REPOSITORY = Path(__file__).parents[1]
PROJECT = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
LIBRARIES = Path(sysconfig.get_path("purelib"))
WRONG = "Nausea occurred in 34 of 200 patients on placebo."
SEVERAL_COMMANDS = """
import contextlib, io, json, sys
from mgnet_ctr_app.main import main

for command in json.loads(sys.argv[1]):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        status = main(command)
    print(json.dumps([status, out.getvalue(), err.getvalue()]))
"""


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def needed_by(requirements):
    """The installed distributions that these requirements bring, directly or not."""
    waiting, seen = [(text, "") for text in requirements], set()
    while waiting:
        text, extra = waiting.pop()
        wanted = Requirement(text)
        if wanted.name == PROJECT["name"] or (wanted.marker and not wanted.marker.evaluate({"extra": extra})):
            continue
        for each in {(wanted.name, extra) for extra in ("", *wanted.extras)} - seen:
            seen.add(each)
            waiting += [(text, each[1]) for text in distribution(wanted.name).requires or ()]
    return [distribution(name) for name, _ in seen]


class Environment:
    """A new virtual environment. It links to this one's copies of just the declared libraries, to save gigabytes."""

    def __init__(self, folder, requirements, package):
        venv.create(folder, symlinks=True)
        self.folder, self.python, self.command = folder, folder / "bin" / "python", folder / "bin" / "mgnet-ctr"
        site = next(folder.glob("lib/*/site-packages"))
        records = (each.read_text("RECORD").splitlines() for each in needed_by(requirements))
        linked = {re.match(r"[^/,]+", line)[0] for record in records for line in record}
        for name in linked - {"..", "__pycache__"}:
            (site / name).symlink_to(LIBRARIES / name)
        before = set(site.iterdir())
        pip = [sys.executable, "-m", "pip", "--python", self.python]
        run(*pip, "install", "--no-index", "--no-build-isolation", "--no-compile", package)
        self.added = {path.name for path in set(site.iterdir()) - before}
        self.paper = site / "mgnet_ctr" / "examples" / "fictional_paper.md"
        self.files = {
            file.relative_to(site): file.read_bytes()
            for name in ("mgnet_ctr", "mgnet_ctr_app")
            for file in (site / name).rglob("*")
            if file.is_file()
        }


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The working tree, committed to a repository of its own."""
    folder = tmp_path_factory.mktemp("install") / "source"
    shutil.copytree(REPOSITORY, folder, ignore=shutil.ignore_patterns(".*", "build", "runs", "*.egg-info", "tests"))
    shutil.copy(REPOSITORY / ".gitignore", folder)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "--message", "All"]):
        run(*git, *step, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def from_wheel(source):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
    return Environment(source.with_name("base"), PROJECT["dependencies"], next(source.glob("dist/*.whl")))


@pytest.fixture(scope="module")
def from_git(source):
    extras = [text for name, texts in PROJECT["optional-dependencies"].items() if name != "dev" for text in texts]
    return Environment(
        source.with_name("all"), PROJECT["dependencies"] + extras, f"mgnet-ctr[all] @ git+{source.as_uri()}"
    )


def assert_audited(audit):
    assert audit["trial"]["id"] == "NCT99999901"
    assert audit["outcomes"] and any(sentence["calculation"] for sentence in audit["sentences"])


def test_both_ways_install_the_same_files_under_our_own_names(from_wheel, from_git):
    """So what the tests below show of one install holds for the other."""
    assert from_wheel.files == from_git.files
    assert from_wheel.added == {"mgnet_ctr", "mgnet_ctr_app", f"mgnet_ctr-{PROJECT['version']}.dist-info"}
    assert next(from_wheel.folder.glob("lib/*/site-packages/mgnet_ctr-*/licenses/LICENSE"))


def test_with_no_extra_it_checks_and_audits_and_names_the_extra_for_the_rest(from_wheel, tiny_checkpoint, tmp_path):
    (tmp_path / "claims.csv").write_text(f"trial,statement\nexample,{WRONG}\n")
    (tmp_path / "claims.xlsx").write_bytes(b"PK")
    (tmp_path / "paper.pdf").write_bytes(b"%PDF-1.4")
    tiny = ["--model", str(tiny_checkpoint)]
    working = [
        ["check", "example", WRONG, "--json"],  # With the shipped model.
        ["audit", str(from_wheel.paper), "--json", "--html", "audit.html", *tiny],
        ["predict", "claims.csv", "--out", "verdicts.csv", *tiny],
    ]
    refused = [
        ("web", ["serve"]),
        ("mcp", ["mcp"]),
        ("documents", ["audit", "paper.pdf", *tiny]),
        ("documents", ["predict", "claims.xlsx", "--out", "other.csv", *tiny]),
        ("documents", ["predict", "claims.csv", "--out", "verdicts.xlsx", *tiny]),
        (
            "reader",
            ["check", "example", WRONG, "--reader", os.environ["MGNET_CTR_REGISTRY_URL"], "--reader-model", "a", *tiny],
        ),
    ]
    commands = json.dumps(working + [command for _, command in refused])
    checked, audited, predicted, *errors = map(
        json.loads, run(from_wheel.python, "-c", SEVERAL_COMMANDS, commands, cwd=tmp_path).splitlines()
    )
    assert (checked[0], audited[0], predicted[0]) == (0, 0, 0), (checked[2], audited[2], predicted[2])
    assert json.loads(checked[1])[0]["label"] == "Contradiction"
    assert_audited(json.loads(audited[1]))
    for (extra, command), (status, _, message) in zip(refused, errors, strict=True):
        assert status == 2 and f'pip install ".[{extra}]"' in message, (command, message)


def test_it_serves_the_api(from_git, tiny_checkpoint, tmp_path):
    command = [from_git.command, "serve", "--model", tiny_checkpoint]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            with httpx2.Client(base_url=address, timeout=300, trust_env=False) as client:
                assert [client.get(path).status_code for path in ("/health", "/docs", "/")] == [200] * 3
                assert "30/200" in client.post("/check", json={"statement": WRONG, "primary": "example"}).text
                document = (from_git.paper.name, from_git.paper.read_bytes())
                assert_audited(client.post("/audit", files={"document": document}).json())
        finally:
            server.terminate()


def test_it_answers_an_mcp_client(from_git, tiny_checkpoint, tmp_path):
    server = StdioServerParameters(
        command=str(from_git.command), args=["mcp", "--model", str(tiny_checkpoint)], env=dict(os.environ), cwd=tmp_path
    )

    async def ask():
        async with Client(server) as client:
            return await client.call_tool("check_statements", {"statements": [WRONG], "trial": "example"})

    assert "30/200" in json.dumps(json.loads(asyncio.run(ask()).content[0].text)[0]["lines"])
