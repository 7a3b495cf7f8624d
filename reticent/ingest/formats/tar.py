"""Tar packages."""

import tarfile
from collections.abc import Iterator
from functools import partial
from typing import IO

from reticent.ingest.files.delivered import File
from reticent.ingest.formats.registry import FileFormat, Member

_SIGNATURE = rb".{257}ustar(?:\x00|  \x00)"


def _members(file: File, stream: IO[bytes]) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r:") as packed:
        for member in packed:
            if not member.isdir():
                yield member.name, partial(packed.extractfile, member) if member.isfile() else None


FORMAT = FileFormat(signature=_SIGNATURE, suffixes=(".tar", ".tgz"), suffix_match=None, members=_members)
