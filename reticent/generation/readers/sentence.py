"""The baseline's reader: the sentence that the cross-encoder scores highest."""

from collections.abc import Sequence

from scipy.special import expit

from reticent.generation.candidates import Candidate, Quote, Reader, Score
from reticent.models.reranker import load_reranker
from reticent.query.question import ParsedQuestion
from reticent.records.answers import MAX_QUOTED
from reticent.records.documents import Passage, Span
from reticent.text.sentences import sentences, tokens


class SentenceReader(Reader):
    """Answers with one whole sentence, and takes the cross-encoder's score as its confidence."""

    seconds = 0.1

    def weights(self) -> str:
        return "relevance"

    def read(
        self, question: ParsedQuestion, evidence: Sequence[Passage], *, may_decline: bool = True
    ) -> list[Candidate]:
        quotes = [
            Quote(passage.text[start:end], place, start)
            for place, passage in enumerate(evidence)
            for start, end in quotable_sentences(passage.text)
        ]
        scores = load_reranker(self.settings.models).score(question.text, [quote.text for quote in quotes])
        best = sorted(zip(quotes, scores, strict=True), key=lambda pair: -pair[1])[:1]
        return [Candidate(quote.text, (quote,), 0, score=Score(float(expit(logit)))) for quote, logit in best]


def quotable_sentences(text: str) -> list[Span]:
    """Split a text into sentences. One that is too long to quote is divided between words."""
    pieces: list[Span] = []
    for sentence in sentences(text):
        first = len(pieces)
        for word in tokens(text[sentence.start : sentence.end]):
            start, end = sentence.start + word.start, sentence.start + word.end
            if len(pieces) > first and end - pieces[-1].start <= MAX_QUOTED:
                pieces[-1] = Span(pieces[-1].start, end)
            else:
                pieces += [Span(at, min(at + MAX_QUOTED, end)) for at in range(start, end, MAX_QUOTED)]
    return pieces
