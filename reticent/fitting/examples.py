"""Turns a labelled question into training data for one step: its rows' features, and which are right."""

from collections.abc import Callable, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np

from reticent.archive import Archive
from reticent.corpora.questions import Question
from reticent.eval.judging.judge import Judge
from reticent.fitting.regression import Choice
from reticent.generation.answer_spans import AnswerSpan, SpanFinder
from reticent.generation.gate import Grounded, ground
from reticent.generation.readers.language_model import LanguageModelReader
from reticent.generation.readers.stated_confidence import proposal_signals
from reticent.generation.signals import span_signals
from reticent.models.reranker import load_reranker
from reticent.query.question import ParsedQuestion, parse_question
from reticent.records.answers import Finding
from reticent.records.documents import Passage
from reticent.records.evidence import Filters
from reticent.retrieval.first_stage import FirstStage
from reticent.retrieval.query import Query
from reticent.text.views import readable

_RERANKED = 12


class Example(NamedTuple):
    """A labelled question, with the archive to ask, the judge of that archive's text, and its weight."""

    question: Question
    archive: Archive
    judge: Judge
    weight: float = 1
    altered: Callable[[Passage], Passage] | None = None
    """A change to each passage that search finds, before it is read."""
    emphasis: Mapping[str, float] | None = None
    """Extra weight for each unit of these signals in the first candidate, when only they are refitted.

    It lets a rare kind of failure count for the signals that show it, and leaves all other confidences alone.
    """

    @property
    def asked(self) -> ParsedQuestion:
        """The question as the pipeline would search and read it."""
        return parse_question(self.question.question)


def search_choice(step: str, example: Example) -> Choice:
    """Return the passages that a step of search ranks, with their features and which are hits."""
    settings = example.archive.settings
    first = FirstStage(Query(example.asked, example.archive.index, settings, Filters()))
    if step == "rerank":
        rows = list(islice(first.shown(), _RERANKED))
        passages = [row.passage for row in rows]
        relevance = load_reranker(settings.models).score(
            example.asked.text, [readable(p.text) for p in passages]
        )
        features = {"fused": np.array([row.score for row in rows]), "relevance": np.array(relevance)}
    else:
        pool, features = first.shortlisted(*first.pooled()) if step == "order" else first.pooled()
        passages = pool.passages
    hits = [example.judge.is_hit(example.question, passage) for passage in passages]
    return Choice(features, np.array(hits, bool), example.weight)


def reading_choice(step: str, example: Example) -> Choice:
    """Return the candidates that a reader weighs, with their signals and which are right."""
    asked, settings = example.asked, example.archive.settings
    evidence = example.archive.search(asked.text, settings.reading.hits).passages
    evidence = tuple(map(example.altered, evidence)) if example.altered else evidence
    if step == "proposal":
        reader = LanguageModelReader(settings)
        sources = reader.sources(evidence)
        observed = [
            (proposal_signals(asked, found, settings), found.finding(0))
            for one in (reader.propose(asked.text, evidence) if evidence else ())
            if isinstance(found := ground(one, sources), Grounded)
        ]
    else:
        observed = [
            (signals, _finding(span)) for span, signals in span_signals(SpanFinder(asked, evidence, settings))
        ]
    right = [example.judge.is_right(example.question, finding) for _, finding in observed]
    return Choice.or_none([signals for signals, _ in observed], right, example.weight)


def _finding(span: AnswerSpan) -> Finding:
    passage, (start, end) = span.story.passage, span.answer
    return Finding(
        passage.text[start:end], passage.start + start, passage.start + end, 0, tuple(span.citations)
    )
