"""Text to token ids, safely: special-token strings stay text, and no call changes the tokenizer's state."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase

SIGNS_IN_WORDS = {"<": " less than ", ">": " more than ", "≤": " at most ", "≥": " at least "}


class TextEncoder:
    def __init__(self, tokenizer: PreTrainedTokenizerBase) -> None:
        self.tokenizer = tokenizer
        self.backend = tokenizer.backend_tokenizer
        self.backend.no_truncation()
        self.backend.no_padding()
        self.backend.encode_special_tokens = True
        self.special_ids = frozenset(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
        self.pad_id: int = tokenizer.pad_token_id or 0
        # T5's vocabulary would turn "<", "≤" and "≥" into the same unknown token.
        unknown = [sign for sign in SIGNS_IN_WORDS if tokenizer.unk_token_id in self.backend.encode(sign).ids]
        self.spellings = {ord(sign): SIGNS_IN_WORDS[sign] for sign in unknown}

        # The special tokens around a pair of texts: prefix, first, middle, second, suffix.
        probe = self.backend.encode("a", "a")
        first = [place for place, text in enumerate(probe.sequence_ids) if text == 0]
        second = [place for place, text in enumerate(probe.sequence_ids) if text == 1]
        self.prefix: list[int] = probe.ids[: first[0]]
        self.middle: list[int] = probe.ids[first[-1] + 1 : second[0]]
        self.suffix: list[int] = probe.ids[second[-1] + 1 :]
        self.second_type: int = probe.type_ids[second[0]]
        self.pair_overhead = len(self.prefix) + len(self.middle) + len(self.suffix)

    def __call__(self, texts: Sequence[str]) -> list[list[int]]:
        """Tokenises each text into at least one id.

        Special tokens are filtered out, since Unigram vocabularies match them as ordinary pieces.
        """
        spelled = [text.translate(self.spellings) for text in texts]
        encodings = self.backend.encode_batch_fast(spelled, add_special_tokens=False)
        pieces = [[token for token in encoding.ids if token not in self.special_ids] for encoding in encodings]
        return [ids or [self.pad_id] for ids in pieces]

    def clipped(self, text: str, tokens: int) -> str:
        """Cuts `text` to its first `tokens` tokens."""
        text = text.translate(self.spellings)
        offsets = self.backend.encode(text, add_special_tokens=False).offsets
        return text if len(offsets) <= tokens else text[: offsets[max(tokens, 0)][0]]

    def single(self, ids: list[int]) -> list[int]:
        return self.prefix + ids + self.suffix

    def pair(self, first: list[int], second: list[int]) -> tuple[list[int], list[int]]:
        """Returns the input ids and token types of a pair of texts."""
        opening, closing = self.prefix + first + self.middle, second + self.suffix
        return opening + closing, [0] * len(opening) + [self.second_type] * len(closing)


def padded(rows: Sequence[Sequence[int]], value: int, multiple: int = 1) -> Tensor:
    """Pads rows on the right to a common width that is a multiple of `multiple`."""
    width = -(-max(map(len, rows)) // multiple) * multiple
    table = np.full((len(rows), width), value, dtype=np.int64)
    for target, row in zip(table, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(table)
