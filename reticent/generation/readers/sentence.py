"""The baseline's reader: the sentence that the cross-encoder scores highest."""

from collections.abc import Sequence

from reticent.core.documents import Passage
from reticent.core.settings import Settings
from reticent.generation.candidates import Candidate, Quote
from reticent.generation.quotes import quotable_sentences
from reticent.models.reranker import load_reranker


class SentenceReader:
    def __init__(self, settings: Settings) -> None:
        self._reranker = load_reranker(settings.models)

    def read(
        self, question: str, evidence: Sequence[Passage], *, may_decline: bool = True
    ) -> list[Candidate]:
        quotes = [
            Quote(passage.text[start:end], place, start)
            for place, passage in enumerate(evidence)
            for start, end in quotable_sentences(passage.text)
        ]
        scores = self._reranker.score(question, [quote.text for quote in quotes])
        best = sorted(zip(quotes, scores, strict=True), key=lambda pair: -pair[1])[:1]
        return [Candidate(quote.text, (quote,), 0) for quote, _ in best]
