"""THiFLY's equations 1 to 15 as written: one example at a time, with a loop over its lines.

The tests compare MGNet's results with this, and the speed benchmark its time. It borrows the weights of the model's
heads, and runs the backbone as transformers gives it.
"""

import torch
from torch import Tensor, nn

from mgnet_ctr.modeling_mgnet.members.modeling_mgnet import MGNetModel
from mgnet_ctr.pipelines.cases import Case
from mgnet_ctr.pipelines.premises.premise_text import written_lines


def literal_mgnet(model: MGNetModel, backbone: nn.Module, case: Case, pads: bool = False) -> tuple[Tensor, Tensor]:
    """p^A, and p^B for each line within `max_length`. With `pads`, the input is padded to that, as the authors do."""
    config, encoder = model.config, model.text_encoder
    statement, *lines = encoder([case.query.statement, *written_lines(case, names_trials=True)])
    room = config.max_length - len(statement) - encoder.pair_overhead
    premise = [token for line in lines for token in line][:room]
    ids, types = encoder.pair(statement, premise)
    padding = [0] * (config.max_length - len(ids)) * pads
    inputs = {"input_ids": ids + padding, "attention_mask": [1] * len(ids) + padding}
    if getattr(backbone.config, "type_vocab_size", 0) > 1:
        inputs["token_type_ids"] = types + padding
    tensors = {name: torch.tensor([values]) for name, values in inputs.items()}
    states = model.narrowing(backbone(**tensors).last_hidden_state[0])  # Equations 1 and 2

    start = len(encoder.prefix)
    sentences = [states[start : start + len(statement)]]
    start += len(statement) + len(encoder.middle)
    end = start + len(premise)
    for line in lines:
        if start < end:
            sentences.append(states[start : min(start + len(line), end)])
        start += len(line)

    pooled = torch.stack([sentence.max(dim=0).values for sentence in sentences])  # Equation 3
    by_sentence, summary = pooled, pooled[0]
    if config.sentence_encoder == "bilstm":
        ahead, behind = _both_ways(model.sentence_encoder.lstm, pooled)  # Equations 4 and 5
        by_sentence = model.sentence_encoder.line_projection(torch.cat([ahead, behind], dim=1))  # Equation 6
        summary = model.sentence_encoder.summary_projection(torch.cat([ahead[-1], behind[0]]))  # Equation 7
    elif config.sentence_encoder == "transformer":
        for layer in model.sentence_encoder.layers:
            by_sentence = layer(by_sentence[None])[0]  # Equation 8
        summary = by_sentence[0]  # Equation 9

    evidence = []
    for number in range(1, len(sentences)):
        parts = [by_sentence[number]] if config.sentence_encoder else []
        tokens = torch.cat([sentences[0], sentences[number]])
        if config.token_encoder == "bilstm":
            ahead, behind = _both_ways(model.token_encoder.lstm, tokens)  # Equations 10 and 11
            parts.append(model.token_encoder.projection(torch.cat([ahead[-1], behind[0]])))  # Equation 12
        elif config.token_encoder == "max":
            parts.append(tokens.max(dim=0).values)  # Equation 13
        evidence.append(model.evidence_head(torch.cat(parts)).sigmoid())  # Equation 15
    first, _, second = model.verdict_head
    return second(nn.functional.gelu(first(summary))).softmax(dim=0), torch.cat(evidence)  # Equation 14


def _both_ways(lstm: nn.Module, steps: Tensor) -> tuple[Tensor, Tensor]:
    return lstm.forwards(steps[None])[0][0], lstm.backwards(steps.flip(0)[None])[0][0].flip(0)
