"""Gives each hit the story around it, and follows a story that goes on in another document."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from reticent.index.index import Index
from reticent.records.documents import SURROUNDINGS, Passage
from reticent.records.evidence import Hit


def in_their_stories(hits: Sequence[Hit], index: Index) -> Iterator[Hit]:
    """Yield each hit with the text of its story on either side.

    If the first hit's story breaks off at the end of its document, its continuation is added as the second.
    """
    text_of = cache(index.text)

    def surrounded(passage: Passage) -> Passage:
        passage = index.with_disputes(passage.amid(text_of(passage.document, passage.version)))
        if passage.start > len(passage.before) or not (earlier := index.continued(passage, -1)):
            return passage
        lead = text_of(earlier.document, earlier.version)[slice(*earlier.story or (0, None))]
        return replace(passage, lead=lead[-SURROUNDINGS:], title=earlier.title or passage.title)

    for rank, hit in enumerate(hits):
        passage = surrounded(hit.passage)
        yield replace(hit, passage=passage)
        if rank or passage.end + len(passage.after) < len(
            text_of(passage.document, passage.version).rstrip()
        ):
            continue
        later = index.continued(passage, 1)
        if later and not any(_overlap(later, other.passage) for other in hits):
            yield Hit(surrounded(later), hit.score, ("continuation",))


def _overlap(one: Passage, other: Passage) -> bool:
    return one.document == other.document and one.start < other.end and other.start < one.end
