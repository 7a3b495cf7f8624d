"""Takes each cell through the questions that it has left."""

import json
import logging
import time
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from pandas import DataFrame

from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus
from reticent.corpora.working import digest
from reticent.eval.alignment.twin_documents import clean_documents
from reticent.eval.arms.pipeline import Pipeline
from reticent.eval.judging.judge import Judge
from reticent.eval.running.experiment import costs, open_pipeline
from reticent.eval.running.plan import Plan, shuffled
from reticent.eval.running.runner import Record, Runner, Task, replay
from reticent.eval.sweep.grid import Cell, Grid
from reticent.eval.sweep.scoring import Scored, scored
from reticent.models.cache import cold
from reticent.runtime.errors import ModelError
from reticent.runtime.files import Journal
from reticent.runtime.hashing import key

_log = logging.getLogger(__name__)
_WARM_UP = "Who was the first to arrive?"
_PASSAGES_A_DOCUMENT = 4


class Cells:
    """Cells that must give the same results share a journal, named by a hash of all that decides them."""

    def __init__(
        self, folder: Path | None, grid: Grid, corpora: Mapping[str, Corpus], scheduler: str | None = None
    ) -> None:
        self._folder, self._grid, self._corpora, self._plan = folder, grid, corpora, Plan(scheduler=scheduler)
        self.digests = {
            name: {"ocr": digest(corpus.ocr.values()), "clean": digest(corpus.clean.values())}
            for name, corpus in corpora.items()
        }
        self._judge = cache(lambda corpus, text: Judge.of(corpora[corpus], text))

    def run(self, cell: Cell, label: str) -> Scored:
        """A model that fails ends its own cell, and the other cells go on."""
        corpus, tasks = self._corpora[cell.corpus], self._tasks(cell)
        try:
            runner = self._runner(cell)
            if runner.pending(tasks):
                _log.info("%s", label)
                read = (
                    clean_documents(corpus, cell.system.settings)[0]
                    if cell.text == "clean"
                    else corpus.ocr.values()
                )
                with open_pipeline(cell.system, read, (), self._plan) as pipeline:
                    runner.run(
                        "questions",
                        pipeline,
                        partial(_work, tasks[0].steps[0], self._grid.cutoffs[-1], bool(corpus.grades)),
                        tasks,
                    )
        except ModelError as error:
            return Scored(cell, [], {}, str(error))
        errors = [runner.results[task.name].get(task.steps[0], {}).get("error") for task in tasks]
        if runner.gave_up or all(errors):
            return Scored(cell, [], {}, runner.gave_up or f"Every question failed. {errors[0]}")
        records = [{step: runner.results[task.name][step] for step in task.steps} for task in tasks]
        return scored(cell, records, self._grid, corpus, self._judge(cell.corpus, cell.text))

    def costs(self) -> DataFrame:
        """An index counts for the first cell that needs it. What the cache already holds is not known."""
        indexes, rows = set(), []
        for cell in self._grid.cells:
            tasks, settings = self._tasks(cell), cell.system.settings
            left = len(self._runner(cell).pending(tasks) if self._folder else tasks)
            index = (
                cell.corpus,
                cell.text,
                settings.fingerprint("passages", "models.embedder", "models.runtime"),
            )
            counts = {
                "indexes": int(bool(left) and index not in indexes),
                "readings": left * (self._grid.task == "ask"),
            }
            spent = costs(cell.system, self._corpora[cell.corpus], searches=left, **counts)
            indexes |= {index} if spent["embeddings"] else set()
            rows.append({"name": cell.name, "questions": left} | spent)
        return DataFrame(rows)

    def _tasks(self, cell: Cell) -> list[Task]:
        questions = self._corpora[cell.corpus].questions
        steps = ("ocr",) * (self._grid.task == "ask") + ("hits",) * ("system" not in cell.system.outside)
        timed = {question.question for question in shuffled(questions, 0)[: self._grid.timed]}
        return [Task(q.question, steps + ("timed",) * (q.question in timed), q) for q in questions]

    def _runner(self, cell: Cell) -> Runner:
        assert self._folder
        grid, digests = self._grid, self.digests[cell.corpus]
        name = key(
            f"{grid.task} {grid.cutoffs[-1]} {bool(self._corpora[cell.corpus].grades)}",
            digests["ocr"] + (digests["clean"] if cell.text == "clean" else ""),
            json.dumps(cell.system.identity(reads=grid.task == "ask")),
        )
        return Runner(Journal(self._folder / "journals" / f"{name}.jsonl"), name, self._plan)


def _work(first: str, depth: int, graded: bool, pipeline: Pipeline, task: Task) -> dict[str, Record]:
    """Cells share model calls, so a cell would look faster for coming later. Timed questions share none."""

    def step(name: str, question: Question) -> dict[str, Record]:
        return (
            replay(pipeline, Task("", (name,), question))
            if name == "ocr"
            else {name: _hits(pipeline, question, depth, graded)}
        )

    done: dict[str, Record] = {}
    if "timed" in task.steps:
        if not pipeline.warm:
            # Loading the models is no question's cost.
            with cold():
                pipeline.warm = bool(step(first, replace(task.subject, question=_WARM_UP)))
        with cold():
            began = time.perf_counter()
            done = step(first, task.subject)
            done["timed"] = {"seconds": time.perf_counter() - began, "error": done[first]["error"]}
    for name in task.steps:
        done |= {} if name in done else step(name, task.subject)
    return done


def _hits(pipeline: Pipeline, question: Question, depth: int, graded: bool) -> Record:
    """Where whole documents are graded, a document takes the rank of its best passage."""
    hits: dict[object, tuple[str, int, int]] = {}
    depth += graded  # One of them may be the query itself, which is dropped.
    try:
        found = pipeline.step("ocr")(
            question.question, min(depth * _PASSAGES_A_DOCUMENT, 1000) if graded else depth
        )
    except ModelError as error:
        return {"hits": [], "error": str(error)}
    for rank, passage in enumerate(found):
        hits.setdefault(passage.document if graded else rank, (passage.document, passage.start, passage.end))
    return {"hits": list(hits.values())[:depth], "error": None}
