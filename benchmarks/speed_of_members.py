"""Races of MGNet on MiniLM. Its heads are untrained, which does not change their cost."""

from collections.abc import Callable

import torch
from literal_mgnet import literal_mgnet
from stopwatch import Race, Setting, Timing, timed
from torch.nn.functional import binary_cross_entropy, nll_loss
from transformers import AutoModel

from mgnet_ctr import EnsembleConfig, EnsembleModel, MGNetConfig
from mgnet_ctr.modeling_mgnet.backbones import fastest_precision
from mgnet_ctr.modeling_mgnet.member_loading import BackboneSource, load_backbone
from mgnet_ctr.training.batching import TARGETS, Collator, lesson_rows
from mgnet_ctr.training.lessons import Lesson, lessons_from
from mgnet_ctr.training.losses import Objective

MINILM = BackboneSource("cross-encoder/ms-marco-MiniLM-L6-v2")
BATCH = 8


def as_loaded(config: MGNetConfig, count: int) -> EnsembleModel:
    """That many untrained members on one backbone, loaded as a checkpoint's would be."""
    backbone = load_backbone(MINILM, config, torch.float32)
    weights = {f"member{number}": backbone.member(config).own_weights() for number in range(count)}
    members = dict.fromkeys(weights, config.settings() | {"backbone": "0"})
    model = EnsembleModel(EnsembleConfig(members=members), weights, {"0": MINILM})
    model.load_members()
    return model


def mgnet_against_literal(setting: Setting) -> Race:
    """Each side takes a few statements before the clock starts."""
    config = MGNetConfig(truncates=True)
    model, member = as_loaded(config, 1), load_backbone(MINILM, config, torch.float32).member(config).eval()
    stock = AutoModel.from_pretrained(MINILM.name, add_pooling_layer=False)
    lessons = lessons_from(setting.dev(), config, uses_arithmetic=False)
    taught = lessons[: max(BATCH, len(lessons) // 2 // BATCH * BATCH)]
    optimizer = torch.optim.AdamW([*member.parameters(), *stock.parameters()], lr=1e-6, fused=True)

    def infer(lessons: list[Lesson]) -> None:
        model.ask(model.weights, [lesson.case for lesson in lessons])

    @torch.inference_mode()
    def infer_literally(lessons: list[Lesson]) -> None:
        for lesson in lessons:
            literal_mgnet(member, stock, lesson.case, pads=True)

    def train(lessons: list[Lesson]) -> None:
        rows = lesson_rows(member, lessons)
        for start in range(0, len(rows), BATCH):
            batch = Collator(member)(rows[start : start + BATCH])
            output = member(**{key: value for key, value in batch.items() if key not in TARGETS})
            Objective(verdict=1.0, evidence=0.01)(output, batch, lambda rows: rows).backward()
            optimizer.step()
            optimizer.zero_grad()

    def train_literally(lessons: list[Lesson]) -> None:
        for number, lesson in enumerate(lessons, 1):
            verdict, evidence = literal_mgnet(member, stock, lesson.case, pads=True)
            marked = torch.tensor(lesson.evidence_labels[: len(evidence)]).float()
            loss = nll_loss(verdict.log(), torch.tensor(lesson.label)) + 0.01 * binary_cross_entropy(evidence, marked)
            (loss / BATCH).backward()
            if number % BATCH == 0:
                optimizer.step()
                optimizer.zero_grad()

    def warm(name: str, work: Callable[[list[Lesson]], None], given: list[Lesson]) -> Timing:
        work(lessons[-BATCH:])
        return timed(name, lambda: work(given))

    beside = "The literal transcription, padded to 512"
    inference = (
        warm(f"One Bi-Bi MGNet, {len(lessons)} statements", infer, lessons),
        warm(beside, infer_literally, lessons),
    )
    member.train()
    stock.train()
    steps = f"Its training, {len(taught) // BATCH} steps of {BATCH}"
    literally = warm(beside, train_literally, taught)
    exactly = warm(f"{steps}, in float32", train, taught)
    member.mixes_precision = fastest_precision(member.device) == torch.bfloat16  # As training/run.py does.
    return [inference, (warm(steps, train, taught), literally), (exactly, literally)]


def members_sharing_layers(setting: Setting) -> Race:
    config = MGNetConfig(truncates=True, token_encoder="max", head_size=128, lora_rank=16, frozen_layers=4)
    model = as_loaded(config, 10)
    weights = model.weights
    cases = [lesson.case for lesson in lessons_from(setting.dev()[: setting.statements // 4], config, False)]
    together = timed(
        f"Ten members on four shared layers of six, {len(cases)} statements", lambda: model.ask(weights, cases)
    )
    return [(together, timed("The same ten, one by one", lambda: [model.ask([name], cases) for name in weights]))]
