"""Registers the task, the models and the shipped checkpoint with transformers."""

from os import PathLike
from pathlib import Path
from typing import Any

from transformers import AutoConfig, AutoModel
from transformers.pipelines import PIPELINE_REGISTRY

from mgnet_ctr.modeling_mgnet.checkpoints.checkpoint_files import HUB_OPTIONS
from mgnet_ctr.modeling_mgnet.configuration_ensemble import TASK
from mgnet_ctr.modeling_mgnet.members.member_types import MEMBER_TYPES
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.pipelines.ctr_entailment import CtrEntailmentPipeline

SHIPPED_MODEL = Path(__file__).parent / "shipped"
EXAMPLE_TRIAL = Path(__file__).parent / "examples" / "fictional_trial.json"


def register() -> None:
    models: list[Any] = [EnsembleModel, *MEMBER_TYPES.values()]
    for model in models:
        AutoConfig.register(model.config_class.model_type, model.config_class, exist_ok=True)
        AutoModel.register(model.config_class, model, exist_ok=True)
    default = {"model": (str(SHIPPED_MODEL), "main")}
    PIPELINE_REGISTRY.register_pipeline(TASK, CtrEntailmentPipeline, AutoModel, default, type="text")


def load_pipeline(model: str | PathLike[str] | None = None, **options: Any) -> CtrEntailmentPipeline:
    """Loads a pipeline like `pipeline("ctr-entailment", model)`, but a bad checkpoint raises a short `InputError`."""
    for_model = {key: options.pop(key) for key in (*HUB_OPTIONS, "dtype") if key in options}
    return CtrEntailmentPipeline(EnsembleModel.from_pretrained(model or SHIPPED_MODEL, **for_model), **options)
