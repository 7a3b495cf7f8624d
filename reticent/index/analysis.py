"""The costly steps of indexing, as functions that a cluster's workers can run."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache

import numpy as np

from reticent.index.catalogue import Analysis
from reticent.index.other_readings import marked_readings
from reticent.index.sections import sections
from reticent.ingest.passages import cut_stories, embedded_text, stories_of
from reticent.models.embedder import load_embedder
from reticent.records.documents import Document, Span, Story
from reticent.runtime.errors import ReticentError
from reticent.settings import Settings
from reticent.text.quality import quality
from reticent.text.views import fold, words


def analyse(settings: Settings, documents: Sequence[Document]) -> list[list[Analysis] | str]:
    """Cut each document into passages and analyse them.

    A document that cannot be indexed must not stop the rest, so it gets a message in place of its passages.
    """
    results: list[list[Analysis] | str] = []
    for document in documents:
        try:
            results.append(_passages(document, settings))
        except (ReticentError, OSError):
            raise
        except Exception as error:
            results.append(f"{type(error).__name__}: {str(error)[:200]}")
    return results


def embed(settings: Settings, texts: Sequence[str | None]) -> np.ndarray:
    """Return a vector for each text. None stands for a passage that is no longer searched, and gets zeros."""
    embedder = load_embedder(settings.models)
    vectors = np.zeros((len(texts), embedder.dimensions), np.float32)
    prepared = cache(lambda text: embedded_text(text, settings))
    wanted = {row: prepared(text) for row, text in enumerate(texts) if text is not None}
    if wanted:
        vectors[list(wanted)] = embedder.passages(list(wanted.values()))
    return vectors


def stories_in(settings: Settings, document: Document) -> list[Story]:
    """Return a document's stories as the index finds them, with offsets in its whole text."""
    return [
        Story(section.start + story.start, section.start + story.end, story.headline)
        for section in sections(document)
        for story in stories_of(section.document, settings)
    ]


def _passages(document: Document, settings: Settings) -> list[Analysis]:
    text, passages, covered = document.text, [], 0
    stories = stories_of(document, settings)
    starts = [story.start for story in stories]
    cuts = cut_stories(text, stories, settings) if document.cuts is None else sorted(document.cuts)
    for start, end in cuts:
        passage, story = text[start:end], stories[bisect_right(starts, start) - 1]
        repeated = len(words(text[start : min(covered, end)])) if start < covered else 0
        rated = quality(passage, document.language)
        others = marked_readings(document, Span(start, end))
        folded = " ".join([*others, fold(passage)])
        passages.append(Analysis(Span(start, end), rated, folded, len(others) + repeated, story))
        covered = max(covered, end)
    return passages
