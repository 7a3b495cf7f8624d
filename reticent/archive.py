"""An archive: ingest documents, search them, and ask."""

import logging
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self, TypeVar

from reticent.index.analysis import stories_in
from reticent.index.checking import CheckReport, check
from reticent.index.erasing import erase
from reticent.index.index import Index
from reticent.index.recipes import recipe_for
from reticent.index.selection import Statistics, checked
from reticent.index.sync import IndexSync
from reticent.ingest.delivery import Sourced, or_failure, read_delivery
from reticent.records.answers import Answer
from reticent.records.calibration import Calibration
from reticent.records.citations import Citation
from reticent.records.disputes import DisputedWord
from reticent.records.documents import Document, Passage
from reticent.records.evidence import Evidence, Filters, Searched
from reticent.records.mentions import Mentions
from reticent.runtime.errors import ModelError, UsageError
from reticent.settings import Settings, given_settings
from reticent.store.corrections import Correction
from reticent.store.folder import Store
from reticent.store.intake.batches import IngestReport, take_in
from reticent.store.removal import withdrawals
from reticent.store.removal.backups import missed_removals, take_over, write_log
from reticent.store.removal.copies import copies_of
from reticent.store.removal.embargoes import Embargoed
from reticent.store.removal.redactions import Part, Redacted, preview, redact
from reticent.store.removal.register import Removal
from reticent.text.disputed_words import disputed_words

if TYPE_CHECKING:
    from reticent.generation.candidates import Reader

_MENTIONS = 10
_Cited = TypeVar("_Cited", bound=Citation)
_log = logging.getLogger(__name__)


class Archive:
    """One folder of documents and their indexes. Threads may share it, and it sees other processes' changes.

    `settings` may also be a TOML file or a preset's name.
    """

    def __init__(
        self, path: str | Path, settings: Settings | str | Path | None = None, *, create: bool = False
    ) -> None:
        self.path = Path(path)
        self.settings = given_settings(settings)
        self._config = None if isinstance(settings, Settings) else settings
        self.store = Store(self.path, create=create)
        self._sync = IndexSync(self.store, self.settings)
        self._told: set[str] = set()
        self._fingerprints: dict[Path, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._sync.close()
        self.store.close()

    def ingest(
        self,
        paths: str | Path | Iterable[str | Path],
        *,
        scheduler: str | None = None,
        dry_run: bool = False,
        replace: bool = False,
        admit: bool = False,
    ) -> IngestReport:
        """Read files, folders and IIIF addresses. What cannot be read is in the report, and the rest loads.

        A `dry_run` reports the same, and stores nothing. With `replace`, a file becomes the new version of
        the document of its name, however little they are alike. With `admit`, texts come in that would be
        held back for being like a removed one.
        """
        given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        delivery = or_failure(read_delivery(given, self.settings.ingest), list(map(str, given)))
        prefix = self.settings.ingest.id_prefix or ""
        if dry_run:
            return take_in(self.store, delivery, None, prefix, replace, admit)
        return self._sync.ingest(delivery, scheduler, prefix, replace, admit)

    def add(
        self, documents: Iterable[Document], *, scheduler: str | None = None, admit: bool = False
    ) -> IngestReport:
        """Like `ingest`, for documents already in memory."""
        delivery = (
            Sourced(document, f"document {number}", str(document.id))
            for number, document in enumerate(documents, 1)
        )
        return self._sync.ingest(delivery, scheduler, admit=admit)

    def document(self, id: str, version: int | None = None) -> Document | None:
        """The latest version unless one is named. None if there is no such version, or it is withdrawn."""
        return self.store.document(id, version)

    def documents(self) -> Iterator[Document]:
        """The latest version of all but the withdrawn, in the order of their first ingest."""
        versions = self.store.versions
        return (versions.document(head.id, head.version) for head in versions.heads() if not head.withdrawn)

    @property
    def index(self) -> Index:
        """The index for these settings, as it stands now. Like `store`, it is not public API."""
        return self._sync.index()

    def search(self, question: str, k: int = 5, filters: Filters | None = None) -> Evidence:
        """The `k` passages most likely to answer."""
        from reticent.retrieval.search import search

        return search(self.index, self.settings, question, k, filters)

    def find(
        self,
        query: str,
        *,
        filters: Filters | None = None,
        exact: bool = False,
        without: Collection[str] = (),
        also: Collection[str] = (),
        sort: Literal["relevance", "date"] = "relevance",
        limit: int = 20,
        offset: int = 0,
        contexts: int | None = None,
        count_all: bool = False,
    ) -> Mentions:
        """Find every occurrence of some words. Count them all, and quote `limit` documents from `offset` on.

        The query may have "phrases", OR, NOT, brackets, the wildcards * and ?, and NEAR/5. Unless it is
        `exact`, likely misreadings and other spellings match too. `without` names spellings to leave out, and
        `also` names more to take, such as those that the result has `offered`.

        Each document comes with all its occurrences in their contexts, or with the first `contexts` of them.
        In a result of over 20,000 passages, occurrences are counted only with `count_all`, as that is slow.
        """
        from reticent.retrieval.finding.find import Finder

        home = self.settings.server.public_url or ""
        finder = Finder(self.index, query, filters, exact=exact, without=without, also=also, home=home)
        return finder.page(sort, limit, offset, contexts=contexts, count_all=count_all)

    def searched(self, filters: Filters | None = None) -> Searched:
        """The part of the archive that those filters leave."""
        return self.index.searched(filters)

    def answer(
        self, question: str, passages: Sequence[Passage], *, min_confidence: float | None = None
    ) -> Answer:
        """Answer from the given evidence, or refuse."""
        try:
            return self._answer(question, passages, min_confidence)[0]
        except ModelError as error:
            return Answer(question, "error", message=str(error))

    def ask(
        self,
        question: str,
        *,
        filters: Filters | None = None,
        min_confidence: float | None = None,
        id: str | None = None,
    ) -> Answer:
        """Search, then answer or refuse. Without `min_confidence`, the calibrated threshold decides."""
        from reticent.generation.additions import with_mentions, with_translation

        searched = self.searched(filters)
        try:
            passages = self.search(question, self.settings.reading.hits, filters).passages
            answer, names = self._answer(question, passages, min_confidence)
            answer = with_translation(answer, self.settings)
        except ModelError as error:
            return Answer(question, "error", id, message=str(error))
        answer = with_mentions(
            answer, names, partial(self.find, filters=filters, sort="date", limit=_MENTIONS, contexts=0)
        )
        return replace(answer, id=id, searched=searched)

    @property
    def pipeline_fingerprint(self) -> str:
        """Changes with every setting and model that can change an answer's confidence.

        An earlier release's index counts with the settings that it was built under.
        """
        recipe = recipe_for(self.path, self.settings)
        if recipe.folder not in self._fingerprints:
            from reticent.generation.fingerprint import fingerprint

            self._fingerprints[recipe.folder] = fingerprint(recipe.settings)
        return self._fingerprints[recipe.folder]

    @property
    def calibration(self) -> Calibration | None:
        """The latest one made with these settings and models, unless the staff's marks contradict it."""
        found = self.store.calibration() and self.store.calibration(self.pipeline_fingerprint)
        return None if found and found.contradicted else found

    @property
    def calibration_current(self) -> bool:
        """Whether there is a calibration, and no document has changed since."""
        calibration = self.calibration
        return calibration is not None and calibration.state == self.store.state

    def correct(
        self, document: str, start: int, end: int, text: str, *, version: int | None = None, note: str = ""
    ) -> int:
        """Put `text` in place of that span of `version`, by default the latest. Returns the new version."""
        new = self.store.corrections.make(document, start, end, text, version, note)
        self._sync.index(complete=True)
        return new

    def disputes(self, document: str | None = None) -> Iterator[tuple[Document, list[DisputedWord]]]:
        """Give each document that has disputed names or numbers, with them, the most doubtful first.

        The documents come in the order of their first ingest, or just the one that is named.
        """
        versions, home = self.store.versions, self.settings.server.public_url or ""
        if document is not None and not self.store.document(document, boxes=False):
            raise UsageError(f'The archive has no document "{document}", or it is withdrawn. Check the id.')
        for head in versions.heads() if document is None else filter(None, [versions.head(document)]):
            found = versions.has_disputes(head.id, head.version) and self.document(head.id)
            if found and (words := disputed_words(found, home=home)):
                yield found, sorted(words, key=lambda word: -word.doubt)

    def settle(
        self, document: str, start: int, *, other: bool = False, version: int | None = None, note: str = ""
    ) -> int:
        """Settle the dispute at offset `start` of `version`, by default the latest. Returns the new version.

        The reading in the text is confirmed, or with `other` the other reading takes its place. Either is
        recorded as a correction, which `revert` undoes.
        """
        new = self.store.corrections.settle(document, start, other, version, note)
        self._sync.index(complete=True)
        return new

    def revert(self, correction: int) -> int:
        """Undo a correction. Returns the document's new version."""
        new = self.store.corrections.revert(correction)
        self._sync.index(complete=True)
        return new

    def set_date(self, documents: str | Iterable[str], date: str | None) -> None:
        """Give documents a date that no later ingest changes. None gives them back their delivery's date."""
        self.store.set_date(_several(documents), date)
        self._sync.index(complete=True)

    def corrections(self, document: str | None = None) -> list[Correction]:
        """Oldest first."""
        return self.store.corrections.of(document)

    def withdraw(self, document: str | Iterable[str], *, copies: bool = False) -> list[str]:
        """Hide one or more documents until they are restored, and their words wherever an ingest brings them.

        Returns the other documents that hold those words already. With `copies`, they are hidden there too.
        """
        return sorted(set().union(*self.remove(document, erase=False, copies=copies).values()))

    def remove(
        self, document: str | Iterable[str], *, erase: bool, copies: bool = False
    ) -> dict[str, list[str]]:
        """Do what `withdraw` does or, with `erase`, what `delete` does. Returns each document's copies."""
        with self._removing(erases=erase):
            kind: withdrawals.WholeKind = "deletion" if erase else "withdrawal"
            return withdrawals.remove(self.store, kind, _several(document), copies)

    def copies(self, document: str) -> list[str]:
        """The ids of the other documents that hold a document's text. This reads the whole archive."""
        return copies_of(self.store, document)

    def restore(self, document: str) -> None:
        """Undo a withdrawal. For a deleted document, let the next ingest bring it back."""
        with self._removing():
            withdrawals.restore(self.store, document)

    def delete(self, document: str | Iterable[str], *, copies: bool = False) -> list[str]:
        """Erase one or more documents for good, and empty the cache. No ingest brings them back unasked.

        Returns the other documents that hold those words already. With `copies`, they are erased there too.
        """
        return sorted(set().union(*self.remove(document, erase=True, copies=copies).values()))

    def redact(
        self,
        document: str | Iterable[str],
        words: str | None = None,
        *,
        story: str | None = None,
        start: int | None = None,
        end: int | None = None,
        version: int | None = None,
        dry_run: bool = False,
    ) -> list[Redacted]:
        """Erase a part of each document from all its versions and scans, for good. Blanks take its place.

        The part is `words` wherever they stand, or the story that holds the words `story`, or a span.
        """
        ids, part = _several(document), Part(words, story, start, end, version)
        if dry_run:
            return preview(self.store, ids, part, partial(stories_in, self.settings))
        with self._removing(erases=True):
            return redact(self.store, ids, part, partial(stories_in, self.settings))

    def embargo(
        self, publications: str | Iterable[str] = (), date_from: str | None = None, date_to: str | None = None
    ) -> Embargoed:
        """Withhold all documents of those publications and dates, also later ones, until this is lifted."""
        if not (rule := checked(Filters(date_from, date_to, tuple(filter(None, _several(publications)))))):
            raise UsageError("An embargo needs a publication, a first date or a last date. Give one of them.")
        embargo = Removal("embargo", None, rule.publications, rule.date_from, rule.date_to)
        with self._removing(), self.store.removing():
            return self.store.embargoes.add(embargo)

    def removals(self) -> list[Removal]:
        """The withdrawals, deletions, redactions and embargoes in force, oldest first."""
        return [one for one in self.store.removals.every() if not one.lifted]

    def lift(self, removal: str, document: str | None = None) -> Removal:
        """End the removal of that id. Words that it erased come back only with the next ingest."""
        with self._removing():
            return withdrawals.lift(self.store, removal, document)

    def take_over_removals(self, source: str | Path) -> list[Removal]:
        """Repeat in this restored backup what was removed, or lifted, since. Returns those removals.

        `source` is the folder of the archive that was backed up, or a copy of its `removals.jsonl`.
        """
        with self._removing(erases=True):
            take_over(self.store, missed := missed_removals(self.store, Path(source)))
        return list(missed)

    def withdrawn(self) -> list[str]:
        return self.store.removals.withdrawn()

    def statistics(self) -> Statistics:
        return self.index.statistics

    def check(self, *, repair: bool = True) -> CheckReport:
        """Verify the store and the index for these settings, and repair what can be."""
        self._sync.forget()
        return check(self.store, self.settings, repair=repair)

    @contextmanager
    def _removing(self, *, erases: bool = False) -> Iterator[None]:
        """Log the block's removals for backups. If it `erases`, wait for ingests, and then clear the disk."""
        with self.store.ingest_lock() if erases else nullcontext():
            yield
            write_log(self.store)
            if erases:
                erase(self.store)

    @cached_property
    def _reader(self) -> "Reader":
        from reticent.generation.readers.lookup import load_reader

        return load_reader(self.settings)

    def _answer(
        self, question: str, passages: Sequence[Passage], min_confidence: float | None
    ) -> tuple[Answer, Sequence[str]]:
        """With the names that the reader saw in the question."""
        from reticent.generation.answering import read

        threshold, calibrated = self._threshold(min_confidence)
        reading = read(self._reader, question, passages[: self.settings.reading.hits])
        return replace(self._with_pages(reading.at(threshold)), calibrated=calibrated), reading.names

    def _threshold(self, given: float | None) -> tuple[float, bool]:
        """The threshold, and whether it is certified."""
        if given is not None:
            if not 0 <= given <= 1:
                raise UsageError(f"A minimum confidence of {given} is not possible. Give one from 0 to 1.")
            return given, False
        calibration = self.calibration
        if calibration is None and (stored := self.store.calibration()):
            own = self.store.calibration(self.pipeline_fingerprint)
            stored = own or replace(stored, contradicted=False)
            self._tell(f"{stored.why_unused()} Calibrate again: {stored.renewal(self.path, self._config)}")
            if own and own.threshold is not None:
                # Too many of its answers were wrong, so a lower threshold must not take its place.
                return max(own.threshold, self.settings.reading.min_confidence), False
        if calibration is None or calibration.threshold is None:
            return self.settings.reading.min_confidence, False
        if calibration.state != self.store.state:
            self._tell("The archive has changed since it was calibrated. Calibrate again.")
        return calibration.threshold, True

    def _tell(self, warning: str) -> None:
        if warning not in self._told:
            self._told.add(warning)
            _log.warning(warning)

    def _with_pages(self, answer: Answer) -> Answer:
        def paged(citations: tuple[Citation, ...]) -> tuple[Citation, ...]:
            return tuple(self._paged(citation) for citation in citations)

        candidate = answer.candidate
        return replace(
            answer,
            citations=paged(answer.citations),
            agreeing=paged(answer.agreeing),
            nearest=tuple(map(self._paged, answer.nearest)),
            further=tuple(replace(one, citations=paged(one.citations)) for one in answer.further),
            candidate=candidate and replace(candidate, citations=paged(candidate.citations)),
        )

    def _paged(self, citation: _Cited) -> _Cited:
        document = self.store.document(citation.document, citation.version, boxes=False)
        return citation.paged(document) if document else citation


def _several(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(dict.fromkeys(given))
