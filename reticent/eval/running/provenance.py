"""Records what produced a result: the versions of the libraries, and the files that were read."""

import hashlib
import platform
from contextlib import suppress
from importlib import metadata
from pathlib import Path

_LIBRARIES = (
    "reticent numpy scipy torch transformers tokenizers sentence-transformers onnxruntime faiss-cpu "
    "tantivy rank-bm25 rapidfuzz openai"
)


def versions() -> dict[str, str]:
    """Return the versions of Python, of Reticent and of the libraries that can change a result."""
    found = {"python": platform.python_version(), "machine": f"{platform.system()} {platform.machine()}"}
    for name in _LIBRARIES.split():
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


def origin(path: str | Path) -> dict[str, str | None]:
    """Return a file's name and SHA-256. A folder has only its name."""
    if not Path(path).is_file():
        return {"name": Path(path).name, "sha256": None}
    with Path(path).open("rb") as file:
        return {"name": Path(path).name, "sha256": hashlib.file_digest(file, "sha256").hexdigest()}
