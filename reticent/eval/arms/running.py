"""Puts one question to the deployed pipeline's two steps, with other evidence in each arm."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from multiprocessing import TimeoutError as TimedOut
from multiprocessing.pool import ThreadPool
from typing import Any, NamedTuple, TypeVar

from reticent.archive import Archive
from reticent.core.answers import Answer
from reticent.core.documents import Passage
from reticent.core.errors import ModelError, UsageError
from reticent.core.settings import Settings
from reticent.corpora.questions import Question
from reticent.eval.arms.names import READ_OCR
from reticent.eval.arms.placebo import placebo
from reticent.eval.arms.twins import Twins
from reticent.generation.answering import Answerer
from reticent.generation.candidates import Reader
from reticent.generation.readers.lookup import load_reader

Search = Callable[[str], Sequence[Passage]]
_Result = TypeVar("_Result")

_ALL_PIECES = 50


class Shown(NamedTuple):
    """Where a passage that the reader was given stands."""

    document: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Trial:
    """One question in one arm."""

    answer: Answer
    shown: tuple[Shown, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {"answer": self.answer.to_json(candidate=True), "shown": [list(part) for part in self.shown]}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Trial":
        return cls(Answer.from_json(fields["answer"]), tuple(Shown(*part) for part in fields["shown"]))


@dataclass(frozen=True, slots=True)
class Pipeline:
    """The steps that arms combine. `timeout` is the seconds that one search or one reading may take."""

    search_ocr: Search
    search_clean: Search
    answerer: Answerer
    twins: Twins
    passages: int
    seed: int = 0
    timeout: float | None = None

    @classmethod
    def over(cls, ocr: Archive, clean: Archive | None = None) -> "Pipeline":
        settings, clean = ocr.settings, clean or ocr
        count = settings.reading.passages
        return cls(
            lambda question: ocr.search(question, count).passages,
            lambda question: clean.search(question, count).passages,
            answerer(settings, load_reader(settings)),
            Twins(ocr.document, clean.document, settings.passages.characters),
            count,
        )

    def run(self, question: Question, arms: Sequence[str], threshold: float) -> dict[str, Trial]:
        """A failure ends only the arms that depend on the step that failed."""
        evidence = _Evidence(self, question)

        # Arms that show the same text share one reading, whatever the model's own chance would make of it.
        @cache
        def read(passages: tuple[Passage, ...], may_decline: bool) -> Answer:
            step = partial(
                self.answerer.answer, question.question, passages, threshold, may_decline=may_decline
            )
            return _within(self.timeout, step)

        trials = {}
        for arm in arms:
            passages: tuple[Passage, ...] = ()
            try:
                passages = tuple(evidence.of(arm))
                answer = read(passages, arm != "forced")
            except (ModelError, UsageError) as error:
                answer = Answer(question.question, "error", message=str(error))
            shown = tuple(Shown(part.document, part.start, part.end) for part in passages)
            trials[arm] = Trial(replace(answer, id=question.id), shown)
        return trials


def answerer(settings: Settings, reader: Reader) -> Answerer:
    """The deployed answerer, reading all that it is given: a passage's twin may come in several pieces."""
    return Answerer(settings.changed({"reading.passages": _ALL_PIECES}), reader)


class _Evidence:
    """What each arm shows the reader. Each archive is searched once at most."""

    def __init__(self, pipeline: Pipeline, question: Question) -> None:
        self._pipeline, self._question = pipeline, question
        self._searches: dict[Search, Sequence[Passage] | ModelError] = {}

    def of(self, arm: str) -> Sequence[Passage]:
        pipeline, twins = self._pipeline, self._pipeline.twins
        match arm:
            case "ocr":
                return self._found(pipeline.search_ocr)
            case "clean_reading":
                return twins.in_clean(self.of("ocr"))
            case "clean_search":
                return twins.in_ocr(self.of("clean"))
            case "clean":
                return self._found(pipeline.search_clean)
            case "gold_added" | "forced":
                gold = self.of("gold_clean")
                rest = [part for part in self.of("clean") if not any(_repeats(part, one) for one in gold)]
                return [*gold, *rest][: pipeline.passages]
            case "placebo":
                return [self._placebo(passage) for passage in self.of("ocr")]
            case _:
                labels = self._question.evidence
                return twins.gold_passages(labels[0])[arm not in READ_OCR] if labels else []

    def _found(self, search: Search) -> Sequence[Passage]:
        if search not in self._searches:
            try:
                self._searches[search] = _within(
                    self._pipeline.timeout, partial(search, self._question.question)
                )
            except ModelError as error:
                self._searches[search] = error
        if isinstance(found := self._searches[search], ModelError):
            raise found
        return found

    def _placebo(self, passage: Passage) -> Passage:
        labels = (gold for gold in self._question.evidence if gold.document == passage.document)
        answers = [span for gold in labels for span in self._pipeline.twins.gold_in_ocr(gold)]
        return placebo(passage, answers, self._pipeline.seed)


def _repeats(passage: Passage, gold: Passage) -> bool:
    shared = min(passage.end, gold.end) - max(passage.start, gold.start)
    return passage.document == gold.document and shared > len(passage.text) / 2


def _within(seconds: float | None, step: Callable[[], _Result]) -> _Result:
    """A call into a model cannot be interrupted, so one that overruns is left to end in its own thread."""
    if seconds is None:
        return step()
    with ThreadPool(1) as pool:
        try:
            return pool.apply_async(step).get(seconds)
        except TimedOut:
            raise ModelError(
                f"Timed out after {seconds:g} seconds. Raise the time-out and run again."
            ) from None
