"""Runs an encoder: int8 in ONNX Runtime on a CPU, or fp32 in torch, on a GPU where there is one."""

import json
import logging
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from filelock import FileLock
from tokenizers import Tokenizer

from reticent.models.revisions import adapter_revision, loading, revision
from reticent.runtime.cores import cores
from reticent.runtime.errors import ModelError
from reticent.runtime.folders import is_writable, models_folder
from reticent.runtime.hashing import key

_log = logging.getLogger(__name__)
_EXPORT_FORMAT = "3"
"""Raise it when a graph's inputs or outputs change: models are then exported again."""
NOTICE = Path(__file__).with_name("NOTICE")
"""The models' licences. Every bundle has a copy, which tells it from an ordinary folder of models."""
_JOBS = {
    "embedding": "embedding",
    "query": "embedding questions",
    "relevance": "reranking",
    "reading": "reading",
    "spans": "reading",
    "tags": "finding names",
}
_BATCH = 32
_loading = threading.Lock()
_SECONDS_FAILED = 25
"""How long to wait before loading a failed model again. A batch then fails fast, and a server recovers."""
_failed: dict[tuple[str, str, str], tuple[str, float]] = {}

Outputs = Sequence[np.ndarray]


class Tokens(Protocol):
    """One tokenised input."""

    @property
    def ids(self) -> list[int]: ...
    @property
    def type_ids(self) -> list[int]: ...


class Network(Protocol):
    """An encoder that is ready to run. `facts` holds its `max_tokens` and the like."""

    tokenizer: Tokenizer
    facts: dict[str, Any]

    def run(self, encodings: Sequence[Tokens]) -> list[Outputs]:
        """Return the outputs for each input. Outputs with a value for each token may be padded at the end."""


def run_in_parts(network: Network, texts: Sequence[Sequence[Tokens]]) -> list[list[Outputs]]:
    """Run texts that are each divided into several inputs, all at once, and return each text's outputs."""
    outputs = iter(network.run([part for text in texts for part in text]))
    return [[next(outputs) for _ in text] for text in texts]


def identity(name: str, runtime: str) -> str:
    """Return a key that changes with a model's weights and runtime, and not with its name."""
    return f"{revision(name)}/{resolve(runtime)}"


@cache
def resolve(runtime: str) -> str:
    """Turn the runtime `auto` into `int8` or `fp32`.

    It is fp32 where there is a GPU, unless the models come from a bundle that holds only the int8 ones.
    """
    if runtime != "auto":
        return runtime
    folder = models_folder()
    if (folder / NOTICE.name).exists() and any(folder.glob("*/int8.onnx")):
        return "int8"
    # Importing torch takes seconds and half a gigabyte, so it is asked only where a driver is installed.
    if shutil.which("nvidia-smi") or shutil.which("rocm-smi"):
        import torch

        if torch.cuda.is_available():
            return "fp32"
    return "int8"


def load_network(kind: str, name: str, runtime: str) -> Network:
    """Load a model for one kind of job, once in each process. The kinds are the keys of `_JOBS`."""
    with _loading:
        failure, until = _failed.get(wanted := (kind, name, resolve(runtime)), ("", 0))
        if time.monotonic() < until:
            raise ModelError(failure)
        try:
            return _load(*wanted)
        except ModelError as error:
            _failed[wanted] = str(error), time.monotonic() + _SECONDS_FAILED
            raise


@cache
def _load(kind: str, name: str, runtime: str) -> Network:
    with loading(name):
        return _Int8(exported(kind, name)) if runtime == "int8" else _Fp32(kind, name)


class _Int8:
    """An exported model in ONNX Runtime.

    Dynamic quantisation takes its scale from the whole input, so each text runs alone and unpadded, one to a
    core. Its result then does not depend on the other texts.
    """

    def __init__(self, folder: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(
            folder / "int8.onnx",
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # Profiled: slower than the two steps it replaces.
        )
        self._inputs = [given.name for given in self._session.get_inputs()]
        self.tokenizer = _tokenizer((folder / "tokenizer.json").read_text(encoding="utf-8"))
        self.facts = json.loads((folder / "facts.json").read_text(encoding="utf-8"))

    def run(self, encodings: Sequence[Tokens]) -> list[Outputs]:
        longest_first = sorted(range(len(encodings)), key=lambda position: -len(encodings[position].ids))
        running = {
            position: cores("models").submit(self._run, encodings[position]) for position in longest_first
        }
        return [running[position].result() for position in range(len(encodings))]

    def _run(self, encoding: Tokens) -> Outputs:
        given = {"ids": encoding.ids, "segments": encoding.type_ids}
        try:
            outputs = self._session.run(
                None, {name: np.array([given[name]], np.int64) for name in self._inputs}
            )
        except Exception as error:  # ONNX Runtime's errors share no base class of their own.
            raise ModelError(f'An int8 model failed: {error}. Try models.runtime = "fp32".') from error
        return [output[0] for output in outputs]


class _Fp32:
    """The original model in torch, on a GPU if there is one. Texts of like length run in batches."""

    def __init__(self, kind: str, name: str) -> None:
        import torch

        from reticent.models.graphs import load_graph

        self._device = (
            "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
        )
        self._graph = load_graph(kind, name, None).to(self._device)
        self._busy = threading.Lock()
        self.tokenizer = _tokenizer(self._graph.tokenizer.backend_tokenizer.to_str())
        self.facts = self._graph.facts

    def run(self, encodings: Sequence[Tokens]) -> list[Outputs]:
        order = sorted(range(len(encodings)), key=lambda position: len(encodings[position].ids))
        outputs: dict[int, Outputs] = {}
        for first in range(0, len(order), _BATCH):
            batch = order[first : first + _BATCH]
            outputs |= zip(batch, self._run([encodings[position] for position in batch]), strict=True)
        return [outputs[position] for position in range(len(encodings))]

    def _run(self, batch: list[Tokens]) -> list[Outputs]:
        """Pad one batch to a common length, run it, and return the outputs for each input."""
        import torch

        def padded(field: str, padding: int = 0) -> Any:
            rows = [torch.tensor(getattr(encoding, field)) for encoding in batch]
            return torch.nn.utils.rnn.pad_sequence(rows, True, padding).to(self._device)

        try:
            with self._busy, torch.inference_mode():
                ids = padded("ids", self._graph.tokenizer.pad_token_id or 0)
                mask = torch.arange(ids.shape[1]) < torch.tensor([len(one.ids) for one in batch])[:, None]
                outputs = self._graph(ids, padded("type_ids"), mask.to(self._device).long())
        except RuntimeError as error:
            raise ModelError(
                f'A model failed on {self._device}: {error}. Try models.runtime = "int8".'
            ) from error
        return list(zip(*(output.cpu().numpy() for output in outputs), strict=True))


def exported(kind: str, name: str) -> Path:
    """Return the folder of a model's int8 export, and make the export first if there is none."""
    weights = revision(name) + adapter_revision(kind)
    folder = models_folder() / f"{kind}-{key(weights, _EXPORT_FORMAT)[:12]}"
    if folder.is_dir():
        return folder
    if not is_writable(folder.parent):
        raise ModelError(
            f'"{name}" is not prepared in {folder.parent}, which is read-only. Run `reticent bundle` with '
            "these settings, or set RETICENT_MODELS to a folder that can be written to."
        )
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            _log.info("Preparing %s for %s on this processor. This happens once.", name, _JOBS[kind])
            partial = Path(f"{folder}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            command = [sys.executable, "-m", "reticent.models.onnx_export", kind, name, str(partial)]
            done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
            if done.returncode:
                shutil.rmtree(partial)
                raise ModelError(
                    done.stdout.strip()
                    or f'Exporting "{name}" ended with status {done.returncode}. Try models.runtime = "fp32".'
                )
            partial.rename(folder)
    return folder


@lru_cache(maxsize=2)
def _tokenizer(definition: str) -> Tokenizer:
    """Load a tokenizer once. Several default models share one, which takes a second and 0.25 GB to load."""
    tokenizer = Tokenizer.from_str(definition)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    # "</s>" in a document is text, not a separator.
    tokenizer.encode_special_tokens = True
    return tokenizer
