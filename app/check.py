"""`mgnet-ctr check`: checks a few statements, or a summary, against one or two trials."""

import argparse
import json
import sys
from contextlib import nullcontext
from pathlib import Path

from mgnet_ctr.statements.fields import read_query
from mgnet_ctr.statements.summary import MAX_SUMMARY_CHARACTERS, context_of, split_summary
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.text_decoding import decoded
from mgnet_ctr_app.display.findings import finding
from mgnet_ctr_app.display.report import write_report
from mgnet_ctr_app.display.terminal import print_findings
from mgnet_ctr_app.loading import pipeline_for
from mgnet_ctr_app.outputs import replacing
from mgnet_ctr_app.printable import say
from mgnet_ctr_app.sources import CommandLibrary

MAX_SUMMARY_BYTES = 4 * MAX_SUMMARY_CHARACTERS


def run(arguments: argparse.Namespace) -> int:
    sentences = _summary_statements(arguments.text) if arguments.text else []
    context = context_of(sentences)
    rows = [{"statement": statement} for statement in arguments.statements]
    rows += [{"statement": sentence, "context": context} for sentence in sentences]
    library = CommandLibrary(arguments.trials, arguments.refresh)
    premise = {"primary": arguments.trial, "secondary": arguments.secondary, "section": arguments.section}
    queries = [read_query(row | premise, library) for row in rows]

    # One statement has no other to be rectified by, so the joint network need not load.
    check = pipeline_for(arguments, library, rectify="none" if len(queries) == 1 else None)
    results = check(queries)
    if arguments.html:  # Written first, in case printing fails on a closed pipe.
        pairs = enumerate(zip(queries, results, strict=True), 1)
        findings = [finding(str(number), query.statement, query, result) for number, (query, result) in pairs]
        with replacing(arguments.html) as draft:
            write_report(findings, draft, check.model.version, arguments.rectify)
        say(f"Wrote {arguments.html}")
    if arguments.json:
        # The claims' offsets refer to the statement as it was typed.
        typed = [{"statement": row["statement"], **result} for row, result in zip(rows, results, strict=True)]
        print(json.dumps(typed, indent=2))
    else:
        print_findings(queries, results)
    return 0


def _summary_statements(path: Path) -> list[str]:
    with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
        content = file.read(MAX_SUMMARY_BYTES + 1)
    if len(content) > MAX_SUMMARY_BYTES:
        raise InputError(f"{path} is longer than the limit of {MAX_SUMMARY_CHARACTERS:,} characters. Split it.")
    if not content:
        raise InputError(f"{path} is empty.")
    text = decoded(content)
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise InputError(f"{path} is not plain text. Save the summary as .txt or .md.")
    if not (statements := split_summary(text)):
        raise InputError(f"{path} has no sentences to check.")
    return statements
