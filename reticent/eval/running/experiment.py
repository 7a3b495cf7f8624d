"""A system, a corpus and a plan: what `evaluate`, each point of `curve` and each cell of `sweep` run."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from reticent.corpora.in_memory import Data, as_file, several
from reticent.corpora.second_reading import scans_behind, with_rereading
from reticent.corpora.twins import Corpus, load_corpus, with_corrected
from reticent.corpora.working import digest, working_archive
from reticent.eval.alignment.twin_documents import Aligned, clean_documents
from reticent.eval.arms.pipeline import Pipeline
from reticent.eval.arms.table import ARMS, REREAD, chosen_arms, corrected_arms
from reticent.eval.probes import chosen_probes
from reticent.eval.running.plan import Plan
from reticent.eval.running.provenance import origin
from reticent.eval.systems.outside import system_of
from reticent.eval.systems.system import System
from reticent.generation.readers.budget import CHARACTERS_A_TOKEN
from reticent.models import tesseract
from reticent.records.documents import Document
from reticent.runtime.errors import UsageError
from reticent.runtime.hashing import key
from reticent.runtime.targets import ROLES, Given
from reticent.settings import Settings, given_settings

# Passages a second with the default models on two cores. They give an order of magnitude, no more.
_EMBEDDED = {"int8": 100, "fp32": 20}
_RERANKED = {"int8": 70, "fp32": 13}
_SECONDS_A_REPLY = 3
_SECONDS_A_SEARCH = 0.05
_UNSEARCHED = {"retrieval.dense": False, "retrieval.lexical": "ngrams"}
"""The settings of an archive that Reticent does not search. It needs its text, but no vectors."""


@dataclass(frozen=True)
class Experiment:
    """A system to be run on a corpus by a plan. `files` has the name and hash of each input, by its role."""

    system: System
    corpus: Corpus
    plan: Plan = field(default_factory=Plan)
    files: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        ocr: Data,
        clean: Data | None,
        questions: Data,
        settings: Settings | str | Path | None = None,
        reader: Given | None = None,
        retriever: Given | None = None,
        system: Given | None = None,
        arms: Iterable[str] | None = None,
        probes: Iterable[str] = (),
        concurrency: int | None = None,
        corrected: Data | Iterable[Data] = (),
        **options: Any,
    ) -> Self:
        """Check the arguments of `evaluate`, and load the corpus. Further `options` are those of `Plan`."""
        tested = system_of(given_settings(settings), reader=reader, retriever=retriever, system=system)
        named, texts = None if arms is None else _listed(arms), several(corrected)
        chosen = chosen_arms(named, twins=clean is not None, whole=bool(system), corrected=len(texts))
        plan = Plan(chosen, probes=chosen_probes(_listed(probes)), **options).for_system(tested, concurrency)
        given = {"ocr": ocr, "clean": clean, "questions": questions}
        given |= zip(corrected_arms(len(texts)), texts, strict=True)
        with TemporaryDirectory() as folder:
            paths = {role: as_file(one, role, Path(folder)) for role, one in given.items() if one is not None}
            corpus = load_corpus(paths["ocr"], paths.get("clean"), paths["questions"], tested.settings)
            for arm in corrected_arms(len(texts)):
                corpus = with_corrected(corpus, arm, paths[arm], tested.settings)
            files = {role: origin(path) for role, path in paths.items()}
        scanned = bool(scans_behind(corpus, corpus.questions))
        if REREAD in (named or ()) and not scanned:
            raise UsageError(
                'The arm "reread" needs page images, and no document behind the questions has one.'
            )
        if REREAD in (named or ()) or (
            named is None and clean is None and scanned and tesseract.is_installed()
        ):
            plan = replace(plan, arms=(*plan.arms, REREAD))
        return cls(tested, corpus, plan, files)

    def reread(self) -> Self:
        """Read the scans behind the questions again, if the plan has that arm. Drop it if none can be."""
        if REREAD not in self.plan.arms:
            return self
        scans = scans_behind(self.corpus, self.plan.to_evaluate(self.corpus.questions))
        corpus = with_rereading(self.corpus, REREAD, scans, self.system.settings)
        arms = tuple(arm for arm in self.plan.arms if arm != REREAD or arm in corpus.corrected)
        return replace(self, corpus=corpus, plan=replace(self.plan, arms=arms))

    @cached_property
    def twins(self) -> tuple[list[Document], dict[str, Aligned]]:
        """The documents that the clean arms search, and by id how well each aligns with its OCR text."""
        return clean_documents(self.corpus, self.system.settings)

    @contextmanager
    def pipeline(self) -> Iterator[Pipeline]:
        """Index each version of the text that the plan's arms need, and open the system on those archives."""
        system, corpus, plan = self.system, self.corpus, self.plan
        texts: dict[str, Iterable[Document]] = {"ocr": corpus.ocr.values()}
        if corpus.clean and set(plan.arms) - {"ocr", *corpus.corrected}:
            texts["clean"] = self.twins[0]
        for arm, corrected in corpus.corrected.items():
            texts[arm] = clean_documents(replace(corpus, clean=corrected), system.settings)[0]
        searched = {ARMS[arm].searches for arm in plan.arms if system.searches_itself}
        with ExitStack() as stack:
            archives = {}
            for text, documents in texts.items():
                settings = system.settings if text in searched else system.settings.changed(_UNSEARCHED)
                archives[text] = stack.enter_context(working_archive(documents, settings, plan.scheduler))
            yield Pipeline(system, archives, plan.seed, plan.timeout)

    def identity(self) -> dict[str, Any]:
        """Return what must be the same for a run to resume. Its arms, probes and sample may grow."""
        corpus, plan, default = self.corpus, self.plan, self.system.settings.reading.min_confidence
        return {
            **dict.fromkeys(ROLES),
            **{part: key(*values) for part, values in self.system.identity().items()},
            "OCR text": digest(corpus.ocr.values()),
            "clean text": digest(corpus.clean.values()),
            "questions": key(json.dumps([question.to_json() for question in corpus.questions])),
            "split": plan.split,
            "threshold": [plan.min_confidence, plan.risk, plan.risk and plan.confidence, default],
            "seed": plan.seed,
        }

    def costs(self, *, indexes: int, searches: int, readings: int) -> dict[str, int]:
        """Estimate the model calls and the seconds that this much work takes, without running a model.

        The seconds leave out calls to an outside reader or system, whose speed is not known.
        """
        settings, reader, own = self.system.settings, self.system.reader, self.system.searches_itself
        passages = indexes * self._passages() if own and settings.retrieval.dense and indexes else 0
        pairs = searches * settings.retrieval.rerank if own else 0
        rewordings = searches * settings.expansion.rewordings if own else 0
        seconds = passages / _EMBEDDED[settings.models.runtime] + pairs / _RERANKED[settings.models.runtime]
        seconds += rewordings * _SECONDS_A_REPLY + searches * _SECONDS_A_SEARCH
        seconds += readings * reader.seconds if reader else 0
        replies = rewordings + (readings if not reader or reader.prompted else 0)
        return {"embeddings": passages, "rerankings": pairs, "replies": replies, "seconds": round(seconds)}

    def _passages(self) -> int:
        """Estimate how many passages the OCR text is cut into."""
        cutting, texts = self.system.settings.passages, (one.text for one in self.corpus.ocr.values())
        if cutting.cut == "words":
            return sum(1 + -(-max(len(text.split()) - cutting.words, 0) // cutting.stride) for text in texts)
        size = min(cutting.characters, cutting.tokens * CHARACTERS_A_TOKEN)
        return sum(1 + int(len(text) / size) for text in texts)


def _listed(names: Iterable[str] | str) -> list[str]:
    """List names that are given one by one, or in one string with commas."""
    parts = names.split(",") if isinstance(names, str) else names
    return [name for part in parts if (name := part.strip())]
