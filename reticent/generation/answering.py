"""The second step of the pipeline: answer from given evidence, or refuse."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reticent.generation.candidates import Reader
from reticent.generation.gate import Grounded, ground
from reticent.generation.quotes import nearest, possible
from reticent.generation.refusals import message
from reticent.generation.relative_dates import inferred_date
from reticent.query.preamble import focused
from reticent.query.requests import has_several_answers
from reticent.records.answers import Answer, Finding, Reason
from reticent.records.documents import Passage, Span
from reticent.records.evidence import checked_question
from reticent.runtime.errors import UsageError
from reticent.text.agreement import same_answer


@dataclass(frozen=True, slots=True)
class Reading:
    """What reading gave, before any threshold."""

    withheld: Answer
    """The refusal that it is if the candidate is held back, or an error."""
    proposed: str | None = None
    """The reader's first answer, before the gate."""
    ungrounded: bool = False
    """Whether the evidence lacks that answer."""
    further: tuple[Finding, ...] = ()
    """Other candidates from the same story, if the question has several answers."""
    names: tuple[str, ...] = ()

    def at(self, threshold: float | None) -> Answer:
        withheld, found = self.withheld, self.withheld.candidate
        if found and found.confidence is None and threshold is not None:
            raise UsageError(
                "A threshold needs a confidence, and a reply has none. Give one, or no threshold."
            )
        if found is None or (threshold is not None and found.confidence < threshold):
            return replace(withheld, agreeing=(), inferred_date=None)
        start, end = (found.start, found.end) if found.citations else (None, None)
        said = Answer(withheld.question, "answered", withheld.id, found.answer, start, end, found.confidence)
        further = tuple(one for one in self.further if one.confidence >= (threshold or 0))
        said = replace(said, agreeing=withheld.agreeing, read_as=withheld.read_as, further=further)
        said = replace(said, inferred_date=withheld.inferred_date)
        return replace(said, citations=found.citations, gloss=found.gloss, candidate=found)


def read(reader: Reader, question: str, evidence: Sequence[Passage], *, may_decline: bool = True) -> Reading:
    """The result depends on the question and the passages, and on nothing in the archive."""
    asked = focused(checked_question(question))
    if not any(passage.text.strip() for passage in evidence):
        return Reading(refusal(question, "no_evidence"))
    candidates = reader.read(asked, evidence, may_decline=may_decline)
    if not candidates:
        return Reading(refusal(question, "reader_declined", evidence))
    sources = reader.sources(evidence)
    for at, candidate in enumerate(candidates):
        if isinstance(best := ground(candidate, sources, asked), Grounded):
            score = candidate.score
            finding = _finding(best, score.confidence)
            withheld = replace(
                refusal(question, score.doubt),
                message=message(score.doubt, score.missing_names),
                missing_names=score.missing_names,
                nearest=score.nearest
                or nearest(evidence, [possible(sources[best.passage], _place(best, sources))]),
                agreeing=score.agreeing,
                candidate=finding,
                inferred_date=inferred_date(sources[best.passage], _place(best, sources)),
                read_as=asked if asked != checked_question(question) else None,
            )
            further = (
                _finding(found, other.score.confidence)
                for other in (candidates[at + 1 :] if has_several_answers(asked) else ())
                if isinstance(found := ground(other, sources), Grounded)
                and found.passage == best.passage
                and not same_answer(found.answer, best.answer)
            )
            return Reading(withheld, candidates[0].answer, at > 0, tuple(further), score.names)
    return Reading(refusal(question, "ungrounded", evidence), candidates[0].answer, ungrounded=True)


def _place(found: Grounded, sources: Sequence[Passage]) -> Span:
    """Where the answer stands in the text of its source."""
    start = sources[found.passage].start
    return Span(found.start - start, found.end - start)


def _finding(found: Grounded, confidence: float) -> Finding:
    return Finding(found.answer, found.start, found.end, confidence, found.citations, found.gloss)


def refusal(question: str, reason: Reason, evidence: Sequence[Passage] = ()) -> Answer:
    return Answer(question, "refused", reason=reason, message=message(reason), nearest=nearest(evidence))
