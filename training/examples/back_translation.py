"""Paraphrases statements by back-translation (THiFLY, appendix C), with any sequence-to-sequence model."""

import re
from collections.abc import Sequence

import torch
from tqdm.auto import tqdm
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from mgnet_ctr.trials.errors import InputError

BATCH_SIZE = 32
INSTRUCTIONS = ("translate English to German: ", "translate German to English: ")
_MEANING = re.compile(r"\d+(?:\.\d+)?|\b(?:not?|none|never|cannot|primary|secondary)\b|[<>]")


def back_translate(statements: Sequence[str], translator: str, device: torch.device) -> dict[str, str]:
    """Maps statements to paraphrases, and drops those whose numbers, negations or trial references changed.

    `translator` is "THERE,BACK" for a pair of models, or the name of one model that follows instructions.
    """
    names = translator.split(",")
    steps = [(name, "") for name in names] if len(names) == 2 else [(translator, text) for text in INSTRUCTIONS]
    originals = sorted(set(statements), key=lambda text: (len(text), text))
    texts = originals
    for name, instruction in steps:
        texts = _translate([instruction + text for text in texts], name, device)
    return {
        original: text
        for original, text in zip(originals, texts, strict=True)
        if len(text) > len(original) / 2 and _MEANING.findall(text.lower()) == _MEANING.findall(original.lower())
    }


@torch.inference_mode()
def _translate(texts: list[str], name: str, device: torch.device) -> list[str]:
    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        model = AutoModelForSeq2SeqLM.from_pretrained(name, use_safetensors=True).to(device)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot load the translator {name}: {error}\nName another with --translator, or none."
        ) from None
    translations = []
    for start in tqdm(range(0, len(texts), BATCH_SIZE), desc="Translating"):
        batch = tokenizer(texts[start : start + BATCH_SIZE], padding=True, return_tensors="pt").to(device)
        output = model.generate(
            **batch, max_new_tokens=batch["input_ids"].size(1) * 3 // 2, do_sample=False, num_beams=1
        )
        translations += tokenizer.batch_decode(output, skip_special_tokens=True)
    return translations
