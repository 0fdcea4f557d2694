"""Builds an untrained member from a recipe and a pretrained backbone."""

import torch
from torch import nn
from transformers import AutoConfig, AutoModelForSequenceClassification, PreTrainedModel

from mgnet_ctr.modeling_mgnet.backends.backbones import cached_folder
from mgnet_ctr.modeling_mgnet.backends.quiet_loading import quiet_transformers
from mgnet_ctr.modeling_mgnet.checkpoints.member_loading import BackboneSource, load_backbone
from mgnet_ctr.modeling_mgnet.members.member_base import Member, MemberConfig
from mgnet_ctr.modeling_mgnet.members.member_types import MEMBER_TYPES, member_config
from mgnet_ctr.modeling_mgnet.members.modeling_classifier import ClassifierModel
from mgnet_ctr.modeling_mgnet.members.modeling_generative import GenerativeConfig
from mgnet_ctr.modeling_mgnet.members.modeling_joint import JointConfig
from mgnet_ctr.modeling_mgnet.members.modeling_pair_scl import PairSCLConfig
from mgnet_ctr.training.recipe_files import MemberRecipe
from mgnet_ctr.trials.errors import InputError

ONLY_FOR = {"sequence": GenerativeConfig} | dict.fromkeys(("line_verdict", "pair_contrastive", "l1"), PairSCLConfig)
"""Maps each loss term that only one kind of member supports to that kind's config class."""


def new_member(recipe: MemberRecipe, precision: torch.dtype) -> tuple[Member, BackboneSource | None]:
    """Returns a new member and its backbone's source, pinned to a commit.

    The source is None if there is no backbone, or if it will differ from the pretrained one and must be saved.
    """
    config = member_config(recipe.model)
    kind = MEMBER_TYPES[config.model_type]
    if kind.needs_training:
        _check_heads(recipe, config)
    if kind.needs_backbone != bool(recipe.backbone) or (recipe.stages and not kind.needs_backbone):
        raise InputError(
            f"{config.model_type} takes {'a backbone' if kind.needs_backbone else 'no backbone and no loss'}."
        )
    if not recipe.backbone:
        return kind(config), None
    source = BackboneSource(recipe.backbone, recipe.revision)
    backbone = load_backbone(source, config, precision if config.lora_rank else torch.float32)
    if not source.is_local:
        snapshot = cached_folder(source.name, source.revision)
        source = BackboneSource(source.name, snapshot.name if snapshot else source.revision)
    if config.frozen_layers:  # A recipe's depth may not suit a replaced backbone.
        config.frozen_layers = min(config.frozen_layers, backbone.model.config.num_hidden_layers - 1)
    was_extended = extend_positions(backbone.model, config.max_length)
    member = backbone.member(config)
    member.mixes_precision = precision == torch.bfloat16
    if recipe.starts_from_nli_head and isinstance(member, ClassifierModel):
        copy_nli_head(member, source)
    return member, source if (config.lora_rank or not recipe.stages) and not was_extended else None


def _check_heads(recipe: MemberRecipe, config: MemberConfig) -> None:
    """Raises `InputError` unless the losses match the member's heads, so that no head predicts without training."""
    losses = [stage.loss for stage in recipe.stages]
    if bool(config.verdict_labels or isinstance(config, JointConfig)) != any(loss.trains_labels for loss in losses):
        raise InputError("loss.verdict and model.verdict_labels must both be set, or both be 0.")
    for term, kind in ONLY_FOR.items():
        if any(getattr(loss, term) for loss in losses) and not isinstance(config, kind):
            raise InputError(f"loss.{term} is for {kind.model_type}, not for {config.model_type}.")
    if isinstance(config, GenerativeConfig) and any(loss.contrastive for loss in losses):
        raise InputError(f"{config.model_type} has no representation for loss.contrastive.")
    learns_neutral_lines = isinstance(config, PairSCLConfig) and config.line_labels == 3
    if not learns_neutral_lines and config.finds_evidence != any(loss.evidence for loss in losses):
        raise InputError("loss.evidence and model.finds_evidence must both be set, or neither.")


def extend_positions(backbone: PreTrainedModel, length: int) -> bool:
    """Extends a table of position embeddings to `length` tokens with random rows (THiFLY, section 5).

    Returns whether it did. Backbones without such a table are left as they are.
    """
    embeddings = getattr(backbone, "embeddings", None)
    table = getattr(embeddings, "position_embeddings", None)
    if embeddings is None or not isinstance(table, nn.Embedding):
        return False
    needed = length + (0 if table.padding_idx is None else table.padding_idx + 1)  # RoBERTa counts from there.
    if needed <= table.num_embeddings:
        return False
    added = table.weight.new_empty(needed - table.num_embeddings, table.embedding_dim)
    weight = torch.cat([table.weight.data, added.normal_(std=backbone.config.initializer_range)])
    embeddings.position_embeddings = nn.Embedding.from_pretrained(weight, freeze=False, padding_idx=table.padding_idx)
    embeddings.position_ids = torch.arange(needed)[None]
    if hasattr(embeddings, "token_type_ids"):
        embeddings.token_type_ids = torch.zeros(1, needed, dtype=torch.long)
    backbone.config.max_position_embeddings = needed
    return True


def copy_nli_head(member: ClassifierModel, source: BackboneSource) -> None:
    """Initializes the head from the backbone's own NLI head, if that has the same labels and shape."""
    config = AutoConfig.from_pretrained(source.name, revision=source.revision)
    rows = {label.lower(): row for row, label in (config.id2label or {}).items()}
    if not rows.keys() >= set(member.nli_labels):
        return
    with quiet_transformers():
        pretrained = AutoModelForSequenceClassification.from_pretrained(
            source.name, revision=source.revision, use_safetensors=True
        )
    *_, hidden, output = (module for module in pretrained.modules() if isinstance(module, nn.Linear))
    if hidden.weight.shape == member.head[0].weight.shape:
        chosen = [rows[label] for label in member.nli_labels]
        member.head[0].load_state_dict(hidden.state_dict())
        member.head[2].load_state_dict({name: values[chosen] for name, values in output.state_dict().items()})
