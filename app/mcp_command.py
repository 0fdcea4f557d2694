"""`mgnet-ctr mcp`: the checker as a tool for assistants, over standard input and output."""

import argparse

from mgnet_ctr.trials.extras import require
from mgnet_ctr_app.loading import pipeline_for
from mgnet_ctr_app.sources import CommandLibrary


def run(arguments: argparse.Namespace) -> int:
    assistant_tool = require("mgnet_ctr_app.assistant_tool", "mcp")
    assistant_tool.run(pipeline_for(arguments, CommandLibrary(arguments.trials, arguments.refresh)))
    return 0
