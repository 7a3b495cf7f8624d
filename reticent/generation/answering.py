"""The second step of the pipeline: answer from given evidence, or refuse."""

from collections.abc import Sequence

from scipy.special import expit

from reticent.core.answers import Answer, Citation, Finding, Reason
from reticent.core.documents import Passage
from reticent.core.evidence import checked_question
from reticent.core.settings import Settings
from reticent.generation.appraisal import Appraisal, appraise, nearest
from reticent.generation.candidates import Reader
from reticent.generation.gate import Grounded, ground
from reticent.generation.readers.lookup import load_reader
from reticent.generation.refusals import message
from reticent.models.reranker import load_reranker


class Answerer:
    """Its result depends on the question, the passages and the threshold, and on nothing in the archive."""

    def __init__(self, settings: Settings, reader: Reader | None = None) -> None:
        self._settings = settings
        self._reader = reader or load_reader(settings)

    def answer(
        self, question: str, passages: Sequence[Passage], threshold: float, *, may_decline: bool = True
    ) -> Answer:
        asked = checked_question(question)
        evidence = passages[: self._settings.reading.passages]
        if not any(passage.text.strip() for passage in evidence):
            return _refusal(question, "no_evidence", ())
        candidates = self._reader.read(asked, evidence, may_decline=may_decline)
        if not candidates:
            return _refusal(question, "reader_declined", nearest(evidence))
        gated = (ground(candidate, evidence) for candidate in candidates)
        best = next((found for found in gated if isinstance(found, Grounded)), None)
        if best is None:
            return _refusal(question, "ungrounded", nearest(evidence))
        appraisal = self._appraise(asked, evidence, best)
        finding = Finding(best.answer, best.start, best.end, appraisal.confidence, best.citations, best.gloss)
        if finding.confidence < threshold:
            return _refusal(question, appraisal.doubt, appraisal.nearest, finding)
        return Answer(
            question,
            "answered",
            answer=finding.answer,
            start=finding.start,
            end=finding.end,
            confidence=finding.confidence,
            citations=finding.citations,
            gloss=finding.gloss,
            agreeing=appraisal.agreeing,
            candidate=finding,
        )

    def _appraise(self, question: str, evidence: Sequence[Passage], found: Grounded) -> Appraisal:
        if self._settings.reading.reader != "sentence":
            return appraise(question, evidence, found, self._settings)
        [score] = load_reranker(self._settings.models).score(question, [found.citations[0].quote])
        return Appraisal(float(expit(score)), "low_confidence", nearest(evidence))


def _refusal(
    question: str, reason: Reason, shown: tuple[Citation, ...], candidate: Finding | None = None
) -> Answer:
    return Answer(
        question, "refused", reason=reason, message=message(reason), nearest=shown, candidate=candidate
    )
