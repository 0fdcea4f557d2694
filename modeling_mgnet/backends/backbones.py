"""Pretrained backbones: loading them, sharing their weights, adapting them and running them in two parts."""

import copy
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import constants, try_to_load_from_cache
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn
from transformers import PreTrainedModel

from mgnet_ctr.modeling_mgnet.backends.onednn_linear import x86_abilities
from mgnet_ctr.trials.errors import InputError

LONGEST_WAIT = 24 * 24 * 3600
"""The Hub's client fails to connect with a timeout over 24 days, which people set to mean "wait for ever"."""
constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, LONGEST_WAIT)

LAYER_LISTS = {
    "bert": "encoder.layer",
    "roberta": "encoder.layer",
    "deberta-v2": "encoder.layer",
    "modernbert": "layers",
}
"""Where the encoders that can run in two parts keep their layers."""


def fastest_precision(device: torch.device) -> torch.dtype:
    """Returns the fastest dtype for a frozen backbone on this device. int8 applies only to wide linear layers."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    abilities = x86_abilities() if device.type == "cpu" else {}
    if abilities.get("avx512_bf16"):
        return torch.bfloat16
    return torch.int8 if abilities else torch.float32


def int8_outruns_bfloat16(device: torch.device) -> bool:
    """Whether inference is faster in int8. Processors with matrix units (AMX) are fast enough in bfloat16."""
    abilities = x86_abilities() if device.type == "cpu" else {}
    return bool(abilities.get("avx512_vnni")) and not abilities.get("amx_bf16")


def cached_folder(name: str, revision: str | None, cache_dir: str | Path | None = None) -> Path | None:
    """Returns a local model's folder or a Hub model's cached snapshot, or None if it has not been downloaded."""
    if Path(name).is_dir():
        return Path(name)
    config_file = try_to_load_from_cache(name, "config.json", cache_dir=cache_dir, revision=revision)
    return Path(config_file).parent if isinstance(config_file, str) else None


def share_weights(backbone: PreTrainedModel) -> PreTrainedModel:
    """Copies a backbone's modules but not its tensors, so that each member can have its own adapters."""
    return copy.deepcopy(backbone, {id(tensor): tensor for tensor in chain(backbone.parameters(), backbone.buffers())})


def children_of_kind(backbone: nn.Module, kind: type) -> Iterator[tuple[nn.Module, str, Any]]:
    """Yields each module of this kind after its parent and its name there, so that the caller can replace it."""
    for path in [path for path, module in backbone.named_modules() if isinstance(module, kind)]:
        parent, _, name = path.rpartition(".")
        yield backbone.get_submodule(parent), name, backbone.get_submodule(path)


def layer_path(backbone: PreTrainedModel) -> str:
    convolution = getattr(backbone.config, "conv_kernel_size", 0)
    if backbone.config.model_type not in LAYER_LISTS or convolution:
        raise InputError(f"frozen_layers must be 0 for a {backbone.config.model_type} backbone.")
    return LAYER_LISTS[backbone.config.model_type]


def add_adapters(backbone: PreTrainedModel, rank: int, frozen_layers: int) -> None:
    """Puts LoRA on the linear layers from `frozen_layers` up, and freezes everything else."""
    targets: str | list[str] = "all-linear"
    if backbone.config.model_type in LAYER_LISTS or frozen_layers:
        path = layer_path(backbone)
        targets = [
            name
            for number in range(frozen_layers, backbone.config.num_hidden_layers)
            for name, module in backbone.get_submodule(f"{path}.{number}").named_modules(prefix=f"{path}.{number}")
            if isinstance(module, nn.Linear)
        ]
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=targets), backbone)
    for module in backbone.modules():
        if isinstance(module, LoraLayer):
            module.cast_input_dtype_enabled = False  # Autocast does it without a copy of every activation.
    for parameter in backbone.parameters():
        if parameter.requires_grad:
            parameter.data = parameter.data.float()  # Small updates vanish in half precision.


def finish_first_token_only(backbone: PreTrainedModel) -> None:
    """After the last layer's attention, drops all tokens but [CLS], in the encoders that are built like BERT."""
    if LAYER_LISTS.get(backbone.config.model_type) == "encoder.layer":
        output = backbone.get_submodule(f"encoder.layer.{backbone.config.num_hidden_layers - 1}.attention.output")
        output.register_forward_pre_hook(lambda _, states: tuple(each[:, :1] for each in states))


class _PassEmbeddings(nn.Module):
    def forward(self, inputs_embeds: Tensor, **unused: Any) -> Tensor:
        return inputs_embeds


def _replaced(module: nn.Module, path: str, replacement: nn.Module | None) -> nn.Module:
    """Returns a shallow copy of `module` with one descendant replaced."""
    name, _, rest = path.partition(".")
    view = copy.copy(module)
    child = _replaced(module.get_submodule(name), rest, replacement) if rest else replacement
    view._modules = {**module._modules, name: child}
    return view


def lower_part(backbone: PreTrainedModel, layers: int) -> nn.Module:
    """Returns the embeddings and the first `layers` layers, as a model."""
    path = layer_path(backbone)
    view = _replaced(backbone, path, backbone.get_submodule(path)[:layers])  # type: ignore[index]
    return _replaced(view, "final_norm", nn.Identity())


def upper_part(backbone: PreTrainedModel, layers: int) -> nn.Module:
    """Returns the layers after the first `layers`, as a model that takes the lower part's output as `inputs_embeds`."""
    path = layer_path(backbone)
    view = _replaced(backbone, path, backbone.get_submodule(path)[layers:])  # type: ignore[index]
    return _replaced(view, "embeddings", _PassEmbeddings())
