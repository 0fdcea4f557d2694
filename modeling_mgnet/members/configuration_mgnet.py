"""MGNet's settings."""

from typing import Any, Literal

from pydantic import NonNegativeInt, PositiveInt

from mgnet_ctr.modeling_mgnet.checked_values import Share
from mgnet_ctr.modeling_mgnet.members.member_base import MemberConfig
from mgnet_ctr.modeling_mgnet.members.member_input import TextForm
from mgnet_ctr.trials.errors import InputError


class MGNetConfig(MemberConfig):
    model_type = "mgnet"
    head_settings = (
        *MemberConfig.head_settings,
        *("sentence_encoder", "sentence_layers", "token_encoder", "head_size", "head_dropout"),
    )

    finds_evidence: bool = True
    sentence_encoder: Literal["bilstm", "transformer"] | None = "bilstm"
    sentence_layers: PositiveInt = 1
    """The Transformer's depth, L^s."""
    token_encoder: Literal["bilstm", "max"] | None = "bilstm"
    """The token-level encoder, which only the evidence head uses."""
    head_size: NonNegativeInt | None = None
    """The heads' width. None is the backbone's, as in the paper."""
    head_dropout: Share = 0.1
    truncates: bool = False
    """Cut the premise at `max_length`, as the paper does, instead of reading it in windows."""
    separates_trials: bool = False
    """Encode each trial with the statement on its own, as the paper does for task B."""
    uses_line_features: bool = False
    """Also show each line's headings, and how it overlaps with the statement."""

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        if not (self.sentence_encoder or self.token_encoder):
            raise InputError("MGNet needs a sentence_encoder, a token_encoder or both.")
        if not (self.verdict_labels or self.finds_evidence):
            raise InputError("MGNet needs a head: set verdict_labels or finds_evidence.")
        if self.separates_trials and self.verdict_labels:
            raise InputError("A verdict needs both trials together: set separates_trials to false.")
        if self.reads != "section":
            raise InputError("MGNet reads the section.")

    @property
    def text_form(self) -> TextForm:
        if self.uses_line_features:
            return "lines with features"
        return "lines" if self.separates_trials else "lines with trials"
