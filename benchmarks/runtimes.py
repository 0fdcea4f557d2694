"""Our layers beside OpenVINO and ONNX Runtime: python benchmarks/runtimes.py.

It needs `pip install openvino nncf onnx onnxruntime`.
Each runs the lowest layers of the verdict member's backbone on one statement, since all its layers cost the same.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import nncf
import numpy as np
import onnxruntime
import openvino
import torch
from answers import print_table
from onnxruntime.quantization import quantize_dynamic
from transformers import AutoModel, AutoTokenizer

from mgnet_ctr import EXAMPLE_TRIAL, SHIPPED_MODEL, EnsembleModel, load_trial
from mgnet_ctr.modeling_mgnet.backends.inference_form import to_inference_form
from mgnet_ctr.modeling_mgnet.backends.onednn_linear import x86_abilities
from mgnet_ctr.modeling_mgnet.checkpoints.member_loading import load_backbone

TOKENS, REPEATS = 144, 10
Runs = Iterator[tuple[str, Callable[[], object]]]


class Layers(torch.nn.Module):
    """Takes embeddings, so that the exports do not hold the vocabulary's table."""

    def __init__(self, encoder: torch.nn.Module) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return self.encoder(states, torch.ones_like(states[..., 0], dtype=torch.long)).last_hidden_state


def ours(states: torch.Tensor, model: EnsembleModel, layers: int) -> Runs:
    config = model.member_config("verdict")
    for dtype in (torch.bfloat16, torch.int8) if x86_abilities().get("avx512_bf16") else (torch.int8,):
        backbone = load_backbone(
            model.sources[model.config.members["verdict"]["backbone"]], config, dtype, dtype == torch.int8
        )
        member = backbone.member(config).requires_grad_(False).eval()  # Its new adapters are zero.
        del member.backbone.encoder.layer[layers:]
        to_inference_form([member])
        own, given = Layers(member.backbone.encoder), states.to(member.backbone.dtype)
        yield f"Ours, {str(dtype)[6:]}", lambda own=own, given=given: own(given).float()


def libraries(file: Path, states: np.ndarray) -> Runs:
    threads, rounded = torch.get_num_threads(), file.with_name("int8.onnx")
    quantize_dynamic(file, rounded, per_channel=True, op_types_to_quantize=["MatMul"])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    for name, path in (("float32", file), ("int8", rounded)):
        session = onnxruntime.InferenceSession(path, options)
        yield f"ONNX Runtime, {name}", lambda session=session: session.run(None, {"states": states})[0]

    model = openvino.convert_model(file)
    compressed = nncf.compress_weights(model.clone())
    for name, own, settings in (
        ("its own choice of precision", model, {}),
        ("int8", compressed, {"INFERENCE_PRECISION_HINT": "f32", "DYNAMIC_QUANTIZATION_GROUP_SIZE": 128}),
    ):
        compiled = openvino.compile_model(own, "CPU", settings | {"INFERENCE_NUM_THREADS": threads})
        yield f"OpenVINO, {name}", lambda compiled=compiled: compiled(states)[0]


def best_seconds(work: Callable[[], object]) -> float:
    seconds = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layers", type=int, default=4)
    args = parser.parse_args()
    model = EnsembleModel.from_pretrained(SHIPPED_MODEL)
    source = model.sources[model.config.members["verdict"]["backbone"]]
    options = {"revision": source.revision}
    backbone = AutoModel.from_pretrained(source.name, dtype=torch.float32, num_hidden_layers=args.layers, **options)
    text = " ".join(line.text for line in load_trial(EXAMPLE_TRIAL).lines())
    tokenizer = AutoTokenizer.from_pretrained(source.name, **options)
    states = backbone.embeddings(tokenizer(text, truncation=True, max_length=TOKENS, return_tensors="pt").input_ids)
    stock = Layers(backbone.encoder).requires_grad_(False).eval()
    expected, rows = stock(states).numpy(), {}
    with TemporaryDirectory() as folder:
        file = Path(folder, "layers.onnx")
        shape = {"input_names": ["states"], "dynamic_axes": {"states": {1: "tokens"}}}
        torch.onnx.export(stock, (states,), file, dynamo=False, **shape)
        runs = [("transformers, float32", lambda: stock(states)), *ours(states, model, args.layers)]
        for name, work in [*runs, *libraries(file, states.numpy())]:
            error = np.linalg.norm(np.asarray(work()) - expected) / np.linalg.norm(expected)
            rows[name] = [f"{1000 * best_seconds(work) / args.layers:.1f}", f"{error:.1%}"]
    print_table("Runtime", ["Milliseconds a layer", "Error of the output"], rows)


if __name__ == "__main__":
    main()
