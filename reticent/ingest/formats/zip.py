"""Zip packages."""

import zipfile
from collections.abc import Iterator
from functools import partial
from typing import IO

from reticent.ingest.files.delivered import File
from reticent.ingest.formats.registry import FileFormat, Member

SIGNATURE = rb"PK(?:\x03\x04|\x05\x06)"


def _members(file: File, stream: IO[bytes]) -> Iterator[Member]:
    with zipfile.ZipFile(stream) as packed:
        members = [member for member in packed.infolist() if not member.filename.endswith(("/", "\\"))]
        file.budget().check(sum(member.file_size for member in members), str(file))
        for member in members:
            link = member.external_attr >> 28 == 0o12
            yield member.filename, None if link else partial(packed.open, member)


FORMAT = FileFormat(signature=SIGNATURE, suffixes=(".zip",), suffix_match=None, members=_members)
