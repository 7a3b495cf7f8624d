"""The options of an evaluation, and which questions they select."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from reticent.corpora.questions import Question
from reticent.eval.running.certificates import certifying_questions
from reticent.eval.statistics.learn_then_test import check_levels
from reticent.eval.systems.system import System
from reticent.runtime.errors import InputError, UsageError
from reticent.runtime.hashing import key
from reticent.runtime.targets import Given
from reticent.settings import Settings

_POSITIVE = "sample", "probe_questions", "budget", "token_budget", "timeout", "concurrency", "repeats"


@dataclass(frozen=True, slots=True)
class Plan:
    """The options that say how much to run, and with which threshold. `evaluate` describes each field."""

    arms: tuple[str, ...] = ("ocr",)
    split: str | None = None
    risk: float | None = None
    confidence: float = 0.9
    min_confidence: float | None = None
    sample: int | None = None
    probes: tuple[str, ...] = ()
    probe_questions: int = 40
    seed: int = 0
    budget: float | None = None
    token_budget: int | None = None
    timeout: float | None = None
    scheduler: str | None = None
    overwrite: bool = False
    concurrency: int = 1
    repeats: int = 1
    judge: Given | None = None

    def __post_init__(self) -> None:
        if self.risk is not None:
            if self.min_confidence is not None:
                raise UsageError("A risk and a minimum confidence both set the threshold. Give only one.")
            check_levels(self.risk, self.confidence)
        for name in _POSITIVE:
            if (value := getattr(self, name)) is not None and not 0 < value < math.inf:
                raise UsageError(f"{name.replace('_', '-')} is {value:g}. Give a number above 0.")

    def for_system(self, system: System, concurrency: int | None) -> "Plan":
        """Check the plan against a system, and settle its concurrency.

        By default a server gets `chat.concurrency` calls at a time, and anything else one.
        """
        given = self.min_confidence
        if given is not None and not (0 <= given <= 1 if system.reader else math.isfinite(given)):
            raise UsageError(f"The minimum confidence is {given:g}. Give one from 0 to 1.")
        served = system.reader.remote if system.reader else "://" in system.outside.get("reader", "")
        if concurrency not in (None, 1) and system.reader and not served:
            raise UsageError(
                "Concurrency is for a chat server, or an outside reader or system. "
                "Spread Reticent with a scheduler."
            )
        default = system.settings.chat.concurrency if served else 1
        return replace(self, concurrency=default if concurrency is None else concurrency)

    def to_calibrate(self, questions: Sequence[Question], settings: Settings) -> list[Question]:
        """Return the questions that certify the threshold. There are none unless a risk was given."""
        if self.risk is None:
            return []
        chosen = certifying_questions([q for q in questions if q.split == "calibration"], settings)
        if not chosen:
            raise InputError(
                'A risk is certified on questions whose split is "calibration", and there are none that can '
                "serve. Give some that split, or give a minimum confidence instead."
            )
        return chosen

    def to_evaluate(self, questions: Sequence[Question]) -> list[Question]:
        """Return the questions to evaluate, in the order of their file."""
        if self.split is not None:
            chosen = [question for question in questions if question.split == self.split]
            if not chosen:
                splits = ", ".join(sorted({question.split for question in questions if question.split}))
                remedy = f"The splits are {splits}." if splits else "They have no splits: leave it out."
                raise UsageError(f'No question has the split "{self.split}". {remedy}')
        else:
            chosen = [q for q in questions if self.risk is None or q.split != "calibration"]
            if not chosen:
                raise InputError('No question is left to evaluate. Add some with the split "test".')
        return sampled(chosen, self.sample, self.seed)

    @property
    def rounds(self) -> Sequence[int | None]:
        """The number of each repeat. A single run has None instead, which leaves the system's seed alone."""
        return range(self.repeats) if self.repeats > 1 else [None]

    def tasks(
        self, questions: Sequence[Question], settings: Settings
    ) -> list[tuple[Question, tuple[str, ...], int | None]]:
        """List every question that will be asked, with its arms and the number of its repeat."""
        calibrating = [(question, ("ocr",), None) for question in self.to_calibrate(questions, settings)]
        return [*calibrating, *((q, self.arms, n) for q in self.to_evaluate(questions) for n in self.rounds)]

    def to_probe(self, questions: Sequence[Question]) -> list[Question]:
        """Return the answerable questions that the probes use."""
        return sampled(
            [q for q in self.to_evaluate(questions) if q.answerable], self.probe_questions, self.seed
        )


def shuffled(questions: Sequence[Question], seed: int) -> list[Question]:
    """Put whole groups in a seeded random order, so that any first part of the questions is a fair sample."""
    return sorted(questions, key=lambda question: key(str(seed), question.group))


def sampled(questions: Sequence[Question], count: int | None, seed: int) -> list[Question]:
    """Draw whole groups until there are at least `count` questions. They keep their order."""
    groups = {question.group for question in shuffled(questions, seed)[:count]}
    return [question for question in questions if question.group in groups]
