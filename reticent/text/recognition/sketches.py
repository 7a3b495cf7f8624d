"""What is kept to recognise a removed text: one bit for each letter.

Each pair of neighbouring letters gives a 0 or a 1, and half of all pairs give the same. That is enough to
know the text when it comes again, and less than it takes to write a text down. The same words always give
the same bits, so several sketches of one text disclose no more than one.
"""

import base64
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from reticent.records.documents import Span
from reticent.text.letters import BLANKED, Letters, figures, letters

UNKNOWN = 2
"""Stands among the bits where a letter is blanked."""
_CONTEXT = 150
"""The number of letters on each side by which the place of a few redacted words is known."""
_FEWEST_SKETCHED = 60
"""Redacted words of fewer letters get no sketch of their own, since they could be guessed from it."""
_FEWEST_ALONE = 300
"""Redacted words of this many letters or more need no sketch of their surroundings."""


@dataclass(frozen=True, slots=True)
class Sketch:
    """The bits of a removed text, or of the text around a few removed words."""

    bits: bytes
    """A byte for each pair of neighbouring letters: 0, 1 or `UNKNOWN`."""
    check: int
    """16 bits of a hash of all the letters. Without them, a short text could match by chance."""
    figures: int
    """8 bits of a hash of the text's numbers and signs."""
    breaks: tuple[int, ...] = ()
    """The letters at which the text goes on to another page."""
    hole: Span | None = None
    """If this sketches the surroundings of removed words, the letters at which those stood."""

    def to_json(self) -> dict[str, Any]:
        bits = np.frombuffer(self.bits, np.uint8)
        edges = np.flatnonzero(np.diff(bits == UNKNOWN, prepend=False, append=False))
        return {
            "bits": base64.b64encode(np.packbits(bits & 1).tobytes()).decode(),
            "length": len(bits),
            "unknown": edges.reshape(-1, 2).tolist(),
        } | {name: getattr(self, name) for name in ("check", "figures", "breaks", "hole")}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Sketch":
        bits = np.unpackbits(np.frombuffer(base64.b64decode(record["bits"]), np.uint8))[: record["length"]]
        for start, end in record["unknown"]:
            bits[start:end] = UNKNOWN
        hole = record["hole"] and Span(*record["hole"])
        return cls(bits.tobytes(), record["check"], record["figures"], tuple(record["breaks"]), hole)


def sketch(text: str, breaks: Sequence[int] = ()) -> Sketch:
    """Sketch a whole text. `breaks` are the offsets at which it goes on to another page."""
    found = letters(text)
    inner = {found.among((offset, offset)).start for offset in breaks} - {0, len(found.codes)}
    return Sketch(bits_of(found.codes), check_of(found.codes), figures_check(text), tuple(sorted(inner)))


def sketches_of_parts(text: str, spans: Sequence[Span]) -> list[Sketch]:
    """Sketch those spans of a text. A short one is known only by the text around it."""
    found = letters(text)
    holes = [hole for hole in map(found.among, spans) if hole.start < hole.end]
    around = found.codes.copy()
    for hole in holes:
        around[hole.start : hole.end] = BLANKED
    return [
        *(
            sketch(text[slice(*found.span(*hole))])
            for hole in holes
            if hole.end - hole.start >= _FEWEST_SKETCHED
        ),
        *(
            _surroundings(Letters(around, found.places), hole)
            for hole in holes
            if hole.end - hole.start < _FEWEST_ALONE
        ),
    ]


def bits_of(codes: np.ndarray) -> bytes:
    """Return one bit for each pair of neighbouring letters, from a hash of the two."""
    mixed = codes[:-1].astype(np.uint32) * np.uint32(0x9E3779B1) + codes[1:].astype(np.uint32)
    for factor in 0x85EBCA6B, 0xC2B2AE35:
        mixed = (mixed ^ (mixed >> np.uint32(15))) * np.uint32(factor)
    bits = (mixed >> np.uint32(31)).astype(np.uint8)
    blanked = codes == BLANKED
    bits[blanked[:-1] | blanked[1:]] = UNKNOWN
    return bits.tobytes()


def check_of(codes: np.ndarray) -> int:
    return zlib.crc32(codes.astype("<u4").tobytes()) & 0xFFFF


def figures_check(text: str) -> int:
    return zlib.crc32(" ".join(figures(text)).encode()) & 0xFF


def _surroundings(around: Letters, hole: Span) -> Sketch:
    """Sketch the letters on both sides of a hole, which is blanked in `around`."""
    first = max(hole.start - _CONTEXT, 0)
    codes = around.codes[first : hole.end + _CONTEXT]
    return Sketch(bits_of(codes), 0, 0, hole=Span(hole.start - first, hole.end - first))
