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
from reticent.generation.pointing import Pointing, by_word, point
from reticent.generation.support import Asked, support
from reticent.models.reranker import load_reranker
from reticent.models.spans import extract
from reticent.text.language import detect, may_be_in
from reticent.text.quality import quality
from reticent.text.spans import enclosing
from reticent.text.views import readable, reading_view

_FINALISTS = 3
_LEAST_CHANCE = 0.08


@dataclass(frozen=True, slots=True)
class Lead:
    """The likeliest answer in one passage. Spans count in the passage's text."""

    place: int
    passage: Passage
    pointing: Pointing
    answer: Span
    core: Span
    """The few words that are pointed at most."""
    signals: Mapping[str, float]

    @property
    def quote(self) -> Span:
        return enclosing(self.passage.text, self.answer, MAX_QUOTED)

    @property
    def core_text(self) -> str:
        return readable(self.passage.text[self.core.start : self.core.end])


def skim(question: str, evidence: Sequence[Passage], settings: Settings) -> list[Lead]:
    """A lead for each passage that holds any text, with its chance of being the one to answer from."""
    views = {place: view for place, p in enumerate(evidence) if (view := reading_view(p.text)).text.strip()}
    asked = Asked.of(question)
    leads = [
        _lead(asked, place, evidence[place], pointing, narrowing.POINTED)
        for place, pointing in zip(views, point(question, list(views.values()), settings), strict=True)
    ]
    chances = softmax([weighted("choice", lead.signals) for lead in leads]) if leads else []
    return [_with(lead, chance=chance) for lead, chance in zip(leads, chances, strict=True)]


def finalists(leads: list[Lead]) -> list[Lead]:
    best = sorted(leads, key=lambda lead: -lead.signals["chance"])[:_FINALISTS]
    return best[:1] + [lead for lead in best[1:] if lead.signals["chance"] >= _LEAST_CHANCE]


def study(question: str, lead: Lead, settings: Settings) -> Lead:
    """Narrows a lead with its language's span model, if there is one, and scores its quote alone."""
    if model := _span_model(question, lead.passage, settings):
        text = readable(lead.passage.text)
        extraction = extract(question, text, model, settings.models.runtime)
        if extraction.ends:
            both = np.sqrt((by_word(text, extraction.ends, extraction.shares) + 1e-5) * lead.pointing.shares)
            pointing = replace(lead.pointing, shares=both / both.sum())
            lead = _with(
                _lead(Asked.of(question), lead.place, lead.passage, pointing, narrowing.EXTRACTED),
                chance=lead.signals["chance"],
                extracted=1,
                span_score=extraction.score,
                span_margin=np.clip(extraction.margin, -12, 12),
                readers_agree=both.sum(),
            )
    encoder = load_reranker(settings.models.model_copy(update={"reranker": settings.reading.encoder}))
    [relevance] = encoder.score(question, [readable(lead.passage.text[slice(*lead.quote)])])
    return _with(lead, quote_relevance=relevance)


def _span_model(question: str, passage: Passage, settings: Settings) -> str | None:
    """The passage's, if it also serves the question's language."""
    models = settings.reading.span_models
    model = models.get(passage.language or detect(passage.text) or "")
    served = (language for language, other in models.items() if other == model)
    return model if any(may_be_in(question, language) for language in served) else None


def _lead(asked: Asked, place: int, passage: Passage, pointing: Pointing, price: narrowing.Price) -> Lead:
    text, places = passage.text, pointing.places
    words = narrowing.narrow(text, places, pointing.shares, price)
    inside = np.zeros(len(places))
    inside[words] = pointing.shares[words] + 1e-9
    answer = narrowing.printed(text, places, words)
    core = narrowing.printed(
        text, places, narrowing.narrow(text, places, inside / inside.sum(), narrowing.CORE)
    )
    signals = {
        "relevance": pointing.relevance,
        "strength": pointing.strength,
        "rank": float(np.log1p(place)),
        "share": float(inside.sum()),
        "length": (answer.end - answer.start) / 100,
        "quality": quality(text),
    }
    signals |= support(asked, passage, pointing, inside / inside.sum())
    return Lead(place, passage, pointing, answer, core, signals)


def _with(lead: Lead, **signals: float) -> Lead:
    return replace(lead, signals={**lead.signals, **{name: float(value) for name, value in signals.items()}})
