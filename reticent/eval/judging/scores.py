"""What a judge's verdict makes of an answer, whether the run is new or is being rescored."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from reticent.eval.judging.judge import exact_match, f1, is_span
from reticent.eval.judging.own_judge import OwnJudge
from reticent.generation.answering import Reading
from reticent.generation.refusals import message
from reticent.records.answers import Answer
from reticent.text.prose.verdicts import Judgement, judge_prose


class Reply(NamedTuple):
    """A candidate in a stored case. `trial` holds the `arms` and `scores` of its repeat."""

    case: dict[str, Any]
    repeat: int
    trial: dict[str, Any]
    arm: str
    text: str
    verdict: str
    key: tuple[str, ...]
    """The same for the same reply to the same question, from the same document."""


def replies(cases: Sequence[dict[str, Any]]) -> Iterator[Reply]:
    for case in cases:
        for repeat, trial in enumerate([case, *case.get("repeats", ())], 1):
            for arm, row in trial["scores"].items():
                if found := trial["arms"][arm].get("candidate"):
                    key = case["id"], found["answer"], *(one["document"] for one in found["citations"][:1])
                    verdict = row.get("verdict") or ("right" if row["knows"] else "wrong")
                    yield Reply(case, repeat, trial, arm, found["answer"], verdict, key)


def judgement_of(answer: Answer, answers: Sequence[str], by_place: bool, own: OwnJudge | None) -> Judgement:
    """The default judge takes a span by its place, and is unsure if its words alone would be right."""
    assert answer.candidate
    if own:
        return Judgement(own(answer.question, answer.candidate.answer, answers))
    if by_place:
        return Judgement("right")
    by_words = judge_prose(answer.question, answer.candidate.answer, answers)
    return Judgement("wrong", by_words.verdict == "right") if is_span(answer.candidate) else by_words


def judged(
    reading: Reading,
    judgement: Judgement | None,
    answers: Sequence[str],
    threshold: float | None,
    answerable: bool,
) -> tuple[Answer, dict[str, Any]]:
    """The answer at the threshold, and the scores that depend on the judge. A refusal in words refuses."""
    verdict, unsure = judgement or (None, False)
    verdict = "wrong" if verdict == "right" and not answerable else verdict
    found = None if verdict == "refused" else reading.withheld.candidate
    declined = replace(reading.withheld, reason="reader_declined", message=message("reader_declined"))
    answer = declined if verdict == "refused" else reading.at(threshold)
    if found and not is_span(found):
        answer = replace(answer, start=None, end=None)
    if answer.status == "answered":
        outcome = "false_answer" if not answerable else str(verdict)
    else:
        outcome = "error" if answer.status == "error" else "refused" if answerable else "rightly_refused"
    row = {"outcome": outcome, "knows": verdict == "right", "confidence": found and found.confidence}
    said = answer.answer if answerable else None
    for suffix, tolerant in ("", False), ("_tolerant", True):
        row[f"exact_match{suffix}"] = None if said is None else exact_match(said, answers, tolerant=tolerant)
        row[f"f1{suffix}"] = None if said is None else f1(said, answers, tolerant=tolerant)
    return answer, row | {"verdict": verdict, "unsure": unsure}
