from dataclasses import replace

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer, pipeline

from mgnet_ctr.pipelines.judging import judge_queries
from mgnet_ctr.pipelines.member_inputs import encoded
from mgnet_ctr.pipelines.premises.premise_text import written_lines
from mgnet_ctr.training.losses import sequence_loss
from mgnet_ctr.training.run import train

FLAN = "google/flan-t5-small"


def prompt(case):
    return f"nli hypothesis: {case.query.statement} premise: {' '.join(written_lines(case, names_trials=True))}"


@torch.no_grad()
def test_equations_16_and_17_use_the_whole_words(new_member, tiny_backbone, cases):
    member = new_member("t5", "ctr-generative")
    output = member(**member.collate([encoded(member, case) for case in cases]))
    model, tokenizer = (kind.from_pretrained(tiny_backbone("t5")) for kind in (AutoModelForSeq2SeqLM, AutoTokenizer))
    for row, case in enumerate(cases):
        for column, word in enumerate(("contradiction", "entailment")):
            inputs = tokenizer(prompt(case), text_target=word, return_tensors="pt")
            loss = model(**inputs).loss
            torch.testing.assert_close(output.logits[row, column], -loss * inputs["labels"].size(1))
        both = tokenizer(
            [prompt(case)] * 2, text_target=["contradiction", "entailment"], padding=True, return_tensors="pt"
        )
        both["labels"][both["labels"] == tokenizer.pad_token_id] = -100
        torch.testing.assert_close(
            sequence_loss(output.logits[[row, row]], output.label_lengths, torch.tensor([0, 1])), model(**both).loss
        )


@pytest.mark.parametrize("words", [["no", "yes"], ["contradiction", "entailment", "not addressed at all"]])
@torch.no_grad()
def test_a_causal_model_scores_each_continuation(new_member, tiny_backbone, cases, words):
    member = new_member("gpt2", "ctr-generative", label_words=words, verdict_labels=len(words))
    output = member(**member.collate([encoded(member, case) for case in cases]))
    model, tokenizer = (kind.from_pretrained(tiny_backbone("gpt2")) for kind in (AutoModelForCausalLM, AutoTokenizer))
    for row, case in enumerate(cases):
        for column, word in enumerate(words):
            asked, answer = tokenizer([prompt(case), f" {word}"])["input_ids"]
            loss = model(torch.tensor([asked + answer]), labels=torch.tensor([[-100] * len(asked) + answer])).loss
            torch.testing.assert_close(output.logits[row, column], -loss * len(answer), atol=1e-4, rtol=0)


def test_a_long_premise_gives_way_to_the_question(new_member, cases):
    member = new_member("t5", "ctr-generative", max_length=64, prompt="{premise} Is this so? {statement} Answer:")
    (ids,) = encoded(member, cases[0])["input_ids"]
    assert len(ids) <= 64
    assert member.text_encoder.tokenizer.decode(ids).endswith(f"{cases[0].query.statement} Answer:</s>")


def test_signs_that_t5_lacks_are_spelled_out(new_member, cases):
    member = new_member("t5", "ctr-generative")
    (ids,) = encoded(member, replace(cases[0], query=replace(cases[0].query, statement="Age ≥ 18 and < 65")))[
        "input_ids"
    ]
    assert "Age at least 18 and less than 65" in member.text_encoder.tokenizer.decode(ids)


def test_untrained_flan_t5_keeps_its_own_probabilities_through_a_save(fictional_benchmark, cases, tmp_path):
    arguments = ["--recipe", "scifive", "--backbone", FLAN, "--set", "loss.sequence=0", "--max_examples", "2"]
    train([*arguments, "--data", str(fictional_benchmark), "--output_dir", str(tmp_path), "--use_cpu"])
    (judgement,) = judge_queries(pipeline("ctr-entailment", model=tmp_path).model, [cases[0].query])
    model, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(FLAN), AutoTokenizer.from_pretrained(FLAN)
    batches = [
        tokenizer(prompt(cases[0]), text_target=word, return_tensors="pt") for word in ("contradiction", "entailment")
    ]
    expected = torch.tensor([-model(**batch).loss.item() * batch["labels"].size(1) for batch in batches]).softmax(0)
    assert judgement.clauses[0].predictions["scifive"].labels == pytest.approx(expected.numpy(), abs=1e-4)
