"""Lays a case out for MGNet: windows that each hold the statement and as many whole lines as fit."""

from collections.abc import Sequence
from itertools import groupby

import torch
from torch import Tensor

from mgnet_ctr.modeling_mgnet.members.configuration_mgnet import MGNetConfig
from mgnet_ctr.modeling_mgnet.members.member_base import Features
from mgnet_ctr.modeling_mgnet.members.member_input import LINE_FEATURE_COUNT, MemberInput
from mgnet_ctr.modeling_mgnet.members.token_ids import TextEncoder, padded

MOST_TOKENS_OF_A_LINE = 1024

Window = list[tuple[int, int]]
"""Pairs of a token id and the number of its line."""


def fill_windows(lines: dict[int, list[int]], room: int, truncates: bool) -> list[Window]:
    """Packs lines into windows of `room` tokens, splitting a line only if it is longer than a window.

    With `truncates`, returns one window and drops the rest.
    """
    tokens = [[(token, number) for token in ids] for number, ids in lines.items()]
    if truncates:
        return [[token for line in tokens for token in line][:room]]
    windows: list[Window] = [[]]
    for line in tokens:
        for start in range(0, len(line), room):
            piece = line[start : start + room]
            if len(windows[-1]) + len(piece) > room:
                windows.append([])
            windows[-1] += piece
    return windows


def encode_lines(text: MemberInput, config: MGNetConfig, text_encoder: TextEncoder) -> Features:
    """Tokenises a case into windows, and records which sentence each token belongs to.

    A document is the statement with the lines that the sentence-level encoder sees together.
    """
    statement, *lines = text_encoder([text.statement, *text.lines])
    statement = statement[: config.max_length * 3 // 4]
    lines = [ids[:MOST_TOKENS_OF_A_LINE] for ids in lines]
    room = config.max_length - len(statement) - text_encoder.pair_overhead
    by_trial = groupby(range(len(lines)), lambda number: config.separates_trials and text.line_trials[number])
    documents = [list(numbers) for _, numbers in by_trial] or [[]]

    features: Features = {"input_ids": [], "token_type_ids": [], "sentence_ids": [], "document_sizes": []}
    lines_read: list[int] = []
    for numbers in documents:
        windows = fill_windows({number: lines[number] for number in numbers}, room, config.truncates)
        read = list(dict.fromkeys(number for window in windows for _, number in window))
        first_sentence = sum(features["document_sizes"])
        for window in windows:
            ids, types = text_encoder.pair(statement, [token for token, _ in window])
            features["input_ids"].append(ids)
            features["token_type_ids"].append(types)
            features["sentence_ids"].append(
                [-1] * len(text_encoder.prefix)
                + [first_sentence] * len(statement)
                + [-1] * len(text_encoder.middle)
                + [first_sentence + 1 + number - read[0] for _, number in window]
            )
        features["document_sizes"].append(1 + len(read))
        lines_read += read
    features["lines_read"] = lines_read
    features["line_count"] = len(lines)
    if config.uses_line_features:
        features["line_features"] = [text.line_features[number] for number in lines_read]
    return features


def collate_structure(features: Sequence[Features], width: int) -> dict[str, Tensor]:
    """Numbers the sentences through the whole batch, whose sequences are `width` tokens wide."""
    windows = []
    offset = 0
    for case in features:
        sentence_ids = padded(case["sentence_ids"], -1, width)
        windows.append(torch.where(sentence_ids < 0, -1, sentence_ids + offset))
        offset += sum(case["document_sizes"])
    line_is_read = torch.zeros(len(features), max(case["line_count"] for case in features), dtype=torch.bool)
    for row, case in zip(line_is_read, features, strict=True):
        row[case["lines_read"]] = True
    batch = {
        "sentence_ids": torch.cat(windows),
        "document_sizes": torch.tensor([size for case in features for size in case["document_sizes"]]),
        "line_is_read": line_is_read,
    }
    if "line_features" in features[0]:
        rows = [row for case in features for row in case["line_features"]]
        batch["line_features"] = torch.tensor(rows, dtype=torch.float32).reshape(-1, LINE_FEATURE_COUNT)
    return batch
