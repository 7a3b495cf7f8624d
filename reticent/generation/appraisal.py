"""What the evidence says of a grounded candidate, whichever reader proposed it."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex
from rapidfuzz import fuzz

from reticent.core.answers import Citation, Reason
from reticent.core.documents import Passage, Span
from reticent.core.settings import Settings
from reticent.generation.confidence import agreement, probability
from reticent.generation.gate import Grounded
from reticent.generation.leads import Lead, finalists, skim, study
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


@dataclass(frozen=True, slots=True)
class Appraisal:
    confidence: float
    doubt: Reason
    """What to say if the confidence does not suffice."""
    nearest: tuple[Citation, ...]
    agreeing: tuple[Citation, ...] = ()


def appraise(question: str, evidence: Sequence[Passage], found: Grounded, settings: Settings) -> Appraisal:
    """The checks for damage, conflict and a false premise lower the confidence, and never reject."""
    leads = skim(question, evidence, settings)
    cited = next((lead for lead in leads if lead.place == found.passage), None)
    if cited is None:
        return Appraisal(0, "unreadable_evidence", nearest(evidence))
    lead, passage = study(question, cited, settings), cited.passage
    answer = Span(found.start - passage.start, found.end - passage.start)
    confidence = probability(lead) * agreement(lead, answer)
    others = [
        study(question, o, settings) for o in finalists(leads) if o.passage.document != passage.document
    ]
    credible = [other for other in others if probability(other, alone=True) >= _CREDIBLE]
    agreeing = tuple(_quoted(other) for other in credible if same_answer(lead.core_text, other.core_text))
    rivals = [other for other in credible if _disputes(other, lead)]
    shown = nearest([passage, *evidence])
    if _is_garbled(lead):
        return Appraisal(confidence * _GARBLED, "unreadable_evidence", shown, agreeing)
    if rivals and probability(lead, alone=True) >= _CREDIBLE:
        both = tuple(map(_quoted, [lead, *rivals]))
        return Appraisal(confidence * _DISPUTED, "conflicting_evidence", both, agreeing)
    doubt = _doubt(lead, leads, confidence)
    if doubt in ("no_evidence", "insufficient_evidence"):
        # The likeliest answer may stand in another story. People want the one that they asked about.
        shown = nearest([other.passage for other in sorted(leads, key=_on_topic, reverse=True)])
    return Appraisal(confidence, doubt, shown, agreeing)


def nearest(evidence: Sequence[Passage]) -> tuple[Citation, ...]:
    return tuple(map(Citation.of, list(dict.fromkeys(evidence))[:_NEAREST]))


def same_answer(one: str, other: str) -> bool:
    """Whether the shorter stands in the longer, give or take OCR noise. Numbers match exactly."""
    a, b = (set(_NUMBER.findall(regex.sub(r"(?<=\d)[ ,.'’](?=\d{3})", "", text))) for text in (one, other))
    if a and b:
        return a <= b or b <= a
    return fuzz.partial_ratio(fold(one), fold(other)) >= 75


def _disputes(other: Lead, lead: Lead) -> bool:
    # Words in two languages differ without disagreeing, and a garbled reading disputes nothing.
    numbers = _NUMBER.search(other.core_text) and _NUMBER.search(lead.core_text)
    return (
        bool(numbers or other.passage.language == lead.passage.language)
        and other.pointing.relevance >= lead.pointing.relevance - _AS_APT
        and not _is_garbled(other)
        and not same_answer(lead.core_text, other.core_text)
    )


def _is_garbled(lead: Lead) -> bool:
    """Whether a name or a number among the words pointed at most has a shape that print does not."""
    shares = lead.pointing.shares * lead.pointing.touching(lead.core)
    return any(
        share >= shares.max() / 2 and is_garbled(word) and any(c.isdigit() or c.isupper() for c in word)
        for word, share in zip(lead.pointing.words, shares, strict=True)
    )


def _doubt(lead: Lead, leads: Sequence[Lead], confidence: float) -> Reason:
    if max(map(_on_topic, leads)) < 0 and confidence < 0.35:
        return "no_evidence"
    if lead.signals["quality"] < _DAMAGED:
        return "unreadable_evidence"
    return "insufficient_evidence" if confidence < 0.5 else "low_confidence"


def _on_topic(lead: Lead) -> float:
    """Below zero for nine in ten `train` questions that are put to an archive on other topics."""
    return lead.signals["words_held"] + lead.pointing.relevance / 10


def _quoted(lead: Lead) -> Citation:
    return Citation.of(lead.passage, *lead.quote)
