"""What the reader is trained on, and the changes to a text that keep track of its answer."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from reticent.corpora.synthetic.noise import add_noise
from reticent.records.documents import Span
from reticent.text.alignment import align
from reticent.text.sentences import sentences
from reticent.text.views import reading_view

NOISY_SHARE = 0.75
HIGHEST_ERROR_RATE = 0.08


@dataclass(frozen=True, slots=True)
class Example:
    """A question and a text, with the span of the answer, or None if the text does not answer."""

    question: str
    text: str
    answer: Span | None


Contrast = tuple[Example, ...]
"""An answerable example, then unanswerable ones that differ from it as little as possible."""


@dataclass(frozen=True, slots=True)
class Scored:
    """A text with the place of an answer in it."""

    text: str
    answer: Span

    @property
    def words(self) -> str:
        return self.text[self.answer.start : self.answer.end]

    def between(self, before: str, after: str) -> "Scored":
        """Add text on both sides, and keep track of the answer."""
        start, end = self.answer
        return Scored(before + self.text + after, Span(start + len(before), end + len(before)))

    def within(self, start: int, end: int) -> "Scored":
        """Cut the text down to a stretch that holds the answer."""
        return Scored(self.text[start:end], Span(self.answer.start - start, self.answer.end - start))

    def contrast(self, question: str, *misses: str) -> Contrast:
        """Pair this text with its question, and with the `misses`, which are questions it cannot answer.

        All share one text, so that its noise and length say nothing about which question it answers.
        """
        return Example(question, self.text, self.answer), *(Example(miss, self.text, None) for miss in misses)


def sentence_around(text: str, span: Span) -> Span:
    return hull([span, *(found for found in sentences(text) if overlap(found, span))])


def hull(spans: Sequence[Span]) -> Span:
    """Return the smallest span that holds all the given ones."""
    return Span(min(span.start for span in spans), max(span.end for span in spans))


def overlap(a: Span, b: Span) -> bool:
    return a.start < b.end and b.start < a.end


def window(text: str, kept: Span, length: int, rng: random.Random) -> Span:
    """Choose about `length` characters of whole words, with `kept` anywhere among them."""
    spare = max(length - (kept.end - kept.start), 0)
    start = max(min(kept.start - rng.randint(0, spare), len(text) - length), 0)
    end = text.find(" ", max(start + length, kept.end))
    return Span(text.rfind(" ", 0, start + 1) + 1, len(text) if end < 0 else end)


def error_rate(rng: random.Random) -> float:
    """Draw the share of characters to misread in one example. Some examples stay clean."""
    return rng.uniform(0, HIGHEST_ERROR_RATE) if rng.random() < NOISY_SHARE else 0


def scanned(marked: Scored, rate: float, rng: random.Random) -> Scored | None:
    """Add OCR errors to a text, and put it as the reader gets it. Return None if the answer is lost."""
    noisy = add_noise(marked.text, rate, rng.getrandbits(32)) if rate else marked.text
    if not (answer := align(marked.text, noisy).forward(marked.answer)):
        return None
    view = reading_view(noisy)
    read = Scored(view.text, view.from_source(*answer))
    return read if read.words.strip() else None
