"""The shipped model on the bundled fictional trial. Its backbones are downloaded on the first run."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from transformers import pipeline

from mgnet_ctr import EXAMPLE_TRIAL, SHIPPED_MODEL, EnsembleModel, InputError, load_pipeline

EXPECTED = {
    "More patients had nausea on Fictumab than on placebo.": ("Entailment", "Nausea"),
    "Median overall survival on placebo was over 30 months.": ("Contradiction", "28.9"),
    "Women who are nursing a baby could take part.": ("Contradiction", "breastfeeding"),
    "Fictumab was given into a vein.": ("Entailment", "intravenous"),
    "Fictumab was cost-effective.": ("NotAddressed", None),
}
ROWS = [{"statement": statement, "primary": EXAMPLE_TRIAL} for statement in EXPECTED]


@pytest.fixture(scope="module")
def check():
    return pipeline("ctr-entailment")


def test_it_gives_verdicts_with_their_lines(check):
    for result, (label, words) in zip(check(ROWS), EXPECTED.values(), strict=True):
        assert result["label"] == label
        assert words is None or any(words in line["text"] for line in result["evidence"][:3])


def test_reduced_precision_does_not_make_scores_depend_on_the_batch(check):
    for together, row in zip(check(ROWS, rectify="none", batch_size=8), ROWS, strict=True):
        assert together["scores"] == pytest.approx(check(row)["scores"], abs=1e-4)


def test_eight_threads_get_the_answers_of_one_in_reduced_precision(check):
    with ThreadPoolExecutor(8) as pool:
        for result, alone in zip(pool.map(check, ROWS * 2), list(map(check, ROWS)) * 2, strict=True):
            assert result["scores"] == pytest.approx(alone["scores"], abs=1e-4)


def test_once_downloaded_it_opens_no_connection(check, monkeypatch):
    attempts = []

    def refuse(*address, **unused):
        attempts.append(address)
        raise OSError("offline")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    assert load_pipeline()(ROWS[0])["label"] == "Entailment"
    assert not attempts


def test_offline_with_nothing_downloaded_it_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="downloaded on first use: check the name, the connection"):
        load_pipeline()


def test_it_is_small_and_pins_its_backbones():
    assert sum(file.stat().st_size for file in SHIPPED_MODEL.iterdir()) < 30e6
    backbones = EnsembleModel.from_pretrained(SHIPPED_MODEL).config.backbones.values()
    assert {len(backbone["revision"]) for backbone in backbones} == {40}
