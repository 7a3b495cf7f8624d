"""The default reader. It writes nothing, and only points at words of the evidence."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from reticent.generation.answer_spans import AnswerSpan, Spans
from reticent.generation.candidates import Candidate, Quote, Reader, Score
from reticent.generation.confidence import Claim, confidence
from reticent.generation.matching import SURELY_A_NAME, Matches
from reticent.generation.quotes import nearest, possible
from reticent.generation.refusals import Observed, reason
from reticent.generation.signals import DAMAGE, is_unreadable, span_signals
from reticent.generation.stories import joined
from reticent.models.revisions import ADAPTERS, adapter_revision
from reticent.query.requests import has_several_answers
from reticent.records.answers import DENYING
from reticent.records.documents import Passage
from reticent.settings.fitted import fitted, profile_of


class QuotingReader(Reader):
    """Finds spans with small extractive models, and weighs what it observes of each into one confidence."""

    steps = ("confidence",)

    def models(self) -> list[str]:
        return [self.settings.reading.encoder, *self.settings.reading.span_models.values()]

    def weights(self) -> str:
        return profile_of(self.settings).identity(*self.steps) + "".join(map(adapter_revision, ADAPTERS))

    def sources(self, evidence: Sequence[Passage]) -> Sequence[Passage]:
        return joined(evidence)

    def read(
        self, question: str, evidence: Sequence[Passage], *, may_decline: bool = True
    ) -> list[Candidate]:
        """It never declines: its doubts go into the confidence."""
        read, profile = Spans(question, evidence, self.settings), fitted(self.settings, "confidence")
        found, legible_odds = {}, 0.0
        for span, signals in span_signals(read):
            found[claim(span, math.exp(profile.weighted("confidence", signals)))] = span
            legible_odds += math.exp(profile.weighted("confidence", signals | dict.fromkeys(DAMAGE, 0)))
        several = has_several_answers(question)
        candidates = [
            _candidate(span, _score(one, found, read, evidence, several, legible_odds))
            for one, span in found.items()
        ]
        ranked = sorted(
            zip(candidates, found, strict=True), key=lambda x: (-x[0].score.confidence, -x[1].odds)
        )
        return [candidate for candidate, _ in ranked]


def claim(span: AnswerSpan, odds: float) -> Claim:
    passage = span.story.passage
    return Claim(span.story.text(span.core), odds, passage.document, passage.language)


def _candidate(span: AnswerSpan, score: Score) -> Candidate:
    story, (start, end) = span.story.passage, span.answer
    quotes = tuple(Quote(one.quote, span.story.place, one.start - story.start) for one in span.citations)
    return Candidate(
        story.text[start:end], quotes, story.start + start - span.citations[0].start, score=score
    )


def _score(
    own: Claim,
    found: Mapping[Claim, AnswerSpan],
    read: Spans,
    evidence: Sequence[Passage],
    several: bool,
    legible_odds: float,
) -> Score:
    """Where a question has `several` answers, those of one story do not compete."""
    span, closest = found[own], read.closest
    claims = [one for one in found if one is own or not (several and found[one].story is span.story)]
    credible = [one for one in claims if one.is_credible_beside(own)]
    rivals = [one for one in credible if own.competes(one)]
    why = reason(
        Observed(
            confidence=legible_odds / (1 + legible_odds),
            topic=read.topic(closest),
            shared=max(one.share_held for one in read.stories),
            unreadable=is_unreadable(span.story, span.words),
            disputed=bool(rivals),
        )
    )
    score = Score(
        confidence(own, claims),
        why,
        agreeing=tuple(found[one].citations[0] for one in credible if own.agrees(one)),
        names=tuple(read.question.names),
    )
    if why in DENYING:
        by_topic = sorted(read.stories, key=read.topic, reverse=True)
        shown = nearest(evidence[rank] for one in by_topic for rank in one.story.hits)
        return replace(score, nearest=shown, missing_names=_lacking(closest))
    marked = [possible(found[one].story.passage, found[one].answer) for one in (own, *rivals)]
    return replace(score, nearest=nearest(evidence, marked), missing_names=_lacking(span.matches))


def _lacking(matches: Matches) -> tuple[str, ...]:
    """The names of which a story surely lacks the last word, as a surname or a place mostly stands there."""
    names = matches.question.names
    return tuple(name for name, rows in names.items() if matches.missing[rows[-1]] >= SURELY_A_NAME)
