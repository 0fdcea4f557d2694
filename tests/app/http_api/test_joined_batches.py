import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from mgnet_ctr import EXAMPLE_TRIAL
from mgnet_ctr_app.http_api.joined_batches import JoinedBatches

STATEMENTS = ["Smokers could take part.", "Smokers could not take part.", "The drug was a tablet.", "Nobody died."]


@pytest.fixture
def ask_together(served_pipeline, monkeypatch):
    """Holds the model on a first request until the others all wait. Gives their futures and the batches' sizes."""
    batches, sizes, go_on, judge = JoinedBatches(served_pipeline), [], threading.Event(), served_pipeline.judge

    def held(queries, options):
        sizes.append(len(queries))
        go_on.wait(60)
        if any(query.statement == "Crash." for query in queries):
            raise RuntimeError("A fault in the model")
        return judge(queries, options)

    def ask(requests):
        futures = []
        with monkeypatch.context() as patch, ThreadPoolExecutor(len(requests) + 1) as pool:
            patch.setattr(served_pipeline, "judge", held)
            for number, (statement, options) in enumerate([("A first request.", {}), *requests]):
                chosen = served_pipeline.options(**options)
                queries = served_pipeline.preprocess([{"statement": statement, "primary": EXAMPLE_TRIAL}], chosen)
                futures.append(pool.submit(batches.results, queries, chosen))
                while not futures[-1].done() and (not sizes or len(batches._waiting) < number):
                    time.sleep(0.001)
            go_on.set()
        return futures[1:], sizes[1:]

    return ask


def test_waiting_requests_share_a_batch_and_get_what_they_would_alone(served_pipeline, ask_together):
    """Equation 24 would set any two of these against each other, if they were rectified together."""
    requests = [(text, {"rectify": "paper"}) for text in STATEMENTS[:3]] + [(STATEMENTS[3], {})]
    futures, sizes = ask_together(requests)
    assert sizes == [3, 1]
    for (statement, options), future in zip(requests, futures, strict=True):
        alone = served_pipeline({"statement": statement, "primary": EXAMPLE_TRIAL}, **options)
        assert future.result()[0]["scores"] == pytest.approx(alone["scores"], abs=1e-5)


def test_one_requests_fault_does_not_fail_the_others(ask_together):
    (first, crashed, last), _ = ask_together([(text, {}) for text in (STATEMENTS[0], "Crash.", STATEMENTS[1])])
    assert isinstance(crashed.exception(), RuntimeError)
    assert first.result()[0]["label"] and last.result()[0]["label"]
