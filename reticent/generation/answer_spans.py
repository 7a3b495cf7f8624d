"""Reads each window once, and gives the spans that may answer with what the models said of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import expit

from reticent.generation import narrowing
from reticent.generation.matching import Matches, QuestionWords
from reticent.generation.quotes import quotes
from reticent.generation.stories import StoryText, joined
from reticent.generation.windows import Window, windows
from reticent.models.reranker import load_reranker
from reticent.models.span_model import extract, name_chances
from reticent.records.citations import Citation
from reticent.records.documents import Passage, Span
from reticent.settings import Settings
from reticent.text.language import detect, may_be_in
from reticent.text.views import readable

# All set on `train` questions.
_FAR_BEHIND = 0.25
"""A story that fits the question this much worse than the closest is not read. Almost none such was right."""
_TOPIC = 5
"""The weight of a story's fit in the logarithm of a window's promise, which earns it a second reading."""
_SPANS = 4
_SECOND_READINGS, _WORTH_A_SECOND = 2, 0.25
"""The second reader takes the best window, and the next if it has this share of that one's promise."""


class Opinion(NamedTuple):
    """What one model said of one window."""

    window: Window
    answerable: float
    """The logit that the window answers the question."""
    pairs: np.ndarray
    """Given that it does, the chance of each first and last word of the answer."""

    def touching(self, words: range) -> float:
        return narrowing.touching(self.window, self.pairs, words)

    def support(self, words: range) -> float:
        """The chance that the window answers, and does so in those words."""
        return expit(self.answerable) * self.touching(words)


@dataclass(frozen=True)
class AnswerSpan:
    """Words of a story that may answer. Its `core` is the likeliest single span among them."""

    words: range
    core: range
    first: Opinion
    second: Opinion | None
    """Of the model for its language in `reading.span_models`, if that read the window."""

    @property
    def matches(self) -> Matches:
        return self.first.window.matches

    @property
    def story(self) -> StoryText:
        return self.matches.story

    @cached_property
    def support(self) -> float:
        return (self.first.support(self.words) + (self.second or self.first).support(self.words)) / 2

    @cached_property
    def answer(self) -> Span:
        return narrowing.printed(self.story, self.words)

    @cached_property
    def citations(self) -> list[Citation]:
        """The first holds the answer, and a second may say who is meant."""
        story, mention = self.story, self.matches.nearest_mention(self.core)
        name = Span(*map(int, story.places[mention])) if mention in story.quotable else None
        return [Citation.of(story.passage, *quote) for quote in quotes(story.passage.text, self.answer, name)]


class Spans:
    """One question's reading of its evidence."""

    def __init__(self, question: str, evidence: Sequence[Passage], settings: Settings) -> None:
        self._question, self._settings = question, settings
        names = name_chances(question, settings.reading.encoder, settings.models.runtime)
        self.question = QuestionWords(question, {passage.language for passage in evidence}, names)
        texts = (StoryText(place, passage, evidence) for place, passage in enumerate(joined(evidence)))
        self.stories = [Matches(self.question, text) for text in texts if text.quotable]
        scores = self.relevance_of([passage.text for passage in evidence])
        self.relevance = {one: max(scores[rank] for rank in one.story.hits) for one in self.stories}
        """The cross-encoder's logit for the best passage of each story."""

    @cached_property
    def closest(self) -> Matches:
        return max(self.stories, key=self.topic)

    def topic(self, story: Matches) -> float:
        """How well a story fits the question. It is below zero for most questions on other topics."""
        return story.share_held + self.relevance[story] / 10

    def relevance_of(self, texts: Sequence[str]) -> list[float]:
        return load_reranker(self._settings.models).score(self._question, list(map(readable, texts)))

    def best(self) -> list[AnswerSpan]:
        """Give the few best supported. Of spans that overlap, the better stands."""
        chosen = [
            window
            for story in self.stories
            if story is self.stories[0] or self.topic(story) > self.topic(self.closest) - _FAR_BEHIND
            for window in windows(story, whole=story in (self.stories[0], self.closest))
        ]
        firsts = self._read(chosen, "reading", self._settings.reading.encoder)
        seconds = self._second_opinions(firsts)
        found = [span for first in firsts for span in _spans(first, seconds.get(first.window))]
        kept: list[AnswerSpan] = []
        for span in sorted(found, key=lambda span: -span.support):
            if not any(span.story is other.story and set(span.words) & set(other.words) for other in kept):
                kept.append(span)
        return kept[:_SPANS]

    def _second_opinions(self, firsts: Sequence[Opinion]) -> dict[Window, Opinion]:
        promise = {
            one.window: expit(one.answerable) * np.exp(_TOPIC * self.topic(one.window.matches))
            for one in firsts
        }
        best = sorted(promise, key=promise.__getitem__, reverse=True)[:_SECOND_READINGS]
        models = {
            window: self._span_model(window.matches.story.passage)
            for window in best
            if promise[window] >= _WORTH_A_SECOND * promise[best[0]]
        }
        return {
            opinion.window: opinion
            for model in set(filter(None, models.values()))
            for opinion in self._read([one for one in models if models[one] == model], "spans", model)
        }

    def _span_model(self, passage: Passage) -> str | None:
        """The passage's, if it also serves the question's language, or else the one for any."""
        models = self._settings.reading.span_models
        model = models.get(passage.language or detect(passage.text) or "")
        served = (language for language, other in models.items() if other == model)
        return model if any(may_be_in(self._question, language) for language in served) else models.get("any")

    def _read(self, chosen: Sequence[Window], kind: Literal["reading", "spans"], model: str) -> list[Opinion]:
        texts = [window.text for window in chosen]
        read = extract(self._question, texts, kind, model, self._settings.models.runtime)
        return [
            Opinion(window, answerable, narrowing.joint(window, window.by_word(tokens)))
            for window, (answerable, tokens) in zip(chosen, read, strict=True)
        ]


def _spans(first: Opinion, second: Opinion | None) -> list[AnswerSpan]:
    """Where two models read a window, each has half the say in where its answer stands."""
    window, pairs = first.window, (first.pairs + (second or first).pairs) / 2
    return [
        AnswerSpan(narrowing.completed(window, words), core, first, second)
        for words, core in narrowing.narrow(window, pairs)
    ]
