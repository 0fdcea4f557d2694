import asyncio
import json
import os
import re
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from mgnet_ctr import EXAMPLE_TRIAL, load_pipeline
from mgnet_ctr_app.assistant_tool import create_server

DOCS = (Path(__file__).parents[2] / "docs" / "integrations.md").read_text(encoding="utf-8")
CONFIGURATION, SHOWN_REPLY = map(json.loads, re.findall(r"```json\n(.*?)```", DOCS, re.DOTALL))
WRONG = "Nausea occurred in 34 of 200 patients on placebo."


@pytest.fixture(scope="module")
def call(tiny_checkpoint):
    server = create_server(load_pipeline(tiny_checkpoint))

    async def ask(name, arguments, **options):
        async with Client(server) as client:
            return await client.call_tool(name, arguments, **options)

    return lambda *arguments, **options: asyncio.run(ask(*arguments, **options))


def test_the_documented_configuration_gives_the_documented_reply(tiny_checkpoint):
    entry = CONFIGURATION["mcpServers"]["mgnet-ctr"]
    command = StdioServerParameters(
        command=str(Path(sys.executable).with_name(entry["command"])),
        args=[*entry["args"], "--model", str(tiny_checkpoint)],
        env=dict(os.environ),
    )

    async def ask():
        async with Client(command) as client:
            reply = await client.call_tool("check_statements", {"statements": [WRONG], "trial": "example"})
            return await client.list_tools(), reply

    listed, reply = asyncio.run(ask())
    assert [tool.name for tool in listed.tools] == ["check_statements", "audit_document"]
    ((result,),) = (json.loads(block.text) for block in reply.content)
    assert {key: result[key] for key in SHOWN_REPLY} == SHOWN_REPLY
    assert len(reply.content[0].text) < 700


def test_an_audit_puts_the_contradiction_first_and_reports_progress(call, tmp_path):
    text, steps = f"Rash occurred in 31 of 200 patients on fictumab. {WRONG}", []
    (tmp_path / "paper.txt").write_text(text)

    async def note(done, total, message):
        steps.append((done, total))

    reply = call("audit_document", {"path": str(tmp_path / "paper.txt"), "trial": "example"}, progress_callback=note)
    audit = json.loads(reply.content[0].text)
    assert audit["sentence_counts"] == {"Entailment": 1, "Contradiction": 1}
    assert audit["sentences"][0]["lines"] == SHOWN_REPLY["lines"] and steps[-1] == (2, 2)
    assert call("audit_document", {"text": text, "trial": str(EXAMPLE_TRIAL)}).content == reply.content


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("check_statements", {"statements": [WRONG], "trial": "NCT123"}, "not an NCT id"),
        ("check_statements", {"statements": [WRONG] * 101, "trial": "example"}, "at most 100"),
        ("audit_document", {"trial": "example"}, "either `text` or `path`"),
        ("audit_document", {"path": "absent.txt", "trial": "example"}, "absent.txt"),
    ],
)
def test_the_assistant_is_told_the_cause_of_an_error(call, name, arguments, cause):
    reply = call(name, arguments)
    assert reply.is_error and cause in reply.content[0].text
