"""Builds members from a pretrained backbone and their own weights."""

import copy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoConfig, AutoTokenizer, PreTrainedModel

from mgnet_ctr.modeling_mgnet.backends.backbones import cached_folder, share_weights
from mgnet_ctr.modeling_mgnet.backends.cpu_attention import use_encoder_attention
from mgnet_ctr.modeling_mgnet.backends.int8_form import has_int8_form
from mgnet_ctr.modeling_mgnet.backends.int8_linear import use_int8
from mgnet_ctr.modeling_mgnet.backends.onednn_linear import use_onednn
from mgnet_ctr.modeling_mgnet.backends.quiet_loading import quiet_transformers
from mgnet_ctr.modeling_mgnet.members.member_base import Member, MemberConfig
from mgnet_ctr.modeling_mgnet.members.member_types import MEMBER_TYPES
from mgnet_ctr.modeling_mgnet.members.token_ids import TextEncoder
from mgnet_ctr.trials.errors import InputError

MODEL_FILES = (
    *("config.json", "generation_config.json", "model*.safetensors", "model.safetensors.index.json"),
    *("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json", "chat_template.*"),
)
VOCABULARY_FILES = ("vocab.*", "merges.txt", "*.model")
"""Tokenizer files that are needed only where there is no tokenizer.json."""


@dataclass(frozen=True)
class BackboneSource:
    name: str
    """A Hub id or a folder."""
    revision: str | None = None
    hub_options: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """The user's `token`, `cache_dir` and `local_files_only`."""

    @property
    def is_local(self) -> bool:
        return Path(self.name).is_dir()

    @property
    def folder(self) -> Path | None:
        """The model's folder on this machine, or None until it has been downloaded."""
        return cached_folder(self.name, self.revision, self.hub_options.get("cache_dir"))

    @property
    def files(self) -> list[Path]:
        """The weight, config and tokenizer files that are on this machine."""
        if (folder := self.folder) is None:
            return []
        patterns = MODEL_FILES if (folder / "tokenizer.json").exists() else MODEL_FILES + VOCABULARY_FILES
        return sorted(file for pattern in patterns for file in folder.glob(pattern))

    @property
    def is_downloaded(self) -> bool:
        return any(file.suffix == ".safetensors" for file in self.files)

    @property
    def location(self) -> str:
        """The name to give `from_pretrained`.

        A cached pinned commit is given as a folder, since transformers would otherwise still contact the Hub.
        """
        is_whole = self.is_downloaded and any(file.name == "tokenizer.json" for file in self.files)
        is_pinned = is_whole and self.files[0].parent.name == self.revision
        return str(self.files[0].parent) if is_pinned else self.name

    @property
    def local_bytes(self) -> int:
        """The size of a local model's files.

        It is zero for a Hub model, so that whether backbones load one at a time does not depend on the cache.
        """
        return sum(file.stat().st_size for file in self.files) if self.is_local else 0


@dataclass(frozen=True)
class LoadedBackbone:
    model: PreTrainedModel
    text_encoder: TextEncoder
    precision: torch.dtype

    def member(self, config: MemberConfig) -> Member:
        """Builds a member with new heads and adapters that shares this backbone's tensors."""
        config = copy.copy(config)
        member = MEMBER_TYPES[config.model_type](config, share_weights(self.model))
        member.text_encoder, member.precision = self.text_encoder, self.precision
        return member


def load_backbone(
    source: BackboneSource, config: MemberConfig, dtype: torch.dtype, prefers_int8_form: bool = False
) -> LoadedBackbone:
    """Loads a backbone, from safetensors only, with its tokenizer, and switches it to the faster CPU layers.

    With `prefers_int8_form`, one that has that form is left as it is stored, and runs only after `to_int8_form`.
    """
    location, options = source.location, {"revision": source.revision, **source.hub_options}
    stored = torch.float32 if dtype == torch.int8 else dtype
    try:
        with quiet_transformers():
            backbone_config = AutoConfig.from_pretrained(location, **options)
            auto_class = MEMBER_TYPES[config.model_type].backbone_class(backbone_config)
            awaits_int8_form = prefers_int8_form and has_int8_form(backbone_config)
            model, report = auto_class.from_pretrained(
                location,
                dtype="auto" if awaits_int8_form else stored,
                use_safetensors=True,
                output_loading_info=True,
                adapter_kwargs=dict(source.hub_options),  # The search for an adapter ignores the options below.
                **options,
            )
            text_encoder = TextEncoder(AutoTokenizer.from_pretrained(location, **options))
    except InputError as error:
        raise InputError(f"Cannot use the backbone {source.name}. {error}") from None
    except Exception as error:  # The libraries raise many unrelated kinds for a missing or damaged file.
        raise InputError(f"Cannot load the backbone {source.name}: {error}\n{_remedy(source)}") from error
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise InputError(f"The backbone {source.name} lacks weights, such as {missing[0]}. {_remedy(source)}")
    if text_encoder.backend.get_vocab_size() <= len(text_encoder.special_ids) + 1:
        raise InputError(f"The backbone {source.name} lacks its tokenizer.json. {_remedy(source)}")
    precision = torch.int8 if awaits_int8_form or (dtype == torch.int8 and use_int8(model)) else stored
    use_onednn(model)
    use_encoder_attention(model)
    return LoadedBackbone(model, text_encoder, precision)


def _remedy(source: BackboneSource) -> str:
    if source.hub_options.get("local_files_only") and not source.is_local and not source.is_downloaded:
        return "It is not in the cache. Load the model once without local_files_only, with the same cache_dir."
    if folder := source.folder:
        return remedy_for(folder)
    return "It is downloaded on first use: check the name, the connection and the free disk space, and run again."


def remedy_for(folder: Path) -> str:
    """Returns advice for a damaged model. A cached one must be deleted, or the Hub's client would keep using it."""
    if cached := next((parent for parent in folder.parents if parent.name.startswith("models--")), None):
        return f"If the download was damaged or cut short, delete {cached} and run again while online."
    return "The folder is damaged or is not a model in safetensors: copy or download it again."


def load_own_weights(member: Member, weights: dict[str, Tensor], name: str) -> None:
    """Loads a member's heads and adapters.

    Raises `InputError` if any is missing, unknown, of the wrong shape or not finite.
    """
    expected = member.own_weights()
    faults = {
        "lacks": expected.keys() - weights.keys(),
        "has the unknown": weights.keys() - expected.keys(),
        "has the wrong shape for": {
            key for key in expected.keys() & weights if expected[key].shape != weights[key].shape
        },
        "has invalid numbers in": {key for key, tensor in weights.items() if not tensor.isfinite().all()},
    }
    for fault, keys in faults.items():
        if keys:
            raise InputError(
                f"The checkpoint {name} is damaged: model.safetensors {fault} {', '.join(sorted(keys)[:3])}."
            )
    member.load_state_dict(weights, strict=False)
