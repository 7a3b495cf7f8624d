"""The costly steps of indexing, as functions that a cluster's workers can run."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from reticent.core.documents import Document, Span
from reticent.core.settings import Settings
from reticent.ingest.passages import cut, embedded_text
from reticent.models.embedder import load_embedder
from reticent.retrieval.catalogue import Analysis
from reticent.retrieval.index import LONGEST_WORD
from reticent.text.quality import quality
from reticent.text.views import words


def analyse(settings: Settings, documents: Sequence[Document]) -> tuple[list[Analysis], Counter[str]]:
    analyses = []
    for document in documents:
        spans = (
            cut(document.text, settings)
            if document.cuts is None
            else sorted(Span(*span) for span in document.cuts)
        )
        analyses.append(Analysis(spans, [quality(document.text[start:end]) for start, end in spans]))
    return analyses, vocabulary(document.text for document in documents)


def vocabulary(texts: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(words(text))
    return Counter({word: count for word, count in counts.items() if len(word) <= LONGEST_WORD})


def embed(settings: Settings, texts: Sequence[str | None]) -> np.ndarray:
    """None stands for a passage that is no longer searched, and gets zeros."""
    embedder = load_embedder(settings.models)
    vectors = np.zeros((len(texts), embedder.dimensions), np.float32)
    wanted = {row: embedded_text(text, settings) for row, text in enumerate(texts) if text is not None}
    if wanted:
        vectors[list(wanted)] = embedder.passages(list(wanted.values()))
    return vectors
