"""Runs questions and probes within a budget. Finished work goes into a journal, and is not done again."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

from reticent.core.cluster import spread
from reticent.core.errors import ModelError
from reticent.core.files import Journal
from reticent.core.hashing import key
from reticent.core.progress import progress
from reticent.corpora.questions import Question
from reticent.eval.arms.bench import Address, Bench
from reticent.eval.arms.running import Pipeline, Trial
from reticent.eval.plan import Plan, shuffled
from reticent.models.language_model import tokens_used

Record = dict[str, Any]


class _Task(NamedTuple):
    question: Question
    arms: tuple[str, ...]
    threshold: float

    @property
    def name(self) -> str:
        return key(json.dumps([self.question.to_json(), self.threshold]))


class Asker:
    """Work that ended in an error is kept, and tried again by the next run."""

    def __init__(self, bench: Bench, plan: Plan, journal: Journal) -> None:
        self._bench, self._plan, self._journal = bench, plan, journal
        self._results: defaultdict[str, Record] = defaultdict(dict)
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self.tokens = Counter(dict.fromkeys(tokens_used(), 0))
        for record in journal.read():
            self._take(record)
        self._began, self._tokens_before = time.monotonic(), self._paid_tokens
        self._steps = 0

    def trials(
        self, stage: str, questions: Sequence[Question], arms: tuple[str, ...], threshold: float
    ) -> dict[str, dict[str, Trial]]:
        """By question and arm. A question that the budget did not reach is absent."""
        tasks = [_Task(question, arms, threshold) for question in shuffled(questions, self._plan.seed)]
        waiting = [task._replace(arms=left) for task in tasks if (left := self._arms_left(task))]
        # New work comes first, lest a question that always fails should use up every budget.
        waiting.sort(key=self._was_tried)
        with progress(stage.capitalize(), len(waiting)) as advance, closing(self._run(waiting)) as results:
            for task, record in results:
                self._keep(stage, task.name, record)
                advance(1)
        return {
            task.question.id: {arm: Trial.from_json(self._results[task.name][arm]) for arm in arms}
            for task in tasks
            if self._was_tried(task)
        }

    def probe(self, probe: str, questions: Sequence[Question], threshold: float) -> list[Record] | None:
        """Its rows, or None if the budget did not reach it."""
        from reticent.eval.probes import run_probe

        def run() -> Record:
            try:
                bench, seed = self._bench, self._plan.seed
                return {
                    "rows": run_probe(probe, bench.ocr.settings, bench.corpus, questions, threshold, seed)
                }
            except ModelError as error:
                return {"rows": [{"variant": "all", "errors": 1, "note": f"It failed: {error}"}]}

        name = key(json.dumps([probe, [question.id for question in questions], threshold]))
        rows = self._results[name].get("rows")
        if (rows is None or any(row.get("errors") for row in rows)) and not self._spent:
            self._keep("probing", name, _measured(run))
        return self._results[name].get("rows")

    def _run(self, tasks: list[_Task]) -> Generator[tuple[_Task, Record]]:
        if not tasks or self._spent:
            return
        scheduler, address = self._plan.scheduler, self._bench.address
        work = partial(_on_worker, address) if scheduler else partial(_ask, self._bench.pipeline)
        for task, record in zip(tasks, spread(work, tasks, scheduler, send=address.folders), strict=True):
            yield task, record
            if self._spent:
                return

    def _arms_left(self, task: _Task) -> tuple[str, ...]:
        done = self._results[task.name]
        return tuple(arm for arm in task.arms if arm not in done or done[arm]["answer"]["status"] == "error")

    def _was_tried(self, task: _Task) -> bool:
        return self._results[task.name].keys() >= set(task.arms)

    def _keep(self, stage: str, name: str, measured: Record) -> None:
        record = {"name": name, "stage": stage} | measured
        self._journal.append(record)
        # Through JSON, so that a fresh result and a resumed one are the same to the last byte.
        self._take(json.loads(json.dumps(record)))
        self._steps += 1

    def _take(self, record: Record) -> None:
        self._results[record["name"]] |= record["result"]
        self.seconds[record["stage"]] += record["seconds"]
        self.tokens.update(record["tokens"])

    @property
    def _paid_tokens(self) -> int:
        return self.tokens["prompt"] + self.tokens["completion"]

    @property
    def _spent(self) -> bool:
        """However small the budget, each run takes one step, so that repeating it ends."""
        used = time.monotonic() - self._began, self._paid_tokens - self._tokens_before
        limits = self._plan.budget, self._plan.token_budget
        return self._steps > 0 and any(limit and a >= limit for a, limit in zip(used, limits, strict=True))


def _on_worker(address: Address, task: _Task) -> Record:
    return _ask(address.pipeline(), task)


def _ask(pipeline: Pipeline, task: _Task) -> Record:
    return _measured(lambda: {arm: trial.to_json() for arm, trial in pipeline.run(*task).items()})


def _measured(work: Callable[[], Record]) -> Record:
    began, before = time.monotonic(), tokens_used()
    result = work()
    tokens = {name: count - before[name] for name, count in tokens_used().items()}
    return {"result": result, "seconds": time.monotonic() - began, "tokens": tokens}
