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
from mgnet_ctr.training.examples.lessons import Lesson, lessons_from
from mgnet_ctr.training.losses import Objective
from mgnet_ctr.training.members.batching import TARGETS, Collator, lesson_rows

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


def bi_bi(setting: Setting) -> tuple[MGNetModel, nn.Module, list[Lesson]]:
    """The member, its backbone as transformers gives it, and the statements."""
    member = load_backbone(MINILM, BI_BI, torch.float32).member(BI_BI)
    stock = AutoModel.from_pretrained(MINILM.name, add_pooling_layer=False)
    return member.eval(), stock, lessons_from(setting.dev(), BI_BI, uses_arithmetic=False)


def warm(name: str, work: Callable[[list[Lesson]], None], lessons: list[Lesson]) -> Timing:
    work(lessons[:BATCH])
    return timed(name, lambda: work(lessons))


def mgnet_against_literal(setting: Setting) -> Race:
    model, (member, stock, lessons) = as_loaded(BI_BI, 1), bi_bi(setting)

    def infer(lessons: list[Lesson]) -> None:
        ask(model, model.weights, [lesson.case for lesson in lessons])

    @torch.inference_mode()
    def infer_literally(lessons: list[Lesson]) -> None:
        for lesson in lessons:
            literal_mgnet(member, stock, lesson.case, pads=True)

    return [
        (warm(f"One Bi-Bi MGNet, {len(lessons)} statements", infer, lessons), warm(LITERAL, infer_literally, lessons))
    ]


def training_against_literal(setting: Setting) -> Race:
    literally = apart(training, setting, None)
    precisions = dict.fromkeys([fastest_precision(torch.device("cpu")) == torch.bfloat16, False])
    return [(apart(training, setting, mixes_precision), literally) for mixes_precision in precisions]


def training(setting: Setting, mixes_precision: bool | None) -> Timing:
    """Ours, in bfloat16 as training/run.py would choose or in float32; or with None, the literal transcription."""
    member, stock, lessons = bi_bi(setting)
    lessons = lessons[: max(BATCH, len(lessons) // 2 // BATCH * BATCH)]
    member.mixes_precision = bool(mixes_precision)
    optimizer = torch.optim.AdamW([*member.train().parameters(), *stock.train().parameters()], lr=1e-6, fused=True)

    def step(lessons: list[Lesson]) -> None:
        batch = Collator(member)(lesson_rows(member, lessons))
        output = member(**{key: value for key, value in batch.items() if key not in TARGETS})
        Objective(verdict=1.0, evidence=0.01)(output, batch, lambda rows: rows).backward()

    def literal_step(lessons: list[Lesson]) -> None:
        for lesson in lessons:
            verdict, evidence = literal_mgnet(member, stock, lesson.case, pads=True)
            marked = torch.tensor(lesson.evidence_labels[: len(evidence)]).float()
            loss = nll_loss(verdict.log(), torch.tensor(lesson.label)) + 0.01 * binary_cross_entropy(evidence, marked)
            (loss / BATCH).backward()

    def train(lessons: list[Lesson]) -> None:
        for start in range(0, len(lessons), BATCH):
            (literal_step if mixes_precision is None else step)(lessons[start : start + BATCH])
            optimizer.step()
            optimizer.zero_grad()

    ours = f"Its training, {len(lessons) // BATCH} steps of {BATCH}, {'bfloat16' if mixes_precision else 'float32'}"
    return warm(LITERAL if mixes_precision is None else ours, train, lessons)


def members_sharing_layers(setting: Setting) -> Race:
    config = MGNetConfig(truncates=True, token_encoder="max", head_size=128, lora_rank=16, frozen_layers=4)
    model = as_loaded(config, 10)
    weights = model.weights
    cases = [lesson.case for lesson in lessons_from(setting.dev()[: setting.statements // 4], config, False)]
    together = timed(
        f"Ten members on four shared layers of six, {len(cases)} statements", lambda: ask(model, weights, cases)
    )
    return [(together, timed("The same ten, one by one", lambda: [ask(model, [name], cases) for name in weights]))]
