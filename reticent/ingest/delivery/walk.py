"""Reads a delivery as it came, and accounts for every file."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from pathlib import Path

from reticent.ingest.delivery.inventory import Inventory
from reticent.ingest.delivery.unpacking import unpack
from reticent.ingest.files.delivered import Claim, File, FileOutcome, NoDocuments, ReadResult, Sourced
from reticent.ingest.formats.registry import FileFormat, Unread, detect, stem
from reticent.ingest.metadata.sidecar_records import described, sidecar_details
from reticent.ingest.pairing.page_files import page_documents
from reticent.ingest.pairing.paperwork import HIDDEN, skip_paperwork
from reticent.ingest.pairing.references import forget_folders, is_remote, sidecars
from reticent.ingest.pairing.renditions import KnownText
from reticent.ingest.tables.row_documents import row_documents
from reticent.records.documents import Document
from reticent.runtime.errors import InputError
from reticent.settings.ingest import Ingest
from reticent.store.folder import FILE as ARCHIVE_FILE

_DEEPEST = 100


def read_delivery(paths: Iterable[str | Path], settings: Ingest) -> Iterator[Sourced | FileOutcome]:
    """A file whose rows or pages fail in part has an outcome for each failure, beside its own."""
    forget_folders()
    names = [os.fspath(path) for path in paths]
    local = (Path(name) for name in names if not is_remote(name))
    given = (File(path, path if path.is_dir() else path.parent, settings, named=True) for path in local)
    for item in chain(_read(given, ""), _fetched(list(filter(is_remote, names)), settings)):
        if isinstance(item, Sourced) and settings.id_prefix:
            document = replace(item.document, id=settings.id_prefix + item.document.id)
            item = replace(item, document=document, name=item.name and settings.id_prefix + item.name)
        yield item


def or_failure(
    delivery: Iterable[Sourced | FileOutcome], names: list[str]
) -> Iterator[Sourced | FileOutcome]:
    """A delivery from which nothing at all is read has failed."""
    anything = False
    for item in delivery:
        anything |= isinstance(item, Sourced) or item.status == "failed"
        yield item
    if names and not anything:
        yield FileOutcome(
            names[0], "failed", f"No document was read from {', '.join(names[:3])}. Check the path."
        )


def _fetched(addresses: list[str], settings: Ingest) -> Iterator[Sourced | FileOutcome]:
    if addresses:
        from reticent.ingest.delivery.harvesting import harvest

        yield from harvest(addresses, settings, lambda folder, prefix: _read([folder], prefix))


def read_documents(path: str | Path, settings: Ingest) -> Iterator[Document]:
    """Every document once. Any failure is raised, as is one id on two texts."""
    seen: dict[str, tuple[int, str]] = {}
    skipped = ""
    for item in read_delivery([path], settings):
        if isinstance(item, FileOutcome):
            if item.status == "failed":
                raise InputError(item.reason)
            if item.status == "skipped":
                skipped = f" ({item.path}: {item.reason})"
        elif (first := seen.get(item.document.id)) is None:
            seen[item.document.id] = hash(item.document.text), item.place
            yield _with_full_page_file(item, Path(path))
        elif first[0] != hash(item.document.text):
            raise InputError(
                f'{item.place}: the id "{item.document.id}" already names another text, in {first[1]}. '
                "Give each text its own id."
            )
    if not seen:
        raise InputError(f"{path} holds no documents{skipped}. Check the path.")


def _with_full_page_file(item: Sourced, delivery: Path) -> Document:
    """A page's own file is named from the top of the delivery, as that of its twin will be."""
    name = item.document.extra.get("page_file")
    if not isinstance(name, str):
        return item.document
    within = Path(item.path.removeprefix(str(delivery)).lstrip(os.sep)).parent
    return replace(item.document, extra={**item.document.extra, "page_file": (within / name).as_posix()})


def _read(given: Iterable[File], prefix: str) -> Iterator[Sourced | FileOutcome]:
    with closing(Inventory()) as inventory:
        for file in given:
            yield from _walk(file, inventory, 0)
        known = lru_cache(1)(lambda folder: KnownText(_texts(inventory.covering(folder))))
        for file, format in inventory.files():
            if claim := inventory.owner(file.path):
                owner, failure = claim
                if not failure:
                    yield FileOutcome(str(file), "part", f"part of {owner}")
            else:
                file = replace(file, id=prefix + inventory.id_for(file), owner=inventory.owner)
                folder = (
                    None
                    if format.manifest or format.covers or not _is_text(format)
                    else inventory.covered(file)
                )
                yield from _read_file(file, format, inventory, known(folder) if folder else None)


def _is_text(format: FileFormat) -> bool:
    return bool(format.read or format.pages)


def _texts(files: Iterable[tuple[File, FileFormat]]) -> Iterator[str]:
    for file, format in files:
        with suppress(InputError, OSError):
            items = _items(file, _refined(file, format))
            yield from (item.document.text for item in items if isinstance(item, Sourced))


def _walk(file: File, inventory: Inventory, depth: int) -> Iterator[FileOutcome]:
    try:
        if not file.named and file.path != file.root:
            skip_paperwork(file.path)
        if not file.path.is_dir():
            if file.path.exists() and not file.path.is_file():
                raise NoDocuments("a pipe or a device. Save its content as a file")
            inventory.add(file, detect(file))
        elif (file.path / ARCHIVE_FILE).exists():
            raise NoDocuments("an archive. To copy its documents, use `reticent export`")
        elif depth > _DEEPEST:
            raise InputError(f"{file} lies more than {_DEEPEST} folders deep. Move it up.")
        else:
            for name in sorted(os.listdir(file.path)):  # noqa: PTH208  (names take less memory than paths)
                yield from _walk(replace(file, path=file.path / name, named=False), inventory, depth + 1)
    except (InputError, OSError) as error:
        if isinstance(error, Unread) and not file.named and any(map(_is_read, map(file.at, sidecars(file)))):
            error = NoDocuments("another rendition of an item that is read")
        yield _unread(file, error)


def _is_read(file: File) -> bool:
    try:
        return bool(detect(file).pages) and not file.name.lower().endswith(("_meta.xml", ".jpg", ".png"))
    except InputError:
        return False


def _read_file(
    file: File, format: FileFormat, inventory: Inventory, known: KnownText | None
) -> Iterator[Sourced | FileOutcome]:
    """What is `known` has been read from the issue that the file lies in."""
    found = failed = repeats = False
    try:
        format = _refined(file, format)
        details, records = sidecar_details(file) if _is_text(format) else ({}, [])
        for item in _items(file, format):
            if isinstance(item, Sourced) and _is_text(format):
                if known and known.holds(item.document.text):
                    repeats = True
                    continue
                name = item.document.id.replace(file.id, file.id + file.suffix, 1)
                item = replace(item, document=described(item.document, file, details), name=name)
            if isinstance(item, Claim):
                inventory.claim(item.path, file, item.failure)
                if not item.failure:
                    continue
                item = file.at(item.path).failed(item.failure)
            found |= isinstance(item, Sourced)
            failed |= isinstance(item, FileOutcome) and item.status == "failed"
            yield item
        for record in records if found else ():
            inventory.claim(record, file)
        if found and (format.manifest or format.covers):
            inventory.cover(file)
        if repeats and not (found or failed):
            yield FileOutcome(str(file), "part", "another rendition of its issue")
        elif not (found or failed or format.members):
            raise NoDocuments(
                "it lists no page that is in the delivery" if format.manifest else "it holds no documents"
            )
    except (InputError, OSError) as error:
        yield _unread(file, error)
    else:
        if found or format.members or format.manifest:
            yield FileOutcome(str(file), "read")


def _refined(file: File, format: FileFormat) -> FileFormat:
    while finer := format.refine(file):
        format = finer
    return format


def _items(file: File, format: FileFormat) -> Iterable[ReadResult]:
    if format.read:
        return format.read(file)
    if format.pages:
        return page_documents(file, format.pages(file))
    return row_documents(file, format) if format.rows else _unpacked(file, format)


def _unpacked(file: File, format: FileFormat) -> Iterator[Sourced | FileOutcome]:
    """A package stands for a folder of its name, unless all that it holds has that name already."""
    with tempfile.TemporaryDirectory(prefix="reticent-") as scratch:
        root = Path(scratch)
        package = yield from unpack(file, format, root)
        inside = {stem(path.name) for path in root.iterdir() if not HIDDEN.match(path.name)}
        prefix = file.id.removesuffix(stem(file.name)) if inside == {stem(file.name)} else f"{file.id}/"
        yield from _read([File(root, root, file.settings, package=package)], prefix)


def _unread(file: File, error: InputError | OSError) -> FileOutcome:
    if isinstance(error, OSError):
        return file.failed(f"{file} cannot be read: {error.strerror or error}.")
    if not isinstance(error, NoDocuments):
        return file.failed(error)
    return FileOutcome(str(file), "skipped", str(error))
