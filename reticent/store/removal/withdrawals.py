"""Staff's removals: withdrawing, deleting, redacting and embargoing, and lifting each."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

from reticent.runtime.errors import UsageError
from reticent.store.folder import Store
from reticent.store.intake.screening import Finding, Screen
from reticent.store.removal import hiding as enforcing
from reticent.store.removal.blanks import occurrences
from reticent.store.removal.hiding import unfinished
from reticent.store.removal.ledger import write_ledger
from reticent.store.removal.redactions import Part, Stories, latest_words
from reticent.store.removal.register import Removal, Signs
from reticent.text.letters import letters
from reticent.text.recognition.sketches import sketches_of_parts

Holders = dict[str, dict[int, Finding]]
"""For each document that holds a removal's words: where, by version."""


@dataclass(frozen=True, slots=True)
class Redacted:
    """What a redaction took out of one document."""

    document: str
    removal: str
    """The id by which it can be lifted."""
    words: tuple[str, ...]
    """As they stood in each place of the latest version."""
    copies: tuple[str, ...]
    """Other documents that hold those words, and stay as they are."""


@dataclass(frozen=True, slots=True)
class Embargoed:
    removal: str
    """The id by which it can be lifted."""
    withheld: int
    undecided: int
    """Documents that stay public because they lack a date or a publication."""


class Removing:
    def __init__(self, store: Store) -> None:
        self.store = store

    @contextmanager
    def session(self) -> Iterator[None]:
        """Afterwards, note the block's removals in the ledger."""
        yield
        write_ledger(self.store.folder, self.store.removals)

    def remove(
        self, kind: Literal["withdrawal", "deletion"], ids: Iterable[str], copies: bool = False
    ) -> dict[str, list[str]]:
        """Returns, for each id, the other documents that hold its text. With `copies`, it goes there too."""
        store, made = self.store, []
        with self.session():
            with store.removing():
                for id in dict.fromkeys(ids):
                    # A removal that is repeated goes on from where it stands.
                    earlier, head = store.removals.of(id, kind)[-1:], store.versions.head(id)
                    if earlier and (kind == "withdrawal" or not head):
                        made.append(replace(earlier[0], copies=copies or earlier[0].copies))
                        store.removals.put(made[-1])
                        if kind == "deletion":
                            enforcing.leave_to_erase(store, id)
                    else:
                        made.append(self.record(kind, id, copies))
            return {one.document or "": others for one, others in self.spread(made).items()}

    def record(self, kind: Literal["withdrawal", "deletion"], id: str, copies: bool = False) -> Removal:
        """Make a removal and carry it out on its own document, in the caller's transaction."""
        removal = Removal(kind, self._known(id), copies=copies)
        self.store.removals.put(removal, self._signs(id))
        self.take(removal, id)
        return removal

    def take(self, removal: Removal, id: str) -> None:
        """Take a whole document out under that removal."""
        for withdrawal in self.store.removals.of(id, "withdrawal") if removal.erases else ():
            enforcing.make_final(self.store, withdrawal, removal)
        if self.store.versions.head(id):
            enforcing.hide(self.store, removal, id)

    def spread(self, removals: Sequence[Removal]) -> dict[Removal, list[str]]:
        """Find the other documents that hold their words, and take those out where a removal asks for it.

        Superseded versions always lose them.
        """
        store = self.store
        found = self._holders([(one, store.removals.signs(one.id)) for one in removals])
        named: dict[Removal, list[str]] = {one: [] for one in removals}
        with store.removing():
            for removal, id, versions in ((r, id, v) for r in removals for id, v in found[r].items()):
                head = store.versions.head(id)
                if not head or removal in store.removals.hiding(id):
                    continue
                current = versions.get(head.source)
                if current and removal.id not in store.removals.masks(id, head.source):
                    named[removal].append(id)
                if current and current.whole and removal.copies:
                    self.take(removal, id)
                elif removal.copies or not current:
                    places = {version: finding.spans for version, finding in versions.items()}
                    enforcing.mask(store, removal, id, enforcing.in_every_version(store, id, places))
        return named

    def copies(self, ids: Iterable[str]) -> list[str]:
        """The other documents that hold the text of any of these."""
        own = {self._known(id): (Removal("withdrawal", id), self._signs(id)) for id in ids}
        found = self._holders(list(own.values())).values()
        heads = ((self.store.versions.head(id), versions) for one in found for id, versions in one.items())
        return sorted({head.id for head, versions in heads if head and head.source in versions} - set(own))

    def restore(self, id: str) -> None:
        store = self.store
        if id in unfinished(store) and not store.versions.head(id):
            raise UsageError(f'The deletion of "{id}" was cut short. Delete it again first.')
        hiding, deletions = store.removals.hiding(id), store.removals.of(id, "deletion")
        if embargo := next((one for one in hiding if one.kind == "embargo" and len(hiding) == 1), None):
            raise UsageError(
                f'"{id}" is under an embargo. Lift it with `reticent lift ARCHIVE {embargo.id}`.'
            )
        if not (hiding or deletions):
            self._known(id)
        with self.session(), store.removing():
            for removal in hiding or deletions:
                if removal.kind != "embargo":
                    enforcing.lift(store, removal, None if removal.document == id else id)

    def lift(self, id: str, only: str | None = None) -> Removal:
        """End a removal, or `only` its hold on one copy."""
        if not (removal := self.store.removals.get(id)):
            raise UsageError(f'There is no removal "{id}". `reticent removals` lists them.')
        if removal.lifted:
            raise UsageError(f'The removal "{id}" is no longer in force. Nothing was changed.')
        if removal.erases and removal.document in unfinished(self.store):
            raise UsageError(
                f'The {removal.kind} in "{removal.document}" was cut short. Run `reticent check`.'
            )
        with self.session(), self.store.removing():
            enforcing.lift(self.store, removal, None if only == removal.document else only)
        return removal

    def redact(self, ids: Sequence[str], part: Part, stories_in: Stories) -> list[Redacted]:
        """Erase that part of each document from all its versions."""
        store, made, words = self.store, {}, part.words
        if len(ids) > 1 and part.start is not None:
            raise UsageError("A start and an end count in one document. Name only that one.")
        with self.session():
            with store.removing():
                for id in ids:
                    places = part.places(store, stories_in, id)
                    texts = {number: store.versions.stored_text(id, number) for number in places}
                    latest, removal = max(places), Removal("redaction", id)
                    made[removal] = latest_words(store, id, places)
                    kept = {*store.versions.sources(id), latest}
                    sketches = (one for n in kept for one in sketches_of_parts(texts[n], places[n]))
                    spans = [(n, len(texts[n]), *span) for n in places for span in places[n]]
                    store.removals.put(removal, Signs(list(dict.fromkeys(sketches)), places=spans))
                    enforcing.mask(store, removal, id, places, [words] if words else [])
            copies, naming = self.spread(list(made)), self._naming(words) if words else []
        return [
            Redacted(one.document or "", one.id, taken, tuple(sorted({*copies[one], *naming})))
            for one, taken in made.items()
        ]

    def embargo(self, embargo: Removal) -> Embargoed:
        """The same rule twice is one embargo, so that lifting it once is enough."""
        store = self.store
        with self.session(), store.removing():
            same = (
                one
                for one in store.removals.in_force("embargo")
                if replace(one, id=embargo.id, made=embargo.made) == embargo
            )
            embargo = next(same, embargo)
            store.removals.put(embargo, Signs())
            undecided = sum(store.embargoes.apply([embargo], head) for head in store.versions.heads())
        return Embargoed(embargo.id, store.removals.count_hidden(embargo.id), undecided)

    def _holders(self, removals: Sequence[tuple[Removal, Signs]]) -> dict[Removal, Holders]:
        found: dict[Removal, Holders] = {removal: {} for removal, _ in removals}
        for id, version, finding in Screen(removals).holders(self.store):
            found[finding.removal].setdefault(id, {})[version] = finding
        return found

    def _naming(self, words: str) -> list[str]:
        wanted = letters(words).string
        return [
            id
            for id, _, text in self.store.versions.ingested_texts()
            if wanted in letters(text).string and occurrences(text, words)
        ]

    def _signs(self, id: str) -> Signs:
        origin = self.store.origins.of(id)
        return Signs.of(self.store.versions, id, origin and origin.key)

    def _known(self, id: str) -> str:
        if not self.store.versions.head(id):
            raise UsageError(f'The archive has no document "{id}". Check the id. Nothing was changed.')
        return id
