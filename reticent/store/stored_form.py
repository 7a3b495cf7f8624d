"""Turns a document into the form in which the store keeps it, and back."""

import hashlib
import json
import math
import re
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Any
from unicodedata import normalize

import numpy as np

from reticent.records.dates import parse_date
from reticent.records.documents import Dispute, Document, ImageService, Page, Span, Story, WordBox
from reticent.runtime.errors import InputError

_BOX_COLUMNS = len(WordBox._fields)
_THOUSANDTHS = 1000
_NO_LETTERS, _CHUNK, _FEWEST_LETTERS = re.compile(r"[\W_]+"), 1 << 20, 16


@dataclass(frozen=True, slots=True)
class Record:
    """A document in its stored form."""

    id: str
    text: str
    details: str
    """Its language, date, publication, title, pages and other fields, as JSON."""
    boxes: bytes | None
    """Its word boxes, packed by `pack_boxes`."""
    digest: bytes

    @classmethod
    def of(cls, document: Document) -> "Record":
        """Make a document's record. Raises InputError if it could not be given back as it came."""
        if not (isinstance(document.id, str) and document.id.strip() and "\0" not in document.id):
            raise InputError(f"{document.id!r} cannot be a document's id. Give it a name, as text.")
        if not isinstance(document.text, str):
            raise InputError(f'the text of document "{document.id}" is not a string. Decode it first.')
        for name in ("language", "date", "publication", "title"):
            if not isinstance(getattr(document, name), str | None):
                raise InputError(f'the {name} of document "{document.id}" is not a string. Give it as text.')
        if any(not 0 <= start < end <= len(document.text) for start, end in document.cuts or ()):
            raise InputError(f'document "{document.id}" has cuts that are empty or outside its text.')
        if document.stories is not None and not _cover(document.stories, len(document.text)):
            raise InputError(
                f'the stories of document "{document.id}" do not cover its text. Let the first start at 0, '
                "each other where the one before it ends, and the last end with the text."
            )
        if not _in_order(document.disputes, len(document.text)):
            raise InputError(
                f'document "{document.id}" has disputes that are empty, out of order or outside its text. '
                "Remove them."
            )
        try:
            details = json.dumps(_details(document), ensure_ascii=False, allow_nan=False, sort_keys=True)
            boxes = pack_boxes(document.words) if document.words else None
            return cls(
                document.id, document.text, details, boxes, digest(document.id, document.text, details, boxes)
            )
        except UnicodeEncodeError as error:
            raise InputError(
                f'document "{document.id}" holds half of a surrogate pair, which is no character. Remove it.'
            ) from error
        except (TypeError, ValueError) as error:
            raise InputError(f'document "{document.id}" cannot be stored: {error}.') from error

    @property
    def fields(self) -> dict[str, Any]:
        """The details, parsed."""
        return json.loads(self.details)

    def document(self) -> Document:
        return to_document(self.id, 0, self.text, self.details, self.boxes)

    def under(self, id: str) -> "Record":
        """Return the same record with another id."""
        if id == self.id:
            return self
        return replace(self, id=id, digest=digest(id, self.text, self.details, self.boxes))


def _details(document: Document) -> dict[str, Any]:
    date = parse_date(document.date) if document.date else None
    optional = {"stories": document.stories, "disputes": document.disputes}
    return {
        "language": document.language,
        "date": date,
        "publication": document.publication,
        "title": document.title,
        "extra": dict(document.extra),
        "pages": [_page(page) for page in document.pages],
        "cuts": document.cuts,
    } | {name: value for name, value in optional.items() if value}


def _in_order(disputes: Sequence[Dispute], length: int) -> bool:
    """Say whether the disputes lie within a text of that length, in order and without overlapping."""
    edges = [0, *(edge for dispute in disputes for edge in dispute[:2]), length]
    return edges == sorted(edges) and all(dispute.start < dispute.end for dispute in disputes)


def _cover(stories: Sequence[Story], length: int) -> bool:
    """Say whether the stories follow each other without a gap, from the start of the text to its end."""
    starts, ends = [story[0] for story in stories], [story[1] for story in stories]
    return [*starts, length] == [0, *ends] and all(story[0] < story[1] for story in stories)


def _page(page: Page) -> dict[str, Any]:
    """Return a page as it is stored. An absent `service` is left out, so that earlier digests stay valid."""
    stored = {name: value for name, value in asdict(page).items() if name != "covered"}
    return {name: value for name, value in stored.items() if value or name != "service"}


def digest(id: str, text: str, details: str = "", boxes: bytes | None = None) -> bytes:
    """Return a checksum of all that is stored of one version."""
    # Boxes count uncompressed, since zlib's output may differ between its builds.
    parts = id.encode(), text.encode(), details.encode(), zlib.decompress(boxes) if boxes else b""
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).digest()[:16]


def fingerprint(text: str) -> bytes | None:
    """Return a hash of a text's letters and digits, whatever its layout.

    It is None for a text that is so short that another may have the same words by chance.
    """
    hashed, count = hashlib.sha256(), 0
    text = normalize("NFKD", text) if not text.isascii() else text
    for start in range(0, len(text), _CHUNK):
        letters = _NO_LETTERS.sub("", text[start : start + _CHUNK]).casefold()
        hashed.update(letters.encode())
        count += len(letters)
    return hashed.digest()[:16] if count >= _FEWEST_LETTERS else None


def to_document(id: str, version: int, text: str, details: str, boxes: bytes | None = None) -> Document:
    fields = json.loads(details)
    fields["pages"] = tuple(
        Page(**page | {"service": page.get("service") and ImageService(*page["service"])})
        for page in fields["pages"]
    )
    if fields["cuts"] is not None:
        fields["cuts"] = tuple(Span(*cut) for cut in fields["cuts"])
    if "stories" in fields:
        fields["stories"] = tuple(Story(*story) for story in fields["stories"])
    fields["disputes"] = tuple(Dispute(*dispute) for dispute in fields.get("disputes", ()))
    return Document(id, text, **fields, words=unpack_boxes(boxes) if boxes else (), version=version)


def pack_boxes(words: Sequence[WordBox]) -> bytes:
    """Pack word boxes into few bytes, to a precision of one thousandth.

    Each column is stored as the differences between neighbouring words, and bytes of the same significance
    are put together, because that compresses well.
    """
    table = np.array(
        [(*word[:-1], -1 if word.confidence is None else word.confidence) for word in words], float
    )
    if not math.isfinite(table.sum()):
        raise ValueError("a word's box is not a number")
    columns = np.rint(table.T * _THOUSANDTHS).astype("<i8")
    units = np.maximum(np.gcd.reduce(columns, axis=1, keepdims=True), 1)
    steps = np.diff(columns // units, prepend=0)
    unsigned = np.hstack([units, (steps << 1) ^ (steps >> 63)]).astype("<u8")
    return zlib.compress(unsigned.reshape(-1, 1).view(np.uint8).T.tobytes())


@lru_cache(maxsize=4)
def unpack_boxes(packed: bytes) -> tuple[WordBox, ...]:
    planes = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(8, -1)
    unsigned = np.ascontiguousarray(planes.T).view("<i8").reshape(_BOX_COLUMNS, -1)
    units, steps = unsigned[:, :1], unsigned[:, 1:]
    table = (np.cumsum((steps >> 1) ^ -(steps & 1), axis=1) * units / _THOUSANDTHS).T.tolist()
    return tuple(
        WordBox(int(start), int(end), x, y, width, height, None if confidence < 0 else confidence)
        for start, end, x, y, width, height, confidence in table
    )
