"""The second step of the pipeline: answer from given evidence, or refuse."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reticent.generation.candidates import Reader
from reticent.generation.disputed_answers import with_disputes
from reticent.generation.gate import Grounded, ground
from reticent.generation.quotes import nearest, possible
from reticent.generation.refusals import message
from reticent.generation.relative_dates import inferred_date
from reticent.query.question import parse_question
from reticent.records.answers import Answer, Finding, Reason
from reticent.records.documents import Passage
from reticent.runtime.errors import UsageError
from reticent.text.agreement import same_answer


@dataclass(frozen=True, slots=True)
class Reading:
    """The result of reading the evidence, before a threshold decides whether to answer."""

    withheld: Answer
    """The refusal to give if the candidate is held back or there is none. It may also be an error."""
    proposed: str | None = None
    """The reader's first answer, before the gate."""
    ungrounded: bool = False
    """Whether the gate rejected that answer."""
    further: tuple[Finding, ...] = ()
    """Other candidates from the same story, if the question has several answers."""
    names: tuple[str, ...] = ()
    """The names that the reader saw in the question."""

    def at(self, threshold: float | None) -> Answer:
        """Give the answer if its confidence reaches `threshold`, or if that is None. Otherwise refuse."""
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
    """Have the reader propose answers, and keep the first that passes the gate.

    The result depends on the question and the passages, and on nothing else in the archive.
    """
    asked = parse_question(question)
    if not any(passage.text.strip() for passage in evidence):
        return Reading(refusal(question, "no_evidence"))
    if not (candidates := reader.read(asked, evidence, may_decline=may_decline)):
        return Reading(refusal(question, "reader_declined", evidence))
    sources = reader.sources(evidence)
    passed = (
        (candidate, found, with_disputes(candidate.score, found.disputes))
        for candidate in candidates
        if isinstance(found := ground(candidate, sources, asked.text), Grounded)
    )
    if not (first := next(passed, None)):
        return Reading(refusal(question, "ungrounded", evidence), candidates[0].answer, ungrounded=True)
    candidate, best, score = first
    withheld = replace(
        refusal(question, score.doubt),
        message=message(score.doubt, score.missing_names, best.disputes),
        missing_names=score.missing_names,
        nearest=score.nearest or nearest(evidence, [possible(best.source, best.span)]),
        agreeing=score.agreeing,
        candidate=best.finding(score.confidence),
        inferred_date=inferred_date(best.source, best.span),
        read_as=asked.text if asked.shortened else None,
    )
    further = tuple(
        found.finding(other.confidence)
        for _, found, other in (passed if asked.has_several_answers else ())
        if found.source is best.source and not same_answer(found.answer, best.answer)
    )
    return Reading(withheld, candidates[0].answer, candidate is not candidates[0], further, score.names)


def refusal(question: str, reason: Reason, evidence: Sequence[Passage] = ()) -> Answer:
    """Make a refusal with the usual message for its reason, which shows the first passages of `evidence`."""
    return Answer(question, "refused", reason=reason, message=message(reason), nearest=nearest(evidence))
