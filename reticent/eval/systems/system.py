"""The steps that the evaluator asks of a system, as Reticent itself takes them."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Self

from reticent.archive import Archive
from reticent.generation import fingerprint
from reticent.generation.answering import Reading, read
from reticent.generation.candidates import Reader
from reticent.generation.readers.lookup import load_reader
from reticent.models.network import resolve
from reticent.models.revisions import revision
from reticent.records.documents import Passage
from reticent.settings import Settings

Search = Callable[[str, int], Sequence[Passage]]


class System:
    """A system under evaluation: a search, and a reading of given passages, that can be called apart.

    This class is Reticent as deployed, and `OutsideSystem` replaces some of its steps with a user's own.
    A step that fails raises `ModelError`.
    """

    def __init__(self, settings: Settings, reader: Reader | None = None) -> None:
        # Decided here, or else each worker of a cluster would choose a runtime for its own hardware.
        self.settings = settings.changed({"models.runtime": resolve(settings.models.runtime)})
        self.reader: Reader | None = reader or load_reader(self.settings)
        """Reticent's own reader, or None if an outside reader or system reads."""
        self.outside: dict[str, str] = {}
        """The name of each outside part, by its role: `reader`, `retriever` or `system`."""
        self.seed: int | None = None

    @property
    def threshold(self) -> float | None:
        """The default threshold. An outside reader has none, as its confidences may be on any scale."""
        return self.settings.reading.min_confidence if self.reader else None

    @property
    def searches_itself(self) -> bool:
        """Whether Reticent's own search is used, and so needs its indexes."""
        return self.outside.keys() <= {"reader"}

    @property
    def prompted(self) -> bool:
        """Whether Reticent reads with a language model."""
        return bool(self.reader and self.reader.prompted)

    @property
    def can_force(self) -> bool:
        """Whether the reader can be told not to decline."""
        return self.prompted

    def identity(self, *, reads: bool = True) -> dict[str, list[str]]:
        """Return all that decides its results, by part. If `reads` is false, only the search counts."""
        parts = fingerprint.identity(self.settings, reads=reads, source=True)
        return parts | {"models": [*parts["models"], *self.models(reads=reads).values()]}

    def models(self, *, reads: bool = True) -> dict[str, str]:
        """Return the revision of each model that it uses, by the model's name."""
        models, chat = fingerprint.models(self.settings, reads=reads), self.settings.chat
        if not (reads and self.reader and self.prompted):
            return models
        if self.reader.remote:
            return models | {chat.model or "chat": "as served"}
        return models | {chat.local_model: revision(chat.local_model)}

    def seeded(self, seed: int) -> Self:
        """Return the same system with another seed, for one of several repeats."""
        other = copy(self)
        other.seed = seed
        other.settings = self.settings.changed({"chat.seed": ((self.settings.chat.seed or 0) + seed) % 2**31})
        if self.prompted:
            other.reader = load_reader(other.settings)
        return other

    def searcher(self, archive: Archive) -> Search:
        """Return `search(question, k)` over the archive's documents."""
        return lambda question, k: archive.search(question, k).passages

    def asker(self, archive: Archive) -> Callable[[str], Reading] | None:
        """Return `ask(question)` if this is a whole outside system, whose search cannot be called apart."""
        return None

    def read(self, question: str, evidence: Sequence[Passage], may_decline: bool = True) -> Reading:
        """Answer from these passages, without applying a threshold."""
        assert self.reader
        return read(self.reader, question, evidence, may_decline=may_decline)
