"""The corrections that staff make to a document's text.

Making a correction adds a version, and so does undoing one. The corrections are also kept on their own, so
that they can be applied again to a new scan.
"""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal

from reticent.records.documents import Span
from reticent.runtime.errors import UsageError, unknown_document
from reticent.store.database import Database, storable
from reticent.store.layout import with_text
from reticent.store.merging import edits, merge, placed
from reticent.store.removal.blanks import blanked_text, carried, without
from reticent.store.versions import Head, Versions
from reticent.text.letters import BLANK

_log = logging.getLogger(__name__)
_BLANKS = re.compile(f"{BLANK}+")
_VISIBLE = """SELECT corrections.* FROM corrections
    JOIN documents ON documents.id = document WHERE NOT withdrawn"""


class NothingToCorrect(UsageError):
    """The document already reads as the correction would have it."""


@dataclass(frozen=True, slots=True)
class Correction:
    """A change that staff made to the words of a document.

    Where `before` and `after` are the same, staff confirmed a disputed reading.
    """

    id: int
    """The number by which it is reverted."""
    document: str
    """The id of the document."""
    version: int
    """The version of the document in which the words were replaced."""
    start: int
    """Where the replaced words start in that version, in code points."""
    before: str
    """The words that stood there."""
    after: str
    """The words that were put in their place."""
    note: str
    """The note that staff kept with it, or an empty string."""
    made: str
    """When it was made, in ISO form."""
    status: Literal["active", "reverted", "lapsed"]
    """`active`, `reverted`, or `lapsed` if its words could not be found for certain in a new scan."""

    @property
    def end(self) -> int:
        """The offset just after the replaced words."""
        return self.start + len(self.before)

    def applied(self, text: str) -> str:
        """Return the text of its version, with this correction made."""
        return text[: self.start] + self.after + text[self.end :]

    def blanked(self, spans: Sequence[Span]) -> "Correction":
        """Return it without those spans of its version, and without what it put in their place."""
        cut = (Span(max(start - self.start, 0), min(end, self.end) - self.start) for start, end in spans)
        if not (inside := [span for span in cut if span.start < span.end]):
            return self
        before = blanked_text(self.before, inside)
        gone = carried(self.before, inside, self.after) if before.strip(BLANK) else [Span(0, len(self.after))]
        return replace(self, before=before, after=blanked_text(self.after, gone))


class Corrections:
    """Makes, lists and reverts corrections, and carries them onto new scans."""

    def __init__(self, database: Database, versions: Versions) -> None:
        self._database = database
        self._versions = versions

    def of(self, document: str | None) -> list[Correction]:
        """Return the corrections of one document or of all, oldest first, without any removed words."""
        which, values = ("", ()) if document is None else ("AND document = ?", (document,))
        rows = self._database.rows(f"{_VISIBLE} {which} ORDER BY corrections.id", *values)
        return [self._shown(Correction(*row)) for row in rows]

    def active(self, document: str) -> list[Correction]:
        """Return a document's corrections that are neither reverted nor lapsed, oldest first."""
        return [self._shown(one) for one in self._every(document) if one.status == "active"]

    def make(self, document: str, start: int, end: int, after: str, version: int | None, note: str) -> int:
        """Put `after` in the place of a span, and return the document's new version.

        The offsets count in `version`, by default the latest. Later changes elsewhere in the document are
        kept.
        """
        _check_unicode(after + note)
        with self._database.transaction():
            head = self._public_head(document, version)
            version = version or head.version
            base, current = (self._versions.text(document, number) for number in (version, head.version))
            if not 0 <= start <= end <= len(base):
                raise UsageError(
                    f'{start} to {end} is not within "{document}", which has {len(base)} characters.'
                )
            wanted = base[:start] + after + base[end:]
            text = merge(base, wanted, current)
            if text is None:
                raise UsageError(
                    f'Those words of "{document}" have changed since version {version}. '
                    f"Correct version {head.version} instead."
                )
            if text == current:
                raise NothingToCorrect(f'"{document}" reads so already. There is nothing to correct.')
            if version < head.version and _edits_made(base, wanted, current):
                # Only what is new is recorded, or reverting the earlier correction would leave its words.
                new = list(edits(current, text))
                version, base, start, end = head.version, current, new[0][0].start, new[-1][0].end
                after = text[new[0][1].start : new[-1][1].end]
            self._record(document, version, start, base[start:end], after, note)
            return self._add_version(head, text)

    def settle(self, document: str, start: int, other: bool, version: int | None, note: str) -> int:
        """Settle the dispute at `start` of `version`, for the `other` reading or for the one in the text."""
        _check_unicode(note)
        with self._database.transaction():
            head = self._public_head(document, version)
            version = version or head.version
            then, now = (self._versions.document(document, n, boxes=False) for n in (version, head.version))
            meant = [one for one in then.disputes if one.start <= start < one.end]
            carried = with_text(replace(then, disputes=tuple(meant)), now.text, now.version).disputes
            if not (dispute := next((one for one in carried if one in now.disputes), None)):
                raise NothingToCorrect(
                    f'"{document}" has no open dispute at {start} of version {version}. '
                    "It may be settled already."
                )
            if other:
                return self.make(document, dispute.start, dispute.end, dispute.other, None, note)
            word = now.text[dispute.start : dispute.end]
            self._record(document, head.version, dispute.start, word, word, note)
            return self._add_version(head, now.text)

    def revert(self, id: int) -> int:
        """Undo a correction, and return the new version: the source's text with the other corrections."""
        with self._database.transaction():
            row = self._database.row(f"{_VISIBLE} AND corrections.id = ?", id) if abs(id) < 2**63 else None
            if row is None:
                raise UsageError(f"There is no correction {id}. List the corrections to find its number.")
            correction = Correction(*row)
            if correction.status != "active":
                raise UsageError(f"Correction {id} is {correction.status} already.")
            head = self._versions.require(correction.document)
            self._mark(id, "reverted")
            text, lost = self._replay(head)
            if lost:
                raise UsageError(f"Correction {lost[0].id} builds on correction {id}. Revert that one first.")
            if later := self._repeating(correction):
                raise UsageError(f"Correction {later.id} repeats correction {id}. Revert that one first.")
            if correction.before != correction.after and text == self._versions.text(head.id, head.version):
                raise UsageError(
                    f'Reverting {id} would change nothing: "{head.id}" has these words from its latest scan '
                    "or from another correction. Make a new correction instead."
                )
            return self._add_version(head, text)

    def blank(self, document: str, places: Mapping[int, Sequence[Span]], words: Sequence[str]) -> None:
        """Erase those spans and words from a document's corrections, in the caller's transaction."""
        for one in self._every(document):
            one = one.blanked(places.get(one.version, ()))
            self._reword(replace(one, after=without(one.after, words), note=without(one.note, words)))

    def unblank(self, document: str) -> None:
        """Put restored words back into the corrections that were made while they were hidden."""
        for one in self._every(document):
            now = self._versions.stored_text(document, one.version)[one.start : one.end]
            words = [now[slice(*blanks.span())] for blanks in _BLANKS.finditer(one.before)]
            if now != one.before and len(parts := _BLANKS.split(one.after)) == len(words) + 1:
                after = "".join(part + word for part, word in zip(parts, [*words, ""], strict=True))
                self._reword(replace(one, before=now, after=after))
        if (head := self._versions.head(document)) and head.version != head.source:
            self.carry_onto(head)

    def carry_onto(self, head: Head) -> None:
        """Apply a document's corrections to its latest source version, in the caller's transaction."""
        text, lost = self._replay(head)
        for correction in lost:
            self._mark(correction.id, "lapsed")
            _log.warning(
                'Correction %d has lapsed: its place in the new text of "%s" is in doubt. Make it again.',
                correction.id,
                head.id,
            )
        stored = self._versions.text(head.id, head.version), self._versions.confirmed(head.id, head.version)
        if (text, self._confirmed(head.id, text)) != stored:
            self._add_version(head, text)

    def _record(self, document: str, version: int, start: int, before: str, after: str, note: str) -> None:
        made = datetime.now(UTC).isoformat(timespec="seconds")
        sql = "INSERT INTO corrections VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 'active')"
        self._database.run(sql, document, version, start, before, after, note, made)

    def _add_version(self, head: Head, text: str) -> int:
        return self._versions.add_corrected(head, text, self._confirmed(head.id, text)).version

    def _confirmed(self, document: str, text: str) -> list[Span]:
        """Return where the disputed readings that staff have confirmed stand in that text of the document."""
        spans = []
        for one in (one for one in self.active(document) if one.before == one.after):
            found = placed(self._versions.text(document, one.version), Span(one.start, one.end), text)
            if found and (start := text.find(one.after, *found)) >= 0:
                spans.append(Span(start, start + len(one.after)))
        return spans

    def _public_head(self, document: str, version: int | None) -> Head:
        head = self._versions.head(document)
        if head is None or head.withdrawn:
            raise unknown_document(document)
        return self._versions.require(document, version)

    def _repeating(self, correction: Correction) -> Correction | None:
        """Return a later correction that makes one of this one's edits again.

        Earlier releases recorded such.
        """
        base = self._versions.text(correction.document, correction.version)
        wanted = correction.applied(base)
        for later in self.active(correction.document):
            if later.id > correction.id and later.version <= correction.version:
                text = self._versions.text(later.document, later.version)
                if _edits_made(base, wanted, later.applied(text)) > _edits_made(base, wanted, text):
                    return later
        return None

    def _replay(self, head: Head) -> tuple[str, list[Correction]]:
        """Apply the active corrections to the source. Return the text, and those that found no place."""
        text, lost = self._versions.text(head.id, head.source), []
        for correction in self.active(head.id):
            base = self._versions.text(head.id, correction.version)
            merged = merge(base, correction.applied(base), text, rescanned=correction.version < head.source)
            if merged is None:
                lost.append(correction)
            else:
                text = merged
        return text, lost

    def _every(self, document: str) -> list[Correction]:
        sql = "SELECT * FROM corrections WHERE document = ? ORDER BY id"
        return [Correction(*row) for row in self._database.rows(sql, document)]

    def _shown(self, correction: Correction) -> Correction:
        """Return a correction without the words that removals hide."""
        return correction.blanked(self._versions.masks(correction.document, correction.version))

    def _reword(self, one: Correction) -> None:
        sql = "UPDATE corrections SET before = ?, after = ?, note = ? WHERE id = ?"
        self._database.run(sql, one.before, one.after, one.note, one.id)

    def _mark(self, id: int, status: str) -> None:
        self._database.run("UPDATE corrections SET status = ? WHERE id = ?", status, id)


def _check_unicode(text: str) -> None:
    if storable(text) != text:
        raise UsageError("The correction is not valid Unicode. Give it in UTF-8.")


def _edits_made(before: str, after: str, text: str) -> int:
    """Count the edits from `before` to `after` that stand in `text` already."""
    places = ((placed(before, was, text), after[slice(*now)]) for was, now in edits(before, after))
    return sum(place is not None and text[slice(*place)] == words for place, words in places)
