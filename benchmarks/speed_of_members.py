"""Races of MGNet on MiniLM. Its heads are untrained, which does not change their cost."""

from collections.abc import Callable

import torch
from literal_mgnet import literal_mgnet
from stopwatch import Race, Setting, Timing, apart, timed
from torch import nn
from torch.nn.functional import binary_cross_entropy, nll_loss
from transformers import AutoModel

from mgnet_ctr import EnsembleConfig, EnsembleModel, MGNetConfig, MGNetModel
from mgnet_ctr.modeling_mgnet.backends.backbones import fastest_precision
from mgnet_ctr.modeling_mgnet.checkpoints.member_loading import BackboneSource, load_backbone
from mgnet_ctr.pipelines.member_inputs import ask
from mgnet_ctr.training.examples.instances import Instance, instances_from
from mgnet_ctr.training.losses import Objective
from mgnet_ctr.training.members.batching import TARGETS, Collator, instance_rows

MINILM = BackboneSource("cross-encoder/ms-marco-MiniLM-L6-v2")
BI_BI = MGNetConfig(truncates=True)
LITERAL = "The literal transcription, padded to 512"
BATCH = 8


def as_loaded(config: MGNetConfig, count: int) -> EnsembleModel:
    """That many untrained members on one backbone, loaded as a checkpoint's would be."""
    backbone = load_backbone(MINILM, config, torch.float32)
    weights = {f"member{number}": backbone.member(config).own_weights() for number in range(count)}
    members = dict.fromkeys(weights, config.settings() | {"backbone": "0"})
    model = EnsembleModel(EnsembleConfig(members=members), weights, {"0": MINILM})
    model.load_members()
    return model


def bi_bi(setting: Setting) -> tuple[MGNetModel, nn.Module, list[Instance]]:
    """The member, its backbone as transformers gives it, and the statements."""
    member = load_backbone(MINILM, BI_BI, torch.float32).member(BI_BI)
    stock = AutoModel.from_pretrained(MINILM.name, add_pooling_layer=False)
    return member.eval(), stock, instances_from(setting.dev(), BI_BI, uses_arithmetic=False)


def warm(name: str, work: Callable[[list[Instance]], None], instances: list[Instance]) -> Timing:
    work(instances[:BATCH])
    return timed(name, lambda: work(instances))


def mgnet_against_literal(setting: Setting) -> Race:
    model, (member, stock, instances) = as_loaded(BI_BI, 1), bi_bi(setting)

    def infer(instances: list[Instance]) -> None:
        ask(model, model.weights, [instance.case for instance in instances])

    @torch.inference_mode()
    def infer_literally(instances: list[Instance]) -> None:
        for instance in instances:
            literal_mgnet(member, stock, instance.case, pads=True)

    return [
        (
            warm(f"One Bi-Bi MGNet, {len(instances)} statements", infer, instances),
            warm(LITERAL, infer_literally, instances),
        )
    ]


def training_against_literal(setting: Setting) -> Race:
    literally = apart(training, setting, None)
    precisions = dict.fromkeys([fastest_precision(torch.device("cpu")) == torch.bfloat16, False])
    return [(apart(training, setting, mixes_precision), literally) for mixes_precision in precisions]


def training(setting: Setting, mixes_precision: bool | None) -> Timing:
    """Ours, in bfloat16 as training/run.py would choose or in float32; or with None, the literal transcription."""
    member, stock, instances = bi_bi(setting)
    instances = instances[: max(BATCH, len(instances) // 2 // BATCH * BATCH)]
    member.mixes_precision = bool(mixes_precision)
    optimizer = torch.optim.AdamW([*member.train().parameters(), *stock.train().parameters()], lr=1e-6, fused=True)

    def step(instances: list[Instance]) -> None:
        batch = Collator(member)(instance_rows(member, instances))
        output = member(**{key: value for key, value in batch.items() if key not in TARGETS})
        Objective(verdict=1.0, evidence=0.01)(output, batch, lambda rows: rows).backward()

    def literal_step(instances: list[Instance]) -> None:
        for instance in instances:
            verdict, evidence = literal_mgnet(member, stock, instance.case, pads=True)
            marked = torch.tensor(instance.evidence_labels[: len(evidence)]).float()
            loss = nll_loss(verdict.log(), torch.tensor(instance.label)) + 0.01 * binary_cross_entropy(evidence, marked)
            (loss / BATCH).backward()

    def train(instances: list[Instance]) -> None:
        for start in range(0, len(instances), BATCH):
            (literal_step if mixes_precision is None else step)(instances[start : start + BATCH])
            optimizer.step()
            optimizer.zero_grad()

    ours = f"Its training, {len(instances) // BATCH} steps of {BATCH}, {'bfloat16' if mixes_precision else 'float32'}"
    return warm(LITERAL if mixes_precision is None else ours, train, instances)


def members_sharing_layers(setting: Setting) -> Race:
    config = MGNetConfig(truncates=True, token_encoder="max", head_size=128, lora_rank=16, frozen_layers=4)
    model = as_loaded(config, 10)
    weights = model.weights
    cases = [instance.case for instance in instances_from(setting.dev()[: setting.statements // 4], config, False)]
    together = timed(
        f"Ten members on four shared layers of six, {len(cases)} statements", lambda: ask(model, weights, cases)
    )
    return [(together, timed("The same ten, one by one", lambda: [ask(model, [name], cases) for name in weights]))]
