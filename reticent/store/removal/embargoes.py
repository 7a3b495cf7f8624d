"""Withholds documents by publication or date, as for a copyright wall."""

import json
from collections.abc import Sequence
from unicodedata import normalize

from reticent.records.dates import date_range
from reticent.records.documents import WHOLE_IMAGE
from reticent.store.removal.page_images import Cover, Covers, image_key
from reticent.store.removal.register import Removal, Removals
from reticent.store.versions import Head, Versions


def falls_under(embargo: Removal, publication: str | None, date: str | None) -> bool | None:
    """A date counts if any day of it may. None if the document lacks a detail that would decide."""
    verdicts: list[bool | None] = []
    if embargo.publications:
        verdicts.append(_plain(publication) in map(_plain, embargo.publications) if publication else None)
    if embargo.date_from:
        verdicts.append(date_range(date)[1] >= date_range(embargo.date_from)[0] if date else None)
    if embargo.date_to:
        verdicts.append(date_range(date)[0] <= date_range(embargo.date_to)[1] if date else None)
    return False if False in verdicts else None if None in verdicts else True


class Embargoes:
    def __init__(self, versions: Versions, removals: Removals, covers: Covers) -> None:
        self._versions, self._removals, self._covers = versions, removals, covers

    def apply(self, embargoes: Sequence[Removal], head: Head) -> int:
        """Hide or show a document, in the caller's transaction. Returns how many could not be decided.

        A version that lacks a date or a publication has that of the one before it.
        """
        if not embargoes:
            return 0
        details = json.loads(self._versions.details(head))
        date = self._versions.datings.of(head.id) or details["date"] or self._earlier(head, "date")
        publication, undecided = details["publication"] or self._earlier(head, "publication"), 0
        hiding = self._removals.hiding(head.id) if head.withdrawn else []
        for embargo in embargoes:
            verdict = falls_under(embargo, publication, date)
            undecided += verdict is None
            if verdict:
                self._removals.hide(embargo.id, head.id)
                images = {image_key(page["image"]) for page in details["pages"] if page["image"]}
                self._covers.add(Cover(image, embargo.id, head.id, (WHOLE_IMAGE,)) for image in images)
            elif embargo in hiding:
                self._removals.release(embargo.id, head.id)
        self._versions.follow_removals(head.id)
        return undecided

    def _earlier(self, head: Head, detail: str) -> str | None:
        sources = (head._replace(delivered=one) for one in self._versions.sources(head.id)[-2::-1])
        return next(filter(None, (json.loads(self._versions.details(one))[detail] for one in sources)), None)


def _plain(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())
