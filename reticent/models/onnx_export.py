"""Exports an encoder to int8 ONNX. It runs as a process of its own, so that torch's memory is freed after."""

import json
import sys
import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from reticent.models.graphs import load_graph
from reticent.models.revisions import loading
from reticent.runtime.errors import ModelError

_LARGE_TABLE = 10_000
"""The rows from which a table of embeddings is a vocabulary. A table of positions has fewer."""


class _ByteTable(torch.nn.Embedding):
    """A table of embeddings in uint8, with the values that ONNX Runtime would give it.

    A multilingual model is mostly this table, and the export writes and reads its weights several times.
    """

    def __init__(self, exact: torch.nn.Embedding) -> None:
        super().__init__(exact.num_embeddings, exact.embedding_dim, _weight=exact.weight)
        weight = exact.weight.detach()
        low, high = weight.min().clamp(max=0), weight.max().clamp(min=0)
        scale = (high - low).double() / 255
        self.scale, self.zero = scale.float(), (-low / scale).round().float()
        parts = ((rows / self.scale).round() + self.zero for rows in weight.split(1024))
        self.table = torch.cat([part.clamp(0, 255).to(torch.uint8) for part in parts])

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        return (torch.embedding(self.table, input).float() - self.zero) * self.scale


def export(kind: str, name: str, folder: Path) -> None:
    """Write the model's `int8.onnx`, `tokenizer.json` and `facts.json` into `folder`."""
    graph = load_graph(kind, name, "eager")
    for place, module in list(graph.named_modules()):
        if type(module) is torch.nn.Embedding and module.num_embeddings > _LARGE_TABLE:
            graph.set_submodule(place, _ByteTable(module))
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
