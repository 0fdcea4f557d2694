"""The HTTP API under eight clients, beside the pipeline alone: python benchmarks/speed_of_api.py DATA"""

import argparse
import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import uvicorn
from answers import print_table
from stopwatch import Setting

from mgnet_ctr import load_pipeline
from mgnet_ctr_app.http_api.application import create_app

CLIENTS = 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="Holds nli4ct/.")
    parser.add_argument("--statements", type=int, default=200)
    parser.add_argument("--model")
    args = parser.parse_args()
    # Each request holds one statement, so neither side rectifies.
    check = load_pipeline(args.model, trials=args.data / "nli4ct" / "CT json", rectify="none")
    rows = [
        {"statement": each.query.statement, "section": each.query.section}
        | {role: trial.id for role, trial in each.query.trials.items()}
        for each in Setting(args.data, args.statements).dev()
    ]
    expected = json.loads(json.dumps(check(rows)))  # Also fills the caches, for both sides alike.

    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/check"
    server = uvicorn.Server(uvicorn.Config(create_app(check), log_level="warning"))
    threading.Thread(target=server.run, args=[[listener]], daemon=True).start()
    with httpx2.Client(trust_env=False, timeout=None) as client, ThreadPoolExecutor(CLIENTS) as clients:
        sides = {
            "The pipeline, on one list": lambda: check(rows),
            f"The API, {CLIENTS} clients": lambda: clients.map(lambda row: client.post(url, json=row).json(), rows),
        }
        table, seconds = {}, []
        for name, work in sides.items():
            start, cpu_start = time.perf_counter(), time.process_time()
            results = list(work())
            seconds.append((time.perf_counter() - start, time.process_time() - cpu_start))
            same = sum(result["label"] == other["label"] for result, other in zip(results, expected, strict=True))
            table[name] = [*(f"{each:.1f}" for each in seconds[-1]), f"{same} of {len(rows)}"]
    table["The API's share of the throughput"] = [*(f"{a / b:.2f}" for a, b in zip(*seconds, strict=True)), ""]
    print_table(f"Model {check.model.version}", ["Seconds", "CPU seconds, clients included", "Same label"], table)


if __name__ == "__main__":
    main()
