"""The readers `chat` and `local`: a language model proposes an answer with its quotes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from reticent.core.answers import MAX_QUOTED
from reticent.core.documents import Passage, Span
from reticent.core.settings import Settings
from reticent.generation.candidates import Candidate, Quote, Score
from reticent.generation.gate import Grounded, ground
from reticent.generation.readers.prompts import Prompt
from reticent.generation.readers.proposals import parse
from reticent.generation.readers.quoting import QuotingReader
from reticent.generation.scoring import Scoring
from reticent.generation.verbatim import align, tokens
from reticent.models.language_model import LanguageModel, load_language_model
from reticent.text.spans import enclosing
from reticent.text.terms import grams
from reticent.text.views import fold


class LanguageModelReader(QuotingReader):
    """Its confidence has weights of its own, on what the quoting reader observes about its answer."""

    prompted = True
    steps = ("choice", "confidence", "proposal")
    seconds = 3

    def __init__(self, settings: Settings, *, preface: str = "", grounding: bool = True) -> None:
        super().__init__(settings)
        self.remote = not settings.chat_is_local
        self._preface, self._grounding = preface, grounding

    @cached_property
    def model(self) -> LanguageModel:
        return load_language_model(self.settings)

    def models(self) -> list[str]:
        return [*([] if self.remote else [self.settings.chat.local_model]), *super().models()]

    def read(
        self, question: str, evidence: Sequence[Passage], *, may_decline: bool = True
    ) -> list[Candidate]:
        proposed = self.propose(question, evidence, may_decline=may_decline)
        return [replace(one, score=self._score(question, evidence, one)) for one in proposed]

    def _score(self, question: str, evidence: Sequence[Passage], candidate: Candidate) -> Score:
        if not isinstance(found := ground(candidate, evidence), Grounded):
            return candidate.score
        scoring = Scoring(question, evidence, self.settings, thorough=True)
        span = scoring.proposed(found)
        return scoring.score(span, "proposal") if span else Score(0, "unreadable_evidence")

    def sources(self, evidence: Sequence[Passage]) -> Sequence[Passage]:
        return evidence

    def propose(
        self, question: str, evidence: Sequence[Passage], *, may_decline: bool = True
    ) -> list[Candidate]:
        form = self.model.format if self._grounding else "short"
        prompt = Prompt(form, self._preface, self._grounding, self.settings.chat.gloss)
        parsed = partial(parse, format=prompt.format)
        messages = prompt.messages(question, evidence, may_decline)
        reply = self.model.complete(messages, prompt.schema(may_decline), check=parsed)
        candidate = parsed(reply.text)
        if candidate is None:
            return []
        gloss = candidate.gloss if self.settings.chat.gloss else None
        if prompt.format == "short" or _quotes_only_its_answer(candidate):
            candidate = _with_quote(candidate, question, evidence)
        return [replace(candidate, gloss=gloss)]


def _quotes_only_its_answer(candidate: Candidate) -> bool:
    return {fold(quote.text) for quote in candidate.quotes} == {fold(candidate.answer)}


def _with_quote(candidate: Candidate, question: str, evidence: Sequence[Passage]) -> Candidate:
    """Of the sentences that hold a bare answer, the one most like the question, if there is any."""
    asked = set(grams(question))
    return max(
        _occurrences(candidate.answer, evidence),
        key=lambda placed: len(asked.intersection(grams(placed.quotes[0].text))),
        default=candidate,
    )


def _occurrences(answer: str, evidence: Sequence[Passage]) -> Iterator[Candidate]:
    wanted = tokens(answer)
    for place, passage in enumerate(evidence):
        text, rest = passage.text, tokens(passage.text)
        while spans := align(wanted, rest, respell=False):
            span = Span(spans[0].start, spans[-1].end)
            start, end = enclosing(text, span, MAX_QUOTED)
            yield Candidate(
                text[span.start : span.end], (Quote(text[start:end], place, start),), span.start - start
            )
            rest = [token for token in rest if token.span.start >= span.end]
