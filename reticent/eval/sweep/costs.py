"""What a sweep has left to do, estimated without running a model."""

from pathlib import Path
from typing import Any

from pandas import DataFrame

from reticent.core.settings import Settings
from reticent.corpora.twins import Corpus
from reticent.eval.sweep.grid import Grid
from reticent.eval.sweep.journals import Journals
from reticent.eval.sweep.material import load_corpora
from reticent.models.network import resolve

# Passages a second with the default models on two cores. They give an order of magnitude, no more.
_EMBEDDED = {"int8": 100, "fp32": 20}
_RERANKED = {"int8": 70, "fp32": 13}
_SECONDS_A_READING = {"sentence": 0.1, "quoting": 0.5}
_SECONDS_A_REPLY = 3
_SECONDS_A_SEARCH = 0.05
_CHARACTERS_A_TOKEN = 2.6


def plan(grid: Grid, out: Path | None) -> DataFrame:
    """An index counts for the first cell that needs it. What the cache already holds is not known."""
    corpora = load_corpora(grid)
    journals = Journals(out, grid, corpora) if out and out.is_dir() else None
    indexes, rows = set(), []
    for cell in grid.cells:
        settings, corpus = cell.settings, corpora[cell.corpus]
        left = len(journals.of(cell).pending()) if journals else len(corpus.questions)
        index = cell.corpus, cell.text, settings.fingerprint("passages", "models.embedder", "models.runtime")
        embeds = left and settings.retrieval.dense and index not in indexes
        if embeds:
            indexes.add(index)
        costs = _costs(settings, left, _passages(corpus, settings) if embeds else 0, ask=grid.task == "ask")
        rows.append({"name": cell.name, "questions": left} | costs)
    return DataFrame(rows)


def _costs(settings: Settings, questions: int, passages: int, *, ask: bool) -> dict[str, Any]:
    runtime, reader = resolve(settings.models.runtime), settings.reading.reader
    pairs = questions * settings.retrieval.rerank
    replies = questions * (bool(settings.expansion.rewordings) + (ask and reader not in _SECONDS_A_READING))
    seconds = passages / _EMBEDDED[runtime] + pairs / _RERANKED[runtime] + replies * _SECONDS_A_REPLY
    seconds += questions * (_SECONDS_A_SEARCH + ask * _SECONDS_A_READING.get(reader, 0))
    return {"embeddings": passages, "rerankings": pairs, "replies": replies, "seconds": round(seconds)}


def _passages(corpus: Corpus, settings: Settings) -> int:
    cutting, texts = settings.passages, (document.text for document in corpus.ocr.values())
    if cutting.cut == "words":
        return sum(1 + -(-max(len(text.split()) - cutting.words, 0) // cutting.stride) for text in texts)
    size = min(cutting.characters, cutting.tokens * _CHARACTERS_A_TOKEN)
    return sum(1 + int(len(text) / size) for text in texts)
