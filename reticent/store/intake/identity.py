"""The rule for what is the same document. A name alone never lets one text replace an unrelated one.

A delivered text is a stored document, in this order of preference:

1. if a table gives it that document's id, or if it has the same text and comes under the same name;
2. if it has the same text under another name, as a renamed file has;
3. if it comes from the same file, and most of the stored text is still in it;
4. if it comes under the same name from elsewhere, and differs only as two readings of one page do.

A text from another file must not contradict the document's date or publication. No two texts of one ingest
are the same stored document. Anything else is a new document.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import chain, count
from typing import Any, NamedTuple

from reticent.records.dates import date_range
from reticent.runtime.errors import InputError
from reticent.store.folder import Store
from reticent.store.intake.origins import Origin
from reticent.store.stored_form import Record, fingerprint
from reticent.store.versions import Head
from reticent.text.letters import count_letters
from reticent.text.resemblance import Resemblance, resemblance, wording


class Basis(IntEnum):
    """Why a text is taken for a stored document: the four cases above, with the surest first."""

    SAME = 1
    RENAMED = 2
    EDITED = 3
    RESCANNED = 4


class Match(NamedTuple):
    """The stored document that a delivered text is, and why."""

    id: str
    basis: Basis


class Issued(NamedTuple):
    """When and where a text was published."""

    date: str | None
    publication: str | None
    staff_date: str | None = None
    """The date that staff gave. A delivery may agree with this one, or with the one that it replaced."""

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> "Issued":
        return cls(fields["date"], fields["publication"])

    def agrees(self, other: "Issued") -> bool:
        """Say whether both may be the same issue: no two publications are named, and the dates overlap."""
        if len({name.casefold() for name in (self.publication, other.publication) if name}) > 1:
            return False
        ours, theirs = (
            [date_range(date) for date in (one.date, one.staff_date) if date] for one in (self, other)
        )
        return not (ours and theirs) or any(a[0] <= b[1] and b[0] <= a[1] for a in ours for b in theirs)


class Identity:
    """Matches the files of one ingest with stored documents.

    `taken` says whether another text of the ingest has been given an id. Only ids that start with `prefix`
    are matched. With `replace`, staff have said that a file is the new version of the document of its name.
    """

    def __init__(self, store: Store, taken: Callable[[str], bool], prefix: str, replace: bool) -> None:
        self._store, self._versions, self._start = store, store.versions, store.change
        self._text = store.versions.delivered_text
        self._taken, self._prefix, self._replace = taken, prefix, replace
        self._holders = lru_cache(256)(self._read_holders)
        self._renamed_issue = "", ""
        """The delivered and the stored id of the issue that was last recognised under another name."""

    def match(
        self, record: Record, origin: Origin, texts: Sequence[str], outgrown: Collection[str]
    ) -> Match | None:
        """Return the stored document that a file's text is, or None if it is a new one.

        `texts` are the record's text, and the same without any erased words. `outgrown` are the withdrawn
        documents whose text it holds beside much else.
        """
        issued, origins = Issued.of(record.fields), self._store.origins
        own = list(self._free(origins.from_file(origin)))
        named = [head for head in self._free(origins.named(origin.name)) if head not in own]
        agreeing = [head for head in named if issued.agrees(self._issued(head))]
        for head in (*own, *agreeing):
            if self._has_had(head, texts):
                return Match(head.id, Basis.SAME)
        if moved := self._renamed_document(origin, issued, texts):
            return Match(moved, Basis.RENAMED)
        for head in own[:1] + [head for head in agreeing if self._is_of_unknown_file(head)]:
            check_whole(record, self._text(head))
        # What a page adds to a withdrawn text must not be hidden with it.
        own, agreeing = ([head for head in heads if head.id not in outgrown] for heads in (own, agreeing))
        for head in own:
            stored = self._text(head)
            if self._replace or not count_letters(stored) or any(resemblance(stored, one) for one in texts):
                return Match(head.id, Basis.EDITED)
        for head in agreeing:
            if any(resemblance(self._text(head), text) == Resemblance.RESCANNED for text in texts):
                return Match(head.id, Basis.RESCANNED)
        return Match(named[0].id, Basis.RESCANNED) if self._replace and named else None

    def _renamed_document(self, origin: Origin, issued: Issued, texts: Sequence[str]) -> str | None:
        """Return the document that has the same text under another name."""
        issue, _, part = origin.name.rpartition(":")
        contents = list(filter(None, map(fingerprint, texts)))
        if not contents and issue and issue == self._renamed_issue[0]:
            # A blank or short page goes with the rest of its issue.
            heads = self._free([f"{self._renamed_issue[1]}:{part}"])
            return next((head.id for head in heads if self._text(head) in texts), None)
        for content in contents:
            holders = self._holders(content)
            for id in [id for id, theirs in holders.items() if issued.agrees(theirs)]:
                head = self._versions.head(id)
                # A copy of an earlier scan may come together with the latest one.
                if not head or (self._taken(id) and fingerprint(self._text(head)) == content):
                    del holders[id]
                elif not self._lies_beside(id, origin) and self._has_had(head, texts):
                    self._renamed_issue = issue, id.rpartition(":")[0]
                    return id
        return None

    def _lies_beside(self, id: str, origin: Origin) -> bool:
        """Say whether the document's file is still in the same folder, so that two pages print its words."""
        known = self._store.origins.of(id)
        if not (known and known.path and origin.path) or known.path == origin.path or ":" in known.part:
            return False
        alike = (known.path.parent, known.path.suffix) == (origin.path.parent, origin.path.suffix)
        return alike and known.is_still_there

    def _has_had(self, head: Head, texts: Sequence[str]) -> bool:
        """Say whether a document has one of those texts, or had it before it was rescanned or corrected."""
        now = self._text(head)
        if now in texts:
            return True
        wanted = set(map(wording, texts))
        for version in reversed(self._versions.numbers(head.id)):
            then = self._versions.stored_text(head.id, version)
            if wording(then) in wanted and (
                version >= head.delivered or resemblance(then, now) == Resemblance.RESCANNED
            ):
                return True
        return False

    def _read_holders(self, content: bytes) -> dict[str, Issued]:
        """List the documents that had that fingerprint before this ingest, with dates and publications."""
        ids = (id for id in self._store.origins.holders(content, self._start) if id.startswith(self._prefix))
        return {head.id: self._issued(head) for head in filter(None, map(self._versions.head, ids))}

    def _free(self, ids: Sequence[str]) -> Iterator[Head]:
        """Yield the heads of those documents that a text of this ingest may still be matched with."""
        wanted = (id for id in ids if id.startswith(self._prefix) and not self._taken(id))
        return filter(None, map(self._versions.head, wanted))

    def _is_of_unknown_file(self, head: Head) -> bool:
        known = self._store.origins.of(head.id)
        return not (known and known.path)

    def _issued(self, head: Head) -> Issued:
        issued = Issued.of(self._versions.details(head.id, head.delivered))
        return issued._replace(staff_date=self._versions.staff_date(head.id))


def free_id(store: Store, wanted: str, taken: Callable[[str], bool] = lambda id: False) -> str:
    """Return the wanted id, with a number added if a document has it or had it, or it is `taken`."""
    # Counting on from 20 would take ever longer where thousands of texts come under one name.
    ids = chain([wanted], (f"{wanted}-{n}" for n in chain(range(2, 20), count(20 + store.change))))
    return next(
        id for id in ids if not (taken(id) or store.versions.head(id) or store.removals.of(id, "deletion"))
    )


def check_whole(record: Record, stored: str) -> None:
    """Raise InputError if a record is the stored text cut short, as happens when a copy is interrupted."""
    text, remedy = record.text, "The stored text was kept. Copy the file again, or withdraw the document."
    if stored.strip() and not text.strip():
        raise InputError(f'"{record.id}" would be emptied. {remedy}')
    if (
        stored.startswith(text)
        and stored[len(text) - 1 : len(text) + 1].isalpha()
        and len(stored) > len(text) + 3
    ):
        raise InputError(f'"{record.id}" breaks off within a word, where the stored text goes on. {remedy}')
