"""Exports an encoder to int8 ONNX. Run as a process of its own, so that torch's memory goes with it."""

import json
import sys
import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from reticent.core.errors import ModelError
from reticent.models.graphs import load_graph
from reticent.models.revisions import loading


def export(kind: str, name: str, folder: Path) -> None:
    graph = load_graph(kind, name, "eager")
    ids = torch.tensor([graph.tokenizer("A sample text to trace the model with.")["input_ids"]])
    with tempfile.TemporaryDirectory(dir=folder) as scratch, torch.no_grad():
        exact = str(Path(scratch) / "fp32.onnx")
        torch.onnx.export(
            graph,
            (ids, torch.zeros_like(ids)),
            exact,
            input_names=["ids", "segments"],
            dynamic_axes={"ids": {1: "tokens"}, "segments": {1: "tokens"}},
            opset_version=17,
            dynamo=False,
        )
        # Seven-bit weights cannot overflow the 16-bit sums of processors that lack VNNI.
        quantize_dynamic(
            exact,
            folder / "int8.onnx",
            op_types_to_quantize=["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            # One file of ONNX's may not pass 2 GB.
            use_external_data_format=True,
        )
    graph.tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "facts.json").write_text(json.dumps(graph.facts), encoding="utf-8")


if __name__ == "__main__":
    try:
        with loading(sys.argv[2]):
            export(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
    except ModelError as error:
        print(error)
        sys.exit(1)
