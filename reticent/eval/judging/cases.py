"""Scores what the arms answered, and names the cause of a failure: one row of `cases.jsonl` a question."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus
from reticent.eval.alignment.twin_documents import Aligned
from reticent.eval.alignment.twin_passages import Twins, passage_of
from reticent.eval.arms.pipeline import Trial
from reticent.eval.arms.table import ARMS
from reticent.eval.judging.causes import concluded
from reticent.eval.judging.inventions import invented
from reticent.eval.judging.judge import Judge, holds, is_span
from reticent.eval.judging.own_judge import OwnJudge
from reticent.eval.judging.scores import judged, judgement_of
from reticent.eval.systems.system import System
from reticent.records.answers import DENYING, Finding
from reticent.records.documents import Document, Passage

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
            scored["arms"][arm], row = delivered(judge, question, trial, threshold, self._own)
            scored["scores"][arm] = row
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


def described(question: Question) -> Case:
    names = "id", "question", "language", "kind", "form", "group", "split", "answerable"
    return {name: getattr(question, name) for name in names} | {"answers": list(question.answers)}


def score(judge: Judge, question: Question, trial: Trial, threshold: float | None) -> dict[str, Any]:
    return delivered(judge, question, trial, threshold, None)[1]


def delivered(
    judge: Judge, question: Question, trial: Trial, threshold: float | None, own: OwnJudge | None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """A trial's answer at the threshold, as JSON, and its scores."""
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
    return replace(answer, id=question.id).to_json(candidate=True), row
