"""Cuts each story of a document into passages that the embedder reads whole."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cache

from reticent.ingest.stories import is_masthead, stories
from reticent.models.embedder import load_embedder
from reticent.records.documents import Document, Span, Story
from reticent.settings import Settings
from reticent.text.sentences import clauses, sentences, tokens
from reticent.text.views import readable, reading_view

_TOKENS_SPARE = 2
"""A passage that starts inside a word may take more tokens alone than it did in its document."""


def stories_of(document: Document, settings: Settings) -> list[Story]:
    """Return the stories that came with a document, or else those that are found in it.

    A story without a headline is cited under the document's title, unless its headline is empty. It is empty
    where the title is the paper's masthead, and after the first story of an article that a library marked,
    since such an article often runs on into other items.
    """
    if document.stories is not None:
        return list(document.stories)
    if not settings.passages.stories or document.cuts is not None:
        return [Story(0, len(document.text))] if document.text else []
    found = stories(document)
    if not (found and document.title):
        return found
    untitled = [story._replace(headline=story.headline or "") for story in found]
    if is_masthead(document.title, document.publication) and document.pages:
        return untitled
    marked = bool(document.words) and document.extra.get("kind", "page") not in ("page", "text")
    return [found[0]._replace(headline=None), *(untitled if marked else found)[1:]]


def cut_stories(text: str, found: Iterable[Story], settings: Settings) -> list[Span]:
    """Cut each story of a text into passages, so that no passage runs from one story into another."""
    return [
        Span(story.start + start, story.start + end)
        for story in found
        for start, end in cut(text[story.start : story.end], settings)
    ]


def cut(text: str, settings: Settings) -> list[Span]:
    """Cut a text into passages by sentences, or by a fixed number of words if the settings say so."""
    if settings.passages.cut == "words":
        return _by_words(text, settings.passages.words, settings.passages.stride)
    return _by_sentences(text, settings)


def embedded_text(text: str, settings: Settings) -> str:
    """Return the form of a passage that the embedding model is given."""
    if settings.passages.cut == "sentences":
        room = settings.passages.embedded_tokens
        return load_embedder(settings.models).condensed(readable(text), room) if room else readable(text)
    # Cutting by words is the usual recipe, kept for comparison: there the model sees only what fits.
    embedder = load_embedder(settings.models)
    starts = embedder.token_starts(text)
    room = embedder.max_tokens - embedder.overhead
    return text[: starts[room]].rstrip() if len(starts) > room else text


def _by_words(text: str, size: int, stride: int) -> list[Span]:
    words = tokens(text)
    firsts = range(0, max(len(words) - size, 0) + stride, stride) if words else ()
    return [Span(words[first].start, words[min(first + size, len(words)) - 1].end) for first in firsts]


def _by_sentences(text: str, settings: Settings) -> list[Span]:
    """Cut passages as long as the limits allow, ending at a sentence, or else a clause or a word."""
    embedder = load_embedder(settings.models)
    room = min(settings.passages.tokens, embedder.max_tokens) - embedder.overhead - _TOKENS_SPARE
    view = reading_view(text)
    starts = embedder.token_starts(view.text)
    ends = cache(lambda split: [span.end for span in split(view.text)])
    spans = []
    start, last = 0, len(view.text.rstrip())
    while start < last:
        start += view.text[start] == " "
        beyond = max(bisect_right(starts, start) - 1, 0) + max(room, 1)
        limit = min(
            starts[beyond] if beyond < len(starts) else last,
            bisect_right(view.ends, view.starts[start] + settings.passages.characters),
        )
        ends_by_preference = map(ends, (sentences, clauses, tokens))
        end = last if limit >= last else _best_end(ends_by_preference, start, max(limit, start + 1))
        if view.text[start:end].strip():
            spans.append(view.to_source(start, end))
        start = end
    return spans


def _best_end(ends_by_preference: Iterable[list[int]], start: int, limit: int) -> int:
    """Return the last bound of the best kind that leaves the passage at least half full."""
    for ends in ends_by_preference:
        if fitting := ends[bisect_left(ends, (start + limit + 1) // 2) : bisect_right(ends, limit)]:
            return fitting[-1]
    return limit
