import socket
import threading

import httpx2
import pytest
import uvicorn

from mgnet_ctr import load_pipeline
from mgnet_ctr_app.http_api.application import create_app


@pytest.fixture(scope="session")
def served_pipeline(tiny_checkpoint, fictional_benchmark):
    return load_pipeline(tiny_checkpoint, trials=fictional_benchmark / "CT json")


@pytest.fixture(scope="session")
def address(served_pipeline):
    """Of a real server. Its socket listens already, so a request waits for it to start."""
    server = uvicorn.Server(uvicorn.Config(create_app(served_pipeline), log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listening:
        thread = threading.Thread(target=server.run, args=[[listening]])
        url = f"http://127.0.0.1:{listening.getsockname()[1]}"
        thread.start()
        yield url
        server.should_exit = True
        thread.join()


@pytest.fixture
def client(address):
    with httpx2.Client(base_url=address, trust_env=False, timeout=120) as client:
        yield client
