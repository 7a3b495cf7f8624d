"""Puts one question to a system, with different evidence in each arm."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from multiprocessing import TimeoutError as TimedOut
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from reticent.archive import Archive
from reticent.corpora.questions import Question
from reticent.eval.alignment.twin_passages import Twins
from reticent.eval.arms.table import ARMS, Replay, Text
from reticent.eval.systems.replies import OutsideReading
from reticent.eval.systems.system import System
from reticent.generation.answering import Reading, refusal
from reticent.generation.fingerprint import source_hash
from reticent.models.language_model import reusing_replies
from reticent.records.answers import Answer
from reticent.records.documents import Passage
from reticent.records.evidence import checked_question
from reticent.runtime.cluster import here
from reticent.runtime.errors import ModelError, ReticentError, UsageError
from reticent.settings import Settings

_Result = TypeVar("_Result")
_opening = threading.RLock()
_on_worker: dict[str, "Pipeline"] = {}


class Shown(NamedTuple):
    """The place of a passage that the reader was given."""

    document: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Trial:
    """The result of one question in one arm, before any threshold.

    `shown` is None if a whole system does not say what it read. `details` are those of an `OutsideReading`.
    """

    reading: Reading
    shown: tuple[Shown, ...] | None = ()
    details: Mapping[str, Any] = field(default_factory=dict)

    @property
    def error(self) -> str | None:
        return self.reading.withheld.message if self.reading.withheld.status == "error" else None

    def to_json(self) -> dict[str, Any]:
        answer = self.reading.withheld
        fields = {"answer": answer.to_json(candidate=True), "ungrounded": self.reading.ungrounded}
        return fields | {"shown": self.shown, "details": self.details, "error": self.error}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Trial":
        shown = None if fields["shown"] is None else tuple(Shown(*part) for part in fields["shown"])
        reading = Reading(Answer.from_json(fields["answer"]), ungrounded=fields["ungrounded"])
        return cls(reading, shown, fields.get("details", {}))


class Pipeline:
    """A system together with the archives that its arms search.

    `archives` has one for each version of the text, and needs at least `ocr`. `seed` decides the placebo, and
    `timeout` is the seconds that one search or reading may take.
    """

    def __init__(
        self, system: System, archives: Mapping[Text, Archive], seed: int = 0, timeout: float | None = None
    ) -> None:
        self.system, self.seed, self.timeout = system, seed, timeout
        self.archives = {"clean": archives["ocr"], **archives}
        self.twins = Twins(self.archives["ocr"].document, self.archives["clean"].document, system.settings)
        self.whole = "system" in system.outside
        self.warm = False
        """Whether a sweep has had it load its models, before timing it."""
        self._steps: dict[Text, Any] = {}
        self._repeats: dict[int, Pipeline] = {}

    def repeat(self, number: int | None) -> "Pipeline":
        """Return the pipeline of one repeat, in which the system and the placebo have their own seed."""
        if number is None:
            return self
        with _opening:
            if number not in self._repeats:
                seed = self.seed + number
                self._repeats[number] = Pipeline(self.system.seeded(seed), self.archives, seed, self.timeout)
            return self._repeats[number]

    def run(self, question: Question, arms: Sequence[str]) -> dict[str, Trial]:
        """Run a question in each of the arms. A failed step is an error only in the arms that need it."""
        system, asked, count = self.system, question.question, self.system.settings.reading.hits
        done: dict[Any, Any] = {}

        def once(name: Any, step: Callable[[], _Result]) -> _Result:
            """Take a step only once, so that arms that show the same text share one sampled reading."""
            if name not in done:
                try:
                    done[name] = _with_timeout(self.timeout, reusing_replies()(step))
                except ModelError as error:
                    done[name] = error
            if isinstance(done[name], ModelError):
                raise done[name]
            return done[name]

        def trial(name: str) -> Trial:
            arm, evidence = ARMS[name], tuple[Passage, ...]()
            step = arm.searches and self.step(arm.searches)
            try:
                once("checked", partial(_check, asked))
                if step and self.whole:
                    reading = once(arm.searches, partial(step, asked))
                    return _trial(reading, reading.contexts)
                found = once(arm.searches, partial(step, asked, count)) if step else ()
                evidence = tuple(arm.evidence(Replay(question, found, self.twins, count, self.seed)))
                if evidence or step:
                    may_decline = arm.may_decline or not system.can_force
                    reading = once(
                        (evidence, may_decline), partial(system.read, asked, evidence, may_decline)
                    )
                else:
                    reading = Reading(refusal(asked, "no_evidence"))
            except ModelError as error:
                reading = Reading(Answer(asked, "error", message=str(error)))
            return _trial(reading, None if step and self.whole else evidence)

        return {name: trial(name) for name in arms}

    def step(self, text: Text) -> Any:
        """Return the function that searches that text, or a whole system's `ask`. Each is made once."""
        with _opening:
            if text not in self._steps:
                archive = self.archives[text]
                self._steps[text] = self.system.asker(archive) or self.system.searcher(archive)
            return self._steps[text]

    def address(self, run: str) -> "Address":
        """Describe this pipeline for a cluster's workers, since open archives cannot be sent."""
        archives = {text: (archive.path, archive.settings) for text, archive in self.archives.items()}
        name = f"{run} {archives} {self.timeout}"
        return Address(name, self.system, archives, self.seed, self.timeout, source_hash())


class Address(NamedTuple):
    """What a cluster's worker needs to open the same pipeline."""

    name: str
    system: System
    archives: dict[Text, tuple[Path, Settings]]
    seed: int
    timeout: float | None
    code: str

    def pipeline(self) -> Pipeline:
        """Open the pipeline on the worker's copy of the archives, or return the one that is open."""
        if self.code != source_hash():
            raise ReticentError("A worker runs another version of Reticent. Install the same one everywhere.")
        name = f"{self.name} {[here(folder) for folder, _ in self.archives.values()]}"
        with _opening:
            if name not in _on_worker:
                opened = {text: Archive(here(folder), own) for text, (folder, own) in self.archives.items()}
                _on_worker.clear()
                _on_worker[name] = Pipeline(self.system, opened, self.seed, self.timeout)
            return _on_worker[name]


def _trial(reading: Reading, evidence: Sequence[Passage] | None) -> Trial:
    shown = None if evidence is None else tuple(Shown(one.document, one.start, one.end) for one in evidence)
    return Trial(reading, shown, reading.details if isinstance(reading, OutsideReading) else {})


def _check(question: str) -> None:
    """Make a question that is too long an error of its own, so that it does not end the run."""
    try:
        checked_question(question)
    except UsageError as error:
        raise ModelError(str(error)) from error


def _with_timeout(seconds: float | None, step: Callable[[], _Result]) -> _Result:
    """Take a step, or raise `ModelError` after that many seconds.

    A call into a model cannot be interrupted, so one that overruns is left to end in its own thread.
    """
    if seconds is None:
        return step()
    with ThreadPool(1) as pool:
        try:
            return pool.apply_async(step).get(seconds)
        except TimedOut:
            raise ModelError(
                f"Timed out after {seconds:g} seconds. Raise the time-out and run again."
            ) from None
