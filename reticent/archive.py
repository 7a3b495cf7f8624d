"""`Archive`, the way in to everything that is done with one archive.

Its methods only put together the work of `ingest`, `store`, `index`, `retrieval` and `generation`.
"""

import logging
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self, TypeVar

from reticent.index.analysis import stories_in
from reticent.index.checking import CheckReport, check
from reticent.index.erasing import erase
from reticent.index.filtering import Statistics, checked
from reticent.index.index import Index
from reticent.index.recipes import recipe_for
from reticent.index.sync import IndexSync
from reticent.ingest.delivery import Sourced, or_failure, read_delivery
from reticent.ingest.rereading.selection import behind_refusals, named, worst_first
from reticent.records.answers import Answer
from reticent.records.calibration import Calibration
from reticent.records.citations import Citation
from reticent.records.disputes import DisputedWord
from reticent.records.documents import Document, Passage
from reticent.records.evidence import Evidence, Filters, Searched
from reticent.records.gathering import BUDGET, LEAST_BUDGET, MAX_BUDGET, Gathering
from reticent.records.mentions import Mentions
from reticent.runtime.errors import ModelError, UsageError, unknown_document
from reticent.runtime.progress import progress
from reticent.settings import Settings, given_settings
from reticent.store.corrections import Correction
from reticent.store.folder import Store
from reticent.store.intake.batches import IngestReport, take_in
from reticent.store.intake.rereadings import Rereadings
from reticent.store.removal import withdrawals
from reticent.store.removal.backups import missed_removals, take_over, write_log
from reticent.store.removal.copies import copies_of
from reticent.store.removal.embargoes import Embargoed
from reticent.store.removal.redactions import Part, Redacted, preview, redact
from reticent.store.removal.register import Removal
from reticent.text.disputed_words import disputed_words

if TYPE_CHECKING:
    from reticent.generation.candidates import Reader
    from reticent.generation.gathering.rounds import Gatherer
    from reticent.ingest.rereading.running import RereadReport

_MENTIONS = 10
_Cited = TypeVar("_Cited", bound=Citation)
_log = logging.getLogger(__name__)


class Archive:
    """An archive: one folder of documents and their indexes, which can be searched and asked.

    `settings` may be a `Settings` object, the path of a TOML file, or a preset's name. With `create`, a
    missing or empty folder becomes a new archive. Otherwise it is an error if there is no archive at `path`.

    Use it in a `with` block, or call `close`. Threads may share it, and it sees the changes that other
    processes make. Models are loaded on first use. A wrong call or bad input raises `ReticentError`.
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
        """Close the archive's files. It cannot be used afterwards."""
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
        """Add the documents in those files, folders and IIIF manifests, and index them.

        Returns a report. A file that cannot be read is listed in its `failed`, and the others are still
        added. A known document whose text or details have changed gets a new version.

        `scheduler` is the address of a Dask cluster to work on. A `dry_run` gives the same report, and stores
        nothing. With `replace`, a file becomes the new version of the document of its name, however unlike
        the two are. With `admit`, texts come in that would be held back for being like a removed one.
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
        """Add documents that are already in memory. The options and the report are those of `ingest`.

        A document always updates the stored one that has its id.
        """
        delivery = (
            Sourced(document, f"document {number}", str(document.id))
            for number, document in enumerate(documents, 1)
        )
        return self._sync.ingest(delivery, scheduler, admit=admit)

    def reread(
        self,
        documents: str | Iterable[str] | None = None,
        *,
        engine: str | Callable[..., str] | None = None,
        languages: str | None = None,
        questions: Iterable[str] | None = None,
        refused: bool = False,
        pages: int | None = None,
        minutes: float | None = None,
        scheduler: str | None = None,
        dry_run: bool = False,
    ) -> "RereadReport":
        """Read the page images of some or all documents again, and keep the better reading of each word.

        `engine` is `tesseract` (the default), `chat` for the vision model of the chat settings, or a function
        from a PIL image to its text, which may be named as `file.py:name`. `languages` are Tesseract's, as in
        `deu+fra`. With `questions`, only the documents behind those that are refused are read, and `refused`
        adds the questions of the staff's sample. With a budget of `pages` or `minutes`, the documents behind
        the most refusals come first, or else those with the worst OCR. A `dry_run` only reports the choice.

        Each document gets a new version, in which the words that the engines differ on are disputed. Returns
        a report, whose `failed` lists the documents that could not be read. `scheduler` is as for `ingest`.
        """
        from reticent.ingest.rereading.running import Rereader
        from reticent.models.ocr_engines import load_engine

        settings = self.settings.changed({"ingest.ocr_languages": languages}) if languages else self.settings
        rereader = Rereader(self.store, settings, load_engine(engine, settings), pages, minutes)
        ids = named(self.store, None if documents is None else _several(documents))
        if questions is not None or refused:
            sample = [label["question"] for label in self.store.labels()] if refused else []
            ids = behind_refusals(ids, _several([*_several(questions or ()), *sample]), self.ask)
        elif pages or minutes:
            ids = worst_first(ids, self.index.document_qualities())
        if dry_run:
            return rereader.plan(ids)
        turn = partial(self._sync.adding_versions, scheduler)
        return rereader.run(ids, turn, lambda words: self.index.known_words(words), scheduler)

    def undo_rereading(self, documents: str | Iterable[str] | None = None) -> list[str]:
        """Give some or all documents their ingested text again, with its corrections, as a new version.

        Returns the ids of those that had been read again.
        """
        ids = named(self.store, None if documents is None else _several(documents))
        with self._sync.adding_versions(None):
            return list(filter(Rereadings(self.store).undo, ids))

    def document(self, id: str, version: int | None = None) -> Document | None:
        """Return a document's latest version, or the one that is named, with its word boxes.

        Returns None if there is no such version, or if the document is withdrawn or embargoed. Removed words
        are blanked.
        """
        return self.store.document(id, version)

    def documents(self) -> Iterator[Document]:
        """Give the latest version of every public document, in the order of their first ingest."""
        versions = self.store.versions
        return (versions.document(head.id, head.version) for head in versions.heads() if not head.withdrawn)

    @property
    def index(self) -> Index:
        """The index for these settings, as it stands now. Like `store`, it is not public API."""
        return self._sync.index()

    def search(self, question: str, k: int = 5, filters: Filters | None = None) -> Evidence:
        """Return the `k` passages that are most likely to answer a question, best first, with their scores.

        `filters` limit the search to some dates, publications or languages.
        """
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
        Counting occurrences, and telling 500 from "12,500", means reading the documents. Without `count_all`,
        a very large result has no count of occurrences, and a very common number is refused.
        """
        from reticent.retrieval.finding.find import Finder

        finder = Finder(
            self.index, query, filters, exact=exact, without=without, also=also, count_all=count_all
        )
        return finder.page(sort, limit, offset, contexts, self.settings.server.public_url or "")

    def searched(self, filters: Filters | None = None) -> Searched:
        """Say how many documents those filters leave to be searched, and their years and languages."""
        return self.index.searched(filters)

    def answer(
        self, question: str, passages: Sequence[Passage], *, min_confidence: float | None = None
    ) -> Answer:
        """Answer a question from the given passages, or refuse. This is `ask` without its search."""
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
        """Search the archive, and answer a question with a quote, or refuse and say why.

        An answer is given only if its confidence reaches `min_confidence`. By default that is the calibrated
        threshold or, if there is none, the one in the settings. `filters` are those of `search`, and `id` is
        copied into the result. If a model fails, the result has the status `error`.
        """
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

    def gather(
        self,
        request: str,
        *,
        filters: Filters | None = None,
        limit: int | None = None,
        budget: int = BUDGET,
        id: str | None = None,
    ) -> Gathering:
        """Gather the items of a list, or what the stories say of a subject, as rows in order of date.

        It reads about `budget` characters at most, and stops sooner if further stories add nothing. With a
        `limit`, it gives that many of the likeliest rows. A model's failure raises `ModelError`.
        """
        if limit is not None and limit < 1:
            raise UsageError(f"A limit of {limit} rows is not possible. Give 1 or more.")
        gatherer = self.gatherer(request, filters, budget)
        with progress("Gathering", len(gatherer.rounds)) as advance:
            while not gatherer.finished:
                gatherer.read_on()
                advance(1)
        return replace(gatherer.result(limit), id=id)

    def gatherer(self, request: str, filters: Filters | None, budget: int) -> "Gatherer":
        """Begin a gathering, for a caller that reads on round by round. It is not public API."""
        from reticent.generation.gathering.rounds import Gatherer, round_size
        from reticent.retrieval.leads.stretches import plan_reading

        if not LEAST_BUDGET <= budget <= MAX_BUDGET:
            raise UsageError(
                f"A budget of {budget:,} is not possible. Give {LEAST_BUDGET:,} to {MAX_BUDGET:,} characters."
            )
        index, reader = self.index, self._reader
        find = partial(self.find, filters=filters, limit=budget // 300, contexts=0)
        plan = plan_reading(
            index, self.settings, request, filters or Filters(), find, budget, round_size(reader)
        )
        return Gatherer(request, plan, reader, index.searched(filters), self._paged)

    @property
    def pipeline_fingerprint(self) -> str:
        """A hash of every setting and model that can change an answer's confidence.

        A calibration holds only for the fingerprint that it was made with. An earlier release's index counts
        with the settings that it was built under.
        """
        recipe = recipe_for(self.path, self.settings)
        if recipe.folder not in self._fingerprints:
            from reticent.generation.fingerprint import fingerprint

            self._fingerprints[recipe.folder] = fingerprint(recipe.settings)
        return self._fingerprints[recipe.folder]

    @property
    def calibration(self) -> Calibration | None:
        """The latest calibration made with these settings and models.

        It is None if there is none, or if the staff's marks contradict it.
        """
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
        """Put `text` in the place of the characters from `start` to `end`, and return the new version.

        The offsets count in `version`, by default the latest. Later changes elsewhere in the document are
        kept. The `note` is stored with the correction. Earlier versions stay readable.
        """
        new = self.store.corrections.make(document, start, end, text, version, note)
        self._sync.index(complete=True)
        return new

    def disputes(self, document: str | None = None) -> Iterator[tuple[Document, list[DisputedWord]]]:
        """Give each document that has disputed names or numbers, with them, the most doubtful first.

        The documents come in the order of their first ingest, or just the one that is named.
        """
        versions, home = self.store.versions, self.settings.server.public_url or ""
        if document is not None and not self.store.document(document, boxes=False):
            raise unknown_document(document)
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
        """Undo the correction with that number, keep the others, and return the document's new version."""
        new = self.store.corrections.revert(correction)
        self._sync.index(complete=True)
        return new

    def set_date(self, documents: str | Iterable[str], date: str | None) -> None:
        """Give one or more documents a date that no later ingest changes.

        The date may be a day, a month, a year, a guess (`1887~`) or a range (`1887/1889`). None gives the
        documents back the dates that they were delivered with.
        """
        self.store.set_date(_several(documents), date)
        self._sync.index(complete=True)

    def corrections(self, document: str | None = None) -> list[Correction]:
        """List the corrections of one document, or of all public ones, oldest first."""
        return self.store.corrections.of(document)

    def withdraw(self, document: str | Iterable[str], *, copies: bool = False) -> list[str]:
        """Hide one or more documents until they are restored. Their words stay out of later ingests too.

        Returns the ids of the other documents that hold those words already. With `copies`, the words are
        hidden there too.
        """
        return sorted(set().union(*self.remove(document, erase=False, copies=copies).values()))

    def remove(
        self, document: str | Iterable[str], *, erase: bool, copies: bool = False
    ) -> dict[str, list[str]]:
        """Do what `withdraw` does or, with `erase`, what `delete` does.

        Returns, for each of the documents, the ids of the others that hold its text.
        """
        with self._removing(erases=erase):
            kind: withdrawals.WholeKind = "deletion" if erase else "withdrawal"
            return withdrawals.remove(self.store, kind, _several(document), copies)

    def copies(self, document: str) -> list[str]:
        """Return the ids of the other documents that hold a document's text. This reads the whole archive."""
        return copies_of(self.store, document)

    def restore(self, document: str) -> None:
        """Show a withdrawn document again. For a deleted one, let the next ingest bring it back."""
        with self._removing():
            withdrawals.restore(self.store, document)

    def delete(self, document: str | Iterable[str], *, copies: bool = False) -> list[str]:
        """Erase one or more documents from the disk for good, and empty the cache of model calls.

        No ingest brings their words back unless they are restored. Returns the ids of the other documents
        that hold those words already. With `copies`, the words are erased there too.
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
        """Erase a part of each document for good, from all its versions, and cover it on its scans.

        Name the part in one of three ways: as `words`, which go wherever they stand; as the story that holds
        the words `story`; or as the span from `start` to `end` of `version`, by default the latest. Blanks
        take its place, so offsets stay true.

        Returns what was taken out of each document. A `dry_run` only returns that, and changes nothing.
        """
        ids, part = _several(document), Part(words, story, start, end, version)
        if dry_run:
            return preview(self.store, ids, part, partial(stories_in, self.settings))
        with self._removing(erases=True):
            return redact(self.store, ids, part, partial(stories_in, self.settings))

    def embargo(
        self, publications: str | Iterable[str] = (), date_from: str | None = None, date_to: str | None = None
    ) -> Embargoed:
        """Withhold all documents of those publications and dates, even those ingested later.

        At least one of the three must be given. The result has the id by which `lift` ends the embargo.
        """
        if not (rule := checked(Filters(date_from, date_to, tuple(filter(None, _several(publications)))))):
            raise UsageError("An embargo needs a publication, a first date or a last date. Give one of them.")
        embargo = Removal("embargo", None, rule.publications, rule.date_from, rule.date_to)
        with self._removing(), self.store.removing():
            return self.store.embargoes.add(embargo)

    def removals(self) -> list[Removal]:
        """List the withdrawals, deletions, redactions and embargoes in force, oldest first."""
        return [one for one in self.store.removals.every() if not one.lifted]

    def lift(self, removal: str, document: str | None = None) -> Removal:
        """End the removal with that id, and return it. Erased words come back only with the next ingest.

        If `document` names a copy that the removal hides, only that copy is shown again.
        """
        with self._removing():
            return withdrawals.lift(self.store, removal, document)

    def take_over_removals(self, source: str | Path) -> list[Removal]:
        """Repeat in this restored backup what was removed, or lifted, since it was taken.

        `source` is the folder of the archive that was backed up, or a copy of its `removals.jsonl`. Returns
        the removals that were taken over.
        """
        with self._removing(erases=True):
            take_over(self.store, missed := missed_removals(self.store, Path(source)))
        return list(missed)

    def withdrawn(self) -> list[str]:
        """List the ids of the withdrawn documents and their hidden copies. Embargoed ones are not listed."""
        return self.store.removals.withdrawn()

    def statistics(self) -> Statistics:
        """Count the public documents by language, publication and year, with each year's OCR quality."""
        return self.index.statistics

    def check(self, *, repair: bool = True) -> CheckReport:
        """Verify the documents and the index for these settings, and rebuild what is damaged.

        Returns the problems that were found, and whether the archive is sound now. Without `repair`, it stops
        at the first problem.
        """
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
        """Return the answer, and the names that the reader saw in the question."""
        from reticent.generation.answering import read

        threshold, calibrated = self._threshold(min_confidence)
        reading = read(self._reader, question, passages[: self.settings.reading.hits])
        return replace(self._with_pages(reading.at(threshold)), calibrated=calibrated), reading.names

    def _threshold(self, given: float | None) -> tuple[float, bool]:
        """Return the confidence that an answer needs, and whether that threshold is certified."""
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
        """Log a warning, unless this object has logged it before."""
        if warning not in self._told:
            self._told.add(warning)
            _log.warning(warning)

    def _with_pages(self, answer: Answer) -> Answer:
        """Give each of an answer's citations the page that it stands on."""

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
    """Return one id or several, as a list without repeats."""
    return [given] if isinstance(given, str) else list(dict.fromkeys(given))
