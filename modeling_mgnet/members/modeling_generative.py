"""A verdict from how likely a language model is to write each label (THiFLY, section 4.2)."""

from collections.abc import Sequence
from dataclasses import field
from inspect import signature
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, PreTrainedConfig

from mgnet_ctr.modeling_mgnet.members.member_base import Features, Member, MemberConfig, MemberOutput, SequenceLength
from mgnet_ctr.modeling_mgnet.members.member_input import MemberInput
from mgnet_ctr.modeling_mgnet.members.token_ids import padded
from mgnet_ctr.trials.errors import InputError

SPARE_TOKENS = 4
"""A safety margin, since text can split into a few more tokens inside the prompt."""


class GenerativeConfig(MemberConfig):
    model_type = "ctr-generative"

    max_length: SequenceLength = 1024
    prompt: str = "nli hypothesis: {statement} premise: {premise}"
    label_words: list[str] = field(default_factory=lambda: ["contradiction", "entailment"])
    """The words for Contradiction, Entailment and, with three labels, NotAddressed."""

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        if len(set(self.label_words)) != self.verdict_labels or not self.verdict_labels:
            raise InputError(f"label_words needs a different word for each of {self.verdict_labels} verdict_labels.")
        if "{statement}" not in self.prompt or "{premise}" not in self.prompt:
            raise InputError("The prompt must hold {statement} and {premise}.")
        if self.finds_evidence or self.frozen_layers:
            raise InputError("A generative member takes neither finds_evidence nor frozen_layers.")


class GenerativeModel(Member):
    """Any sequence-to-sequence or causal language model. It has no head of its own, so it also works untrained."""

    config: GenerativeConfig
    needs_training = False

    @staticmethod
    def backbone_class(backbone_config: PreTrainedConfig) -> Any:
        return AutoModelForSeq2SeqLM if backbone_config.is_encoder_decoder else AutoModelForCausalLM

    def build_heads(self) -> None:
        self.is_causal = not self.backbone.config.is_encoder_decoder

    def label_ids(self) -> list[list[int]]:
        """Returns each label word's token ids: a continuation for a causal model, or a whole output for seq2seq."""
        if self.is_causal:
            return self.text_encoder([f" {word}" for word in self.config.label_words])
        return [self.text_encoder.single(ids) for ids in self.text_encoder(self.config.label_words)]

    def encode(self, text: MemberInput) -> Features:
        encoder, prompt = self.text_encoder, self.config.prompt
        positions = getattr(self.backbone.config, "max_position_embeddings", self.config.max_length)
        room = min(self.config.max_length, positions) - encoder.pair_overhead - max(map(len, self.label_ids()))
        statement = encoder.clipped(text.statement, room // 2)
        (frame,) = encoder([prompt.format(statement=statement, premise="")])
        premise = encoder.clipped(text.premise, room - len(frame) - SPARE_TOKENS)
        (ids,) = encoder([prompt.format(statement=statement, premise=premise)])
        return {"input_ids": [encoder.prefix + ids if self.is_causal else encoder.single(ids)]}

    def collate(self, features: Sequence[Features]) -> dict[str, Tensor]:
        if not self.is_causal:
            return super().collate(features)
        # One sequence for each case and stem, padded on the left so that all end together.
        reversed_rows = [(case["input_ids"][0] + stem)[::-1] for case in features for stem in self._stems()]
        return {
            "input_ids": padded(reversed_rows, self.text_encoder.pad_id).flip(1),
            "attention_mask": padded([[1] * len(row) for row in reversed_rows], 0).flip(1),
        }

    def _stems(self) -> list[list[int]]:
        """Returns the distinct label words without their last token.

        One-token words share the empty stem and one pass.
        """
        return [list(stem) for stem in dict.fromkeys(tuple(word[:-1]) for word in self.label_ids())]

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> MemberOutput:
        """Returns the label words' log-probabilities as `logits`, whose softmax is equations 16 and 17."""
        words = self.label_ids()
        with self._backbone_precision():
            predict = self._continuations if self.is_causal else self._outputs
            steps = predict(input_ids, attention_mask, words)  # For each word: (cases, its tokens, vocabulary)
        likelihoods = [
            logits.float().log_softmax(-1)[:, range(len(word)), word].sum(dim=1)
            for logits, word in zip(steps, words, strict=True)
        ]
        lengths = torch.tensor([len(word) for word in words], device=input_ids.device)
        return MemberOutput(logits=torch.stack(likelihoods, dim=1), label_lengths=lengths)

    def _outputs(self, input_ids: Tensor, attention_mask: Tensor, words: list[list[int]]) -> list[Tensor]:
        encoded = self.backbone.get_encoder()(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        start = self.backbone.config.decoder_start_token_id
        written = padded([[start, *word[:-1]] for word in words], self.text_encoder.pad_id).to(input_ids.device)
        logits = self.backbone(
            encoder_outputs=(encoded.repeat_interleave(len(words), dim=0),),
            attention_mask=attention_mask.repeat_interleave(len(words), dim=0),
            decoder_input_ids=written.repeat(len(input_ids), 1),
            use_cache=False,
        ).logits
        return [logits[number :: len(words), : len(word)] for number, word in enumerate(words)]

    def _continuations(self, input_ids: Tensor, attention_mask: Tensor, words: list[list[int]]) -> list[Tensor]:
        optional = {"position_ids": (attention_mask.cumsum(1) - 1).clamp(min=0), "logits_to_keep": max(map(len, words))}
        taken = {key: value for key, value in optional.items() if key in signature(self.backbone.forward).parameters}
        logits = self.backbone(input_ids=input_ids, attention_mask=attention_mask, use_cache=False, **taken).logits
        stems = self._stems()
        return [logits[stems.index(word[:-1]) :: len(stems), -len(word) :] for word in words]
