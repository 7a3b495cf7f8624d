"""Reads the evidence, and finds the likeliest answer in each passage that deserves a close look."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from reticent.core.answers import MAX_QUOTED
from reticent.core.documents import Passage, Span
from reticent.core.settings import Settings
from reticent.generation import narrowing
from reticent.generation.coefficients import weighted
from reticent.generation.features import Asked, span_features
from reticent.generation.word_scores import WordScores, by_word, score_words
from reticent.models.reranker import load_reranker
from reticent.models.spans import extract
from reticent.text.language import detect, may_be_in
from reticent.text.quality import quality
from reticent.text.spans import enclosing
from reticent.text.views import readable, reading_view

_FINALISTS = 3
_LEAST_CHANCE = 0.08


@dataclass(frozen=True, slots=True)
class AnswerSpan:
    """The likeliest answer in one passage. Spans count in the passage's text."""

    place: int
    passage: Passage
    scores: WordScores
    answer: Span
    core: Span
    """The few words that are pointed at most."""
    features: Mapping[str, float]

    @property
    def quote(self) -> Span:
        return enclosing(self.passage.text, self.answer, MAX_QUOTED)

    @property
    def core_text(self) -> str:
        return readable(self.passage.text[self.core.start : self.core.end])


def skim(question: str, evidence: Sequence[Passage], settings: Settings) -> list[AnswerSpan]:
    """A span for each passage that holds any text, with its chance of being the one to answer from."""
    views = {place: view for place, p in enumerate(evidence) if (view := reading_view(p.text)).text.strip()}
    asked = Asked.of(question)
    spans = [
        _span(asked, place, evidence[place], scores, narrowing.POINTED)
        for place, scores in zip(views, score_words(question, list(views.values()), settings), strict=True)
    ]
    chances = softmax([weighted("choice", span.features) for span in spans]) if spans else []
    return [_with(span, chance=chance) for span, chance in zip(spans, chances, strict=True)]


def finalists(spans: list[AnswerSpan]) -> list[AnswerSpan]:
    best = sorted(spans, key=lambda span: -span.features["chance"])[:_FINALISTS]
    return best[:1] + [span for span in best[1:] if span.features["chance"] >= _LEAST_CHANCE]


def study(question: str, span: AnswerSpan, settings: Settings) -> AnswerSpan:
    """Narrows a span with its language's span model, if there is one, and scores its quote alone."""
    if model := _span_model(question, span.passage, settings):
        text = readable(span.passage.text)
        extraction = extract(question, text, model, settings.models.runtime)
        if extraction.ends:
            both = np.sqrt((by_word(text, extraction.ends, extraction.shares) + 1e-5) * span.scores.shares)
            scores = replace(span.scores, shares=both / both.sum())
            span = _with(
                _span(Asked.of(question), span.place, span.passage, scores, narrowing.EXTRACTED),
                chance=span.features["chance"],
                extracted=1,
                span_score=extraction.score,
                span_margin=np.clip(extraction.margin, -12, 12),
                readers_agree=both.sum(),
            )
    encoder = load_reranker(settings.models.model_copy(update={"reranker": settings.reading.encoder}))
    [relevance] = encoder.score(question, [readable(span.passage.text[slice(*span.quote)])])
    return _with(span, quote_relevance=relevance)


def _span_model(question: str, passage: Passage, settings: Settings) -> str | None:
    """The passage's, if it also serves the question's language."""
    models = settings.reading.span_models
    model = models.get(passage.language or detect(passage.text) or "")
    served = (language for language, other in models.items() if other == model)
    return model if any(may_be_in(question, language) for language in served) else None


def _span(
    asked: Asked, place: int, passage: Passage, scores: WordScores, price: narrowing.Price
) -> AnswerSpan:
    text, places = passage.text, scores.places
    words = narrowing.narrow(text, places, scores.shares, price)
    inside = np.zeros(len(places))
    inside[words] = scores.shares[words] + 1e-9
    answer = narrowing.printed(text, places, words)
    core = narrowing.printed(
        text, places, narrowing.narrow(text, places, inside / inside.sum(), narrowing.CORE)
    )
    features = {
        "relevance": scores.relevance,
        "strength": scores.strength,
        "rank": float(np.log1p(place)),
        "share": float(inside.sum()),
        "length": (answer.end - answer.start) / 100,
        "quality": quality(text),
    }
    features |= span_features(asked, passage, scores, inside / inside.sum())
    return AnswerSpan(place, passage, scores, answer, core, features)


def _with(span: AnswerSpan, **features: float) -> AnswerSpan:
    return replace(
        span, features={**span.features, **{name: float(value) for name, value in features.items()}}
    )
