"""The OCR archive and its clean twin, indexed and open, here or on a cluster's worker."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from reticent.archive import Archive
from reticent.core.cluster import here
from reticent.core.errors import ReticentError
from reticent.core.settings import Settings
from reticent.corpora.twins import Corpus
from reticent.corpora.working import working_archive
from reticent.eval.arms.clean_archive import Aligned, clean_documents
from reticent.eval.arms.names import SEARCH_CLEAN
from reticent.eval.arms.running import Pipeline
from reticent.eval.provenance import answering_code

_opening = threading.Lock()


@dataclass(frozen=True, slots=True)
class Bench:
    corpus: Corpus
    ocr: Archive
    clean: Archive | None
    pipeline: Pipeline
    aligned: dict[str, Aligned]

    @property
    def address(self) -> "Address":
        archives = tuple(
            (archive.path, archive.settings.model_dump_json(exclude={"server"}))
            for archive in (self.ocr, self.clean)
            if archive
        )
        return Address(archives, self.pipeline.seed, self.pipeline.timeout, answering_code())


@contextmanager
def open_bench(
    corpus: Corpus,
    settings: Settings,
    arms: Sequence[str],
    *,
    seed: int = 0,
    timeout: float | None = None,
    scheduler: str | None = None,
) -> Iterator[Bench]:
    with ExitStack() as stack:
        ocr = stack.enter_context(working_archive(corpus.ocr.values(), settings, scheduler))
        documents, aligned = clean_documents(corpus, settings) if corpus.clean else ([], {})
        clean = None
        if documents and set(arms) != {"ocr"}:
            # Arms that never search the twins need their text, but not their vectors.
            unembedded = settings.changed({"retrieval.dense": False, "retrieval.lexical": "ngrams"})
            indexing = settings if set(arms) & set(SEARCH_CLEAN) else unembedded
            clean = stack.enter_context(working_archive(documents, indexing, scheduler))
        pipeline = replace(Pipeline.over(ocr, clean), seed=seed, timeout=timeout)
        yield Bench(corpus, ocr, clean, pipeline, aligned)


@dataclass(frozen=True, slots=True)
class Address:
    """What a worker needs to open the same bench. `archives` are folders and settings, the OCR's first."""

    archives: tuple[tuple[Path, str], ...]
    seed: int
    timeout: float | None
    code: str

    @property
    def folders(self) -> list[Path]:
        return [folder for folder, _ in self.archives]

    def pipeline(self) -> Pipeline:
        if self.code != answering_code():
            raise ReticentError("A worker runs another version of Reticent. Install the same one everywhere.")
        with _opening:
            opened = _opened(tuple((here(folder), settings) for folder, settings in self.archives))
        return replace(opened, seed=self.seed, timeout=self.timeout)


@lru_cache(maxsize=2)
def _opened(archives: tuple[tuple[Path, str], ...]) -> Pipeline:
    return Pipeline.over(
        *(Archive(folder, Settings.model_validate_json(values)) for folder, values in archives)
    )
