"""What an evaluation is asked to do, and which questions that takes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from reticent.corpora.questions import Question
from reticent.eval.running.certificates import certifying
from reticent.eval.statistics.learn_then_test import check_levels
from reticent.eval.systems.system import System
from reticent.runtime.errors import InputError, UsageError
from reticent.runtime.hashing import key
from reticent.runtime.targets import Given
from reticent.settings import Settings


@dataclass(frozen=True, slots=True)
class Plan:
    """`evaluate` describes each field."""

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
        for name in (
            "sample",
            "probe_questions",
            "budget",
            "token_budget",
            "timeout",
            "concurrency",
            "repeats",
        ):
            if (value := getattr(self, name)) is not None and not 0 < value < math.inf:
                raise UsageError(f"{name.replace('_', '-')} is {value:g}. Give a number above 0.")

    def fitting(self, system: System, concurrency: int | None) -> "Plan":
        """Checked against the system. A server takes `chat.concurrency` calls at a time by default."""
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
        if self.risk is None:
            return []
        chosen = certifying([question for question in questions if question.split == "calibration"], settings)
        if not chosen:
            raise InputError(
                'A risk is certified on questions whose split is "calibration", and there are none that can '
                "serve. Give some that split, or give a minimum confidence instead."
            )
        return chosen

    def to_evaluate(self, questions: Sequence[Question]) -> list[Question]:
        """In the order of their file."""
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
        """The number of each repeat. A single run has none, and leaves the system's seed alone."""
        return range(self.repeats) if self.repeats > 1 else [None]

    def tasks(
        self, questions: Sequence[Question], settings: Settings
    ) -> list[tuple[Question, tuple[str, ...], int | None]]:
        calibrating = [(question, ("ocr",), None) for question in self.to_calibrate(questions, settings)]
        return [*calibrating, *((q, self.arms, n) for q in self.to_evaluate(questions) for n in self.rounds)]

    def to_probe(self, questions: Sequence[Question]) -> list[Question]:
        return sampled(
            [q for q in self.to_evaluate(questions) if q.answerable], self.probe_questions, self.seed
        )


def chosen_probes(names: Iterable[str] | str) -> tuple[str, ...]:
    wanted = listed(names)
    if not wanted:
        return ()
    from reticent.eval.probes import PROBES

    if unknown := sorted(set(wanted) - {"all", *PROBES}):
        raise UsageError(f'There is no probe "{unknown[0]}". Give all, or some of {", ".join(PROBES)}.')
    return tuple(name for name in PROBES if name in wanted or "all" in wanted)


def listed(names: Iterable[str] | str) -> list[str]:
    """Names given one by one, or in one string with commas."""
    parts = names.split(",") if isinstance(names, str) else names
    return [name for part in parts if (name := part.strip())]


def shuffled(questions: Sequence[Question], seed: int) -> list[Question]:
    """Group by group in a seeded order, so that any first part of them is a fair sample."""
    return sorted(questions, key=lambda question: key(str(seed), question.group))


def sampled(questions: Sequence[Question], count: int | None, seed: int) -> list[Question]:
    """Whole groups, until there are at least `count` questions."""
    groups = {question.group for question in shuffled(questions, seed)[:count]}
    return [question for question in questions if question.group in groups]
