"""Scores what the arms answered, and names the cause of a failure: one row of `cases.jsonl` a question."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from reticent.core.answers import DENYING, Answer, Finding
from reticent.core.documents import Document, Passage
from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus
from reticent.eval.arms.clean_archive import Aligned
from reticent.eval.arms.pipeline import Trial
from reticent.eval.arms.table import ARMS, NEED_NO_TWIN
from reticent.eval.arms.twins import Twins, passage_of
from reticent.eval.causes import Diagnosis, Observation, diagnose
from reticent.eval.inventions import invented
from reticent.eval.judges import OwnJudge
from reticent.eval.scoring import Judge, exact_match, f1, holds, is_span
from reticent.eval.systems.system import System
from reticent.generation.answering import Reading
from reticent.generation.refusals import message
from reticent.text.prose.verdicts import Judgement, judge_prose

Case = dict[str, Any]
OUTCOMES = ("right", "wrong", "refused", "rightly_refused", "false_answer", "error")
ANSWERED = ("right", "wrong", "false_answer")


class Scorer:
    def __init__(
        self, corpus: Corpus, aligned: Mapping[str, Aligned], system: System, own: OwnJudge | None = None
    ) -> None:
        self._corpus, self._aligned, self._system, self._own = corpus, aligned, system, own
        twin = {id: corpus.clean.get(id, document) for id, document in corpus.ocr.items()}
        self.judges = {text: Judge.of(corpus, text) for text in ("ocr", "clean", *corpus.corrected)}
        self.on_ocr = self.judges["ocr"]
        self._twins = Twins(corpus.ocr.get, twin.get, system.settings)
        self._damaged = {id for id, one in twin.items() if one.text.split() != corpus.ocr[id].text.split()}

    def case(
        self,
        question: Question,
        trials: Mapping[str, Trial],
        threshold: float | None,
        *repeats: Mapping[str, Trial],
    ) -> Case:
        documents = [gold.document for gold in question.evidence] or [question.document or question.group]
        twinned = all(document in self._aligned for document in documents)
        first, *others = (self._scored(question, one, threshold, documents) for one in (trials, *repeats))
        shown = [trials[arm].shown for arm in ("ocr", "clean") if arm in trials]
        read = {part.document for parts in shown for part in parts or ()}.union(documents)
        case = dict.fromkeys(("id", "outcome", "cause", "stage")) | described(question)
        case |= {
            "twinned": twinned,
            "missing": not any(document in self._corpus.ocr for document in documents),
            "damaged": bool(self._damaged if None in shown else self._damaged & read),
            "error_rate": self._aligned[documents[0]].error_rate if twinned else None,
            "legible": self.on_ocr.legible(question) if question.answerable else None,
            **first,
            "passages": self._passages(question, trials["ocr"]),
            "repeats": others,
        }
        return concluded(case, whole="system" in self._system.outside)

    def _scored(
        self, question: Question, trials: Mapping[str, Trial], threshold: float | None, documents: list[str]
    ) -> dict[str, Any]:
        scored: dict[str, Any] = {"arms": {}, "scores": {}}
        for arm, trial in trials.items():
            judge = self.judges[ARMS[arm].reads]
            row = scored["scores"][arm] = score(judge, question, trial, threshold, self._own, scored, arm)
            if texts := self._corpus.corrected.get(arm):
                row["covered"] = any(document in texts for document in documents)
                row["invented"] = self._invented(trial.reading.withheld.candidate, texts, documents)
            if not (ARMS[arm].may_decline or self._system.can_force or self._system.reader):
                row["unforced"] = True
        return scored

    def _invented(self, found: Finding | None, texts: Mapping[str, Document], gold: list[str]) -> list[str]:
        """An answer without a place is held against the gold document."""
        source = found.citations[0].document if found and found.citations else gold[0]
        if not found or source not in texts or source not in self._corpus.clean:
            return []
        words = invented(found.answer, self._corpus.ocr[source].text, self._corpus.clean[source].text)
        return [word for word in words if holds(texts[source].text, word) or is_span(found)]

    def _passages(self, question: Question, trial: Trial) -> list[dict[str, Any]]:
        """The gold passage, and the one that the deployed system's candidate came from, or else its first."""
        pairs = []
        if question.evidence:
            ocr, clean = self._twins.gold_passages(question.evidence[0])
            if clean:
                pairs.append(self._pair("gold", ocr, clean))
        found, given = trial.reading.withheld.candidate, trial.shown or ()
        used = [
            shown
            for shown in given
            if found
            and any(shown.document == quote.document for quote in found.citations[:1])
            and shown.start <= found.start < shown.end
        ]
        for shown in (used or given)[:1]:
            if not self.on_ocr.is_hit(question, shown):
                read = [passage_of(self._corpus.ocr[shown.document], shown.start, shown.end)]
                pairs.append(self._pair("read", read, self._twins.in_clean(read)))
        return pairs

    def _pair(self, role: str, ocr: list[Passage], clean: list[Passage]) -> dict[str, Any]:
        document = (ocr or clean)[0].document
        return {
            "role": role,
            "document": document,
            "start": ocr[0].start if ocr else None,
            "end": ocr[0].end if ocr else None,
            "quality": ocr[0].quality if ocr else None,
            "ocr": " […] ".join(piece.text for piece in ocr),
            "clean": " […] ".join(piece.text for piece in clean) if document in self._aligned else None,
        }


class Reply(NamedTuple):
    """A candidate in a stored case. `trial` holds the `arms` and `scores` of its repeat."""

    case: Case
    repeat: int
    trial: dict[str, Any]
    arm: str
    text: str
    verdict: str
    key: tuple[str, ...]
    """The same for the same reply to the same question, from the same document."""


def replies(cases: Sequence[Case]) -> Iterator[Reply]:
    for case in cases:
        for repeat, trial in enumerate([case, *case.get("repeats", ())], 1):
            for arm, answer in trial["arms"].items():
                if found := answer.get("candidate"):
                    row, source = trial["scores"][arm], [one["document"] for one in found["citations"][:1]]
                    verdict = row.get("verdict") or ("right" if row["knows"] else "wrong")
                    yield Reply(
                        case,
                        repeat,
                        trial,
                        arm,
                        found["answer"],
                        verdict,
                        (case["id"], found["answer"], *source),
                    )


def described(question: Question) -> Case:
    about = {
        name: getattr(question, name)
        for name in ("id", "question", "language", "kind", "form", "group", "split")
    }
    return about | {"answers": list(question.answers), "answerable": question.answerable}


def score(
    judge: Judge,
    question: Question,
    trial: Trial,
    threshold: float | None,
    own: OwnJudge | None = None,
    into: dict[str, Any] | None = None,
    arm: str = "ocr",
) -> dict[str, Any]:
    """Score one trial. The answer as it was delivered goes among the `arms` of `into`."""
    withheld, shown = trial.reading.withheld, trial.shown
    found = withheld.candidate
    by_place = found is not None and is_span(found) and judge.is_right(question, found)
    judgement = judgement_of(withheld, question.answers, by_place, own) if found else None
    answer, row = judged(trial.reading, judgement, question.answers, threshold, question.answerable)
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
    if into is not None:
        into.setdefault("arms", {})[arm] = replace(answer, id=question.id).to_json(candidate=True)
    return row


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


def concluded(case: Case, *, whole: bool) -> Case:
    """The case with its outcome, and with the cause of a failure if that is the same in every repeat.

    Among many questions, chance repeats itself on some. So the source is blamed only if no arm wavered.
    """
    outcome, trials = case["scores"]["ocr"]["outcome"], [case, *case.get("repeats", ())]
    if not case["answerable"] or outcome == "right":
        return case | {"outcome": outcome, "cause": None, "stage": None}
    causes, stages = map(set, zip(*(_diagnose(case, one, whole) for one in trials), strict=True))
    wavered = any(len({one["scores"][arm]["knows"] for one in trials}) > 1 for arm in case["scores"])
    if len(causes) > 1 or (wavered and "source" in causes):
        causes, stages = ({"error"}, {None}) if "error" in causes else ({"inconclusive"}, {"chance"})
    stage = stages.pop() if len(stages) == 1 else None
    return case | {"outcome": outcome, "cause": causes.pop(), "stage": stage}


def _diagnose(case: Case, trial: Mapping[str, Any], whole: bool) -> Diagnosis:
    observed = {
        arm: Observation(
            finished=row["outcome"] != "error",
            knows=row["knows"],
            succeeds=row["outcome"] == "right",
            shown_hit=row["hit"],
            declined=trial["arms"][arm]["reason"] == "reader_declined",
        )
        for arm, row in trial["scores"].items()
        # Without a twin the clean arms read the same scan, and their failure would acquit it.
        if (case["twinned"] or arm in NEED_NO_TWIN) and not row.get("unforced")
    }
    if observed["ocr"].succeeds:
        return Diagnosis("inconclusive", "chance")
    if observed["ocr"].finished and case.get("missing", case["stage"] == "missing"):
        return Diagnosis("undetermined", "missing")
    found = diagnose(observed, whole=whole)
    # Twins with the same words repair nothing, so they are a placebo.
    return (
        Diagnosis("inconclusive", "layout")
        if found.cause == "source" and not case.get("damaged", True)
        else found
    )
