"""Scores what the arms answered, and names the cause of a failure: one row of `cases.jsonl` a question."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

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
from reticent.eval.scoring import Judge, exact_match, f1, holds
from reticent.eval.systems.system import System

Case = dict[str, Any]
OUTCOMES = ("right", "wrong", "refused", "rightly_refused", "false_answer", "error")
ANSWERED = ("right", "wrong", "false_answer")


class Scorer:
    def __init__(self, corpus: Corpus, aligned: Mapping[str, Aligned], system: System) -> None:
        self._corpus, self._aligned, self._whole = corpus, aligned, "system" in system.outside
        twin = {id: corpus.clean.get(id, document) for id, document in corpus.ocr.items()}
        self.judges = {text: Judge.of(corpus, text) for text in ("ocr", "clean", *corpus.corrected)}
        self.on_ocr = self.judges["ocr"]
        self._twins = Twins(corpus.ocr.get, twin.get, system.settings)

    def case(self, question: Question, trials: Mapping[str, Trial], threshold: float | None) -> Case:
        answers = {arm: replace(trial.reading.at(threshold), id=question.id) for arm, trial in trials.items()}
        scores = {
            arm: score(self.judges[ARMS[arm].reads], question, trials[arm], threshold) for arm in trials
        }
        outcome = scores["ocr"]["outcome"]
        documents = [gold.document for gold in question.evidence] or [question.document or question.group]
        twinned = all(document in self._aligned for document in documents)
        for arm, texts in self._corpus.corrected.items():
            scores[arm]["covered"] = any(document in texts for document in documents)
            scores[arm]["invented"] = self._invented(trials[arm].reading.withheld.candidate, texts, documents)
        failed = question.answerable and outcome != "right"
        cause, stage = self._diagnose(question, trials, scores, twinned) if failed else (None, None)
        return {
            "id": question.id,
            "outcome": outcome,
            "cause": cause,
            "stage": stage,
            "question": question.question,
            "language": question.language,
            "kind": question.kind,
            "form": question.form,
            "group": question.group,
            "split": question.split,
            "answers": list(question.answers),
            "answerable": question.answerable,
            "twinned": twinned,
            "error_rate": self._aligned[documents[0]].error_rate if twinned else None,
            "legible": self.on_ocr.legible(question) if question.answerable else None,
            "arms": {arm: answer.to_json(candidate=True) for arm, answer in answers.items()},
            "scores": scores,
            "passages": self._passages(question, trials["ocr"]),
        }

    def _invented(self, found: Finding | None, texts: Mapping[str, Document], gold: list[str]) -> list[str]:
        """An answer without a place is held against the gold document."""
        source = found.citations[0].document if found and found.citations else gold[0]
        if not found or source not in texts or source not in self._corpus.clean:
            return []
        words = invented(found.answer, self._corpus.ocr[source].text, self._corpus.clean[source].text)
        return [word for word in words if holds(texts[source].text, word) or found.citations]

    def _diagnose(
        self, question: Question, trials: Mapping[str, Trial], scores: Mapping[str, Any], twinned: bool
    ) -> Diagnosis:
        observed = {
            arm: Observation(
                finished=score["outcome"] != "error",
                knows=score["knows"],
                succeeds=score["outcome"] == "right",
                shown_hit=bool(score["hit"]),
                declined=trials[arm].reading.withheld.reason == "reader_declined",
            )
            for arm, score in scores.items()
            # Without a twin the clean arms read the same scan, and their failure would acquit it.
            if twinned or arm in NEED_NO_TWIN
        }
        if observed["ocr"].finished and not any(
            gold.document in self._corpus.ocr for gold in question.evidence
        ):
            return Diagnosis("undetermined", "missing")
        return diagnose(observed, whole=self._whole)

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


def score(judge: Judge, question: Question, trial: Trial, threshold: float | None) -> dict[str, Any]:
    answer, shown = trial.reading.at(threshold), trial.shown
    knows = answer.candidate is not None and judge.is_right(question, answer.candidate)
    score: dict[str, Any] = {
        "outcome": _outcome(question, answer, knows),
        "knows": knows,
        "confidence": answer.candidate and answer.candidate.confidence,
        "ungrounded": trial.reading.ungrounded,
        "hit": None if shown is None else any(judge.is_hit(question, part) for part in shown),
        "shown": [list(part) for part in shown or ()],
    }
    if trial.reading.withheld.reason:
        near = [judge.is_hit(question, passage) for passage in answer.nearest]
        score["denied_though_shown"] = answer.reason in DENYING and any(near)
        score["shown_first"] = any(near[:1])
    if answer.answer is not None and question.answerable:
        for suffix, tolerant in ("", False), ("_tolerant", True):
            score[f"exact_match{suffix}"] = exact_match(answer.answer, question.answers, tolerant=tolerant)
            score[f"f1{suffix}"] = f1(answer.answer, question.answers, tolerant=tolerant)
    return score


def _outcome(question: Question, answer: Answer, knows: bool) -> str:
    if answer.status == "error":
        return "error"
    if answer.status == "refused":
        return "refused" if question.answerable else "rightly_refused"
    return "false_answer" if not question.answerable else "right" if knows else "wrong"
