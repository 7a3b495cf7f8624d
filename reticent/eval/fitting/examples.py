"""What each step observes of a labelled question, given the steps before it, and which rows are right."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from reticent.archive import Archive
from reticent.core.answers import Finding
from reticent.core.citations import Citation
from reticent.core.evidence import Filters, checked_question
from reticent.corpora.questions import Question
from reticent.eval.fitting.regression import Choice
from reticent.eval.scoring import Judge
from reticent.generation.gate import Grounded, ground
from reticent.generation.readers.language_model import LanguageModelReader
from reticent.generation.scoring import Scoring
from reticent.generation.spans import AnswerSpan, Spans
from reticent.models.reranker import load_reranker
from reticent.retrieval.first_stage import FirstStage
from reticent.retrieval.query import Query
from reticent.text.preamble import focused
from reticent.text.views import readable

_RERANKED = 12


class Example(NamedTuple):
    question: Question
    archive: Archive
    judge: Judge
    weight: float = 1

    @property
    def asked(self) -> str:
        return focused(checked_question(self.question.question))


def search_choice(step: str, example: Example) -> Choice:
    settings = example.archive.settings
    first = FirstStage(Query(example.asked, example.archive.index, settings, Filters()))
    if step == "rerank":
        rows = list(islice(first.shown(), _RERANKED))
        passages = [row.passage for row in rows]
        relevance = load_reranker(settings.models).score(example.asked, [readable(p.text) for p in passages])
        features = {"fused": np.array([row.score for row in rows]), "relevance": np.array(relevance)}
    else:
        pool, features = first.shortlisted(*first.pooled()) if step == "order" else first.pooled()
        passages = pool.passages
    hits = [example.judge.is_hit(example.question, passage) for passage in passages]
    return Choice(features, np.array(hits, bool), example.weight)


def reading_choice(step: str, example: Example) -> Choice:
    asked, settings = example.asked, example.archive.settings
    evidence = example.archive.search(asked, settings.reading.passages).passages
    if step == "proposal":
        proposals = LanguageModelReader(settings).propose(asked, evidence) if evidence else []
        grounded = [found for one in proposals if isinstance(found := ground(one, evidence), Grounded)]
        proposed = (Scoring(asked, evidence, settings, thorough=True).proposed(found) for found in grounded)
        spans = [span for span in proposed if span]
    else:
        read = Spans(asked, evidence, settings)
        spans = read.candidates() if step == "choice" else read.finalists()
    right = [example.judge.is_right(example.question, _finding(span)) for span in spans]
    return Choice.of([span.features for span in spans], right, example.weight)


def _finding(span: AnswerSpan) -> Finding:
    passage, (start, end) = span.article.passage, span.answer
    citations = tuple(Citation.of(passage, *quote) for quote in span.quotes)
    return Finding(passage.text[start:end], passage.start + start, passage.start + end, 0, citations)
