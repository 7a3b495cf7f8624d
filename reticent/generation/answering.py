"""The second step of the pipeline: answer from given evidence, or refuse."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reticent.core.answers import Answer, Finding, Reason
from reticent.core.documents import Passage
from reticent.core.errors import UsageError
from reticent.core.evidence import checked_question
from reticent.generation.candidates import Reader
from reticent.generation.gate import Grounded, ground
from reticent.generation.refusals import message
from reticent.generation.scoring import nearest
from reticent.text.preamble import focused
from reticent.text.relative_dates import inferred_date


@dataclass(frozen=True, slots=True)
class Reading:
    """What reading gave, before any threshold."""

    withheld: Answer
    """The refusal that it is if the candidate is held back, or an error."""
    proposed: str | None = None
    """The reader's first answer, before the gate."""
    ungrounded: bool = False
    """Whether the evidence lacks that answer."""

    def at(self, threshold: float | None) -> Answer:
        withheld, found = self.withheld, self.withheld.candidate
        if found and found.confidence is None and threshold is not None:
            raise UsageError(
                "A threshold needs a confidence, and a reply has none. Give one, or no threshold."
            )
        if found is None or (threshold is not None and found.confidence < threshold):
            return replace(withheld, agreeing=())
        start, end = (found.start, found.end) if found.citations else (None, None)
        said = Answer(withheld.question, "answered", withheld.id, found.answer, start, end, found.confidence)
        for cited in found.citations[:1]:
            said = replace(
                said, inferred_date=inferred_date(found.answer, cited.quote, cited.date, cited.language)
            )
        said = replace(said, agreeing=withheld.agreeing, read_as=withheld.read_as)
        return replace(said, citations=found.citations, gloss=found.gloss, candidate=found)


def read(reader: Reader, question: str, evidence: Sequence[Passage], *, may_decline: bool = True) -> Reading:
    """The result depends on the question and the passages, and on nothing in the archive."""
    asked = focused(checked_question(question))
    if not any(passage.text.strip() for passage in evidence):
        return Reading(refusal(question, "no_evidence"))
    candidates = reader.read(asked, evidence, may_decline=may_decline)
    if not candidates:
        return Reading(refusal(question, "reader_declined", evidence))
    for candidate in candidates:
        if isinstance(best := ground(candidate, reader.sources(evidence), asked), Grounded):
            score = candidate.score
            finding = Finding(best.answer, best.start, best.end, score.confidence, best.citations, best.gloss)
            withheld = replace(
                refusal(question, score.doubt),
                message=message(score.doubt, score.missing_names),
                missing_names=score.missing_names,
                nearest=score.nearest or nearest(evidence),
                agreeing=score.agreeing,
                candidate=finding,
                read_as=asked if asked != checked_question(question) else None,
            )
            return Reading(withheld, candidates[0].answer, candidate is not candidates[0])
    return Reading(refusal(question, "ungrounded", evidence), candidates[0].answer, ungrounded=True)


def refusal(question: str, reason: Reason, evidence: Sequence[Passage] = ()) -> Answer:
    return Answer(question, "refused", reason=reason, message=message(reason), nearest=nearest(evidence))
