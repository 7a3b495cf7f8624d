"""Finds removed words in other texts, and takes them out of the copies that the archive holds already."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from reticent.records.documents import Document, Span
from reticent.store.folder import Store
from reticent.store.layout import Difference
from reticent.store.patches import patched
from reticent.store.removal.blanks import blanked_text, merged
from reticent.store.removal.register import Removal, Signature
from reticent.store.removal.taking_out import in_every_version, take_document, take_words
from reticent.store.stored_form import fingerprint
from reticent.store.versions import Head
from reticent.text.letters import count_letters
from reticent.text.recognition.recogniser import FEWEST_LETTERS, Recogniser


class Finding(NamedTuple):
    """The words of one removal, found in a text."""

    removal: Removal
    spans: list[Span]
    whole: bool
    """Whether the text holds next to nothing else."""
    sure: bool
    """False if the text is only alike, with other words or figures, as another copy of a form is."""
    exact: bool
    """Whether it has all of the removed text, letter for letter."""


class RemovedTexts:
    """Recognises the texts of some removals by their signatures."""

    def __init__(self, signatures: Mapping[Removal, Signature]) -> None:
        self.signatures = signatures
        self._owners = [removal for removal, one in signatures.items() for _ in one.sketches]
        self._recogniser = Recogniser([sketch for one in signatures.values() for sketch in one.sketches])
        self._hashed = {removal: one for removal, one in signatures.items() if one.fingerprints is not None}

    @classmethod
    def of(cls, store: Store, removals: Iterable[Removal]) -> "RemovedTexts":
        return cls({removal: store.removals.signature(removal.id) for removal in removals})

    def find(self, document: Document) -> list[Finding]:
        """Return one finding for each removal whose words a document holds, or resembles.

        Words are also found if they are spelt by the likeliest readings of its disputes, or by the others.
        """
        text, disputes = document.text, document.disputes
        found = {one.removal: one for one in self._in_text(text, document.id)}
        likeliest = patched(text, (dispute[:3] for dispute in disputes if dispute.doubt > 0.5))
        for reading in likeliest, patched(text, (dispute[:3] for dispute in disputes)):
            for one in self._in_text(reading, document.id) if reading != text else ():
                if one.sure and not (one.removal in found and found[one.removal].sure):
                    carry = Difference(reading, text).carry
                    found[one.removal] = one._replace(spans=merged(carry(*span) for span in one.spans))
        return list(found.values())

    def in_archive(self, store: Store) -> dict[tuple[Removal, str], dict[int, Finding]]:
        """Read the whole archive. For each removal and document that holds its words, give the versions."""
        found: dict[tuple[Removal, str], dict[int, Finding]] = {}
        for document in store.versions.all_sources() if self.signatures else ():
            for finding in self.find(document):
                if finding.sure:
                    found.setdefault((finding.removal, document.id), {})[document.version] = finding
        return found

    def _in_text(self, text: str, id: str) -> Iterator[Finding]:
        """Yield a finding for each removal whose words one text holds, or resembles."""
        seen: dict[tuple[Removal, bool], list[Span]] = {}
        exact: set[Removal] = set()
        for sighting in self._recogniser.find(text):
            removal = self._owners[sighting.sketch]
            seen.setdefault((removal, sighting.sure), []).extend(sighting.spans)
            if sighting.exact:
                exact.add(removal)
        # A text that an earlier release deleted is known only as an exact copy, or under its own id.
        content = fingerprint(text) if self._hashed else None
        for removal, signature in self._hashed.items():
            if content and content.hex() in (signature.fingerprints or ()):
                exact.add(removal)
            if removal in exact or id == removal.document:
                seen[removal, True] = [Span(0, len(text))]
        for (removal, sure), spans in seen.items():
            if sure or (removal, True) not in seen:
                left = count_letters(blanked_text(text, spans))
                whole = removal.kind != "redaction" and left < FEWEST_LETTERS
                yield Finding(removal, merged(spans), whole, sure, removal in exact)


def follow_into_copies(store: Store, removals: Sequence[Removal]) -> dict[Removal, list[str]]:
    """Find the other documents that hold each removal's words, and return their ids.

    A removal made with `copies` takes the words out there too. A document that has them only in a version
    that an ingest has superseded always loses them, and is not listed.
    """
    found = RemovedTexts.of(store, removals).in_archive(store)
    copies: dict[Removal, list[str]] = {removal: [] for removal in removals}
    with store.removing():
        for (removal, id), findings in found.items():
            if not (head := store.versions.head(id)) or removal in store.removals.hiding(id):
                continue
            current = _current(head, findings)
            if current and removal.id not in store.removals.masks(id, head.source):
                copies[removal].append(id)
            if current and current.whole and removal.copies:
                take_document(store, removal, id)
            elif removal.copies or not current:
                places = {version: finding.spans for version, finding in findings.items()}
                take_words(store, removal, id, in_every_version(store, id, places))
    return copies


def copies_of(store: Store, id: str) -> list[str]:
    """Return the other documents that hold a document's text. Nothing is removed."""
    signature = Signature.of(store.versions, store.versions.require(id).id, None)
    found = RemovedTexts({Removal("withdrawal", id): signature}).in_archive(store)
    heads = ((store.versions.head(other), findings) for (_, other), findings in found.items() if other != id)
    return sorted(head.id for head, findings in heads if head and _current(head, findings))


def _current(head: Head, findings: Mapping[int, Finding]) -> Finding | None:
    """Return the finding in a document's latest delivery, by whichever reading shows the words."""
    return next((findings[n] for n in sorted(findings, reverse=True) if n >= head.delivered), None)
