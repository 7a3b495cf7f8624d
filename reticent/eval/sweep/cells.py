"""Runs the cells of a sweep, and scores each as an evaluation scores its arm `ocr`."""

import json
import logging
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from pandas import DataFrame

from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus
from reticent.corpora.working import digest
from reticent.eval.arms.pipeline import Pipeline, Trial
from reticent.eval.judging.cases import question_fields
from reticent.eval.judging.judge import Judge
from reticent.eval.judging.scores import Case, score_trial
from reticent.eval.running.experiment import Experiment
from reticent.eval.running.plan import Plan, shuffled
from reticent.eval.running.runner import Record, Runner, Task, replay
from reticent.eval.sweep.grid import Cell, Grid
from reticent.eval.sweep.trec import grades_of, ranking_of, ranking_scores
from reticent.models.cache import cold
from reticent.runtime.errors import ModelError
from reticent.runtime.files import Journal
from reticent.runtime.hashing import key

_log = logging.getLogger(__name__)
_WARM_UP = "Who was the first to arrive?"
_PASSAGES_A_DOCUMENT = 4


@dataclass(frozen=True)
class CellResult:
    """A cell's cases, and its ranking for each question. A cell that could not finish has only an `error`."""

    cell: Cell
    cases: list[Case] = field(default_factory=list)
    rankings: dict[str, list[str]] = field(default_factory=dict)
    error: str | None = None

    @property
    def errors(self) -> list[str]:
        """The message of each question that ended in an error."""
        return [case["error"] for case in self.cases if case["error"]]


class Cells:
    """Runs a grid's cells, with their journals in `folder`.

    A journal is named by a hash of all that decides its results, so cells that must agree share one. A
    question's steps are `ocr` (answer it), `hits` (rank the passages) and `timed` (time the first of those).
    """

    def __init__(
        self, folder: Path | None, grid: Grid, corpora: Mapping[str, Corpus], scheduler: str | None = None
    ) -> None:
        self._folder, self._grid, self._corpora, self._plan = folder, grid, corpora, Plan(scheduler=scheduler)
        self.digests = {
            name: {"ocr": digest(corpus.ocr.values()), "clean": digest(corpus.clean.values())}
            for name, corpus in corpora.items()
        }
        self._judge = cache(lambda corpus, text: Judge.of(corpora[corpus], text))

    def run(self, cell: Cell, label: str) -> CellResult:
        """Run what the cell's journal lacks, and score it. A model that fails ends only this cell."""
        corpus, tasks = self._corpora[cell.corpus], self._tasks(cell)
        work = partial(_work, tasks[0].steps[0], self._grid.cutoffs[-1], bool(corpus.grades))
        try:
            runner = self._runner(cell)
            if runner.pending(tasks):
                _log.info("%s", label)
                experiment = Experiment(cell.system, corpus, self._plan)
                if cell.text == "clean":
                    twins = {document.id: document for document in experiment.twins[0]}
                    experiment = replace(experiment, corpus=replace(corpus, ocr=twins))
                with experiment.pipeline() as pipeline:
                    runner.run("questions", pipeline, work, tasks)
        except ModelError as error:
            return CellResult(cell, error=str(error))
        errors = [runner.results[task.name].get(task.steps[0], {}).get("error") for task in tasks]
        if runner.gave_up or all(errors):
            return CellResult(cell, error=runner.gave_up or f"Every question failed. {errors[0]}")
        return self._scored(cell, [{step: runner.results[t.name][step] for step in t.steps} for t in tasks])

    def costs(self) -> DataFrame:
        """Estimate each cell's cost, if nothing is cached. An index counts for the first cell to need it."""
        built, rows = set(), []
        for cell in self._grid.cells:
            tasks = self._tasks(cell)
            left = len(self._runner(cell).pending(tasks) if self._folder else tasks)
            recipe = cell.system.settings.fingerprint("passages", "models.embedder", "models.runtime")
            index = cell.corpus, cell.text, recipe
            spent = Experiment(cell.system, self._corpora[cell.corpus]).costs(
                indexes=int(left > 0 and index not in built), searches=left, readings=left * self._grid.asks
            )
            if spent["embeddings"]:
                built.add(index)
            rows.append({"name": cell.name, "questions": left} | spent)
        return DataFrame(rows)

    def _tasks(self, cell: Cell) -> list[Task]:
        questions = self._corpora[cell.corpus].questions
        steps = ("ocr",) * self._grid.asks + ("hits",) * ("system" not in cell.system.outside)
        timed = {question.question for question in shuffled(questions, 0)[: self._grid.timed]}
        return [Task(q.question, (*steps, "timed") if q.question in timed else steps, q) for q in questions]

    def _runner(self, cell: Cell) -> Runner:
        assert self._folder
        grid, digests = self._grid, self.digests[cell.corpus]
        name = key(
            f"{grid.task} {grid.cutoffs[-1]} {bool(self._corpora[cell.corpus].grades)}",
            digests["ocr"] + (digests["clean"] if cell.text == "clean" else ""),
            json.dumps(cell.system.identity(reads=grid.asks)),
        )
        return Runner(Journal(self._folder / "journals" / f"{name}.jsonl"), name, self._plan)

    def _scored(self, cell: Cell, records: Sequence[Mapping[str, Record]]) -> CellResult:
        """Make a case from the steps of each question."""
        grid, corpus, judge = self._grid, self._corpora[cell.corpus], self._judge(cell.corpus, cell.text)
        result = CellResult(cell)
        for question, steps in zip(corpus.questions, records, strict=True):
            error = next(filter(None, (step["error"] for step in steps.values())), None)
            answer: Record = {}
            row = {"seconds": None if error else steps.get("timed", {}).get("seconds")}
            if "hits" in steps and (grades := grades_of(question, corpus)):
                ranking = ranking_of(question, steps["hits"]["hits"], corpus, judge)[: grid.cutoffs[-1]]
                result.rankings[question.id] = ranking
                row |= ranking_scores(ranking, grades, grid.cutoffs)
            if "ocr" in steps:
                trial = Trial.from_json(steps["ocr"])
                answer, scores = score_trial(judge, question, trial, cell.system.threshold, grid.judge)
                row |= scores
            found: Case = {"error": error, "arms": {"ocr": answer}, "scores": {"ocr": row}, "repeats": []}
            result.cases.append(question_fields(question) | found)
        return result


def _work(first: str, depth: int, graded: bool, pipeline: Pipeline, task: Task) -> dict[str, Record]:
    """Take a question's steps. A timed one uses no cache, or a cell would look faster for coming later."""

    def step(name: str, question: Question) -> dict[str, Record]:
        if name == "ocr":
            return replay(pipeline, Task("", (name,), question))
        return {name: _hits(pipeline, question, depth, graded)}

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
        if name not in done:
            done |= step(name, task.subject)
    return done


def _hits(pipeline: Pipeline, question: Question, depth: int, graded: bool) -> Record:
    """Search for the top passages. If whole documents are `graded`, keep only the best passage of each."""
    hits: dict[object, tuple[str, int, int]] = {}
    depth += graded  # One of them may be the query itself, which is dropped.
    count = min(depth * _PASSAGES_A_DOCUMENT, 1000) if graded else depth
    try:
        found = pipeline.step("ocr")(question.question, count)
    except ModelError as error:
        return {"hits": [], "error": str(error)}
    for rank, passage in enumerate(found):
        hits.setdefault(passage.document if graded else rank, (passage.document, passage.start, passage.end))
    return {"hits": list(hits.values())[:depth], "error": None}
