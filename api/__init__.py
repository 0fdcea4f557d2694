"""Checks statements against clinical trial reports. Importing registers the task and the Auto classes."""

from mgnet_ctr.modeling_mgnet.configuration_ensemble import EnsembleConfig
from mgnet_ctr.modeling_mgnet.members.configuration_mgnet import MGNetConfig
from mgnet_ctr.modeling_mgnet.members.modeling_classifier import ClassifierConfig, ClassifierModel
from mgnet_ctr.modeling_mgnet.members.modeling_generative import GenerativeConfig, GenerativeModel
from mgnet_ctr.modeling_mgnet.members.modeling_joint import JointConfig, JointModel
from mgnet_ctr.modeling_mgnet.members.modeling_mgnet import MGNetModel
from mgnet_ctr.modeling_mgnet.members.modeling_pair_scl import (
    EvidenceSCLConfig,
    EvidenceSCLModel,
    PairSCLConfig,
    PairSCLModel,
)
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.pipelines.ctr_entailment import CtrEntailmentPipeline
from mgnet_ctr.registration import EXAMPLE_TRIAL, SHIPPED_MODEL, load_pipeline, register
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import TrialLibrary, load_trial, read_trials
from mgnet_ctr.trials.trial import Line, Section, Trial

__all__ = [
    "EXAMPLE_TRIAL",
    "SHIPPED_MODEL",
    "ClassifierConfig",
    "ClassifierModel",
    "CtrEntailmentPipeline",
    "EnsembleConfig",
    "EnsembleModel",
    "EvidenceSCLConfig",
    "EvidenceSCLModel",
    "GenerativeConfig",
    "GenerativeModel",
    "InputError",
    "JointConfig",
    "JointModel",
    "Line",
    "MGNetConfig",
    "MGNetModel",
    "PairSCLConfig",
    "PairSCLModel",
    "Section",
    "Trial",
    "TrialLibrary",
    "load_pipeline",
    "load_trial",
    "read_trials",
]

register()
