"""Which weights a model's name stands for."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from reticent.core.errors import ModelError

ADAPTER = Path(__file__).with_name("reader.safetensors")
PROBE = Path(__file__).with_name("probe.json")


@cache
def adapter_revision() -> str:
    return hashlib.sha256(ADAPTER.read_bytes()).hexdigest()[:40]


@cache
def probe_revision() -> str:
    return hashlib.sha256(PROBE.read_bytes()).hexdigest()[:40]


@contextmanager
def loading(name: str) -> Iterator[None]:
    """The libraries raise errors of many kinds; the user needs the model's name and the way out."""
    try:
        yield
    except ModelError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelError(
            f'The model "{name}" could not be loaded: {cause}\n'
            "Check its name and that the Hugging Face hub can be reached, "
            "or download it elsewhere and give its folder in the settings."
        ) from error


@cache
def revision(name: str) -> str:
    """A hub model's commit, or a hash of a folder's files. A model already downloaded needs no network."""
    if (folder := Path(name).expanduser()).is_dir():
        digest = hashlib.sha256()
        for path in sorted(path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:40]

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    with loading(name):
        known = try_to_load_from_cache(name, "config.json")
        return Path(known if isinstance(known, str) else hf_hub_download(name, "config.json")).parent.name
