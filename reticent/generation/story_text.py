"""Joins the passages that search found into stories, and splits those into words with their places."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import regex

from reticent.records.documents import Passage, Span
from reticent.text.sentences import sentences
from reticent.text.views import UNSPACED, reading_view

_ALONE = UNSPACED + "，。、；：！？—"
_WORD = regex.compile(rf"[{_ALONE}]\p{{M}}{{0,4}}|[^\s{_ALONE}]{{1,80}}")


def joined(passages: Sequence[Passage]) -> list[Passage]:
    """Grow each passage into its surroundings. Those that then overlap become one, at the best rank."""
    stories: dict[int, Passage] = {}
    for rank, passage in enumerate(passages):
        start, text = passage.reach.start, passage.before + passage.text + passage.after
        new = replace(passage, start=start, end=start + len(text), text=text, before="", after="")
        for place, known in list(stories.items()):
            if merged := _merged(*sorted((known, new), key=lambda one: one.start)):
                new, rank = merged, min(rank, place)
                del stories[place]
        stories[rank] = new
    return [stories[rank] for rank in sorted(stories)]


def _merged(first: Passage, second: Passage) -> Passage | None:
    """Join two passages of one document that overlap. `first` must not start after `second`."""
    shared = first.text[second.start - first.start :]
    # Passages that are made by hand may share a document's name, and not its text.
    if (
        _source(first) != _source(second)
        or not shared
        or not second.text.startswith(shared[: len(second.text)])
    ):
        return None
    text = first.text + second.text[len(shared) :]
    disputes = sorted({*first.disputes, *second.disputes}, key=lambda word: word.start)
    return replace(first, end=first.start + len(text), text=text, disputes=tuple(disputes))


class StoryText:
    """A story as models read it. Its words are counted from 0, and a `range` names a stretch of them.

    `place` is its position among the reader's sources. If the story began in another document, that text
    comes first: it can be read, but it is not `quotable`.
    """

    def __init__(self, place: int, passage: Passage, evidence: Sequence[Passage] = ()) -> None:
        self.place, self.passage = place, passage
        lead = f"{passage.lead} " if passage.lead else ""
        view = reading_view(lead + passage.text)
        found = list(_WORD.finditer(view.text))
        self._read = view.text
        self.words = [word[0] for word in found]
        self.bounds = np.array([word.span() for word in found], int).reshape(-1, 2)
        """Each word's start and end in the text that models read."""
        self.places = np.array([view.to_source(*word.span()) for word in found], int).reshape(-1, 2) - len(
            lead
        )
        """Each word's start and end in the passage's text."""
        self.quotable = range(np.searchsorted(self.places[:, 0], 0), len(found))
        ends = [sentence.end for sentence in sentences(passage.text)]
        self.sentence = np.searchsorted(ends, self.places[:, 0], "right")
        """The number of each word's sentence."""
        self.hits = {
            rank: self.touching(Span(hit.start - passage.start, hit.end - passage.start))
            for rank, hit in enumerate(evidence)
            if _source(hit) == _source(passage)
            and hit.start >= passage.start
            and passage.text.startswith(hit.text, hit.start - passage.start)
        }
        """For each passage of `evidence` that lies in this story, its rank and its words."""

    def text(self, words: range) -> str:
        """Give those words as models read them."""
        return self._read[self.bounds[words[0], 0] : self.bounds[words[-1], 1]] if words else ""

    def touching(self, span: Span) -> range:
        """Find the words that overlap a span of the passage's text."""
        first = int(np.searchsorted(self.places[:, 1], span.start, "right"))
        return range(max(first, self.quotable.start), np.searchsorted(self.places[:, 0], span.end))


def _source(passage: Passage) -> tuple[str, int]:
    return passage.document, passage.version
