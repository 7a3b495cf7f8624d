"""Widens a passage into the text around it: an answer often stands a sentence from the words that match."""

from dataclasses import replace

from reticent.core.documents import Passage
from reticent.text.quality import quality
from reticent.text.sentences import clauses, sentences, tokens


def widened(passage: Passage, document: str, limit: int) -> Passage:
    """Up to `limit` characters, about as far on each side, ending at the best bounds that OCR left."""
    room = limit - len(passage.text)
    if room <= 0:
        return passage
    before = max(room // 2, room - (len(document) - passage.end))
    start = _start(document, passage.start, before)
    end = _end(document, passage.end, room - (passage.start - start))
    text = document[start:end]
    return replace(passage, start=start, end=end, text=text, quality=quality(text))


def _start(document: str, start: int, room: int) -> int:
    first = max(start - room, 0)
    if first == 0:
        return start - len(document[:start].lstrip())
    for split, least in ((sentences, room // 3), (clauses, room // 3), (tokens, 0)):
        # The first piece may have lost its head.
        pieces = split(document[first : start + 2])[1:]
        if pieces and first + pieces[0].start <= start - least:
            return first + pieces[0].start
    return start


def _end(document: str, end: int, room: int) -> int:
    if end + room >= len(document):
        return end + len(document[end:].rstrip())
    for split, least in ((sentences, room // 3), (clauses, room // 3), (tokens, 0)):
        pieces = split(document[end : end + room + 1])[:-1]
        if pieces and pieces[-1].end >= least:
            return end + pieces[-1].end
    return end
