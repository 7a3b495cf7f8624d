"""What a run would cost, estimated without running a model."""

from reticent.corpora.twins import Corpus
from reticent.eval.systems.system import System
from reticent.generation.readers.budget import CHARACTERS_A_TOKEN
from reticent.models.network import resolve
from reticent.settings import Settings

# Passages a second with the default models on two cores. They give an order of magnitude, no more.
_EMBEDDED = {"int8": 100, "fp32": 20}
_RERANKED = {"int8": 70, "fp32": 13}
_SECONDS_A_REPLY = 3
_SECONDS_A_SEARCH = 0.05


def costs(system: System, corpus: Corpus, *, indexes: int, searches: int, readings: int) -> dict[str, int]:
    """The seconds leave out the calls to an outside reader or system, whose speed is not known."""
    settings, reader, own = system.settings, system.reader, system.outside.keys() <= {"reader"}
    runtime = resolve(settings.models.runtime)
    passages = own * settings.retrieval.dense * indexes and indexes * _passages(corpus, settings)
    pairs, rewordings = (
        own * searches * each for each in (settings.retrieval.rerank, settings.expansion.rewordings)
    )
    seconds = passages / _EMBEDDED[runtime] + pairs / _RERANKED[runtime] + rewordings * _SECONDS_A_REPLY
    seconds += searches * _SECONDS_A_SEARCH + readings * (reader.seconds if reader else 0)
    replies = rewordings + readings * (not reader or reader.prompted)
    return {"embeddings": passages, "rerankings": pairs, "replies": replies, "seconds": round(seconds)}


def _passages(corpus: Corpus, settings: Settings) -> int:
    cutting, texts = settings.passages, (document.text for document in corpus.ocr.values())
    if cutting.cut == "words":
        return sum(1 + -(-max(len(text.split()) - cutting.words, 0) // cutting.stride) for text in texts)
    size = min(cutting.characters, cutting.tokens * CHARACTERS_A_TOKEN)
    return sum(1 + int(len(text) / size) for text in texts)
