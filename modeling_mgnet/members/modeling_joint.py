"""The joint-inference network (THiFLY, section 4.3), which predicts how two statements on one premise are related."""

from typing import Literal

from mgnet_ctr.modeling_mgnet.members.member_base import Features, VerdictLabels
from mgnet_ctr.modeling_mgnet.members.member_input import MemberInput, TextForm
from mgnet_ctr.modeling_mgnet.members.modeling_classifier import ClassifierConfig, ClassifierModel

RELATIONS = ("equivalent", "exclusive", "unrelated")
"""With two relations, the second stands for every pair that is not equivalent."""


class JointConfig(ClassifierConfig):
    model_type = "ctr-joint"

    verdict_labels: VerdictLabels = 0
    relation_count: Literal[2, 3] = 3
    reads_premise: bool = True
    """Whether the premise follows the two statements, as in the paper. Logical relations do not depend on it."""

    @property
    def text_form(self) -> TextForm:
        return "one text" if self.reads_premise else "no premise"


class JointModel(ClassifierModel):
    """Classifies the relation between two statements, with the classifier's forward pass (equations 18 and 19)."""

    config: JointConfig

    @property
    def nli_labels(self) -> tuple[str, ...]:
        return ("entailment", "contradiction", "neutral")[: self.config.relation_count]

    def encode(self, text: MemberInput) -> Features:
        encoder = self.text_encoder
        room = self.config.max_length - encoder.pair_overhead - len(encoder.middle)
        first, second = (ids[: room // 2] for ids in encoder([text.statement, text.other_statement]))
        if self.config.reads_premise:
            (premise,) = encoder([text.premise])
            second = second + encoder.middle + premise[: room - len(first) - len(second)]
        ids, types = encoder.pair(first, second)
        return {"input_ids": [ids], "token_type_ids": [types]}
