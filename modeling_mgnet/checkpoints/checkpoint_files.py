"""An ensemble on disk.

config.json          members, backbones, voting and calibration
model.safetensors    every member's heads and adapters, as "member/parameter"
backbones/KEY/       the backbones that the checkpoint holds itself
*.py, requirements.txt, README.md
"""

import errno
import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor
from transformers.utils import cached_file

from mgnet_ctr.modeling_mgnet.checkpoints.hub_code import HUB_POINTERS, code_files, requirements, write_code
from mgnet_ctr.modeling_mgnet.checkpoints.member_loading import BackboneSource, remedy_for
from mgnet_ctr.modeling_mgnet.checkpoints.model_card import model_card
from mgnet_ctr.modeling_mgnet.configuration_ensemble import EnsembleConfig
from mgnet_ctr.trials.errors import InputError

WEIGHTS = "model.safetensors"
BACKBONE_OPTIONS = ("token", "cache_dir", "local_files_only")
"""The Hub options that also apply to backbones. `revision` does not, since each is pinned to its own commit."""
HUB_OPTIONS = ("revision", "force_download", *BACKBONE_OPTIONS)

MemberWeights = dict[str, dict[str, Tensor]]


def read_checkpoint(
    name: str, config: EnsembleConfig | None, options: dict[str, Any]
) -> tuple[EnsembleConfig, MemberWeights, dict[str, BackboneSource]]:
    hub = {key: options[key] for key in HUB_OPTIONS if key in options}
    for_backbones = {key: hub[key] for key in BACKBONE_OPTIONS if key in hub}
    try:
        folder = Path(str(cached_file(name, "config.json", **hub))).parent
        if not Path(name).is_dir():  # Files of one commit belong together, and are found in the cache without asking.
            hub["revision"] = folder.name
        config = config or EnsembleConfig.from_json_file(folder / "config.json")
        flat = load_file(str(cached_file(name, WEIGHTS, **hub)))
        sources = {}
        for key, backbone in config.backbones.items():
            for file in backbone.get("files", ()):
                cached_file(name, f"backbones/{key}/{file}", **hub)
            held = BackboneSource(str(folder.resolve() / "backbones" / key))
            named = BackboneSource(backbone["name"], backbone["revision"], for_backbones)
            sources[key] = held if backbone.get("files") else named
    except SafetensorError as error:
        raise InputError(
            f"The checkpoint {name} is damaged: {WEIGHTS} is unreadable ({error}). {remedy_for(folder)}"
        ) from None
    except (json.JSONDecodeError, UnicodeDecodeError, TypeError) as error:
        raise InputError(
            f"The checkpoint {name} is damaged: config.json is unreadable ({error}). {remedy_for(folder)}"
        ) from None
    except (OSError, ValueError) as error:
        is_full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        advice = ". Free some disk space, or set HF_HOME to a folder with room." * is_full
        raise InputError(f"Cannot load the checkpoint {name}: {error}{advice}") from None
    voters = {*config.verdict_weights, *config.evidence_weights, config.joint_member} - {None}
    if not voters or not voters <= config.members.keys():
        raise InputError(f"{name} is not an mgnet-ctr checkpoint, or is damaged: its config.json lacks members.")
    if any(member.get("backbone", "") not in [*sources, None] for member in config.members.values()):
        raise InputError(f"The checkpoint {name} is damaged: its config.json lacks a member's backbone.")
    weights: MemberWeights = {}
    for key, tensor in flat.items():
        member, _, parameter = key.partition("/")
        weights.setdefault(member, {})[parameter] = tensor.clone()  # The file may be replaced while the model lives.
    return config, weights, sources


def write_checkpoint(
    folder: Path,
    config: EnsembleConfig,
    weights: MemberWeights,
    sources: dict[str, BackboneSource],
    with_backbones: bool,
) -> None:
    """Saves a checkpoint to `folder`.

    Files are written to a temporary folder and then moved, config.json last, so a full disk spoils no earlier save.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".saving-") as scratch:
        staging = Path(scratch)
        backbones = {}
        for key, source in sources.items():
            backbones[key] = {field: config.backbones[key].get(field) for field in ("name", "revision")}
            if with_backbones or not backbones[key]["revision"]:  # Without a commit, it is not on the Hub.
                backbones[key]["files"] = [file.name for file in source.files]
                if Path(source.name) != (folder / "backbones" / key).resolve():
                    (staging / "backbones" / key).mkdir(parents=True)
                    for file in source.files:
                        shutil.copyfile(file, staging / "backbones" / key / file.name)
        flat = {f"{name}/{key}": tensor.contiguous() for name, own in weights.items() for key, tensor in own.items()}
        save_file({key: tensor.clone() for key, tensor in flat.items()}, staging / WEIGHTS, metadata={"format": "pt"})
        (staging / WEIGHTS).chmod(0o644)
        write_code(staging, config)
        (staging / "requirements.txt").write_text("\n".join(requirements(config)) + "\n", encoding="utf-8")
        (staging / "README.md").write_text(model_card(config), encoding="utf-8")
        described = config.to_diff_dict() | {"backbones": backbones, "architectures": ["EnsembleModel"]} | HUB_POINTERS
        described["format_version"] = config.format_version
        (staging / "config.json").write_text(json.dumps(described, indent=2) + "\n", encoding="utf-8")

        files = [file.relative_to(staging) for file in staging.rglob("*") if file.is_file()]
        outdated = code_files(folder) - code_files(staging)
        for file in sorted(files, key=lambda file: file == Path("config.json")):
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (staging / file).replace(folder / file)
        for name in outdated:  # Modules left by an earlier save to this folder.
            (folder / name).unlink()
