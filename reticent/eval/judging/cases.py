"""Builds the rows of `cases.jsonl`: each question with every arm's answer and scores, and its cause."""

from collections.abc import Mapping
from typing import Any

from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus
from reticent.eval.alignment.twin_documents import Aligned
from reticent.eval.alignment.twin_passages import Twins, passage_of
from reticent.eval.arms.pipeline import Trial
from reticent.eval.arms.table import ARMS
from reticent.eval.judging.causes import with_cause
from reticent.eval.judging.inventions import invented
from reticent.eval.judging.judge import Judge, holds, is_span
from reticent.eval.judging.own_judge import OwnJudge
from reticent.eval.judging.scores import Case, score_trial
from reticent.eval.systems.system import System
from reticent.records.answers import Finding
from reticent.records.documents import Document, Passage


class Scorer:
    """Makes the cases of one system on one corpus. `aligned` has the documents that have a twin."""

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
        """Score a question's trials, given by arm, and those of any further repeats."""
        documents = [gold.document for gold in question.evidence] or [question.document or question.group]
        twinned = all(document in self._aligned for document in documents)
        first, *others = (self._scored(question, one, threshold, documents) for one in (trials, *repeats))
        shown = [trials[arm].shown for arm in ("ocr", "clean") if arm in trials]
        read = {part.document for parts in shown for part in parts or ()}.union(documents)
        case = dict.fromkeys(("id", "outcome", "cause", "stage")) | question_fields(question)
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
        return with_cause(case, whole="system" in self._system.outside)

    def _scored(
        self, question: Question, trials: Mapping[str, Trial], threshold: float | None, documents: list[str]
    ) -> dict[str, Any]:
        """Return the `arms` and `scores` of one repeat. `documents` are those that the question is about."""
        scored: dict[str, Any] = {"arms": {}, "scores": {}}
        for arm, trial in trials.items():
            judge = self.judges[ARMS[arm].reads]
            scored["arms"][arm], row = score_trial(judge, question, trial, threshold, self._own)
            scored["scores"][arm] = row
            if texts := self._corpus.corrected.get(arm):
                row["covered"] = any(document in texts for document in documents)
                row["invented"] = self._invented(trial.reading.withheld.candidate, texts, documents)
            if not (ARMS[arm].may_decline or self._system.can_force or self._system.reader):
                row["unforced"] = True
        return scored

    def _invented(self, found: Finding | None, texts: Mapping[str, Document], gold: list[str]) -> list[str]:
        """List an answer's words that the corrector invented. Prose is held against the gold document."""
        source = found.citations[0].document if found and found.citations else gold[0]
        if not found or source not in texts or source not in self._corpus.clean:
            return []
        words = invented(found.answer, self._corpus.ocr[source].text, self._corpus.clean[source].text)
        return [word for word in words if holds(texts[source].text, word) or is_span(found)]

    def _passages(self, question: Question, trial: Trial) -> list[dict[str, Any]]:
        """Return the passages that the report shows beside their twins.

        They are the gold passage and, if it is no hit, the one that the candidate came from or else the first
        read.
        """
        pairs = []
        if question.evidence:
            ocr, clean = self._twins.gold_passages(question.evidence[0])
            if clean:
                pairs.append(self._pair("gold", ocr, clean))
        found, given = trial.reading.withheld.candidate, trial.shown or ()
        source = found and found.citations and found.citations[0].document
        used = [
            one for one in given if found and one.document == source and one.start <= found.start < one.end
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


def question_fields(question: Question) -> Case:
    """Return the fields of a case that come from its question."""
    names = "id", "question", "language", "kind", "form", "group", "split", "answerable"
    return {name: getattr(question, name) for name in names} | {"answers": list(question.answers)}
