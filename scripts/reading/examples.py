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
    question: str
    text: str
    answer: Span | None


Contrast = tuple[Example, ...]
"""An answerable example, then unanswerable ones that differ from it as little as possible."""


@dataclass(frozen=True, slots=True)
class Scored:
    """A text and the place of an answer in it."""

    text: str
    answer: Span

    @property
    def words(self) -> str:
        return self.text[self.answer.start : self.answer.end]

    def between(self, before: str, after: str) -> "Scored":
        start, end = self.answer
        return Scored(before + self.text + after, Span(start + len(before), end + len(before)))

    def within(self, start: int, end: int) -> "Scored":
        return Scored(self.text[start:end], Span(self.answer.start - start, self.answer.end - start))

    def contrast(self, question: str, *misses: str) -> Contrast:
        """One text for all, so that its noise and length say nothing about which question it answers."""
        return Example(question, self.text, self.answer), *(Example(miss, self.text, None) for miss in misses)


def sentence_around(text: str, span: Span) -> Span:
    return hull([span, *(found for found in sentences(text) if overlap(found, span))])


def hull(spans: Sequence[Span]) -> Span:
    return Span(min(span.start for span in spans), max(span.end for span in spans))


def overlap(a: Span, b: Span) -> bool:
    return a.start < b.end and b.start < a.end


def window(text: str, kept: Span, length: int, chance: random.Random) -> Span:
    """About `length` characters of whole words, with `kept` anywhere among them."""
    spare = max(length - (kept.end - kept.start), 0)
    start = max(min(kept.start - chance.randint(0, spare), len(text) - length), 0)
    end = text.find(" ", max(start + length, kept.end))
    return Span(text.rfind(" ", 0, start + 1) + 1, len(text) if end < 0 else end)


def error_rate(chance: random.Random) -> float:
    return chance.uniform(0, HIGHEST_ERROR_RATE) if chance.random() < NOISY_SHARE else 0


def scanned(marked: Scored, rate: float, chance: random.Random) -> Scored | None:
    """The text as the reader would get it from OCR, or None if nothing is left of the answer."""
    noisy = add_noise(marked.text, rate, chance.getrandbits(32)) if rate else marked.text
    if not (answer := align(marked.text, noisy).forward(marked.answer)):
        return None
    view = reading_view(noisy)
    read = Scored(view.text, view.from_source(*answer))
    return read if read.words.strip() else None
