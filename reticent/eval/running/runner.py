"""The one runner of evaluations, sweeps and calibrations. It keeps each finished step in a journal."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

from reticent.eval.arms.pipeline import Address, Pipeline
from reticent.eval.running.plan import Plan
from reticent.models.language_model import reusing_replies
from reticent.models.usage import metered, tokens_used
from reticent.runtime.cluster import spread
from reticent.runtime.files import Journal
from reticent.runtime.progress import progress

Record = dict[str, Any]
_ERRORS_IN_A_ROW = 10


class Task(NamedTuple):
    """The `steps` to take for one `subject`, such as the arms of a question. `name` is its key in the
    journal.
    """

    name: str
    steps: tuple[str, ...]
    subject: Any
    repeat: int | None = None


Work = Callable[[Pipeline, Task], dict[str, Record]]
"""Does a task, and gives a record for each step. A step that failed has its message under `error`."""


def replay(pipeline: Pipeline, task: Task) -> dict[str, Record]:
    """Do a task whose subject is a question and whose steps are arms."""
    trials = pipeline.repeat(task.repeat).run(task.subject, task.steps)
    return {arm: trial.to_json() for arm, trial in trials.items()}


class Runner:
    """Works through tasks within the plan's budget, and collects their `results` by task and step.

    `run` is a hash of all that decides the results. The journal's records with that hash are taken over, and
    any others are discarded. A step that failed is tried again by the next runner. After ten failures in a
    row the runner gives up, unless it is `patient`.
    """

    def __init__(self, journal: Journal, run: str, plan: Plan, *, patient: bool = False) -> None:
        self._journal, self._run, self._plan, self._patient = journal, run, plan, patient
        self.results: defaultdict[str, dict[str, Record]] = defaultdict(dict)
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self.tokens = Counter(dict.fromkeys(tokens_used(), 0))
        self.gave_up: str | None = None
        """Why the runner stopped early, if the system seems to be down."""
        for record in journal.read():
            if record.get("run") == run:
                self._take(record)
        self._fresh, self._began, self._paid, self._tasks = not self.results, time.monotonic(), 0, 0

    def pending(self, tasks: Iterable[Task]) -> list[Task]:
        """Return the tasks with only their unfinished steps.

        New work comes first, so that a question that always fails cannot use up every budget.
        """
        waiting = []
        for task in {task.name: task for task in tasks}.values():
            done = self.results[task.name]
            if left := tuple(step for step in task.steps if step not in done or done[step].get("error")):
                waiting.append(task._replace(steps=left))
        return sorted(waiting, key=self.tried)

    def tried(self, task: Task) -> bool:
        """Say whether every step of the task has a result, which may be an error."""
        return self.results[task.name].keys() >= set(task.steps)

    def run(
        self, stage: str, pipeline: Pipeline, work: Work, tasks: Iterable[Task], *, here: bool = False
    ) -> None:
        """Do the pending tasks until the budget is spent. With `here`, nothing goes to a cluster."""
        waiting, errors = self.pending(tasks), 0
        if not waiting or self._stopped:
            return
        with (
            progress(stage.capitalize(), len(waiting)) as advance,
            closing(self._spread(pipeline, work, waiting, None if here else self._plan.scheduler)) as records,
        ):
            for task, record in zip(waiting, records, strict=True):
                error = record["result"][task.steps[0]].get("error")
                # A question that failed before says nothing of whether the system is down now.
                errors = errors + (not self.tried(task)) if error else 0
                self._keep({"run": self._run, "name": task.name, "stage": stage} | record)
                advance(1)
                if errors >= _ERRORS_IN_A_ROW and not self._patient:
                    self.gave_up = f"{errors} questions in a row failed. {error}"
                if self._stopped:
                    return

    def _spread(
        self, pipeline: Pipeline, work: Work, tasks: list[Task], scheduler: str | None
    ) -> Generator[Record]:
        where = pipeline.address(self._run) if scheduler else pipeline
        folders = list(dict.fromkeys(archive.path for archive in pipeline.archives.values()))
        measured = partial(_measured, work, where)
        yield from spread(measured, tasks, scheduler, send=folders, threads=self._plan.concurrency)

    def _keep(self, record: Record) -> None:
        """Write a new record to the journal, and count it against the budget."""
        if self._fresh:
            self._journal.clear()
        self._journal.append(record)
        # Through JSON, so that a fresh result and a resumed one are the same to the last byte.
        self._take(json.loads(json.dumps(record)))
        self._paid += record["tokens"]["prompt"] + record["tokens"]["completion"]
        self._fresh, self._tasks = False, self._tasks + 1

    def _take(self, record: Record) -> None:
        self.results[record["name"]] |= record["result"]
        self.seconds[record["stage"]] += record["seconds"]
        self.tokens.update(record["tokens"])

    @property
    def _stopped(self) -> bool:
        """Whether to stop. However small the budget, each call does one task, and so makes progress."""
        used = (time.monotonic() - self._began, self._plan.budget), (self._paid, self._plan.token_budget)
        return bool(self.gave_up) or (self._tasks > 0 and any(limit and a >= limit for a, limit in used))


def _measured(work: Work, where: Pipeline | Address, task: Task) -> Record:
    """Do a task, perhaps on a cluster's worker, and record its seconds and tokens."""
    pipeline = where.pipeline() if isinstance(where, Address) else where
    began = time.monotonic()
    with metered() as tokens, reusing_replies():
        result = work(pipeline, task)
    return {"result": result, "seconds": time.monotonic() - began, "tokens": tokens}
