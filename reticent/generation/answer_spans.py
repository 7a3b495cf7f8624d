"""Runs the extractive models over windows of the evidence, and gives the spans that may answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import expit

from reticent.generation import narrowing
from reticent.generation.matching import Matches, QuestionTerms
from reticent.generation.quotes import quotes
from reticent.generation.story_text import StoryText, joined
from reticent.generation.windows import Window, windows
from reticent.models.reranker import load_reranker
from reticent.models.span_model import extract, name_probabilities
from reticent.query.question import ParsedQuestion
from reticent.records.citations import Citation
from reticent.records.documents import Passage, Span
from reticent.settings import Settings
from reticent.text.language import detect, may_be_in
from reticent.text.views import readable

# All set on `train` questions.
_FAR_BEHIND = 0.25
"""A story that fits the question this much worse than the closest is not read. Almost none such was right."""
_FIT_WEIGHT = 5
"""How much a story's fit counts in the logarithm of a window's priority for the second model."""
_MOST_SPANS = 4
_SECOND_WINDOWS, _LEAST_PRIORITY = 2, 0.25
"""The second model reads the best window, and the next if it has this share of that one's priority."""


class Prediction(NamedTuple):
    """One model's output for one window."""

    window: Window
    answerable: float
    """The logit that the window answers the question."""
    pairs: np.ndarray
    """Given that it does, the probability of each pair of a first and a last word of the answer."""

    def overlap(self, words: range) -> float:
        """Give the probability that the answer overlaps those words, if the window has one."""
        start, stop = (max(edge - self.window.words.start, 0) for edge in (words.start, words.stop))
        return float(self.pairs[:stop, start:].sum())

    def support(self, words: range) -> float:
        """Give the probability that the window answers, and does so in those words."""
        return expit(self.answerable) * self.overlap(words)


@dataclass(frozen=True)
class AnswerSpan:
    """Words of a story that may answer, with the predictions that they come from."""

    words: range
    core: range
    """The likeliest single span among those words."""
    first: Prediction
    second: Prediction | None
    """The prediction of the model that `reading.span_models` names, if that read the window too."""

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
        """Its place in the text of its story."""
        return narrowing.printed(self.story, self.words)

    @cached_property
    def citations(self) -> list[Citation]:
        """Its quotes. The first holds the answer, and a second may say who is meant."""
        story, mention = self.story, self.matches.nearest_mention(self.core)
        name = Span(*map(int, story.places[mention])) if mention in story.quotable else None
        return [Citation.of(story.passage, *quote) for quote in quotes(story.passage.text, self.answer, name)]


class SpanFinder:
    """Finds the spans that may answer one question, in the stories around its evidence."""

    def __init__(self, question: ParsedQuestion, evidence: Sequence[Passage], settings: Settings) -> None:
        self.question, self.evidence, self._settings = question, evidence, settings
        names = name_probabilities(question.text, settings.reading.encoder, settings.models.runtime)
        self.terms = QuestionTerms(question, {passage.language for passage in evidence}, names)
        texts = (StoryText(place, passage, evidence) for place, passage in enumerate(joined(evidence)))
        self.stories = [Matches(self.terms, text) for text in texts if text.quotable]
        scores = self.relevance([passage.text for passage in evidence])
        self._relevance = {one: max(scores[rank] for rank in one.story.hits) for one in self.stories}

    @cached_property
    def closest(self) -> Matches:
        """The story that fits the question best."""
        return max(self.stories, key=self.fit)

    def fit(self, story: Matches) -> float:
        """Say how well a story fits the question. It is below zero for most stories on other topics."""
        return story.share_found + self._relevance[story] / 10

    def relevance(self, texts: Sequence[str]) -> list[float]:
        """Give the cross-encoder's logit for each text."""
        return load_reranker(self._settings.models).score(self.question.text, list(map(readable, texts)))

    def best(self) -> list[AnswerSpan]:
        """Give the few spans with the most support. Of two that overlap, only the better is kept."""
        chosen = [
            window
            for story in self.stories
            if story is self.stories[0] or self.fit(story) > self.fit(self.closest) - _FAR_BEHIND
            for window in windows(story, whole=story in (self.stories[0], self.closest))
        ]
        firsts = self._predict(chosen, "reading", self._settings.reading.encoder)
        seconds = self._second_predictions(firsts)
        found = [span for first in firsts for span in _spans(first, seconds.get(first.window))]
        kept: list[AnswerSpan] = []
        for span in sorted(found, key=lambda span: -span.support):
            if not any(span.story is other.story and set(span.words) & set(other.words) for other in kept):
                kept.append(span)
        return kept[:_MOST_SPANS]

    def _second_predictions(self, firsts: Sequence[Prediction]) -> dict[Window, Prediction]:
        """Have the larger model read the most promising windows, where there is one for their language."""
        priority = {
            one.window: expit(one.answerable) * np.exp(_FIT_WEIGHT * self.fit(one.window.matches))
            for one in firsts
        }
        best = sorted(priority, key=priority.__getitem__, reverse=True)[:_SECOND_WINDOWS]
        models = {
            window: self._second_model(window.matches.story.passage)
            for window in best
            if priority[window] >= _LEAST_PRIORITY * priority[best[0]]
        }
        return {
            prediction.window: prediction
            for model in set(filter(None, models.values()))
            for prediction in self._predict([one for one in models if models[one] == model], "spans", model)
        }

    def _second_model(self, passage: Passage) -> str | None:
        """Choose the model for the passage's language if it knows the question's too, else that for any."""
        models = self._settings.reading.span_models
        model = models.get(passage.language or detect(passage.text) or "")
        served = (language for language, other in models.items() if other == model)
        return model if any(may_be_in(self.question.text, one) for one in served) else models.get("any")

    def _predict(
        self, chosen: Sequence[Window], kind: Literal["reading", "spans"], model: str
    ) -> list[Prediction]:
        texts = [window.text for window in chosen]
        outputs = extract(self.question.text, texts, kind, model, self._settings.models.runtime)
        return [
            Prediction(window, answerable, narrowing.joint(window, window.by_word(tokens)))
            for window, (answerable, tokens) in zip(chosen, outputs, strict=True)
        ]


def _spans(first: Prediction, second: Prediction | None) -> list[AnswerSpan]:
    """Give a window's best spans. Where two models read it, their probabilities are averaged."""
    window, pairs = first.window, (first.pairs + (second or first).pairs) / 2
    return [
        AnswerSpan(narrowing.completed(window, words), core, first, second)
        for words, core in narrowing.narrow(window, pairs)
    ]
