"""Pins each model's name to particular weights, and downloads them."""

import hashlib
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from reticent.runtime.errors import ModelError
from reticent.runtime.files import write_atomically
from reticent.runtime.folders import is_writable, models_folder
from reticent.runtime.hashing import key
from reticent.settings.pipeline import CROSS_ENCODER, EMBEDDER, ENGLISH_READER

ADAPTERS = {
    "reading": Path(__file__).with_name("reader.safetensors"),
    "spans": Path(__file__).with_name("english.safetensors"),
}
"""The trained changes to a model, by the kind of network that they may be part of."""
_PINNED = {
    EMBEDDER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    CROSS_ENCODER: "1427fd652930e4ba29e8149678df786c240d8825",
    ENGLISH_READER: "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
}
_DECIDING = (
    "config.json",
    "config_sentence_transformers.json",
    "modules.json",
    "sentence_bert_config.json",
    "router_config.json",
    "tokenizer.json",
    "vocab.txt",
)
_SETTINGS = "*.json", "*.model", "*vocab*.txt", "*merges.txt", "*.jinja", "*.spm"
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "coreml/*", "original/*"]


@cache
def adapter_revision(kind: str) -> str:
    """Return a hash of the adapter for that kind of network, or an empty string if it has none."""
    return hashlib.sha256(ADAPTERS[kind].read_bytes()).hexdigest()[:40] if kind in ADAPTERS else ""


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Turn any failure to load a model into an error that gives the model's name and the remedy."""
    try:
        yield
    except ModelError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelError(
            f'The model "{name}" could not be loaded: {cause}\n'
            "Check its name and that the Hugging Face hub can be reached, "
            "or bring it along with `reticent bundle`."
        ) from error


class Pin(NamedTuple):
    """What a model's name stands for: a commit on the hub (None for a folder), and a hash of the weights."""

    commit: str | None
    weights: str


def revision(name: str) -> str:
    """Return a hash of a model's weights, tokenizer and configuration. It is the same on any machine."""
    return pin(name).weights


@cache
def pin(name: str) -> Pin:
    """Find out which weights a model's name stands for. Its first use fixes the commit.

    The name is a folder, or a hub model as `owner/name` or `owner/name@revision`.
    """
    if (folder := Path(name).expanduser()).is_dir():
        return Pin(None, _weights(folder))
    if (known := _pin_file(name, models_folder())).exists():
        return Pin(*json.loads(known.read_bytes()))
    snapshot = _snapshot(*_parts(name))
    found = Pin(snapshot.name, _weights(snapshot))
    if is_writable(models_folder()):
        record(name, found, models_folder())
    return found


def record(name: str, found: Pin, folder: Path) -> None:
    """Keep a pin in a folder of models, so that later runs use the same weights without asking the hub."""
    write_atomically(_pin_file(name, folder), json.dumps(found))


def _pin_file(name: str, folder: Path) -> Path:
    repository, wanted = _parts(name)
    return folder / f"{Path(repository).name}-{key(repository, wanted or '')[:12]}.json"


def source(name: str) -> Path:
    """Return the folder that holds the pinned weights, even if the hub has newer ones."""
    if (commit := pin(name).commit) is None:
        return Path(name).expanduser()
    bundled = models_folder() / revision(name)
    return bundled if bundled.is_dir() else _snapshot(_parts(name)[0], commit)


def repository(name: str) -> str:
    """Return a model's name without its revision."""
    return _parts(name)[0]


def was_named(name: str, old: str) -> bool:
    """Say whether a version 1 archive knew these weights as `old`, a commit or a hash of all files."""
    if (commit := pin(name).commit) is None:
        paths = sorted(
            path for path in source(name).rglob("*") if path.is_file() and ".git" not in path.parts
        )
        return old == hashlib.sha256(b"".join(map(_sha256, paths))).hexdigest()[:40]
    try:
        return old == commit or revision(f"{repository(name)}@{old}") == revision(name)
    except ModelError:
        return False


def _parts(name: str) -> tuple[str, str | None]:
    """Split a model's name into its repository and the revision that is wanted, if there is one."""
    repository, _, wanted = (name, "", "") if Path(name).expanduser().is_dir() else name.partition("@")
    return repository, wanted or _PINNED.get(repository)


def _snapshot(repository: str, wanted: str | None) -> Path:
    """Download a model and return its folder. One that is downloaded already needs no network."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    fetch = partial(snapshot_download, repository, revision=wanted, ignore_patterns=_OTHER_RUNTIMES)
    with suppress(Exception):  # The library's errors for "not here" differ between its releases.
        folder = Path(fetch(local_files_only=True, allow_patterns=[*_SETTINGS, "*.safetensors"]))
        if _weight_files(folder) and any(folder.rglob("tokenizer*")):
            return folder
    if not sys.stderr.isatty():
        disable_progress_bars()
    with loading(repository):
        folder = Path(fetch(allow_patterns=[*_SETTINGS, "*.safetensors"]))
        return folder if _weight_files(folder) else Path(fetch(allow_patterns="*pytorch_model*.bin"))


def _weight_files(folder: Path) -> list[Path]:
    return _files(folder, "*.safetensors") or _files(folder, "pytorch_model*.bin")


def _files(folder: Path, pattern: str) -> list[Path]:
    """List a model's files that match a pattern, without hidden ones and those for other runtimes."""

    def is_own(path: Path) -> bool:
        return not any(part.startswith((".", "onnx", "openvino")) for part in path.relative_to(folder).parts)

    return sorted(filter(is_own, folder.rglob(pattern)))


def _weights(folder: Path) -> str:
    """Hash the weights in a folder, together with the other files that decide the model's outputs."""
    paths = [*_weight_files(folder), *(path for name in _DECIDING for path in _files(folder, name))]
    return hashlib.sha256(b"".join(map(_sha256, paths))).hexdigest()[:40]


def _sha256(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
