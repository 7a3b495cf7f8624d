"""Quotes the matches in a document: each with the words around it, and the fullest with its sentences."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from reticent.records.citations import Citation, stable_link
from reticent.records.documents import Document, Span, Story
from reticent.records.mentions import Mention, Occurrence
from reticent.text.spans import enclosing, widened

_CONTEXT, _QUOTED = 100, 300
"""Characters on each side of an occurrence, and in the one quote of a document."""
_BETWEEN_WORDS = re.compile(r"(?<![-¬⸗\xad\s])\s+")


def mention(
    document: Document,
    stories: Sequence[Story],
    matches: Sequence[Span],
    by_other: Sequence[Span],
    contexts: int | None,
    home: str,
) -> Mention:
    """Describe a document's matches. The first `contexts` of them, or all, become occurrences.

    `by_other` are the words that matched in their other reading. `home` is the address of the reading room,
    with which each stable link begins.
    """

    def story_at(offset: int) -> tuple[Story, str | None]:
        at = bisect_right(stories, offset, key=attrgetter("start")) - 1
        story = stories[at] if at >= 0 and offset < stories[at].end else Story(0, len(document.text))
        return story, document.title if story.headline is None else story.headline or None

    def occurrence(match: Span) -> Occurrence:
        (start, end), (story, title) = match, story_at(match.start)
        first, last = _context(document.text, match, story)
        page = next((page.number for page in document.pages if page.start <= start < page.end), None)
        before, text, after = (document.text[a:b] for a, b in ((first, start), match, (end, last)))
        link = stable_link(home, document.id, document.version, start, end)
        other = _other_reading(document, match, by_other)
        return Occurrence(start, end, before, text, after, page, title, link, other)

    quoted = _fullest(document.text, matches)
    citation = replace(Citation.within(document, quoted), title=story_at(quoted.start)[1])
    return Mention(document.id, tuple(matches), citation, tuple(map(occurrence, matches[:contexts])))


def _other_reading(document: Document, match: Span, by_other: Sequence[Span]) -> str | None:
    """Give a match with the other readings that it rests on, or None if it matches as it stands."""
    if not (words := by_other[slice(*(bisect_left(by_other, (edge,)) for edge in match))]):
        return None
    text = document.text[match.start : match.end]
    for start, end, other, _ in reversed(document.disputes):
        if any(word.start < end and start < word.end for word in words):
            text = text[: max(start - match.start, 0)] + other + text[end - match.start :]
    return text


def _context(text: str, match: Span, story: Story) -> Span:
    """Widen a match within its story, to whole words where the text has spaces."""
    start, end = (
        max(match.start - _CONTEXT, story.start),
        min(match.end + _CONTEXT, max(story.end, match.end)),
    )
    if start > story.start and (gap := _BETWEEN_WORDS.search(text, start, match.start)):
        start = gap.end()
    if end < story.end and (gaps := list(_BETWEEN_WORDS.finditer(text, match.end, end))):
        end = gaps[-1].start()
    return Span(
        match.start - len(text[start : match.start].lstrip()), match.end + len(text[match.end : end].rstrip())
    )


def _fullest(text: str, matches: Sequence[Span]) -> Span:
    """Choose the quote where most of the query's words stand together, from their sentence on.

    What comes before a name's sentence is often about someone else.
    """

    def together(at: int) -> int:
        near = matches[at : bisect_left(matches, (matches[at].start + _QUOTED // 3,))]
        return len({text[slice(*span)].casefold() for span in near})

    best = matches[max(range(len(matches)), key=together)] if matches else Span(0, 0)
    first = max(best.start - _QUOTED, 0)
    sentence = enclosing(text[first : best.end], Span(best.start - first, best.end - first), _QUOTED // 2)
    start = first + sentence.start
    onward = widened(text[start : best.end + _QUOTED + 1], Span(0, best.end - start), _QUOTED)
    return Span(start, start + onward.end)
