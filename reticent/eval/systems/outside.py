"""Evaluates a user's own reader, retriever or whole system. A part that is not given is Reticent's."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from reticent.archive import Archive
from reticent.eval.alignment.twin_passages import passage_of
from reticent.eval.systems import replies
from reticent.eval.systems.remote import HttpReader
from reticent.eval.systems.system import Search, System
from reticent.generation.answering import Reading
from reticent.records.documents import Document, Passage
from reticent.runtime.errors import ModelError, ReticentError, UsageError
from reticent.runtime.hashing import key
from reticent.runtime.targets import Given, Target
from reticent.settings import Settings
from reticent.store.export import exported
from reticent.text.views import fold, tokens


def system_of(settings: Settings, folder: Path = Path(), **given: Given | None) -> System:
    """Make the system to evaluate. `given` may name a `reader`, a `retriever` or a whole `system`.

    The files that targets name are looked for from `folder`.
    """
    if given.get("system") and (given.get("reader") or given.get("retriever")):
        raise UsageError("A whole system has its own reader and retriever. Give it alone, or give its parts.")
    address = given.get("reader")
    if isinstance(address, str) and address.lower().startswith(("http://", "https://")):
        given["reader"] = HttpReader(address, settings.chat.timeout, settings.chat.retries)
    targets = {role: Target(role, target, folder) for role, target in given.items() if target}
    return OutsideSystem(settings, targets) if targets else System(settings)


class OutsideSystem(System):
    """A system in which `targets`, by their role, take the place of Reticent's own steps."""

    def __init__(self, settings: Settings, targets: dict[str, Target]) -> None:
        super().__init__(settings)
        self._targets, self.outside = targets, {role: target.name for role, target in targets.items()}
        if targets.keys() != {"retriever"}:
            self.reader = None

    def identity(self, *, reads: bool = True) -> dict[str, list[str]]:
        own = super().identity(reads=reads and bool(self.reader))
        own["settings"].append(str(self.settings.reading.hits))
        return own | {role: [target.identity] for role, target in self._targets.items()}

    def models(self, *, reads: bool = True) -> dict[str, str]:
        own = self.reader or self.searches_itself
        return super().models(reads=reads and bool(self.reader)) if own else {}

    def searcher(self, archive: Archive) -> Search:
        if (target := self._targets.get("retriever")) is None:
            return super().searcher(archive)
        documents = {document.id: document for document in archive.documents()}
        search = self._built(target, documents.values(), UsageError)
        return lambda question, k: replies.as_passages(search(question, k), k, documents)

    def asker(self, archive: Archive) -> Callable[[str], Reading] | None:
        if (target := self._targets.get("system")) is None:
            return None
        documents = {document.id: document for document in archive.documents()}
        texts = [(_spaced(document.text), document) for document in documents.values()]
        ask = self._built(target, documents.values(), UsageError)

        def holding(words: str) -> list[Passage]:
            wanted = _spaced(words)
            return [passage_of(one, 0, len(one.text)) for text, one in texts if wanted in text][:2]

        return lambda question: replies.as_reading(question, ask(question), holding, documents)

    def read(self, question: str, evidence: Sequence[Passage], may_decline: bool = True) -> Reading:
        if self.reader:
            return super().read(question, evidence, may_decline)
        if target := self._targets.get("system"):
            returned = self._built(target, _as_documents(evidence), ModelError)(question)
        else:
            texts = [passage.text for passage in evidence]
            returned = self._targets["reader"].call(question, texts, may_decline=may_decline, seed=self.seed)
        return replies.as_reading(question, returned, lambda _: evidence)

    @property
    def can_force(self) -> bool:
        target = self._targets.get("reader")
        return "may_decline" in target.keywords if target else super().can_force

    def _built(
        self, target: Target, documents: Iterable[Document], failure: type[ReticentError]
    ) -> Callable[..., Any]:
        """Call a retriever's or system's factory on the documents, and return the function that it makes.

        The documents' extra fields are left out, because a data set may keep its labels among them.
        """
        given = [exported(replace(document, extra={})) for document in documents]
        if not callable(function := target.call(given, failure=failure, seed=self.seed)):
            expected = "search(question, k)" if target.role == "retriever" else "ask(question)"
            raise UsageError(f"The {target.role} {target.name} must return a function, {expected}.")
        return partial(target.call, made=function, seed=self.seed)


def _spaced(text: str) -> str:
    """Return the text's folded words, each between spaces, so that `in` matches whole words."""
    return f" {' '.join(tokens(fold(text)))} "


def _as_documents(evidence: Sequence[Passage]) -> list[Document]:
    """Join the pieces of a gold passage into one document, for a whole system to answer from.

    It gets an id of its own, or the system might take it for the whole document that it has already indexed.
    """
    text = "\n".join(piece.text for piece in evidence)
    about = ("language", "date", "publication", "title")
    return [
        Document(key(text)[:16], text, **{name: getattr(one, name) for name in about}) for one in evidence[:1]
    ]
