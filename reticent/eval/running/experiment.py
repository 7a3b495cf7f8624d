"""Indexes what a system needs of a corpus."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager

from reticent.archive import Archive
from reticent.corpora.twins import Corpus
from reticent.corpora.working import working_archive
from reticent.eval.arms.pipeline import Pipeline
from reticent.eval.arms.table import ARMS
from reticent.eval.running.plan import Plan
from reticent.eval.systems.system import System
from reticent.generation.readers.budget import CHARACTERS_A_TOKEN
from reticent.models.network import resolve
from reticent.records.documents import Document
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


@contextmanager
def open_pipeline(
    system: System,
    ocr: Iterable[Document],
    clean: Sequence[Document],
    plan: Plan,
    corrected: Mapping[str, Sequence[Document]] | None = None,
) -> Iterator[Pipeline]:
    with ExitStack() as stack:

        def archive(text: str, documents: Iterable[Document]) -> Archive:
            settings = system.settings
            # What Reticent never searches needs its text, but no vectors.
            if not indexes(system, plan.arms, text):
                settings = settings.changed({"retrieval.dense": False, "retrieval.lexical": "ngrams"})
            return stack.enter_context(working_archive(documents, settings, plan.scheduler))

        others = {arm: archive(arm, documents) for arm, documents in (corrected or {}).items()}
        twin = archive("clean", clean) if clean and set(plan.arms) - {"ocr", *others} else None
        yield Pipeline(system, archive("ocr", ocr), twin, plan.seed, plan.timeout, others)


def indexes(system: System, arms: Sequence[str], text: str) -> bool:
    return system.outside.keys() <= {"reader"} and any(ARMS[arm].searches == text for arm in arms)
