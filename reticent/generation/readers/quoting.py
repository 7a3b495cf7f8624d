"""The default reader. It writes nothing, and only points at words of the evidence."""

import json
from collections.abc import Sequence

from reticent.core.documents import Passage
from reticent.core.hashing import key
from reticent.generation.candidates import Candidate, Quote, Reader, Score
from reticent.generation.coefficients import fitted
from reticent.generation.confidence import probability
from reticent.generation.scoring import score
from reticent.generation.spans import AnswerSpan, finalists, skim, study


class QuotingReader(Reader):
    def models(self) -> list[str]:
        return [self.settings.reading.encoder, *self.settings.reading.span_models.values()]

    def weights(self) -> str:
        return key(json.dumps(fitted()))

    def read(
        self, question: str, evidence: Sequence[Passage], *, may_decline: bool = True
    ) -> list[Candidate]:
        """It never declines: its doubts go into the confidence."""
        spans = skim(question, evidence, self.settings)
        studied = [study(question, span, self.settings) for span in finalists(spans)]
        best = sorted(studied, key=probability, reverse=True)
        return [_candidate(span, score(span, span.answer, studied, spans, evidence)) for span in best]


def _candidate(span: AnswerSpan, score: Score) -> Candidate:
    text, answer, quote = span.passage.text, span.answer, span.quote
    quoted = Quote(text[quote.start : quote.end], span.place, quote.start)
    return Candidate(text[answer.start : answer.end], (quoted,), answer.start - quote.start, score=score)
