"""A long document is indexed in sections, so that memory stays small and a correction renews only one."""

import hashlib
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from reticent.records.documents import Document, WordBox

_LONGEST_WHOLE, _SECTION, _SLACK = 100_000, 20_000, 2000
_FOLLOWING = 600
"""The most characters by which a phrase or a NEAR can run on into the next section."""
_ENDS = re.compile(r"[.!?]\s+(?=[^\sa-z])|[。！？]|\n\n+"), re.compile(r"(?<![-¬⸗\s])\s+")


class Section(NamedTuple):
    """A part of a long document that is indexed on its own, or the whole of a short one."""

    document: Document
    """The section as a document, with only its own text."""
    start: int = 0
    """Its offset in the whole text."""
    digest: bytes | None = None
    """A hash of all that is indexed of it, by which it is known in the next version. None if it is whole."""
    following: str = ""
    """The text just after it, so that a phrase is found across the bound."""


def sections(document: Document) -> Iterator[Section]:
    """Divide a document into sections, at the ends of sentences where possible."""
    text, start = document.text, 0
    if len(text) <= _LONGEST_WHOLE or document.cuts is not None or document.stories is not None:
        yield Section(document)
        return
    details = repr((document.language, document.date, document.publication, document.title))
    while start < len(text):
        # A bound depends on the text near it, so after an edit the later ones fall where they did.
        ends = (pattern.search(text, start + _SECTION, start + _SECTION + _SLACK) for pattern in _ENDS)
        end = next((found.end() for found in ends if found), start + _SECTION + _SLACK)
        part = _part(document, start, end)
        indexed = f"{details} {end - start} {text[start : end + _FOLLOWING]}{part.disputes or ''}"
        digest = hashlib.sha256(indexed.encode()).digest()[:16]
        yield Section(part, start, digest, text[end : end + _FOLLOWING])
        start = end


def _part(document: Document, start: int, end: int) -> Document:
    """Return that stretch as a document of its own, with its pages, word boxes and disputes."""
    first, last = (bisect_left(document.words, edge, key=attrgetter("start")) for edge in (start, end))
    words = (WordBox(word.start - start, word.end - start, *word[2:]) for word in document.words[first:last])
    pages = (
        replace(page, start=max(page.start - start, 0), end=min(page.end, end) - start)
        for page in document.pages
        if page.start < end and start < page.end
    )
    own = document.disputes[slice(*(bisect_left(document.disputes, (edge,)) for edge in (start, end)))]
    disputes = tuple(one._replace(start=one.start - start, end=one.end - start) for one in own)
    return replace(
        document, text=document.text[start:end], pages=tuple(pages), words=tuple(words), disputes=disputes
    )
