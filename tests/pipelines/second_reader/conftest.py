"""A stand-in for an OpenAI-compatible server, on loopback."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.data = json.loads(self.body["messages"][-1]["content"])
        self.server.requests.append(self)
        with suppress(ConnectionError):
            self.server.answer(self)

    def send(self, status, content, **headers):
        self.send_response(status)
        # The client waits before its retry for as long as it is told to.
        for name, value in ({"Content-Length": len(content), "retry-after-ms": 1} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def say(self, text, finish_reason="stop"):
        choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
        self.send(200, json.dumps({"choices": [choice]}).encode())

    def cite(self, verdict, quote, wrong_words=""):
        """Answers honestly: it cites the first line that holds `quote`."""
        number = next(int(number) for number, text in self.data["lines"].items() if quote in text)
        self.say(json.dumps({"lines": [number], "quote": quote, "verdict": verdict, "wrong_words": wrong_words}))

    def log_message(self, *unused):
        pass


@pytest.fixture
def stand_in():
    """Starts a server that calls `answer(request)` for each request, and keeps them in `requests`."""
    servers = []

    def start(answer):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.answer, server.requests, server.stopping = answer, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.stopping.set()
        server.shutdown()
        server.server_close()
