"""What every member of an ensemble has in common."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Annotated, Any, ClassVar, Literal

import torch
from pydantic import Field, NonNegativeInt, PositiveInt
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, PreTrainedConfig, PreTrainedModel
from transformers.utils import ModelOutput

from mgnet_ctr.modeling_mgnet.backends.backbone_passes import LENGTH_STEP, LENGTH_STEP_IN_INT8, in_passes
from mgnet_ctr.modeling_mgnet.backends.backbones import add_adapters, lower_part, upper_part
from mgnet_ctr.modeling_mgnet.backends.deberta_attention import fuse_deberta_attention
from mgnet_ctr.modeling_mgnet.checked_values import checked
from mgnet_ctr.modeling_mgnet.members.member_input import MemberInput, TextForm
from mgnet_ctr.modeling_mgnet.members.token_ids import TextEncoder, padded
from mgnet_ctr.trials.errors import InputError

Features = dict[str, Any]
"""One case as a member reads it. `input_ids` is a list of sequences, since a case may take several."""

SequenceLength = Annotated[int, Field(ge=LENGTH_STEP)]
VerdictLabels = Literal[0, 2, 3]

UNREAD = -1e4
"""The evidence logit of padding, and of lines dropped by truncation in the papers' recipes."""


class MemberConfig(PreTrainedConfig):
    sub_configs: ClassVar[dict[str, type]] = {"backbone_config": AutoConfig}
    head_settings: ClassVar[tuple[str, ...]] = ("lora_rank", "verdict_labels", "finds_evidence")
    """The fields that do not affect a member's input."""

    backbone_config: Any = None
    max_length: SequenceLength = 512
    """The most tokens in one sequence."""
    verdict_labels: VerdictLabels = 2
    """2 for the benchmark's labels, 3 with NotAddressed, 0 for no verdict head."""
    finds_evidence: bool = False
    reads: Literal["section", "evidence"] = "section"
    """What the member reads: the whole premise as written ("section"), or a short one from the best lines ("evidence").
    """
    judges: Literal["all", "benchmark", "others"] = "all"
    """Which statements get its verdict: all, those on NLI4CT's sections, where silence is denial, or the others."""
    evidence_words: PositiveInt = 110
    """The word budget of that short premise."""
    lora_rank: NonNegativeInt = 0
    """The rank of the LoRA adapters. 0 fine-tunes the whole backbone instead."""
    frozen_layers: NonNegativeInt = 0
    """The number of layers below the adapters. Members with the same input share one pass through them."""
    allows_low_precision: bool = False
    """Whether a CPU may run the backbone in bfloat16 or int8, whichever it is fast at. CUDA always takes bfloat16."""

    def __post_init__(self, **kwargs: Any) -> None:
        if isinstance(self.backbone_config, dict):
            self.backbone_config = AutoConfig.for_model(**self.backbone_config)
        for field in self._own_fields():
            setattr(self, field.name, checked(getattr(self, field.name), field.type, field.name))
        if self.frozen_layers and not self.lora_rank:
            raise InputError("frozen_layers needs adapters: set lora_rank too.")
        if self.finds_evidence and self.reads == "evidence":
            raise InputError("A member that finds evidence must read the section.")
        super().__post_init__(**kwargs)

    @property
    def text_form(self) -> TextForm:
        return "one text"

    def settings(self) -> dict[str, Any]:
        """Returns this member's own fields, as an ensemble stores them."""
        return {"model_type": self.model_type} | {field.name: getattr(self, field.name) for field in self._own_fields()}

    def _own_fields(self) -> list[Any]:
        inherited = {field.name for field in fields(PreTrainedConfig)} | {"backbone_config"}
        return [field for field in fields(self) if field.name not in inherited]

    def input_signature(self) -> str:
        """Returns a key that is equal for members that can share their input and the pass through the frozen layers."""
        return repr({key: value for key, value in self.settings().items() if key not in self.head_settings})


@dataclass
class MemberOutput(ModelOutput):
    logits: Tensor | None = None
    """(cases, labels): verdicts, or the joint network's relations."""
    evidence_logits: Tensor | None = None
    """(cases, lines)"""
    features: Tensor | None = None
    """The representation that a contrastive loss works on."""
    line_logits: Tensor | None = None
    """(lines of all cases, labels), from the models that judge each line alone."""
    head_magnitude: Tensor | None = None
    """The mean absolute value of the heads' weights, for an L1 term."""
    label_lengths: Tensor | None = None
    """(labels,): the tokens in each label's word, from a language model."""


class Member(PreTrainedModel):
    """A backbone with heads. Subclasses give `build_heads`, `encode` and `forward`."""

    config: MemberConfig
    config_class: type[MemberConfig]
    base_model_prefix = "member"
    supports_gradient_checkpointing = True
    _supports_sdpa = True
    needs_backbone: ClassVar[bool] = True
    needs_training: ClassVar[bool] = True
    contrasts_evidence: ClassVar[bool] = False
    """Whether a contrastive loss groups by evidence instead of by label."""
    requirements: ClassVar[tuple[str, ...]] = ()
    """Libraries that only this kind of member needs."""
    text_encoder: TextEncoder
    """Set by whoever loads the backbone's tokenizer."""
    precision: torch.dtype = torch.float32
    mixes_precision: bool = False
    """Whether a backbone that is held in float32, so that it can learn, computes in bfloat16."""

    def __init__(self, config: MemberConfig, backbone: PreTrainedModel | None = None) -> None:
        """Builds the heads and adapters on `backbone` or, without one, on a new backbone with random weights."""
        super().__init__(config)
        if backbone is None:
            backbone = self.backbone_class(config.backbone_config).from_config(config.backbone_config)
        else:
            for module in backbone.modules():
                module._is_hf_initialized = True  # type: ignore[assignment]
        config.backbone_config = backbone.config
        if getattr(backbone, "pooler", None) is not None:
            backbone.pooler = None  # No head reads it, and unused weights break DDP.
        fuse_deberta_attention(backbone)
        self.backbone = backbone
        self.build_heads()
        self.post_init()
        if config.lora_rank:  # After post_init, which would overwrite the adapters' zeros.
            add_adapters(self.backbone, config.lora_rank, config.frozen_layers)

    @staticmethod
    def backbone_class(backbone_config: PreTrainedConfig) -> Any:
        """Returns the Auto class that loads this kind of member's backbone."""
        if backbone_config.is_encoder_decoder:
            raise InputError("This member needs an encoder such as BERT, and this is a sequence-to-sequence model.")
        return AutoModel

    def build_heads(self) -> None:
        raise NotImplementedError

    def encode(self, text: MemberInput) -> Features:
        """Turns a statement and its premise into token ids."""
        raise NotImplementedError

    def _init_weights(self, module: nn.Module) -> None:
        # PyTorch's own schemes suit the heads; the library's would leave the LSTMs uninitialised.
        if hasattr(module, "reset_parameters"):
            module.reset_parameters()  # type: ignore[operator]

    def collate(self, features: Sequence[Features]) -> dict[str, Tensor]:
        """Pads the sequences of all cases, in order, into one batch."""
        sequences = [ids for case in features for ids in case["input_ids"]]
        step = LENGTH_STEP_IN_INT8 if self.precision == torch.int8 and not self.training else LENGTH_STEP
        step = step if self.config.max_length % step == 0 else 1
        batch = {
            "input_ids": padded(sequences, self.text_encoder.pad_id, step),
            "attention_mask": padded([[1] * len(ids) for ids in sequences], 0, step),
        }
        if getattr(self.backbone.config, "type_vocab_size", 0) > 1 and "token_type_ids" in features[0]:
            batch["token_type_ids"] = padded([types for case in features for types in case["token_type_ids"]], 0, step)
        return batch

    def _backbone_precision(self) -> torch.autocast:
        """Returns the autocast context that lets float32 adapters work inside a bfloat16 backbone."""
        half = (
            self.mixes_precision or self.backbone.dtype == torch.bfloat16 or torch.is_autocast_enabled(self.device.type)
        )
        return torch.autocast(self.device.type, torch.bfloat16, enabled=half)

    @torch.no_grad()
    def lower_states(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor | None = None) -> Tensor:
        """Returns the output of the frozen layers, which members share and training caches."""
        types = {} if token_type_ids is None else {"token_type_ids": token_type_ids}
        lower = lower_part(self.backbone, self.config.frozen_layers)
        with self._backbone_precision():
            return in_passes(lower, input_ids=input_ids, attention_mask=attention_mask, **types)

    def token_states(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        token_type_ids: Tensor | None = None,
        lower_states: Tensor | None = None,
    ) -> Tensor:
        """Returns the backbone's last layer, (sequences, tokens, hidden), in float32 (equations 1 and 2)."""
        with self._backbone_precision():
            if lower_states is None:
                types = {} if token_type_ids is None else {"token_type_ids": token_type_ids}
                states = in_passes(self.backbone, input_ids=input_ids, attention_mask=attention_mask, **types)
            else:
                upper = upper_part(self.backbone, self.config.frozen_layers)
                states = in_passes(
                    upper, inputs_embeds=lower_states.to(self.backbone.dtype), attention_mask=attention_mask
                )
        return states.float()

    def own_weights(self, state: dict[str, Tensor] | None = None) -> dict[str, Tensor]:
        """Returns the weights of the heads and adapters, without the backbone's."""
        state = self.state_dict() if state is None else state
        return {name: tensor for name, tensor in state.items() if not name.startswith("backbone.") or ".lora_" in name}
