import os
import subprocess
import sys
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

DOWNLOAD = "import mgnet_ctr, huggingface_hub as hub; hub.hf_hub_download('fictional/model', 'config.json')"


def test_a_timeout_of_decades_still_reaches_the_hub(tmp_path):
    asked = []

    class Empty(SimpleHTTPRequestHandler):
        def log_request(self, *unused):
            asked.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Empty, directory=tmp_path)) as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        settings = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path)}
        settings |= {"HF_HUB_ETAG_TIMEOUT": "1500000000", "HF_HUB_OFFLINE": "0"}
        subprocess.run([sys.executable, "-c", DOWNLOAD], env=os.environ | settings, capture_output=True, timeout=120)
        hub.shutdown()
    assert "/fictional/model/resolve/main/config.json" in asked
