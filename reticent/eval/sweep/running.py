"""Takes each cell through the questions that it has left."""

import logging
from collections.abc import Mapping
from pathlib import Path

from pandas import DataFrame

from reticent.core.errors import ModelError
from reticent.core.progress import progress
from reticent.corpora.twins import Corpus
from reticent.corpora.working import working_archive
from reticent.eval.arms.clean_archive import clean_documents
from reticent.eval.scoring import Judge
from reticent.eval.sweep import trials
from reticent.eval.sweep.grid import Cell, Grid
from reticent.eval.sweep.journals import Journals, Work
from reticent.eval.sweep.marking import Marked, judge_of, mark

_log = logging.getLogger(__name__)
_ERRORS_IN_A_ROW = 10


class Runner:
    def __init__(
        self, grid: Grid, corpora: Mapping[str, Corpus], journals: Journals, scheduler: str | None
    ) -> None:
        self._grid, self._corpora, self._journals, self._scheduler = grid, corpora, journals, scheduler
        self._archives: dict[tuple[str, ...], Path] = {}
        self._judges: dict[tuple[str, str], Judge] = {}

    def run(self, cell: Cell, label: str) -> Marked:
        """A model that fails ends its own cell, and the other cells go on."""
        corpus = self._corpora[cell.corpus]
        try:
            work = self._journals.of(cell)
            if work.pending():
                _log.info("%s", label)
                self._finish(cell, work)
        except ModelError as error:
            return Marked(cell, DataFrame(), {}, str(error))
        if (cell.corpus, cell.text) not in self._judges:
            self._judges[cell.corpus, cell.text] = judge_of(corpus, cell.text)
        return mark(cell, work, self._grid, corpus, self._judges[cell.corpus, cell.text])

    def _finish(self, cell: Cell, work: Work) -> None:
        grid, pending, errors = self._grid, work.pending(), 0
        graded = bool(self._corpora[cell.corpus].grades)
        job = trials.Job(
            self._archive(cell), cell.settings, grid.cutoffs[-1], grid.task == "ask", graded, work.timed
        )
        with progress("Questions", len(pending)) as advance:
            for trial in trials.run(job, pending, self._scheduler):
                # A question that failed before says nothing of whether the model is down now.
                is_new = trial["question"] not in work.trials
                work.add(trial)
                advance(1)
                errors = errors + is_new if trial["answer"] and trial["answer"]["status"] == "error" else 0
                if errors >= _ERRORS_IN_A_ROW:
                    raise ModelError(f"{errors} questions in a row failed. {trial['answer']['message']}")

    def _archive(self, cell: Cell) -> Path:
        settings, corpus = cell.settings, self._corpora[cell.corpus]
        index = cell.corpus, cell.text, settings.fingerprint("models", "passages", "index", "retrieval.dense")
        if index not in self._archives:
            documents = clean_documents(corpus, settings)[0] if cell.text == "clean" else corpus.ocr.values()
            with working_archive(documents, settings, self._scheduler) as archive:
                self._archives[index] = archive.path
        return self._archives[index]
