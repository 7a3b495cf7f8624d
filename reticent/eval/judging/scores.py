"""Turns a trial into its delivered answer and its scores, in a new run and in one that is rescored."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from reticent.corpora.questions import Question
from reticent.eval.arms.pipeline import Trial
from reticent.eval.judging.judge import Judge, exact_match, f1, is_span
from reticent.eval.judging.own_judge import OwnJudge
from reticent.generation.answering import Reading
from reticent.generation.refusals import message
from reticent.records.answers import DENYING, Answer
from reticent.text.prose.verdicts import Judgement, judge_prose

Case = dict[str, Any]
"""A row of `cases.jsonl`: one question, with each arm's answer under `arms` and its `scores`."""
OUTCOMES = ("right", "wrong", "refused", "rightly_refused", "false_answer", "error")
ANSWERED = ("right", "wrong", "false_answer")


class JudgedReply(NamedTuple):
    """A candidate in a case. `trial` is the part of the case that holds its repeat's `arms` and `scores`."""

    case: Case
    repeat: int
    trial: dict[str, Any]
    arm: str
    text: str
    key: tuple[str, ...]
    """Equal for the same reply to the same question from the same document, in whichever arm."""

    @property
    def scores(self) -> dict[str, Any]:
        return self.trial["scores"][self.arm]


def judged_replies(cases: Sequence[Case]) -> Iterator[JudgedReply]:
    """Yield the candidate of every arm in every repeat of these cases."""
    for case in cases:
        for repeat, trial in enumerate([case, *case["repeats"]], 1):
            for arm, answer in trial["arms"].items():
                if found := answer.get("candidate"):
                    key = case["id"], found["answer"], *(one["document"] for one in found["citations"][:1])
                    yield JudgedReply(case, repeat, trial, arm, found["answer"], key)


def score_trial(
    judge: Judge, question: Question, trial: Trial, threshold: float | None, own: OwnJudge | None = None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Judge a trial. Return its answer at the threshold, as JSON, and its scores.

    Evaluations, sweeps, probes and calibrations all score with this. `own` is a user's judge, if any.
    """
    withheld, shown = trial.reading.withheld, trial.shown
    found = withheld.candidate
    by_place = found is not None and is_span(found) and judge.is_right(question, found)
    judgement = judgement_of(withheld, question.answers, by_place, own) if found else None
    answer, row = apply_verdict(trial.reading, judgement, question.answers, threshold, question.answerable)
    hit = any(judge.is_hit(question, part) for part in shown or ())
    row |= {
        "by_place": by_place,
        "ungrounded": trial.reading.ungrounded,
        "hit": hit or (None if shown is None or trial.details.get("unplaced") else False),
        "shown": [list(part) for part in shown or ()],
        **trial.details,
    }
    if withheld.reason:
        near = [judge.is_hit(question, passage) for passage in answer.nearest]
        row |= {"denied_though_shown": answer.reason in DENYING and any(near), "shown_first": any(near[:1])}
    return replace(answer, id=question.id).to_json(candidate=True), row


def judgement_of(answer: Answer, answers: Sequence[str], by_place: bool, own: OwnJudge | None) -> Judgement:
    """Judge an answer's candidate, with the user's `own` judge if there is one.

    `by_place` says whether it is a span that `Judge` found right. Any other span is wrong, but the verdict is
    marked as unsure if its words alone would be right.
    """
    assert answer.candidate
    if own:
        return Judgement(own(answer.question, answer.candidate.answer, answers))
    if by_place:
        return Judgement("right")
    by_words = judge_prose(answer.question, answer.candidate.answer, answers)
    return Judgement("wrong", by_words.verdict == "right") if is_span(answer.candidate) else by_words


def apply_verdict(
    reading: Reading,
    judgement: Judgement | None,
    answers: Sequence[str],
    threshold: float | None,
    answerable: bool,
) -> tuple[Answer, dict[str, Any]]:
    """Return the answer at the threshold, and the scores that depend on the verdict.

    A candidate that was judged to be a refusal in words becomes a refusal.
    """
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
