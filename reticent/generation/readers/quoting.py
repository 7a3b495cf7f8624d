"""The default reader. It writes nothing, and only points at words of the evidence."""

from collections.abc import Sequence

from reticent.core.documents import Passage
from reticent.core.fitted import profile_of
from reticent.generation.articles import joined
from reticent.generation.candidates import Candidate, Quote, Reader, Score
from reticent.generation.scoring import Scoring
from reticent.generation.spans import AnswerSpan
from reticent.models.revisions import adapter_revision, probe_revision


class QuotingReader(Reader):
    steps: tuple[str, ...] = ("choice", "confidence")

    def models(self) -> list[str]:
        return [self.settings.reading.encoder, *self.settings.reading.span_models.values()]

    def weights(self) -> str:
        return profile_of(self.settings).identity(*self.steps) + adapter_revision() + probe_revision()

    def sources(self, evidence: Sequence[Passage]) -> Sequence[Passage]:
        return joined(evidence)

    def read(
        self, question: str, evidence: Sequence[Passage], *, may_decline: bool = True
    ) -> list[Candidate]:
        """It never declines: its doubts go into the confidence."""
        scoring = Scoring(question, evidence, self.settings)
        return [candidate(span, scoring.score(span)) for span in scoring.finalists]


def candidate(span: AnswerSpan, score: Score) -> Candidate:
    text, (start, end) = span.article.passage.text, span.answer
    quotes = tuple(Quote(text[slice(*quote)], span.article.place, quote.start) for quote in span.quotes)
    return Candidate(text[start:end], quotes, start - span.quotes[0].start, score=score)
