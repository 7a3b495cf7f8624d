"""Puts questions to the deployed pipeline, here or on a cluster, and records what came back."""

import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from reticent.archive import Archive
from reticent.core.cluster import here, spread
from reticent.core.settings import Settings
from reticent.models import cache

Trial = dict[str, Any]
"""The question, its `hits` as (document, start, end), its `answer` if asked for, and `seconds` if timed."""

_QUESTIONS_A_TASK = 10
_WARM_UP = "Who was the first to arrive?"
_PASSAGES_A_DOCUMENT = 4


@dataclass(frozen=True, slots=True)
class Job:
    archive: Path
    settings: Settings
    depth: int
    ask: bool
    whole_documents: bool
    timed: frozenset[str]


def run(job: Job, questions: Sequence[str], scheduler: str | None) -> Iterator[Trial]:
    if scheduler is None:
        yield from _trials(job, questions)
        return
    tasks = (questions[at : at + _QUESTIONS_A_TASK] for at in range(0, len(questions), _QUESTIONS_A_TASK))
    for trials in spread(partial(_task, job), tasks, scheduler, send=[job.archive]):
        yield from trials


def _task(job: Job, questions: Sequence[str]) -> list[Trial]:
    return list(_trials(job, questions))


def _trials(job: Job, questions: Sequence[str]) -> Iterator[Trial]:
    with Archive(here(job.archive), job.settings) as archive:
        if job.timed.intersection(questions):
            # Loading the models is no question's cost.
            _trial(archive, replace(job, timed=frozenset([_WARM_UP])), _WARM_UP)
        for question in questions:
            yield _trial(archive, job, question)


def _trial(archive: Archive, job: Job, question: str) -> Trial:
    """Cells share model calls, so a cell would look faster for coming later. Timed questions share none."""
    timed = question in job.timed
    with cache.cold() if timed else nullcontext():
        began = time.perf_counter()
        answer = archive.ask(question) if job.ask else None
        hits = None if job.ask else _hits(archive, job, question)
        seconds = time.perf_counter() - began
    return {
        "question": question,
        "hits": _hits(archive, job, question) if hits is None else hits,
        "answer": answer and replace(answer, nearest=(), agreeing=(), searched=None).to_json(candidate=True),
        "seconds": seconds if timed else None,
    }


def _hits(archive: Archive, job: Job, question: str) -> list[tuple[str, int, int]]:
    """Where whole documents are judged, a document takes the rank of its best passage."""
    k = min(job.depth * _PASSAGES_A_DOCUMENT, 1000) if job.whole_documents else job.depth
    hits: dict[object, tuple[str, int, int]] = {}
    for rank, passage in enumerate(archive.search(question, k).passages):
        hit = passage.document, passage.start, passage.end
        hits.setdefault(passage.document if job.whole_documents else rank, hit)
    return list(hits.values())[: job.depth]
