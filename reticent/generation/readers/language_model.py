"""The readers `chat` and `local`: a language model proposes an answer with its quotes."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial

from reticent.generation.candidates import Candidate, Quote, Reader
from reticent.generation.gate import Grounded, ground
from reticent.generation.readers.budget import within_budget
from reticent.generation.readers.prompts import Prompt
from reticent.generation.readers.reply_parsing import parse
from reticent.generation.readers.stated_confidence import score
from reticent.generation.verbatim import align, tokens
from reticent.models.language_model import LanguageModel, load_language_model
from reticent.models.messages import PromptTooLong
from reticent.query.question import ParsedQuestion
from reticent.records.answers import MAX_QUOTED
from reticent.records.documents import Passage, Span
from reticent.settings import Settings
from reticent.settings.fitted import profile_of
from reticent.text.spans import enclosing
from reticent.text.terms import grams
from reticent.text.views import fold

_warn_once = cache(logging.getLogger(__name__).warning)


class LanguageModelReader(Reader):
    """Asks a language model once, and takes its own confidence. The default reader is not loaded.

    The evaluator's probes may put a `preface` before the prompt, or leave out its rules on `grounding`.
    """

    prompted = True
    steps = ("proposal",)
    seconds = 3

    def __init__(self, settings: Settings, *, preface: str = "", grounding: bool = True) -> None:
        super().__init__(settings)
        self.remote = not settings.chat_is_local
        self._preface, self._grounding = preface, grounding

    @cached_property
    def model(self) -> LanguageModel:
        return load_language_model(self.settings)

    def models(self) -> list[str]:
        return [] if self.remote else [self.settings.chat.local_model]

    def weights(self) -> str:
        return profile_of(self.settings).identity(*self.steps)

    def sources(self, evidence: Sequence[Passage]) -> Sequence[Passage]:
        return within_budget(evidence, self.settings.reading.budget)

    def read(
        self, question: ParsedQuestion, evidence: Sequence[Passage], *, may_decline: bool = True
    ) -> list[Candidate]:
        sources = self.sources(evidence)
        return [
            replace(one, score=score(question, found, one.stated, self.settings))
            if isinstance(found := ground(one, sources), Grounded)
            else one
            for one in self.propose(question.text, evidence, may_decline=may_decline)
        ]

    def propose(
        self, question: str, evidence: Sequence[Passage], *, may_decline: bool = True
    ) -> list[Candidate]:
        """Get the model's candidate, without a score. If its context is too small, send half the evidence."""
        try:
            return self._ask(question, self.sources(evidence), may_decline)
        except PromptTooLong:
            half = self.settings.reading.budget // 2
            if (fewer := within_budget(evidence, half)) == self.sources(evidence):
                raise
        proposed = self._ask(question, fewer, may_decline)
        _warn_once(
            f"The model's context is too small, so it reads {half:,} tokens and may miss answers. "
            "Give it a larger context, or lower reading.tokens."
        )
        # Its passages were numbered and cut otherwise than those that the gate looks in.
        return [replace(one, quotes=tuple(Quote(quote.text) for quote in one.quotes)) for one in proposed]

    def _ask(self, question: str, stories: Sequence[Passage], may_decline: bool) -> list[Candidate]:
        form = self.model.format if self._grounding else "short"
        prompt = Prompt(form, self._preface, self._grounding, self.settings.chat.gloss)
        parsed = partial(parse, format=prompt.format)
        messages = prompt.messages(question, stories, may_decline)
        reply = self.model.complete(messages, prompt.schema(may_decline), check=parsed)
        candidate = parsed(reply.text)
        if candidate is None:
            return []
        gloss = candidate.gloss if self.settings.chat.gloss else None
        if prompt.format == "short" or _quotes_only_its_answer(candidate):
            candidate = _with_quote(candidate, question, stories)
        return [replace(candidate, gloss=gloss)]


def _quotes_only_its_answer(candidate: Candidate) -> bool:
    return {fold(quote.text) for quote in candidate.quotes} == {fold(candidate.answer)}


def _with_quote(candidate: Candidate, question: str, evidence: Sequence[Passage]) -> Candidate:
    """Give a bare answer a quote: of the sentences that hold it, the one most like the question."""
    asked = set(grams(question))
    return max(
        _occurrences(candidate.answer, evidence),
        key=lambda placed: len(asked.intersection(grams(placed.quotes[0].text))),
        default=candidate,
    )


def _occurrences(answer: str, evidence: Sequence[Passage]) -> Iterator[Candidate]:
    """Give a candidate for each place where the answer stands, with its sentence as the quote."""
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
