"""The task's two baselines, which have no backbone and nothing to learn (INF-UFRGS, section 4.2)."""

from collections.abc import Iterator, Sequence
from importlib import import_module  # An import statement would make every checkpoint require these libraries.
from itertools import groupby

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
    """Subclasses give `scores`, for the lines of one trial."""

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
        vectorizer = import_module("sklearn.feature_extraction.text").TfidfVectorizer()
        if not any(map(vectorizer.build_analyzer(), lines)):
            return np.ones(len(lines))
        return 1 - (vectorizer.fit_transform(lines) @ vectorizer.transform([statement]).T).toarray()[:, 0]

    def forward(self, scores: Tensor) -> MemberOutput:
        margin = 10 * (self.config.threshold - scores.nanmean(dim=1).nan_to_num(1.0))  # Distances span about 0.2.
        return MemberOutput(logits=torch.stack([torch.zeros_like(margin), margin], dim=1))


class Bm25Model(LexicalModel):
    config: Bm25Config
    requirements = ("rank-bm25",)

    def scores(self, statement: str, lines: list[str]) -> np.ndarray:
        documents = [line.split() for line in lines]
        if not any(documents):
            return np.zeros(len(lines))
        return import_module("rank_bm25").BM25Okapi(documents).get_scores(statement.split())

    def forward(self, scores: Tensor) -> MemberOutput:
        return MemberOutput(evidence_logits=(scores - self.config.threshold).nan_to_num(UNREAD))


def _lines_by_trial(text: MemberInput) -> Iterator[list[str]]:
    for _, numbers in groupby(range(len(text.lines)), text.line_trials.__getitem__):
        yield [text.lines[number] for number in numbers]
