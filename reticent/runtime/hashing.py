"""Hashes strings into short keys, which name cached results and stored files."""

import hashlib
import json


def key(*parts: str) -> str:
    """Return a hash of these strings, in 32 hexadecimal digits. Their order and their bounds count."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
