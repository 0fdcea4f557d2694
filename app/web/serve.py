"""`mgnet-ctr serve`: the web page and the HTTP API, on one port and with one pipeline."""

import argparse
import errno
import os
import signal
import socket
import tempfile
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.extras import require
from mgnet_ctr_app.arguments import FIRST_PORT
from mgnet_ctr_app.loading import pipeline_for
from mgnet_ctr_app.printable import say
from mgnet_ctr_app.sources import CommandLibrary
from mgnet_ctr_app.web.form_handler import FormHandler

PORTS_TO_TRY = 100
SHUTDOWN_SECONDS = 2
"""How long shutdown waits for connections to close. An open page never closes its own."""


def run(arguments: argparse.Namespace) -> int:
    library = CommandLibrary(arguments.trials, arguments.refresh)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Gradio serves any file in its folder, so it gets a new one, which is removed when the server stops.
    with _listen(arguments.host, arguments.port) as listener, tempfile.TemporaryDirectory(prefix="mgnet-ctr-") as name:
        folder = Path(name).resolve()
        os.environ |= {"GRADIO_TEMP_DIR": str(folder), "GRADIO_ANALYTICS_ENABLED": "False"}
        os.environ.pop("GRADIO_ALLOWED_PATHS", None)
        page = require("mgnet_ctr_app.web.page", "web")  # Gradio reads those settings as it is imported.
        import uvicorn

        from mgnet_ctr_app.http_api.application import create_app
        from mgnet_ctr_app.web.guards import refuse_other_hosts

        check = pipeline_for(arguments, library)
        app = create_app(check)
        page.mount_page(app, FormHandler(check, library, folder))
        address, port, *_ = listener.getsockname()
        host = f"[{address}]" if ":" in address else address
        if ip_address(address).is_loopback:
            refuse_other_hosts(app, host)
        else:
            say(f"Warning: there is no login and no encryption. Anyone who can reach {host} can use this server.")

        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=SHUTDOWN_SECONDS)
        with suppress(KeyboardInterrupt):  # uvicorn raises the signal again once it has shut down.
            print(f"http://{host}:{port}/", flush=True)
            say("Open that address in a browser; the HTTP API is described under /docs. Ctrl-C stops the server.")
            uvicorn.Server(config).run([listener])
    return 0


def _listen(host: str, port: int | None) -> socket.socket:
    """Opens the listening socket. This runs before the model loads, so that a busy port is reported at once."""
    for candidate in [port] if port else range(FIRST_PORT, FIRST_PORT + PORTS_TO_TRY):
        try:
            return socket.create_server((host, candidate), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(f"Cannot listen on {host}: {error.strerror}. Check --host and --port.") from None
    raise InputError(f"Port {port or FIRST_PORT} is in use. Choose another with --port.")
