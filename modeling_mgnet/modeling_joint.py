"""The joint-inference network (THiFLY, section 4.3): how two statements on one premise stand to each other."""

from typing import Literal

from mgnet_ctr.modeling_mgnet.cases import Case
from mgnet_ctr.modeling_mgnet.member_base import Features, VerdictLabels
from mgnet_ctr.modeling_mgnet.modeling_classifier import ClassifierConfig, ClassifierModel
from mgnet_ctr.modeling_mgnet.premise_text import premise_for

RELATIONS = ("equivalent", "exclusive", "unrelated")
"""With two relations, the second stands for every pair that is not equivalent."""


class JointConfig(ClassifierConfig):
    model_type = "ctr-joint"

    verdict_labels: VerdictLabels = 0
    relation_count: Literal[2, 3] = 3
    reads_premise: bool = True
    """The paper's network reads it. Logical relations hold whatever the trial says."""


class JointModel(ClassifierModel):
    """Equations 18 and 19 are the classifier's forward pass, on another input."""

    config: JointConfig

    @property
    def nli_labels(self) -> tuple[str, ...]:
        return ("entailment", "contradiction", "neutral")[: self.config.relation_count]

    def encode(self, case: Case) -> Features:
        encoder = self.text_encoder
        room = self.config.max_length - encoder.pair_overhead - len(encoder.middle)
        first, second = (ids[: room // 2] for ids in encoder([case.query.statement, case.other_statement]))
        if self.config.reads_premise:
            (premise,) = encoder([premise_for(case, self.config)])
            second = second + encoder.middle + premise[: room - len(first) - len(second)]
        ids, types = encoder.pair(first, second)
        return {"input_ids": [ids], "token_type_ids": [types]}
