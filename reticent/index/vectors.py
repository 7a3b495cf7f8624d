"""The passages' vectors on disk: one file of them all, and a compressed faiss index for each full block.

A vector's row is its passage's id. The catalogue lists the complete rows and blocks, with checksums.
"""

import os
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import faiss
import numpy as np

from reticent.index.catalogue import REMEDY, Catalogue
from reticent.runtime.errors import ArchiveError
from reticent.runtime.files import write_atomically

_COMPRESSION = "RR,RaBitQ"
"""One bit for each dimension, after a rotation that spreads any model's variance evenly."""
_QUERY_BITS = 4


class Vectors:
    """Reads and writes an index's vectors. Writing needs the index's lock."""

    def __init__(self, folder: Path, catalogue: Catalogue) -> None:
        self._folder = folder
        self._path = folder / "vectors.f32"
        self._database = catalogue.database

    def shape(self) -> tuple[int, int]:
        """Return the number of rows that are written, and of their dimensions."""
        return self._database.row("SELECT end, dimensions FROM vectors ORDER BY end DESC LIMIT 1") or (0, 0)

    def mapped(self, start: int, end: int) -> np.ndarray:
        """Return a stretch of rows, mapped into memory."""
        dimensions = self.shape()[1]
        try:
            return np.memmap(self._path, "<f4", "r", start * dimensions * 4, (end - start, dimensions))
        except (ValueError, FileNotFoundError) as error:
            raise self._cut_short() from error

    def read(self, ids: Sequence[int], rows: int, dimensions: int) -> np.ndarray:
        """Return the vectors with those ids, or zeros for ids from `rows` on.

        They are read and not mapped, so that a long-lived server's memory stays flat.
        """
        width = 4 * dimensions
        content = memoryview(bytearray(len(ids) * width))
        if rows:
            if not self._path.exists():
                raise self._cut_short()
            with self._path.open("rb", buffering=0) as file:
                for at, id in enumerate(ids):
                    if id < rows:
                        file.seek(id * width)
                        if file.readinto(content[at * width : (at + 1) * width]) != width:
                            raise self._cut_short()
        return np.frombuffer(content, "<f4").reshape(len(ids), dimensions)

    def write(self, start: int, vectors: np.ndarray) -> None:
        """Write vectors from row `start` on, durably, and record their checksum."""
        content = vectors.astype("<f4").tobytes()
        self._path.touch()
        try:
            with self._path.open("r+b") as file:
                file.seek(start * vectors.shape[1] * 4)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self._path)) from error
        row = start + len(vectors), start, vectors.shape[1], zlib.crc32(content)
        self._database.run("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", *row)

    def erase(self, ids: Sequence[int]) -> None:
        """Overwrite those rows with zeros, and compress their blocks anew."""
        rows = np.array(ids, np.int64)
        for start, end in self._database.rows("SELECT start, end FROM vectors"):
            if len(held := rows[(start <= rows) & (rows < end)]):
                content = np.array(self.mapped(start, end))
                content[held - start] = 0
                self.write(start, content)
        for start, end in self.blocks():
            if ((start <= rows) & (rows < end)).any():
                self.compress(start, end)

    def blocks(self) -> list[tuple[int, int]]:
        """Return the first row and the end of each compressed block."""
        return self._database.rows("SELECT start, end FROM blocks ORDER BY end")

    def open_block(self, start: int, end: int) -> faiss.Index:
        path = self._block_path(start, end)
        try:
            return faiss.read_index(str(path), faiss.IO_FLAG_MMAP_IFC)
        except RuntimeError as error:
            raise ArchiveError(f"{path} is damaged or missing. {REMEDY}") from error

    def next_block(self, size: int) -> tuple[int, int] | None:
        """Return the next `size` rows to be compressed, or None if there are not yet so many."""
        start = self._database.value("SELECT MAX(end) FROM blocks") or 0
        return (start, start + size) if start + size <= self.shape()[0] else None

    def compress(self, start: int, end: int) -> None:
        """Write the compressed block for those rows. Each block stands alone, so none is ever built twice."""
        vectors = self.mapped(start, end)
        index = faiss.index_factory(vectors.shape[1], _COMPRESSION, faiss.METRIC_INNER_PRODUCT)
        faiss.downcast_index(index.index).qb = _QUERY_BITS
        index.train(vectors)
        index.add(vectors)
        content = faiss.serialize_index(index).tobytes()
        write_atomically(self._block_path(start, end), content)
        self._database.run("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?)", end, start, zlib.crc32(content))

    def damaged_rows(self) -> Iterator[tuple[int, int]]:
        """Yield the stretches of rows that no longer match the checksum that they were written with."""
        for start, end, checksum in self._database.rows(
            "SELECT start, end, checksum FROM vectors ORDER BY end"
        ):
            try:
                if zlib.crc32(self.mapped(start, end).data) != checksum:
                    yield start, end
            except ArchiveError:
                yield start, end

    def damaged_blocks(self) -> Iterator[tuple[int, int]]:
        for start, end, checksum in self._database.rows(
            "SELECT start, end, checksum FROM blocks ORDER BY end"
        ):
            if (
                not (path := self._block_path(start, end)).exists()
                or zlib.crc32(path.read_bytes()) != checksum
            ):
                yield start, end

    def _block_path(self, start: int, end: int) -> Path:
        return self._folder / f"block-{start}-{end}.faiss"

    def _cut_short(self) -> ArchiveError:
        return ArchiveError(f"{self._path} is cut short or missing. {REMEDY}")
