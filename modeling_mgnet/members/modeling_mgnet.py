"""The multi-granularity inference network (THiFLY, section 4.1)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from mgnet_ctr.modeling_mgnet.members.configuration_mgnet import MGNetConfig
from mgnet_ctr.modeling_mgnet.members.granularity_encoders import (
    SentenceBiLSTM,
    SentenceTransformer,
    TokenBiLSTM,
    max_pool,
)
from mgnet_ctr.modeling_mgnet.members.member_base import UNREAD, Features, Member, MemberOutput
from mgnet_ctr.modeling_mgnet.members.member_input import LINE_FEATURE_COUNT, MemberInput
from mgnet_ctr.modeling_mgnet.members.mgnet_inputs import collate_structure, encode_lines


class MGNetModel(Member):
    config: MGNetConfig

    def build_heads(self) -> None:
        config = self.config
        hidden = config.backbone_config.hidden_size
        width = config.head_size or hidden
        self.narrowing = nn.Linear(hidden, width) if config.head_size else nn.Identity()
        self.dropout = nn.Dropout(config.head_dropout)
        if config.uses_line_features:
            self.feature_encoder = nn.Sequential(
                nn.Linear(LINE_FEATURE_COUNT, width), nn.GELU(), nn.Linear(width, width)
            )
        if config.sentence_encoder == "bilstm":
            self.sentence_encoder: nn.Module = SentenceBiLSTM(width, config.finds_evidence, bool(config.verdict_labels))
        elif config.sentence_encoder == "transformer":
            self.sentence_encoder = SentenceTransformer(width, config.sentence_layers, config.head_dropout)
        if config.verdict_labels:
            self.verdict_head = nn.Sequential(
                nn.Linear(width, width), nn.GELU(), nn.Linear(width, config.verdict_labels)
            )
        if config.finds_evidence:
            if config.token_encoder == "bilstm":
                self.token_encoder = TokenBiLSTM(width)
            parts = bool(config.sentence_encoder) + bool(config.token_encoder) + config.uses_line_features
            self.evidence_head = nn.Linear(parts * width, 1)

    def encode(self, text: MemberInput) -> Features:
        return encode_lines(text, self.config, self.text_encoder)

    def collate(self, features: Sequence[Features]) -> dict[str, Tensor]:
        batch = super().collate(features)
        return batch | collate_structure(features, batch["input_ids"].size(1))

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        sentence_ids: Tensor,
        document_sizes: Tensor,
        line_is_read: Tensor,
        token_type_ids: Tensor | None = None,
        line_features: Tensor | None = None,
        lower_states: Tensor | None = None,
    ) -> MemberOutput:
        """Predicts verdicts and evidence. Sentences are numbered through the batch: each statement, then its lines.

        `sentence_ids` is (windows, tokens), -1 outside sentences; `line_is_read` is (cases, lines).
        """
        states = self.token_states(input_ids, attention_mask, token_type_ids, lower_states)
        with torch.autocast(states.device.type, enabled=False):
            states = self.narrowing(states)
            places = torch.arange(int(document_sizes.max()), device=states.device)
            present = places < document_sizes[:, None]  # (documents, sentences)
            is_line = (places > 0).expand_as(present)[present]  # (all sentences,)
            in_sentence = sentence_ids >= 0
            pooled = max_pool(states[in_sentence], sentence_ids[in_sentence], len(is_line))  # Equation 3

            line_parts = []
            sentences = self.dropout(pooled)
            if line_features is not None:
                line_parts.append(self.feature_encoder(line_features))
                sentences = sentences.index_put((is_line,), line_parts[0], accumulate=True)
            documents = sentences.new_zeros(*present.shape, sentences.size(1)).index_put((present,), sentences)
            summary = documents[:, 0]
            if self.config.sentence_encoder:
                documents, summary = self.sentence_encoder(documents, present)
                line_parts.append(documents[present][is_line])

            logits = self.verdict_head(summary) if self.config.verdict_labels else None  # Equation 14
            if not self.config.finds_evidence:
                return MemberOutput(logits=logits, features=summary)

            evidence_logits = states.new_full(line_is_read.shape, UNREAD)
            if is_line.any():
                if self.config.token_encoder == "max":
                    statements = pooled[~is_line].repeat_interleave(document_sizes - 1, dim=0)
                    line_parts.append(torch.maximum(statements, pooled[is_line]))  # Equation 13
                elif self.config.token_encoder == "bilstm":
                    in_line = in_sentence & is_line[sentence_ids]
                    line_of_token = torch.where(in_line, (is_line.cumsum(0) - 1)[sentence_ids], -1)
                    line_parts.append(
                        self.token_encoder(states, in_sentence & ~in_line, line_of_token, int(is_line.sum()))
                    )
                line_logits = self.evidence_head(self.dropout(torch.cat(line_parts, dim=-1)))  # Equation 15
                evidence_logits = evidence_logits.masked_scatter(line_is_read, line_logits)
            return MemberOutput(logits=logits, evidence_logits=evidence_logits, features=summary)
