"""The confidence in a language model's answer: the one it states, lowered only for what plain code sees."""

import regex
from scipy.special import expit

from reticent.generation.candidates import Score
from reticent.generation.gate import Grounded
from reticent.generation.matching import Matches, QuestionTerms
from reticent.generation.quotes import in_order
from reticent.generation.signals import is_unreadable, text_signals
from reticent.generation.story_text import StoryText
from reticent.models.reranker import load_reranker
from reticent.query.question import ParsedQuestion
from reticent.settings import Settings
from reticent.settings.fitted import fitted
from reticent.text.views import readable

_SIZE = regex.compile(r"(?i)(?<![\w.])(\d+(?:\.\d+)?)([mb])(?![^\W_])")
_IF_UNREADABLE = 0.2
"""The highest confidence of an answer with a garbled name or number. On `train`, few such were legible."""
_CAPABLE = 3e9
"""The parameters from which a model is believed. It is a cautious guess: none near it was measured."""


def score(question: ParsedQuestion, found: Grounded, stated: float | None, settings: Settings) -> Score:
    """Score an answer that passed the gate, given the confidence that the model `stated`.

    If it stated none, or is too small to be believed, an estimate from the evidence sets a ceiling.
    """
    story = StoryText(0, found.source)
    if not (words := story.touching(found.span)):
        return Score(0, "unreadable_evidence")
    confidence = 1.0 if stated is None else stated
    if stated is None or not is_believed(settings):
        signals = proposal_signals(question, found, settings)
        confidence = min(confidence, float(expit(fitted(settings, "proposal").weighted("proposal", signals))))
    if is_unreadable(story, words):
        return Score(min(confidence, _IF_UNREADABLE), "unreadable_evidence")
    return Score(confidence)


def proposal_signals(question: ParsedQuestion, found: Grounded, settings: Settings) -> dict[str, float]:
    """Give the signals of an answer that can be observed with no other models than those of search."""
    story = StoryText(0, found.source)
    matches = Matches(QuestionTerms(question, {found.source.language}), story)
    [relevance] = load_reranker(settings.models).score(question.text, [readable(in_order(found.citations))])
    return text_signals(matches, story.touching(found.span)) | {"quote_relevance": relevance}


def is_believed(settings: Settings) -> bool:
    """Say whether a model's own confidence counts. By default it does, unless its name gives a small size."""
    if settings.chat.believed is not None:
        return settings.chat.believed
    sizes = [
        float(count) * (1e6 if unit in "mM" else 1e9)
        for count, unit in _SIZE.findall(settings.chat.model or "")
    ]
    return max(sizes, default=_CAPABLE) >= _CAPABLE
