"""Where Reticent keeps what can be computed again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """Embeddings and model calls, by content."""
    return _folder("RETICENT_CACHE", "cache")


def models_folder() -> Path:
    """Models exported for the int8 path."""
    return _folder("RETICENT_MODELS", "models")


def _folder(variable: str, name: str) -> Path:
    folder = Path(os.environ.get(variable) or user_cache_path("reticent") / name).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    return folder
