"""`mgnet-ctr check`: a few statements, or a summary, against one or two trials."""

import argparse
import json
import sys
from pathlib import Path

from mgnet_ctr.registration import load_pipeline
from mgnet_ctr.statements.fields import read_query, read_statement
from mgnet_ctr.statements.rows import text_encoding
from mgnet_ctr.statements.summary import MAX_SUMMARY_CHARACTERS, split_summary
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr_app.findings import finding
from mgnet_ctr_app.outputs import replacing
from mgnet_ctr_app.report import write_report
from mgnet_ctr_app.sources import CommandLibrary
from mgnet_ctr_app.terminal import print_findings


def run(arguments: argparse.Namespace) -> int:
    statements = [*arguments.statements, *(_summary_statements(arguments.text) if arguments.text else ())]
    statements = [read_statement(statement) for statement in statements]
    library = CommandLibrary(arguments.trials, arguments.refresh)
    premise = {"primary": arguments.trial, "secondary": arguments.secondary, "section": arguments.section}
    queries = [read_query({"statement": statement, **premise}, library) for statement in statements]

    check = load_pipeline(arguments.model)
    results = check(queries, rectify=arguments.rectify, binary=arguments.binary)
    findings = [
        finding(str(number), query.statement, query, result)
        for number, (query, result) in enumerate(zip(queries, results, strict=True), 1)
    ]

    if arguments.html:  # First, so that a closed pipe does not cost the report.
        with replacing(arguments.html) as draft:
            write_report(findings, draft, check.model.version, arguments.rectify)
        print(f"Wrote {arguments.html}", file=sys.stderr)
    if arguments.json:
        print(json.dumps([{"statement": s, **r} for s, r in zip(statements, results, strict=True)], indent=2))
    else:
        print_findings(queries, results)
    return 0


def _summary_statements(path: Path) -> list[str]:
    # One character past the limit is enough for `split_summary` to refuse the text.
    if str(path) == "-":
        text = sys.stdin.read(MAX_SUMMARY_CHARACTERS + 1).removeprefix("\N{BYTE ORDER MARK}")
    else:
        with path.open(encoding=text_encoding(path)) as file:
            text = file.read(MAX_SUMMARY_CHARACTERS + 1)
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise InputError(f"{path} is not plain text. Save the summary as .txt or .md.")
    if not (statements := split_summary(text)):
        raise InputError(f"{path} has no sentences to check.")
    return statements
