"""Races of MGNet on MiniLM. Its heads are untrained, which does not change their cost."""

import torch
from literal_mgnet import literal_mgnet
from stopwatch import Race, Setting, timed
from torch.nn.functional import binary_cross_entropy, cross_entropy

from mgnet_ctr import EnsembleConfig, EnsembleModel, MGNetConfig
from mgnet_ctr.modeling_mgnet.member_loading import BackboneSource, load_backbone
from mgnet_ctr.modeling_mgnet.member_running import run_members
from mgnet_ctr.training.batching import TARGETS, Collator, PairSampler, lesson_rows
from mgnet_ctr.training.lessons import lessons_from
from mgnet_ctr.training.losses import Objective

MINILM = BackboneSource("cross-encoder/ms-marco-MiniLM-L6-v2")
BATCH = 8


def mgnet_against_literal(setting: Setting) -> Race:
    config = MGNetConfig(truncates=True)
    member = load_backbone(MINILM, config, torch.float32).member(config).eval()
    lessons = lessons_from(setting.dev(), config, uses_arithmetic=False)
    taught = lessons[: max(BATCH, len(lessons) // 4 // BATCH * BATCH)]
    optimizer = torch.optim.AdamW(member.parameters(), lr=1e-6)

    def infer() -> None:
        run_members({"mgnet": member}, [member.encode(lesson.case) for lesson in lessons])

    @torch.inference_mode()
    def infer_literally() -> None:
        for lesson in lessons:
            literal_mgnet(member, lesson.case, pads=True)

    def train() -> None:
        rows = lesson_rows(member, taught)
        order = list(PairSampler({key: [row[key] for row in rows] for key in ("input_ids", "pair")}, BATCH, seed=0))
        for start in range(0, len(order), BATCH):
            batch = Collator(member)([rows[number] for number in order[start : start + BATCH]])
            output = member(**{key: value for key, value in batch.items() if key not in TARGETS})
            Objective(verdict=1.0, evidence=0.01)(output, batch, lambda rows: rows).backward()
            optimizer.step()
            optimizer.zero_grad()

    def train_literally() -> None:
        for number, lesson in enumerate(taught, 1):
            verdict, evidence = literal_mgnet(member, lesson.case, pads=True)
            marked = torch.tensor(lesson.evidence_labels[: len(evidence)]).float()
            loss = cross_entropy(verdict.log(), torch.tensor(lesson.label)) + 0.01 * binary_cross_entropy(
                evidence, marked
            )
            (loss / BATCH).backward()
            if number % BATCH == 0:
                optimizer.step()
                optimizer.zero_grad()

    beside = "The literal transcription, padded to 512"
    race = [(timed(f"One Bi-Bi MGNet, {len(lessons)} statements", infer), timed(beside, infer_literally))]
    member.train()
    return [
        *race,
        (timed(f"Its training, {len(taught) // BATCH} steps of {BATCH}", train), timed(beside, train_literally)),
    ]


def members_sharing_layers(setting: Setting) -> Race:
    config = MGNetConfig(truncates=True, token_encoder="max", head_size=128, lora_rank=16, frozen_layers=4)
    backbone = load_backbone(MINILM, config, torch.float32)
    weights = {f"member{number}": backbone.member(config).own_weights() for number in range(10)}
    members = dict.fromkeys(weights, config.settings() | {"backbone": "0"})
    model = EnsembleModel(EnsembleConfig(members=members), weights, {"0": MINILM})
    model.load_members()
    cases = [lesson.case for lesson in lessons_from(setting.dev()[: setting.statements // 4], config, False)]
    together = timed(
        f"Ten members on four shared layers of six, {len(cases)} statements", lambda: model.ask(weights, cases)
    )
    return [(together, timed("The same ten, one by one", lambda: [model.ask([name], cases) for name in weights]))]
