"""Fictional data and tiny models. The tokenizers are real; the backbones have the real architectures, shrunk."""

import json
import os
import random
import runpy
import socket
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

# Tests also download without the package, which caps this timeout for itself.
os.environ["HF_HUB_ETAG_TIMEOUT"] = str(min(int(os.environ.get("HF_HUB_ETAG_TIMEOUT") or 10), 3600))

REPOSITORY = Path(__file__).resolve().parents[1]
TOKENIZERS = {
    "bert": "cross-encoder/ms-marco-MiniLM-L6-v2",
    "roberta": "FacebookAI/roberta-base",
    "deberta": "cross-encoder/nli-deberta-v3-small",
    "modernbert": "answerdotai/ModernBERT-base",
    "t5": "google/flan-t5-small",
    "gpt2": "distilbert/distilgpt2",
}
EVENTS = ["Nausea", "Anaemia", "Fatigue", "Sepsis", "Rash", "Syncope"]
DRUGS = ["Fictumab", "Imaginib", "Notrealin", "Placebex"]


@pytest.fixture(scope="session", autouse=True)
def no_real_registry(tmp_path_factory):
    """An id that a test fails to supply is looked up on a loopback port that is bound and never listens."""
    with socket.socket() as closed, pytest.MonkeyPatch.context() as patch:
        closed.bind(("127.0.0.1", 0))
        patch.setenv("MGNET_CTR_REGISTRY_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        patch.setenv("MGNET_CTR_CACHE", str(tmp_path_factory.mktemp("registry-cache")))
        yield


@pytest.fixture(scope="session")
def shared():
    folder = REPOSITORY.parent / "shared"
    if not (folder / "nli4ct").is_dir():
        pytest.skip("needs the NLI4CT data and registry records in ../shared")
    return folder


def fictional_extract(number):
    chance = random.Random(number)
    drugs = chance.sample(DRUGS, 2)
    counts = [[chance.randint(1, 9) for _ in EVENTS] for _ in drugs]
    trial = {
        "Clinical Trial ID": f"NCT9999{number:04}",
        "Eligibility": [
            "Inclusion Criteria:",
            "  Fictional breast cancer",
            f"  Age {chance.randint(18, 40)} years or older",
            "Exclusion Criteria:",
            "  Pregnancy",
            f"  Prior treatment with {drugs[0]}",
        ],
        "Intervention": [],
        "Results": ["Outcome Measurement: ", "  Progression-free Survival", "  Time frame: 2 years"],
        "Adverse Events": [],
    }
    for cohort, drug in enumerate(drugs, 1):
        trial["Intervention"] += [f"INTERVENTION {cohort}: ", f"  {drug}", f"  {drug} {cohort}0 mg orally once daily"]
        trial["Results"] += [
            f"Results {cohort}: ",
            f"  Arm/Group Title: {drug}",
            "  Overall Number of Participants Analyzed: 50",
            "  Median (95% Confidence Interval)",
            f"  Unit of Measure: months  {chance.randint(6, 12)}.5        (4.0 to 15.0)",
        ]
        trial["Adverse Events"] += [f"Adverse Events {cohort}:", "  Total: 20/50 (40.00%)"]
        trial["Adverse Events"] += [
            f"  {e} {n}/50 ({2 * n}.00%)" for e, n in zip(EVENTS, counts[cohort - 1], strict=True)
        ]
    return trial, counts[0][0], drugs[0]


@pytest.fixture(scope="session")
def fictional_benchmark(tmp_path_factory):
    """A folder in NLI4CT's layout: 12 invented trials, 40 statements in train.json and 8 in dev.json."""
    folder = tmp_path_factory.mktemp("benchmark")
    (folder / "CT json").mkdir()
    splits = {"train": {}, "dev": {}}
    for number in range(12):
        trial, nausea, drug = fictional_extract(number)
        name = trial["Clinical Trial ID"]
        (folder / "CT json" / f"{name}.json").write_text(json.dumps(trial))
        statements = [
            ("Adverse Events", "Entailment", f"{nausea} patients in cohort 1 of the primary trial had nausea.", [0, 2]),
            (
                "Adverse Events",
                "Contradiction",
                f"{nausea + 9} patients in cohort 1 of the primary trial had nausea.",
                [0, 2],
            ),
            ("Eligibility", "Entailment", f"Patients who have had {drug} cannot join the primary trial.", [3, 5]),
            ("Eligibility", "Contradiction", f"Patients who have had {drug} can join the primary trial.", [3, 5]),
        ]
        for place, (section, label, statement, evidence) in enumerate(statements):
            row = {"Type": "Single", "Section_id": section, "Primary_id": name, "Statement": statement, "Label": label}
            row["Primary_evidence_index"] = evidence
            if number % 4 == 1 and section == "Eligibility":
                row |= {
                    "Type": "Comparison",
                    "Secondary_id": f"NCT9999{number - 1:04}",
                    "Secondary_evidence_index": [3],
                }
            splits["train" if number < 10 else "dev"][f"{name}-{place}"] = row
    for split, rows in splits.items():
        (folder / f"{split}.json").write_text(json.dumps(rows))
    return folder


@pytest.fixture(scope="session")
def fictional_examples(fictional_benchmark):
    from mgnet_ctr.statements.labelled import read_examples

    return read_examples(fictional_benchmark / "train.json")


@pytest.fixture(scope="session")
def tiny_backbone(tmp_path_factory):
    """Gives the folder of a three-layer model of one of the kinds in TOKENIZERS."""

    @cache
    def build(kind="bert"):
        import torch
        from transformers import AutoConfig, AutoModel, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

        folder = tmp_path_factory.mktemp(f"tiny-{kind}")
        sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 3}
        config = AutoConfig.from_pretrained(TOKENIZERS[kind])
        config.update(sizes | {"initializer_range": 0.2})
        if kind == "modernbert":
            config.layer_types = config.layer_types[:3]
        if kind == "t5":
            config.update({"d_ff": 32, "d_kv": 8, "num_decoder_layers": 1})
        torch.manual_seed(0)
        auto_class = {"t5": AutoModelForSeq2SeqLM, "gpt2": AutoModelForCausalLM}.get(kind, AutoModel)
        auto_class.from_config(config).save_pretrained(folder)
        AutoTokenizer.from_pretrained(TOKENIZERS[kind]).save_pretrained(folder)
        return str(folder)

    return build


@pytest.fixture(scope="session")
def new_member(tiny_backbone):
    """Gives an untrained member in evaluation mode, whose adapters, if any, are not zero."""

    @cache
    def backbone(kind, model_type):
        import torch

        from mgnet_ctr.modeling_mgnet.checkpoints.member_loading import BackboneSource, load_backbone
        from mgnet_ctr.modeling_mgnet.members.member_types import member_config

        return load_backbone(
            BackboneSource(tiny_backbone(kind)), member_config({"model_type": model_type}), torch.float32
        )

    def build(kind="bert", model_type="mgnet", **settings):
        import torch

        from mgnet_ctr.modeling_mgnet.members.member_types import member_config

        member = backbone(kind, model_type).member(member_config({"model_type": model_type, **settings}))
        if not member.config.lora_rank:  # An earlier member's adapters may have frozen the weights that they share.
            member.requires_grad_(True)
        torch.manual_seed(0)
        for name, weight in member.named_parameters():
            if "lora_B" in name:
                torch.nn.init.normal_(weight, std=0.2)
        return member.eval()

    return build


@pytest.fixture(scope="session")
def cases(fictional_examples):
    """Both sections, with one trial and with two."""
    from mgnet_ctr.pipelines.splitting import cases_of

    chosen = [
        example for example in fictional_examples if example.id.endswith(("0000-0", "0000-2", "0001-1", "0001-3"))
    ]
    return [cases_of(example.query, uses_arithmetic=True)[0] for example in chosen]


@pytest.fixture(scope="session")
def tiny_checkpoint(tmp_path_factory, tiny_backbone, fictional_benchmark):
    """The default recipe, trained for two steps on a tiny backbone: every part is there, with arbitrary verdicts."""
    from mgnet_ctr.training.run import train

    folder = tmp_path_factory.mktemp("checkpoint")
    train(
        [
            *("--recipe", "default", "--backbone", tiny_backbone(), "--data", str(fictional_benchmark)),
            *("--output_dir", str(folder), "--max_steps", "2", "--max_examples", "12", "--use_cpu"),
            *("--translator", "none", "--set", "data.written=false", "model.allows_low_precision=false"),
        ]
    )
    return folder


@pytest.fixture(scope="session")
def launch():
    """Runs `accelerate launch ARGUMENTS` in two real CPU processes."""

    def run(*arguments, processes=2):
        several = ["--multi_gpu", "--main_process_port", "0"] if processes > 1 else []
        command = [sys.executable, "-m", "accelerate.commands.launch", *several, "--num_processes", str(processes)]
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        done = subprocess.run([*command, *map(str, arguments)], env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-4000:]
        return done

    return run


@pytest.fixture(scope="session")
def random_sentence():
    return runpy.run_path(str(Path(__file__).with_name("random_sentences.py")))["random_sentence"]
