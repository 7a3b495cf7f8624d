"""What each cell has done so far. Cells that must give the same results share a journal."""

import json
from collections.abc import Mapping
from pathlib import Path

from reticent.core.files import Journal
from reticent.core.hashing import key, source_hash
from reticent.corpora.twins import Corpus
from reticent.corpora.working import digest
from reticent.eval.sweep.grid import Cell, Grid
from reticent.eval.sweep.material import sample
from reticent.eval.sweep.trials import Trial
from reticent.models.network import resolve
from reticent.models.revisions import revisions

FORMAT = 1
_SEARCH_CODE = (
    "archive.py",
    "text",
    "models",
    "ingest/passages.py",
    "index",
    "retrieval",
    "eval/sweep/trials.py",
)


class Work:
    """One cell's journal. Its name is a hash of all that decides the results, so nothing stale is found."""

    def __init__(self, path: Path, corpus: Corpus, timed: int) -> None:
        self.path = path
        self.timed = frozenset(question.question for question in sample(corpus.questions, timed))
        self._asked = list(dict.fromkeys(question.question for question in corpus.questions))
        self._journal = Journal(path)
        self.trials: dict[str, Trial] = {trial["question"]: trial for trial in self._journal.read()}

    def pending(self) -> list[str]:
        """A question that ended in an error is tried again."""
        return [question for question in self._asked if not self._is_done(question)]

    def add(self, trial: Trial) -> None:
        self._journal.append(trial)
        self.trials[trial["question"]] = json.loads(json.dumps(trial))

    def _is_done(self, question: str) -> bool:
        trial = self.trials.get(question)
        if trial is None or (trial["answer"] and trial["answer"]["status"] == "error"):
            return False
        return trial["seconds"] is not None or question not in self.timed


class Journals:
    def __init__(self, folder: Path, grid: Grid, corpora: Mapping[str, Corpus]) -> None:
        self._folder, self._grid, self._corpora = folder / "journals", grid, corpora
        self.digests = {
            name: {"ocr": digest(corpus.ocr.values()), "clean": digest(corpus.clean.values())}
            for name, corpus in corpora.items()
        }
        self._code = source_hash(*_SEARCH_CODE, *(["generation"] if grid.task == "ask" else []))

    def models(self, cell: Cell) -> dict[str, str]:
        """The revision of each encoder. A search alone needs no reader's."""
        unread = {} if self._grid.task == "ask" else {"reading.reader": "sentence"}
        return revisions(cell.settings.changed(unread))

    def of(self, cell: Cell) -> Work:
        grid, corpus, settings = self._grid, self._corpora[cell.corpus], cell.settings
        sections = ["models", "passages", "retrieval", "expansion", "index"]
        if grid.task == "ask":
            sections.append("reading")
        speaks = settings.expansion.rewordings or (
            grid.task == "ask" and settings.reading.reader in ("chat", "local")
        )
        digests = self.digests[cell.corpus]
        name = key(
            f"{FORMAT} {grid.task} {grid.cutoffs[-1]} {bool(corpus.grades)} {self._code}",
            digests["ocr"] + (digests["clean"] if cell.text == "clean" else ""),
            settings.fingerprint(*sections),
            json.dumps(settings.chat.identity if speaks else None, sort_keys=True),
            resolve(settings.models.runtime),
            *self.models(cell).values(),
        )
        return Work(self._folder / f"{name}.jsonl", corpus, grid.timed)
