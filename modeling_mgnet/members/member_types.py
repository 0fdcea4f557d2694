"""The kinds of member that an ensemble can hold."""

from typing import Any

from mgnet_ctr.modeling_mgnet.members.member_base import Member, MemberConfig
from mgnet_ctr.modeling_mgnet.members.modeling_classifier import ClassifierModel
from mgnet_ctr.modeling_mgnet.members.modeling_generative import GenerativeModel
from mgnet_ctr.modeling_mgnet.members.modeling_joint import JointModel
from mgnet_ctr.modeling_mgnet.members.modeling_lexical import Bm25Model, TfidfModel
from mgnet_ctr.modeling_mgnet.members.modeling_mgnet import MGNetModel
from mgnet_ctr.modeling_mgnet.members.modeling_pair_scl import EvidenceSCLModel, PairSCLModel
from mgnet_ctr.trials.errors import InputError

_CLASSES: tuple[type[Member], ...] = (
    *(MGNetModel, ClassifierModel, JointModel, GenerativeModel),
    *(PairSCLModel, EvidenceSCLModel, TfidfModel, Bm25Model),
)
MEMBER_TYPES: dict[str, type[Member]] = {member.config_class.model_type: member for member in _CLASSES}


def member_config(settings: dict[str, Any]) -> MemberConfig:
    """Builds a config from the output of `MemberConfig.settings`. An unknown field raises `InputError`."""
    fields = dict(settings)
    model_type = fields.pop("model_type", None)
    if str(model_type) not in MEMBER_TYPES:
        raise InputError(f"Unknown model_type {model_type!r}. Use one of {', '.join(MEMBER_TYPES)}.")
    config = MEMBER_TYPES[model_type].config_class(**fields)
    if unknown := fields.keys() - config.settings().keys():
        raise InputError(f"{model_type} has no setting {', '.join(sorted(unknown))}.")
    return config
