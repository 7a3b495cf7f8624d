"""Scores rankings, and writes them and their judgments as TREC files.

Cells cut passages differently, so passages cannot be judged once for all. Instead each question has one
relevant item, `DOCUMENT#answer`, and the first passage that is a hit takes that name. One qrels file then
serves every cell, and trec_eval's recall is the share of questions with a hit.
"""

import math
import re
from collections.abc import Mapping, Sequence
from urllib.parse import quote

from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus
from reticent.eval.arms.pipeline import Shown
from reticent.eval.judging.judge import Judge

Grades = Mapping[str, int]
"""The relevant items, each with a grade above zero."""


def ranking_scores(ranking: Sequence[str], grades: Grades, cutoffs: Sequence[int]) -> dict[str, float]:
    """Score one ranking as trec_eval does: recall at each cut-off, reciprocal rank and nDCG@10."""
    gains, ideal = [grades.get(item, 0) for item in ranking], sorted(grades.values(), reverse=True)
    return {f"recall@{k}": sum(map(bool, gains[:k])) / len(grades) for k in cutoffs} | {
        "mrr": next((1 / rank for rank, gain in enumerate(gains, 1) if gain), 0.0),
        "ndcg@10": _dcg(gains[:10]) / _dcg(ideal[:10]),
    }


def _dcg(grades: Sequence[int]) -> float:
    return sum(grade / math.log2(rank + 1) for rank, grade in enumerate(grades, 1))


def grades_of(question: Question, corpus: Corpus) -> Grades:
    """Return a question's relevant items. An unanswerable question has none."""
    if corpus.grades:
        return corpus.grades[question.id]
    return {f"{question.evidence[0].document}#answer": 1} if question.evidence else {}


def ranking_of(
    question: Question, hits: Sequence[tuple[str, int, int]], corpus: Corpus, judge: Judge
) -> list[str]:
    """Name the item that each hit stands for, in order."""
    if corpus.grades:
        # As in BEIR: where queries are documents too, finding the query itself counts for nothing.
        return [document for document, _, _ in hits if document != question.id]
    ranking: dict[str, None] = {}
    (answer,) = grades_of(question, corpus)
    for rank, (document, start, end) in enumerate(hits, 1):
        name = f"{document}#{start}-{end}"
        if answer not in ranking and judge.is_hit(question, Shown(document, start, end)):
            name = answer
        ranking[f"{name}#{rank}" if name in ranking else name] = None
    return list(ranking)


def run_text(name: str, rankings: Mapping[str, Sequence[str]]) -> str:
    """Write a run file. Scores count down from the top, because trec_eval ignores ranks."""
    return "".join(
        f"{_word(query)} Q0 {_word(item)} {rank} {len(ranking) + 1 - rank} {_word(name)}\n"
        for query, ranking in rankings.items()
        for rank, item in enumerate(ranking, 1)
    )


def qrels_text(corpus: Corpus) -> str:
    return "".join(
        f"{_word(question.id)} 0 {_word(item)} {grade}\n"
        for question in corpus.questions
        for item, grade in grades_of(question, corpus).items()
    )


def file_names(names: Sequence[str]) -> dict[str, str]:
    """Give each name a file name that is safe and distinct on any file system."""
    files: dict[str, str] = {}
    for name in names:
        file = stem = re.sub(r"[^\w.=-]+", "_", name, flags=re.ASCII).strip("._-")[:120] or "unnamed"
        count = 1
        while file.lower() in map(str.lower, files.values()):
            file = f"{stem}-{(count := count + 1)}"
        files[name] = file
    return files


def _word(id: str) -> str:
    """Percent-encode the white space in an id, since it would part the columns of a TREC file."""
    return re.sub(r"[\s%]", lambda found: quote(found[0]), id)
