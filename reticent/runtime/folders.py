"""The folders in which Reticent keeps what it can compute or download again."""

import logging
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """Return the folder of cached model outputs, or a temporary one if it cannot be written to."""
    folder = _folder("RETICENT_CACHE", "cache")
    return folder if is_writable(folder) else Path(_stand_in(folder).name)


def models_folder() -> Path:
    """Return the folder of exported models, and of the pins that fix their revisions."""
    return _folder("RETICENT_MODELS", "models")


def is_writable(folder: Path) -> bool:
    return os.access(folder, os.W_OK)


def _folder(variable: str, name: str) -> Path:
    folder = Path(os.environ.get(variable) or user_cache_path("reticent") / name).expanduser()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


@cache
def _stand_in(folder: Path) -> TemporaryDirectory[str]:
    """Make a temporary folder that takes the place of a read-only cache until the process ends."""
    logging.getLogger(__name__).warning(
        "%s cannot be written to, so nothing is cached for next time. Set RETICENT_CACHE to another folder.",
        folder,
    )
    return TemporaryDirectory(prefix="reticent-", ignore_cleanup_errors=True)
