"""The confidence in a language model's answer: its own, lowered only for what plain code can see."""

from collections.abc import Sequence
from functools import cached_property

import regex
from scipy.special import expit

from reticent.generation.candidates import Score
from reticent.generation.gate import Grounded
from reticent.generation.matching import Matches, QuestionWords
from reticent.generation.quotes import in_order
from reticent.generation.signals import is_unreadable, text_signals
from reticent.generation.stories import StoryText
from reticent.models.reranker import load_reranker
from reticent.records.documents import Passage, Span
from reticent.settings import Settings
from reticent.settings.fitted import fitted
from reticent.text.views import readable

_SIZE = regex.compile(r"(?i)(?<![\w.])(\d+(?:\.\d+)?)([mb])(?![^\W_])")
_IF_UNREADABLE = 0.2
"""On `train` questions, few such answers were legible."""
_CAPABLE = 3e9
"""Parameters. This is a cautious guess: no model between 0.4 billion and a capable one was measured."""


class Proposal:
    """A language model's answer that passed the gate, in its story."""

    def __init__(
        self, question: str, found: Grounded, sources: Sequence[Passage], settings: Settings
    ) -> None:
        self._question, self._found, self._settings = question, found, settings
        source = sources[found.passage]
        self._story = StoryText(found.passage, source)
        self._words = self._story.touching(Span(found.start - source.start, found.end - source.start))

    @cached_property
    def signals(self) -> dict[str, float]:
        """What can be observed of it with the models of search alone."""
        question = QuestionWords(self._question, {self._story.passage.language})
        matches = Matches(question, self._story)
        quoted = in_order(self._found.citations)
        [relevance] = load_reranker(self._settings.models).score(self._question, [readable(quoted)])
        return text_signals(matches, self._words) | {"quote_relevance": relevance}

    def score(self, stated: float | None) -> Score:
        """A model that states no confidence, or is too small to be believed, gets a fitted estimate."""
        if not self._words:
            return Score(0, "unreadable_evidence")
        confidence = 1.0 if stated is None else stated
        if stated is None or not is_believed(self._settings):
            estimate = expit(fitted(self._settings, "proposal").weighted("proposal", self.signals))
            confidence = min(confidence, float(estimate))
        if is_unreadable(self._story, self._words):
            return Score(min(confidence, _IF_UNREADABLE), "unreadable_evidence")
        return Score(confidence)


def is_believed(settings: Settings) -> bool:
    """Say whether a model's own confidence counts. Unless told, not if its name says that it is small."""
    if settings.chat.believed is not None:
        return settings.chat.believed
    sizes = [
        float(count) * (1e6 if unit in "mM" else 1e9)
        for count, unit in _SIZE.findall(settings.chat.model or "")
    ]
    return max(sizes, default=_CAPABLE) >= _CAPABLE
