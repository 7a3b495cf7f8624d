"""Widens a passage within its story: an answer often stands a sentence from the words that match."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from reticent.records.documents import Passage, Span
from reticent.retrieval.pool import Ranked
from reticent.retrieval.retriever import Retriever
from reticent.text.spans import widened


class Neighbours(Retriever):
    """Widens each passage to the length that the settings allow, before it is reranked."""

    def shown(self, ranked: Iterable[Ranked]) -> Iterator[Ranked]:
        """Yield the widened passages, and drop any that a better one has grown to include."""
        text_of, limit = cache(self.query.index.text), self.query.settings.passages.characters
        kept: list[Passage] = []
        for row in ranked:
            passage = row.passage
            if not any(_holds(earlier, passage) for earlier in kept):
                document = text_of(passage.document, passage.version)
                story = passage.story or Span(0, len(document))
                start, end = widened(document, Span(passage.start, passage.end), limit, story)
                text = document[start:end]
                kept.append(replace(passage, start=start, end=end, text=text, quality=None))
                yield row._replace(passage=kept[-1])


def _holds(outer: Passage, inner: Passage) -> bool:
    return outer.document == inner.document and outer.start <= inner.start and inner.end <= outer.end
