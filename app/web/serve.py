"""`mgnet-ctr serve`: the web page, for this machine only."""

import argparse
import os
import signal
import tempfile
from pathlib import Path
from urllib.request import getproxies

from mgnet_ctr.registration import load_pipeline
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr_app.printable import say
from mgnet_ctr_app.sources import CommandLibrary
from mgnet_ctr_app.web.desk import Desk


def run(arguments: argparse.Namespace) -> int:
    library = CommandLibrary(arguments.trials, arguments.refresh)
    check = load_pipeline(arguments.model)
    check.options(rectify=arguments.rectify, binary=arguments.binary)

    # Gradio serves any file in its folder, so it gets a new one, which goes when the server does.
    with tempfile.TemporaryDirectory(prefix="mgnet-ctr-") as folder:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        os.environ |= {"GRADIO_TEMP_DIR": folder, "GRADIO_ANALYTICS_ENABLED": "False"}
        # Gradio calls its own address as it starts, which must not go to a proxy.
        os.environ["no_proxy"] = ",".join(filter(None, [getproxies().get("no"), "127.0.0.1"]))
        os.environ.pop("GRADIO_ALLOWED_PATHS", None)
        from mgnet_ctr_app.web.page import launch_page  # Gradio reads those settings as it is imported.

        desk = Desk(check, library, Path(folder), arguments.rectify, arguments.binary)
        try:
            page = launch_page(desk, arguments.port)
        except OSError as error:
            raise InputError(f"Cannot listen on port {arguments.port or 7860}. Choose another with --port.") from error
        print(page.local_url, flush=True)
        say("Open that address in a browser. Ctrl-C stops the server.")
        page.block_thread()
    return 0
