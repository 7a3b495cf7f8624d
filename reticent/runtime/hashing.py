"""Short names for content, and for the package's own code."""

import hashlib
import json
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def key(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


@cache
def source_hash(*parts: str) -> str:
    """A hash of these files and folders of the package: a version number misses edits to a checkout."""
    hashed = hashlib.sha256()
    for part in map(_PACKAGE.joinpath, parts):
        if not part.exists():
            raise FileNotFoundError(f"{part} is not in the package, so a change to it would go unnoticed")
        for path in sorted(part.rglob("*")) if part.is_dir() else [part]:
            if path.suffix in (".py", ".json", ".toml"):
                hashed.update(path.read_bytes())
    return hashed.hexdigest()[:16]
