"""What the evaluator asks of a system, and Reticent as one."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Protocol, Self

from reticent.archive import Archive
from reticent.generation import fingerprint as identity
from reticent.generation.answering import Reading, read
from reticent.generation.candidates import Reader
from reticent.generation.readers.lookup import load_reader
from reticent.models.network import resolve
from reticent.models.revisions import revision
from reticent.records.documents import Passage
from reticent.settings import Settings

Search = Callable[[str, int], Sequence[Passage]]


class System(Protocol):
    """A step that fails raises `ModelError`."""

    settings: Settings
    reader: Reader | None
    """Reticent's own, unless another reads."""
    outside: dict[str, str]
    """The name of what stands in as `reader`, `retriever` or whole `system`."""

    def identity(self, *, reads: bool = True) -> dict[str, list[str]]:
        """All that decides its results, by part. Unless it `reads`, those of search alone."""

    def models(self, *, reads: bool = True) -> dict[str, str]: ...

    def seeded(self, seed: int) -> "System":
        """The same system for one of several repeats."""

    def searcher(self, archive: Archive) -> Search: ...

    def asker(self, archive: Archive) -> Callable[[str], Reading] | None:
        """Only of a whole system, whose search cannot be seen."""

    def read(self, question: str, evidence: Sequence[Passage], may_decline: bool = True) -> Reading: ...

    @property
    def can_force(self) -> bool:
        """Whether its reader can be told not to decline."""


class Reticent:
    seed: int | None = None

    def __init__(self, settings: Settings, reader: Reader | None = None) -> None:
        # Decided here, lest a cluster's workers should each decide for their own hardware.
        self.settings = settings.changed({"models.runtime": resolve(settings.models.runtime)})
        self.reader: Reader | None = reader or load_reader(self.settings)
        self.outside: dict[str, str] = {}

    def identity(self, *, reads: bool = True) -> dict[str, list[str]]:
        """With the source itself, so that a researcher who edits it resumes no stale run."""
        parts = identity.identity(self.settings, reads=reads, source=True)
        return parts | {"models": [*parts["models"], *self.models(reads=reads).values()]}

    def models(self, *, reads: bool = True) -> dict[str, str]:
        models, chat = identity.models(self.settings, reads=reads), self.settings.chat
        if reads and self.reader and self.reader.prompted:
            models |= (
                {chat.model or "chat": "as served"}
                if self.reader.remote
                else {chat.local_model: revision(chat.local_model)}
            )
        return models

    def seeded(self, seed: int) -> Self:
        other = copy(self)
        other.seed = seed
        other.settings = self.settings.changed({"chat.seed": ((self.settings.chat.seed or 0) + seed) % 2**31})
        if self.reader and self.reader.prompted:
            other.reader = load_reader(other.settings)
        return other

    def searcher(self, archive: Archive) -> Search:
        return lambda question, k: archive.search(question, k).passages

    def asker(self, archive: Archive) -> Callable[[str], Reading] | None:
        return None

    def read(self, question: str, evidence: Sequence[Passage], may_decline: bool = True) -> Reading:
        assert self.reader
        return read(self.reader, question, evidence, may_decline=may_decline)

    @property
    def can_force(self) -> bool:
        return bool(self.reader and self.reader.prompted)
