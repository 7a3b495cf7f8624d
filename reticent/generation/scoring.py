"""What the evidence says of a grounded candidate, whichever reader proposed it."""

from collections.abc import Sequence
from dataclasses import replace

import regex
from rapidfuzz import fuzz

from reticent.core.answers import Citation, Reason
from reticent.core.documents import Passage, Span
from reticent.core.settings import Settings
from reticent.generation.candidates import Candidate, Score
from reticent.generation.confidence import agreement, probability
from reticent.generation.gate import Grounded, ground
from reticent.generation.spans import AnswerSpan, finalists, skim, study
from reticent.text.quality import is_garbled
from reticent.text.views import fold

# All set on `train` questions. The two factors bring any confidence below the default threshold.
_GARBLED, _DISPUTED = 0.7, 0.7
_CREDIBLE = 0.6
"""The confidence, on its own, from which another source counts as agreeing or disagreeing."""
_AS_APT = 1.5
"""A source disagrees only if its relevance is this near: a less relevant one tells of something else."""
_DAMAGED = 0.8
_NEAREST = 3
_NUMBER = regex.compile(r"\d+")


def scored(question: str, evidence: Sequence[Passage], candidate: Candidate, settings: Settings) -> Candidate:
    """With a score, for a reader that has none of its own."""
    if not isinstance(found := ground(candidate, evidence), Grounded):
        return candidate
    spans = skim(question, evidence, settings)
    cited = next((span for span in spans if span.place == found.passage), None)
    if cited is None:
        return replace(candidate, score=Score(0, "unreadable_evidence"))
    others = (span for span in finalists(spans) if span.passage.document != cited.passage.document)
    studied = [study(question, span, settings) for span in (cited, *others)]
    answer = Span(found.start - cited.passage.start, found.end - cited.passage.start)
    return replace(candidate, score=score(studied[0], answer, studied, spans, evidence))


def score(
    span: AnswerSpan,
    answer: Span,
    studied: Sequence[AnswerSpan],
    spans: Sequence[AnswerSpan],
    evidence: Sequence[Passage],
) -> Score:
    """The checks for damage, conflict and a false premise lower the confidence, and never reject."""
    confidence, passage = probability(span) * agreement(span, answer), span.passage
    others = [other for other in studied if other.passage.document != passage.document]
    credible = [other for other in others if probability(other, alone=True) >= _CREDIBLE]
    agreeing = tuple(_quoted(other) for other in credible if same_answer(span.core_text, other.core_text))
    rivals = [other for other in credible if _disputes(other, span)]
    shown = nearest([passage, *evidence])
    if _is_garbled(span):
        return Score(confidence * _GARBLED, "unreadable_evidence", shown, agreeing)
    if rivals and probability(span, alone=True) >= _CREDIBLE:
        both = tuple(map(_quoted, [span, *rivals]))
        return Score(confidence * _DISPUTED, "conflicting_evidence", both, agreeing)
    doubt = _doubt(span, spans, confidence)
    if doubt in ("no_evidence", "insufficient_evidence"):
        # The likeliest answer may stand in another story. People want the one that they asked about.
        shown = nearest([other.passage for other in sorted(spans, key=_on_topic, reverse=True)])
    return Score(confidence, doubt, shown, agreeing)


def nearest(evidence: Sequence[Passage]) -> tuple[Citation, ...]:
    return tuple(map(Citation.of, list(dict.fromkeys(evidence))[:_NEAREST]))


def same_answer(one: str, other: str) -> bool:
    """Whether the shorter stands in the longer, give or take OCR noise. Numbers match exactly."""
    a, b = (set(_NUMBER.findall(regex.sub(r"(?<=\d)[ ,.'’](?=\d{3})", "", text))) for text in (one, other))
    if a and b:
        return a <= b or b <= a
    return fuzz.partial_ratio(fold(one), fold(other)) >= 75


def _disputes(other: AnswerSpan, span: AnswerSpan) -> bool:
    # Words in two languages differ without disagreeing, and a garbled reading disputes nothing.
    numbers = _NUMBER.search(other.core_text) and _NUMBER.search(span.core_text)
    return (
        bool(numbers or other.passage.language == span.passage.language)
        and other.scores.relevance >= span.scores.relevance - _AS_APT
        and not _is_garbled(other)
        and not same_answer(span.core_text, other.core_text)
    )


def _is_garbled(span: AnswerSpan) -> bool:
    """Whether a name or a number among the words pointed at most has a shape that print does not."""
    shares = span.scores.shares * span.scores.touching(span.core)
    return any(
        share >= shares.max() / 2 and is_garbled(word) and any(c.isdigit() or c.isupper() for c in word)
        for word, share in zip(span.scores.words, shares, strict=True)
    )


def _doubt(span: AnswerSpan, spans: Sequence[AnswerSpan], confidence: float) -> Reason:
    if max(map(_on_topic, spans)) < 0 and confidence < 0.35:
        return "no_evidence"
    if span.features["quality"] < _DAMAGED:
        return "unreadable_evidence"
    return "insufficient_evidence" if confidence < 0.5 else "low_confidence"


def _on_topic(span: AnswerSpan) -> float:
    """Below zero for nine in ten `train` questions that are put to an archive on other topics."""
    return span.features["words_held"] + span.scores.relevance / 10


def _quoted(span: AnswerSpan) -> Citation:
    return Citation.of(span.passage, *span.quote)
