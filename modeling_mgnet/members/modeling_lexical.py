"""The task's two baselines, which have no backbone and nothing to learn (INF-UFRGS, section 4.2)."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean

import numpy as np
import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from mgnet_ctr.modeling_mgnet.members.member_base import (
    UNREAD,
    Features,
    Member,
    MemberConfig,
    MemberOutput,
    VerdictLabels,
)
from mgnet_ctr.modeling_mgnet.members.member_input import MemberInput, TextForm
from mgnet_ctr.trials.extras import require

K1, B = 1.5, 0.75
IDF_FLOOR = 0.25
"""A word in over half of the lines has a negative IDF, and gets this share of the mean IDF instead."""


class LexicalConfig(MemberConfig):
    @property
    def text_form(self) -> TextForm:
        return "bare lines"


class TfidfConfig(LexicalConfig):
    model_type = "ctr-tfidf"

    threshold: float = 0.99
    """A statement further than this from the lines, by mean cosine distance, is a contradiction."""


class Bm25Config(LexicalConfig):
    model_type = "ctr-bm25"

    verdict_labels: VerdictLabels = 0
    finds_evidence: bool = True
    threshold: float = 1.0
    """A line that scores above this is evidence."""


class LexicalModel(Member):
    """A member without a backbone. Subclasses implement `scores`, which scores the lines of one trial."""

    needs_backbone = needs_training = False

    def __init__(self, config: MemberConfig) -> None:
        PreTrainedModel.__init__(self, config)
        self.device_marker = nn.Parameter(torch.zeros(0), requires_grad=False)
        self.post_init()

    def scores(self, statement: str, lines: list[str]) -> np.ndarray:
        raise NotImplementedError

    def encode(self, text: MemberInput) -> Features:
        scores = [score for lines in _lines_by_trial(text) for score in self.scores(text.statement, lines)]
        return {"input_ids": [], "scores": scores, "line_count": len(scores)}

    def collate(self, features: Sequence[Features]) -> dict[str, Tensor]:
        rows = [torch.tensor(case["scores"], dtype=torch.float64) for case in features]
        return {"scores": nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=torch.nan)}


class TfidfModel(LexicalModel):
    config: TfidfConfig
    requirements = ("scikit-learn",)

    def scores(self, statement: str, lines: list[str]) -> np.ndarray:
        vectorizer = require("sklearn.feature_extraction.text", "training").TfidfVectorizer()
        if not any(map(vectorizer.build_analyzer(), lines)):
            return np.ones(len(lines))
        return 1 - (vectorizer.fit_transform(lines) @ vectorizer.transform([statement]).T).toarray()[:, 0]

    def forward(self, scores: Tensor) -> MemberOutput:
        margin = 10 * (self.config.threshold - scores.nanmean(dim=1).nan_to_num(1.0))  # Distances span about 0.2.
        return MemberOutput(logits=torch.stack([torch.zeros_like(margin), margin], dim=1))


class Bm25Model(LexicalModel):
    config: Bm25Config

    def scores(self, statement: str, lines: list[str]) -> np.ndarray:
        """Okapi BM25 with a floor on IDF. The baseline's figures depend on that floor, which bm25s lacks."""
        documents = [Counter(line.split()) for line in lines]
        scores = np.zeros(len(lines))
        if not any(documents):
            return scores
        holders = Counter(word for document in documents for word in document)
        idf = {word: math.log((len(lines) - count + 0.5) / (count + 0.5)) for word, count in holders.items()}
        floor = IDF_FLOOR * fmean(idf.values())
        lengths = np.array([document.total() for document in documents])
        saturation = K1 * (1 - B + B * lengths / lengths.mean())
        for word in filter(idf.__contains__, statement.split()):
            counts = np.array([document[word] for document in documents])
            scores += (floor if idf[word] < 0 else idf[word]) * counts * (K1 + 1) / (counts + saturation)
        return scores

    def forward(self, scores: Tensor) -> MemberOutput:
        return MemberOutput(evidence_logits=(scores - self.config.threshold).nan_to_num(UNREAD))


def _lines_by_trial(text: MemberInput) -> Iterator[list[str]]:
    for _, numbers in groupby(range(len(text.lines)), text.line_trials.__getitem__):
        yield [text.lines[number] for number in numbers]
