"""What a saved checkpoint holds, and what its card says."""

import shutil
from collections import Counter
from pathlib import Path

from huggingface_hub import ModelCard

from mgnet_ctr import SHIPPED_MODEL, EnsembleModel
from mgnet_ctr.modeling_mgnet.checkpoints.hub_code import code_files
from mgnet_ctr.modeling_mgnet.checkpoints.member_loading import BackboneSource
from mgnet_ctr.modeling_mgnet.checkpoints.model_card import model_card

REPOSITORY = Path(__file__).parents[2]
INFERENCE = ("trials", "statements", "arithmetic", "modeling_mgnet", "pipelines")


def test_it_holds_the_code_of_its_own_members_and_no_other(tiny_checkpoint):
    saved = {file.name for file in tiny_checkpoint.glob("*.py")}
    assert {"modeling_mgnet.py", "modeling_classifier.py", "modeling_joint.py"} <= saved
    assert not saved & {"modeling_generative.py", "modeling_pair_scl.py", "modeling_lexical.py", "sheets.py"}
    # The copy is flat, so each name must stand for one module.
    sources = Counter(file.name for folder in INFERENCE for file in (REPOSITORY / folder).rglob("*.py"))
    assert {name: sources[name] for name in saved if sources[name] != 1} == {}


def test_saving_again_removes_outdated_modules_and_keeps_the_users_files(tiny_checkpoint, tmp_path):
    (tmp_path / "ctr_entailment.py").write_text("from .outdated import thing\n")
    (tmp_path / "outdated.py").write_text("thing = 1\n")
    (tmp_path / "handler.py").write_text("mine = 1\n")
    EnsembleModel.from_pretrained(tiny_checkpoint).save_pretrained(tmp_path)
    assert {file.name for file in tmp_path.glob("*.py")} == code_files(tiny_checkpoint) | {"handler.py"}


def test_a_backbone_is_saved_without_its_training_logs_or_second_vocabulary(tiny_backbone, tmp_path):
    folder = shutil.copytree(tiny_backbone(), tmp_path / "backbone")
    needed = BackboneSource(str(folder)).files
    assert needed == sorted(folder.iterdir())
    for name in ("trainer_state.json", "notes.txt", "optimizer.safetensors", "vocab.txt"):
        (folder / name).touch()
    assert BackboneSource(str(folder)).files == needed
    (folder / "tokenizer.json").unlink()
    assert folder / "vocab.txt" in BackboneSource(str(folder)).files


def test_the_card_gives_the_licence_of_each_shipped_backbone_and_data_set():
    config = EnsembleModel.from_pretrained(SHIPPED_MODEL).config
    config.card["data"].append("Patients of NLI4PR.")
    card = ModelCard(model_card(config))
    licences = card.text.partition("## Licences")[2]
    assert card.data.license == "apache-2.0"
    assert all(f"- {backbone['name']}: " in licences for backbone in config.backbones.values())
    assert all(words in licences for words in ("ANLI is for non-commercial use", "- NLI4CT: ", "- NLI4PR: MIT"))
    assert "See its own model card" not in licences


def test_the_card_chooses_no_licence_for_a_users_weights():
    config = EnsembleModel.from_pretrained(SHIPPED_MODEL).config
    config.card = {"recipe": "mine"}
    card = ModelCard(model_card(config))
    assert card.data.license is None and "- NLI4CT: " not in card.text
