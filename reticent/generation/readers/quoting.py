"""The default reader. It writes nothing, and only points at words of the evidence."""

import math
from collections.abc import Sequence

from reticent.generation.answer_spans import AnswerSpan, SpanFinder
from reticent.generation.candidates import Candidate, Quote, Reader, Score
from reticent.generation.confidence import Claim, weigh
from reticent.generation.quotes import nearest, possible
from reticent.generation.refusals import reason
from reticent.generation.signals import DAMAGE, is_unreadable, span_signals
from reticent.generation.story_text import joined
from reticent.models.revisions import ADAPTERS, adapter_revision
from reticent.query.question import ParsedQuestion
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
        self, question: ParsedQuestion, evidence: Sequence[Passage], *, may_decline: bool = True
    ) -> list[Candidate]:
        """Propose up to four spans. This reader never declines: its doubts go into the confidence."""
        finder, profile = SpanFinder(question, evidence, self.settings), fitted(self.settings, "confidence")
        spans, legible_odds = {}, 0.0
        for span, signals in span_signals(finder):
            odds, passage = math.exp(profile.weighted("confidence", signals)), span.story.passage
            spans[Claim(span.story.text(span.core), odds, passage.document, passage.language)] = span
            legible_odds += math.exp(profile.weighted("confidence", signals | dict.fromkeys(DAMAGE, 0)))
        scores = {claim: _score(claim, spans, finder, legible_odds) for claim in spans}
        ranked = sorted(spans, key=lambda claim: (-scores[claim].confidence, -claim.odds))
        return [_candidate(spans[claim], scores[claim]) for claim in ranked]


def _candidate(span: AnswerSpan, score: Score) -> Candidate:
    story, (start, end) = span.story.passage, span.answer
    quotes = tuple(Quote(one.quote, span.story.place, one.start - story.start) for one in span.citations)
    return Candidate(
        story.text[start:end], quotes, story.start + start - span.citations[0].start, score=score
    )


def _score(own: Claim, spans: dict[Claim, AnswerSpan], finder: SpanFinder, legible_odds: float) -> Score:
    """Give one claim its confidence, and choose what a refusal would say and show."""
    span, evidence, several = spans[own], finder.evidence, finder.question.has_several_answers
    # Where a question has several answers, those of one story do not compete.
    weighed = weigh(
        own, [one for one in spans if one is own or not (several and spans[one].story is span.story)]
    )
    why = reason(
        probability=legible_odds / (1 + legible_odds),
        fit=finder.fit(finder.closest),
        shared=max(one.share_found for one in finder.stories),
        unreadable=is_unreadable(span.story, span.words),
        conflicting=bool(weighed.conflicting),
    )
    if why in DENYING:
        by_fit = sorted(finder.stories, key=finder.fit, reverse=True)
        story, shown = finder.closest, nearest(evidence[rank] for one in by_fit for rank in one.story.hits)
    else:
        marked = [
            possible(spans[one].story.passage, spans[one].answer) for one in (own, *weighed.conflicting)
        ]
        story, shown = span.matches, nearest(evidence, marked)
    agreeing = tuple(spans[one].citations[0] for one in weighed.agreeing)
    return Score(weighed.confidence, why, shown, agreeing, story.missing_names, tuple(finder.terms.names))
