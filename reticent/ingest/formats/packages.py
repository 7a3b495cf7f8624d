"""Lists the members of zip and tar packages. `delivery.unpacking` writes them out."""

import tarfile
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import IO

from reticent.ingest.files import File
from reticent.ingest.formats.registry import FileFormat, Member

ZIP_SIGNATURE = rb"PK(?:\x03\x04|\x05\x06)"
_TAR_SIGNATURE = rb".{257}ustar(?:\x00|  \x00)"


def _zip_members(file: File, stream: IO[bytes]) -> Iterator[Member]:
    with zipfile.ZipFile(stream) as package:
        members = [member for member in package.infolist() if not member.filename.endswith(("/", "\\"))]
        file.budget().check(sum(member.file_size for member in members), str(file))
        for member in members:
            is_link = member.external_attr >> 28 == 0o12
            yield member.filename, None if is_link else partial(package.open, member)


def _tar_members(file: File, stream: IO[bytes]) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r:") as package:
        for member in package:
            if not member.isdir():
                yield member.name, partial(package.extractfile, member) if member.isfile() else None


ZIP = FileFormat(signature=ZIP_SIGNATURE, suffixes=(".zip",), suffix_match=None, members=_zip_members)
TAR = FileFormat(signature=_TAR_SIGNATURE, suffixes=(".tar", ".tgz"), suffix_match=None, members=_tar_members)
