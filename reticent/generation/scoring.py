"""What the evidence says of a grounded candidate, whichever reader proposed it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from reticent.core.answers import Reason
from reticent.core.citations import Citation
from reticent.core.documents import Passage, Span
from reticent.core.fitted import fitted
from reticent.core.settings import Settings
from reticent.generation.asked import NAME, Asked, Matches
from reticent.generation.candidates import Score
from reticent.generation.features import soundness, words_held
from reticent.generation.gate import Grounded
from reticent.generation.spans import AnswerSpan, Spans
from reticent.text.agreement import NUMBER, same_answer
from reticent.text.quality import is_garbled
from reticent.text.requests import has_several_answers

# All set on `train` questions. Each factor brings any confidence below the default threshold.
_MISNAMED, _GARBLED, _DISPUTED = 0.7, 0.74, 0.74
_SURELY_A_NAME = 0.75
_CREDIBLE = 0.6
"""The confidence, on its own, from which another source counts as agreeing or disagreeing."""
_AS_APT = 1.5
"""A source disagrees only if its relevance is this near: a less relevant one tells of something else."""
_UNSOUND, _DAMAGED = 0.4, 0.7
_HOPELESS = 0.2
_NEAREST = 3


class Scoring:
    def __init__(
        self, question: str, evidence: Sequence[Passage], settings: Settings, *, thorough: bool = False
    ) -> None:
        self._evidence, self._settings, self._several = evidence, settings, has_several_answers(question)
        self.spans = Spans(question, evidence, settings, thorough=thorough or self._several)
        self.finalists = sorted(self.spans.finalists(), key=self._probability, reverse=True)

    def proposed(self, found: Grounded) -> AnswerSpan | None:
        """Another reader's answer as a span, unless it has no word."""
        article = next(
            (m.article for m in self.spans.matches.values() if found.passage in m.article.hits), None
        )
        start = article.passage.start if article else 0
        words = article and article.touching(Span(found.start - start, found.end - start))
        return self.spans.study(self.spans.span(article, words, words)) if article and words else None

    def score(self, span: AnswerSpan, step: str = "confidence") -> Score:
        score, asked = self._checked(span, step), span.matches.asked
        alone = (
            self._probability(span, step, alone=True)
            * score.confidence
            / max(self._probability(span, step), 1e-9)
        )
        return replace(score, alone=alone, names=_phrases(asked, asked.named))

    def _checked(self, span: AnswerSpan, step: str) -> Score:
        """The checks for a missing name, damage and conflict lower the confidence, and never reject."""
        confidence, document = self._probability(span, step), span.article.passage.document
        others = [other for other in self.finalists if other.article.passage.document != document]
        credible = [other for other in others if self._probability(other, alone=True) >= _CREDIBLE]
        agreeing = tuple(_quoted(other) for other in credible if same_answer(_core(span), _core(other)))
        rivals = [other for other in credible if _disputes(other, span) and not self._several]
        # The likeliest answer may stand in another story. People want the one that they asked about.
        topics = sorted(self.spans.matches.values(), key=self._on_topic, reverse=True)
        by_topic = nearest([self._evidence[rank] for matches in topics for rank in matches.article.hits])
        has_topic = self._on_topic(topics[0]) >= 0 or any(len(matches.mentions) for matches in topics[:1])
        doubt: Reason = "insufficient_evidence" if has_topic else "no_evidence"
        if span.matches.missing.max(initial=0) >= _SURELY_A_NAME:
            # A name that the story lacks is named. One that only this answer's source lacks is not.
            lacking = _phrases(topics[0].asked, topics[0].missing)
            return Score(confidence * _MISNAMED, doubt, by_topic, missing_names=lacking)
        if span.features.get("before_item"):
            return Score(confidence * _MISNAMED, doubt, by_topic)
        if confidence < _HOPELESS and (not has_topic or span.features["nothing_held"] == 1):
            return Score(confidence, "no_evidence", by_topic)
        shown = (_quoted(span), *by_topic)[:_NEAREST] if span.features["outside_hits"] else self._around(span)
        if _is_garbled(span):
            return Score(confidence * _GARBLED, "unreadable_evidence", shown, agreeing)
        if rivals and self._probability(span, step, alone=True) >= _CREDIBLE:
            both = tuple(map(_quoted, [span, *rivals]))
            return Score(confidence * _DISPUTED, "conflicting_evidence", both, agreeing)
        if span.features["soundness_around"] < _DAMAGED:
            return Score(confidence, "unreadable_evidence", shown, agreeing)
        if confidence < 0.5:
            return Score(confidence, "insufficient_evidence", by_topic, agreeing)
        return Score(confidence, "low_confidence", shown, agreeing)

    def _probability(self, span: AnswerSpan, step: str = "confidence", *, alone: bool = False) -> float:
        """If `alone`, as though there were no other source."""
        features = {**span.features} | ({"rank": 0, "chance": 1, "relevance_behind": 0} if alone else {})
        return float(expit(fitted(self._settings, step).weighted(step, features)))

    def _on_topic(self, matches: Matches) -> float:
        """Below zero for most questions that are put to an archive on other topics."""
        return (
            words_held(matches) + max(self.spans.relevance[rank] for rank in matches.article.hits) / 10 - 0.1
        )

    def _around(self, span: AnswerSpan) -> tuple[Citation, ...]:
        own = [self._evidence[rank] for rank, hit in span.article.hits.items() if span.core.start in hit]
        return nearest([*own[:1], *self._evidence])


def nearest(evidence: Sequence[Passage]) -> tuple[Citation, ...]:
    return tuple(map(Citation.of, list(dict.fromkeys(evidence))[:_NEAREST]))


def _disputes(other: AnswerSpan, span: AnswerSpan) -> bool:
    # Words in two languages differ without disagreeing, and a garbled reading disputes nothing.
    numbers = NUMBER.search(_core(other)) and NUMBER.search(_core(span))
    return (
        bool(numbers or other.article.passage.language == span.article.passage.language)
        and other.features["relevance"] >= span.features["relevance"] - _AS_APT
        and not _is_garbled(other)
        and not same_answer(_core(span), _core(other))
    )


def _is_garbled(span: AnswerSpan) -> bool:
    """Whether a third of its words seem misread, or many are names or numbers of impossible shapes."""
    words = [span.article.words[at] for at in span.core]
    broken = [word for word in words if is_garbled(word) and any(c.isdigit() or c.isupper() for c in word)]
    doubted = sum(soundness(span.article, range(at, at + 1)) < _UNSOUND for at in span.core)
    return len(broken) > len(words) / 5 or doubted >= min(max(len(words) / 3, 2), len(words))


def _phrases(asked: Asked, chances: np.ndarray) -> tuple[str, ...]:
    """The likely names, as typed. Neighbours stay together."""
    rows = np.flatnonzero(chances >= NAME)
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    return tuple(dict.fromkeys(" ".join(asked.typed[at] for at in run) for run in runs if len(run)))


def _core(span: AnswerSpan) -> str:
    return span.article.text(span.core)


def _quoted(span: AnswerSpan) -> Citation:
    return Citation.of(span.article.passage, *span.quotes[0])
