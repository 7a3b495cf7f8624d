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
"""Stands among the bits where a letter is not kept."""
_CONTEXT = 150
"""The letters on each side by which the place of a few removed words is known."""
_TELLING, _SELF_SUFFICIENT = 60, 300


@dataclass(frozen=True, slots=True)
class Sketch:
    bits: bytes
    """A byte for each pair of letters: 0, 1 or `UNKNOWN`."""
    check: int
    """16 bits of a hash of all the letters, which a short text needs to be told from chance."""
    figures: int
    """8 bits of a hash of its numbers and signs."""
    breaks: tuple[int, ...] = ()
    """The letters at which it goes on to another page."""
    hole: Span | None = None
    """If it sketches the surroundings of removed words: the letters at which those stood."""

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
    """`breaks` are the offsets at which the text goes on to another page."""
    found = letters(text)
    inner = {found.among((offset, offset)).start for offset in breaks} - {0, len(found.codes)}
    return Sketch(bits_of(found.codes), check_of(found.codes), figures_check(text), tuple(sorted(inner)))


def sketches_of_parts(text: str, spans: Sequence[Span]) -> list[Sketch]:
    """A name could be guessed from its own sketch, so a few words are known only by what surrounds them."""
    found = letters(text)
    holes = [hole for hole in map(found.among, spans) if hole.start < hole.end]
    around = found.codes.copy()
    for hole in holes:
        around[hole.start : hole.end] = BLANKED
    return [
        *(sketch(text[slice(*found.span(*hole))]) for hole in holes if hole.end - hole.start >= _TELLING),
        *(
            _surroundings(Letters(around, found.places), hole)
            for hole in holes
            if hole.end - hole.start < _SELF_SUFFICIENT
        ),
    ]


def bits_of(codes: np.ndarray) -> bytes:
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
    first = max(hole.start - _CONTEXT, 0)
    codes = around.codes[first : hole.end + _CONTEXT]
    return Sketch(bits_of(codes), 0, 0, hole=Span(hole.start - first, hole.end - first))
