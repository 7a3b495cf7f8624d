"""Answers from noisy OCR archives, with a quote for every answer and a reason for every refusal.

These names are the whole public API. Each is imported on first use.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reticent.archive import Archive as Archive
    from reticent.core.answers import Answer as Answer
    from reticent.core.answers import Citation as Citation
    from reticent.core.documents import Document as Document
    from reticent.core.errors import ReticentError as ReticentError
    from reticent.core.evidence import Filters as Filters
    from reticent.core.settings import Settings as Settings

_HOMES = {
    "Answer": "core.answers",
    "Archive": "archive",
    "Citation": "core.answers",
    "Document": "core.documents",
    "Filters": "core.evidence",
    "ReticentError": "core.errors",
    "Settings": "core.settings",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'reticent' has no attribute {name!r}")
    return getattr(importlib.import_module(f"reticent.{_HOMES[name]}"), name)
