"""Withholds documents by publication or date, as for a copyright wall."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reticent.records.dates import date_range
from reticent.records.documents import WHOLE_IMAGE
from reticent.store.removal.page_images import Cover, Covers, image_key
from reticent.store.removal.register import Removal, Removals, Signature
from reticent.store.versions import Head, Versions
from reticent.text.views import name_key


@dataclass(frozen=True, slots=True)
class Embargoed:
    """What an embargo did to the documents that the archive holds."""

    removal: str
    """The id by which it can be lifted."""
    withheld: int
    """The number of documents that it hides."""
    undecided: int
    """The number that stay public because they lack a date or a publication."""


def falls_under(embargo: Removal, publication: str | None, date: str | None) -> bool | None:
    """Say whether an embargo takes a document, or None if the document lacks the detail that would decide.

    A range or a guess falls under it if any of its days does.
    """
    verdicts: list[bool | None] = []
    if embargo.publications:
        verdicts.append(name_key(publication) in map(name_key, embargo.publications) if publication else None)
    if embargo.date_from:
        verdicts.append(date_range(date)[1] >= date_range(embargo.date_from)[0] if date else None)
    if embargo.date_to:
        verdicts.append(date_range(date)[0] <= date_range(embargo.date_to)[1] if date else None)
    return False if False in verdicts else None if None in verdicts else True


class Embargoes:
    """Applies embargoes to the store's documents, inside the caller's transaction."""

    def __init__(self, versions: Versions, removals: Removals, covers: Covers) -> None:
        self._versions, self._removals, self._covers = versions, removals, covers

    def add(self, embargo: Removal) -> Embargoed:
        """Record and impose an embargo. The same rule twice is one embargo, so one lifting ends it."""
        others = self._removals.in_force("embargo")
        same = (one for one in others if replace(one, id=embargo.id, made=embargo.made) == embargo)
        embargo = next(same, embargo)
        self._removals.put(embargo, Signature())
        return self.impose(embargo)

    def impose(self, embargo: Removal) -> Embargoed:
        """Hide every document that falls under an embargo."""
        undecided = sum(self.apply([embargo], head) for head in self._versions.heads())
        return Embargoed(embargo.id, self._removals.count_hidden(embargo.id), undecided)

    def apply(self, embargoes: Sequence[Removal], head: Head) -> int:
        """Hide or show one document, as each embargo demands. Returns how many could not decide."""
        if not embargoes:
            return 0
        newest_first = [self._versions.details(head.id, n) for n in reversed(self._versions.sources(head.id))]
        # A version that lacks a date or a publication has that of the one before it.
        date = self._versions.staff_date(head.id) or next(
            filter(None, (d["date"] for d in newest_first)), None
        )
        publication = next(filter(None, (details["publication"] for details in newest_first)), None)
        images = {image_key(page["image"]) for page in newest_first[0]["pages"] if page["image"]}
        verdicts = [falls_under(embargo, publication, date) for embargo in embargoes]
        for embargo, verdict in zip(embargoes, verdicts, strict=True):
            if verdict:
                self._removals.hide(embargo.id, head.id)
                self._covers.add(Cover(image, embargo.id, head.id, (WHOLE_IMAGE,)) for image in images)
            elif head.withdrawn:
                self._removals.release(embargo.id, head.id)
        return verdicts.count(None)
