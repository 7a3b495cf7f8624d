"""The second step of the pipeline: answer from given evidence, or refuse."""

import math
from collections.abc import Sequence

from reticent.core.answers import Answer, Citation, Finding, Reason
from reticent.core.documents import Passage
from reticent.core.evidence import checked_question
from reticent.core.settings import Settings
from reticent.generation.candidates import Reader
from reticent.generation.gate import Grounded, ground
from reticent.generation.readers.lookup import load_reader
from reticent.generation.refusals import message
from reticent.models.reranker import load_reranker


class Answerer:
    def __init__(self, settings: Settings, reader: Reader | None = None) -> None:
        self._settings = settings
        self._reader = reader or load_reader(settings)

    def answer(
        self, question: str, passages: Sequence[Passage], threshold: float, *, may_decline: bool = True
    ) -> Answer:
        asked = checked_question(question)
        evidence = passages[: self._settings.reading.passages]

        def refusal(reason: Reason, finding: Finding | None = None) -> Answer:
            nearest = tuple(map(Citation.of, evidence[:3]))
            return Answer(
                question,
                "refused",
                reason=reason,
                message=message(reason),
                nearest=nearest,
                candidate=finding,
            )

        if not evidence:
            return refusal("no_evidence")
        candidates = self._reader.read(asked, evidence, may_decline=may_decline)
        if not candidates:
            return refusal("reader_declined")
        best = ground(candidates[0], evidence)
        if not isinstance(best, Grounded):
            return refusal("ungrounded")
        [score] = load_reranker(self._settings.models).score(asked, [best.citations[0].quote])
        confidence = 1 / (1 + math.exp(-score))
        finding = Finding(best.answer, best.start, best.end, confidence, best.citations, best.gloss)
        if confidence < threshold:
            return refusal("low_confidence", finding)
        return Answer(
            question,
            "answered",
            None,
            best.answer,
            best.start,
            best.end,
            confidence,
            citations=best.citations,
            gloss=best.gloss,
            candidate=finding,
        )
