"""Parses the command line without importing `mgnet_ctr`, which takes seconds, so help and errors appear at once."""

import argparse
import os
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from mgnet_ctr_app.outputs import output_problem
from mgnet_ctr_app.printable import printable

# Copies of what `mgnet_ctr` defines; a test keeps them the same.
SECTIONS = ("Eligibility", "Intervention", "Results", "Adverse Events")
RECTIFY_MODES = ("logic", "paper", "none")
OUTPUT_ENDINGS = (".json", ".jsonl", ".csv", ".tsv", ".xlsx", ".html")

EXAMPLE = "example"
"""The word that names the bundled fictional trial, or its paper."""
FIRST_PORT = 7860

_TRIAL_HELP = f"an NCT id, a record or protocol file, or '{EXAMPLE}' for the bundled fictional trial"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {printable(message)}\nSee '{self.prog} --help'.\n")


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="mgnet-ctr",
        description="Check papers and statements against a clinical trial's record. Not for clinical decisions.",
        epilog=f"Try: mgnet-ctr audit {EXAMPLE} --html report.html",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('mgnet-ctr')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, add_arguments, summary in (
        ("audit", _add_audit, "check a paper's figures, outcomes and harms against its trial's record"),
        ("check", _add_check, "check statements or a summary against a trial"),
        ("predict", _add_predict, "check a file of statements and write the verdicts to another"),
        ("score", _add_score, "compare predictions with gold labels"),
        ("serve", _add_serve, "serve the web page and the HTTP API on this machine"),
        ("mcp", _add_mcp, "offer the checker to an assistant, as an MCP server on standard input and output"),
    ):
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        add_arguments(command)
        command.set_defaults(command=name)

    if argv and argv[0] in commands.choices:
        # Only a parser without subcommands can parse statements that come after an option.
        parser = commands.choices[argv[0]]
        arguments = parser.parse_intermixed_args(argv[1:])
    else:
        arguments = parser.parse_args(argv)
    if problem := _problem(arguments):
        parser.error(problem)
    return arguments


def _add_audit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        type=_document,
        help=f"PDF, DOCX, JATS XML, HTML, Markdown, text or a PubMed export; '{EXAMPLE}' is a fictional paper",
    )
    parser.add_argument("--trial", help=f"{_TRIAL_HELP} (default: the one that the paper says it reports)")
    parser.add_argument("--json", action="store_true", help="print the whole audit as JSON")
    parser.add_argument("--html", metavar="FILE", type=_report, help="also write a report, with the paper marked up")
    _add_trial_options(parser)
    _add_model_options(parser)


def _add_check(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("trial", metavar="TRIAL", help=_TRIAL_HELP)
    parser.add_argument("statements", metavar="STATEMENT", nargs="*", default=[], help="a sentence, in quotation marks")
    parser.add_argument("--secondary", metavar="TRIAL", help="a second trial, for statements that compare two")
    parser.add_argument("--section", metavar="NAME", type=_section, help=f"look only in one of: {', '.join(SECTIONS)}")
    parser.add_argument("--text", metavar="FILE", type=_text_file, help="check each sentence of a summary (-: stdin)")
    parser.add_argument("--json", action="store_true", help="print the results as a JSON list")
    parser.add_argument("--html", metavar="FILE", type=_report, help="also write a report")
    _add_verdict_options(parser)
    _add_trial_options(parser)
    _add_model_options(parser)


def _add_predict(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=_file, help="NLI4CT JSON, JSON Lines, CSV, TSV or XLSX")
    parser.add_argument(
        "--out",
        metavar="FILE",
        type=_output,
        required=True,
        help=f"its ending picks the format: {' '.join(OUTPUT_ENDINGS)}",
    )
    parser.add_argument("--batch-size", "--batch_size", metavar="N", type=_positive, help="lower it to use less memory")
    _add_verdict_options(parser)
    _add_trial_options(parser)
    _add_model_options(parser)
    parser.epilog = "A run that was stopped goes on where it was when you repeat the command."


def _add_score(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", type=_file, help="the labelled statements")
    parser.add_argument("predictions", metavar="PREDICTIONS", type=_file, help="a file that predict wrote")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    parser.add_argument("--trials", metavar="DIR", type=_folder, help="the trials, for the baseline of every line")


def _add_serve(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
    parser.add_argument("--port", type=_port, help=f"the port (default: the first free one from {FIRST_PORT})")
    _add_verdict_options(parser)
    _add_trial_options(parser)
    _add_model_options(parser)


def _add_mcp(parser: argparse.ArgumentParser) -> None:
    _add_verdict_options(parser)
    _add_trial_options(parser)
    _add_model_options(parser)


def _add_verdict_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rectify",
        type=str.lower,
        choices=RECTIFY_MODES,
        help="how statements on one trial correct each other (default: logic, if the model can)",
    )
    parser.add_argument("--binary", action="store_true", help="answer only Entailment or Contradiction")


def _add_trial_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--trials",
        metavar="DIR",
        type=_trials,
        help="a folder, or a JSON file of many studies, in which NCT ids are looked up first",
    )
    parser.add_argument("--refresh", action="store_true", help="download registry records again, even if cached")


def _add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", help="a checkpoint's folder or Hub name (default: the shipped model)")
    parser.add_argument("--device", help="cpu, cuda, cuda:1, mps, ... (default: a GPU if there is one)")
    parser.add_argument(
        "--reader",
        metavar="URL",
        help="send doubtful claims to a language model at this OpenAI-compatible address",
    )
    parser.add_argument("--reader-model", metavar="NAME", help="the model to ask at --reader")


def _problem(arguments: argparse.Namespace) -> str | None:
    """Returns an error message if the combination of arguments is invalid, or else None."""
    if arguments.command != "score" and bool(arguments.reader) != bool(arguments.reader_model):
        return "Give both --reader, a server's address, and --reader-model, the model to ask there."
    if arguments.command == "audit" and arguments.html:
        return output_problem(arguments.html, (arguments.file, arguments.trial, arguments.trials))
    if arguments.command == "check":
        if not arguments.statements and not arguments.text:
            return "Give a trial and then a statement, or a summary with --text FILE."
        for number, statement in enumerate(arguments.statements, 1):
            if not statement.strip():
                return f"Statement {number} is empty. Give a sentence to check."
            if os.path.isfile(statement):  # noqa: PTH113
                return f"{statement} is a file. Give a summary with --text, or a second trial with --secondary."
            if re.fullmatch(r"NCT\d{8}", statement, re.IGNORECASE):
                return f"{statement} is a trial, not a statement. Give a second trial with --secondary."
        if len(arguments.statements) > 1 and all(len(words.split()) == 1 for words in arguments.statements):
            return "Each word came as a statement of its own. Put quotation marks around the sentence."
        if arguments.html:
            return output_problem(
                arguments.html, (arguments.trial, arguments.secondary, arguments.text, arguments.trials)
            )
    if arguments.command == "predict":
        return output_problem(arguments.out, (arguments.file, arguments.trials))
    return None


def _section(typed: str) -> str:
    for name in SECTIONS:
        if typed.replace("_", " ").casefold().split() == name.casefold().split():
            return name
    raise argparse.ArgumentTypeError(f"Unknown section {typed!r}. Use one of {', '.join(SECTIONS)}, or leave it out.")


def _file(typed: str) -> Path:
    if not os.path.isfile(typed):  # noqa: PTH113 (Path.is_file raises on text that is too long to be a name.)
        raise argparse.ArgumentTypeError(f"There is no file {typed}.")
    return Path(typed)


def _document(typed: str) -> Path | str:
    return EXAMPLE if typed.casefold() == EXAMPLE else _file(typed)


def _text_file(typed: str) -> Path:
    return Path(typed) if typed == "-" else _file(typed)


def _folder(typed: str) -> Path:
    if not os.path.isdir(typed):  # noqa: PTH112
        raise argparse.ArgumentTypeError(f"There is no folder {typed}.")
    return Path(typed)


def _trials(typed: str) -> Path:
    return Path(typed) if os.path.isfile(typed) else _folder(typed)  # noqa: PTH113


def _report(typed: str) -> Path:
    """Requires .html, so that `--html trial.json`, with the report's name forgotten, cannot overwrite the trial."""
    if Path(typed).suffix.lower() not in (".html", ".htm"):
        raise argparse.ArgumentTypeError(f"The report's name must end in .html, and {typed!r} does not.")
    return Path(typed)


def _output(typed: str) -> Path:
    if Path(typed).suffix.lower() not in OUTPUT_ENDINGS:
        raise argparse.ArgumentTypeError(f"{typed} must end in one of {', '.join(OUTPUT_ENDINGS)}.")
    return Path(typed)


def _positive(typed: str) -> int:
    if not typed.isdecimal() or int(typed) < 1:
        raise argparse.ArgumentTypeError(f"{typed!r} is not a whole number of at least 1.")
    return int(typed)


def _port(typed: str) -> int:
    if _positive(typed) > 65_535:
        raise argparse.ArgumentTypeError(f"{typed} is not a port; the highest is 65535.")
    return int(typed)
