"""The corpora of a grid, narrowed to the questions that it runs."""

from dataclasses import replace

from reticent.corpora.layouts.beir import load_beir
from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus, load_corpus
from reticent.eval.running.plan import sampled
from reticent.eval.sweep.grid import Grid
from reticent.records.evidence import MAX_QUESTION
from reticent.runtime.errors import InputError, UsageError


def load_corpora(grid: Grid) -> dict[str, Corpus]:
    corpora = {}
    for name, source in grid.corpora.items():
        if source.ocr and source.questions:
            corpus = load_corpus(source.ocr, source.clean, source.questions, grid.cells[0].system.settings)
        else:
            assert source.beir
            corpus = load_beir(source.beir, grid.split or "test")
        corpora[name] = replace(corpus, questions=_chosen(corpus, grid, str(source.questions or source.beir)))
    return corpora


def _chosen(corpus: Corpus, grid: Grid, file: str) -> list[Question]:
    questions = [question for question in corpus.questions if grid.split in (None, question.split)]
    if not questions and grid.split:
        splits = ", ".join(sorted({question.split for question in corpus.questions if question.split}))
        remedy = f"Choose from: {splits}" if splits else "Its questions have no splits, so remove the key"
        raise UsageError(f'{grid.path}: no question in {file} has the split "{grid.split}". {remedy}.')
    findable = [question for question in questions if question.evidence or question.id in corpus.grades]
    if not findable:
        raise InputError(f"No question chosen from {file} has an answer to find. Give answers and evidence.")
    questions = findable if grid.task == "search" else questions
    questions = sampled(questions, grid.limit, 0)
    if long := next((question for question in questions if len(question.question) > MAX_QUESTION), None):
        raise InputError(f'{long.place}: question "{long.id}" is over {MAX_QUESTION} characters. Shorten it.')
    return questions
