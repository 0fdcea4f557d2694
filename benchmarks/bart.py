"""The stock NLI pipeline that speed is measured against."""

import torch
from stopwatch import Timing, timed
from transformers import pipeline

from mgnet_ctr import Trial
from mgnet_ctr.trials.search.wording import concepts

BART = "facebook/bart-large-mnli"
BART_NAME = f"`{BART}`"

Pair = dict[str, str]


def with_nearest_lines(statements: list[str], trial: Trial) -> list[Pair]:
    """Pairs each statement with the three lines of the record that share most words with it."""
    lines = {f"{line.context}: {line.text}": concepts(f"{line.context} {line.text}") for line in trial.lines()}
    pairs = []
    for statement in statements:
        words = concepts(statement)
        nearest = sorted(lines, key=lambda text, words=words: -len(lines[text] & words))[:3]
        pairs.append({"text": " ".join(nearest), "text_pair": statement})
    return pairs


def time_bart(name: str, pairs: list[Pair], dtype: torch.dtype = torch.float32, batch_size: int = 1) -> Timing:
    bart = pipeline("text-classification", model=BART, dtype=dtype)
    bart(pairs[0], truncation=True, max_length=512)
    return timed(name, lambda: bart(pairs, truncation=True, max_length=512, batch_size=batch_size))
