"""Reads a delivery as it came, and accounts for every file in it.

There are two passes. The first walks the folders and detects each file's format. The second reads the files
in the order of `registry.MODULES`, so that a manifest claims its pages before they are read on their own.
"""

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
from reticent.ingest.files import Claim, File, FileOutcome, NoDocuments, ReadResult, Sourced
from reticent.ingest.formats.registry import FileFormat, UnsupportedFormat, detect, stem
from reticent.ingest.metadata.sidecar_records import sidecar_details, with_details
from reticent.ingest.pairing.linked_files import forget_folders, is_remote, sidecars
from reticent.ingest.pairing.page_files import page_documents
from reticent.ingest.pairing.paperwork import HIDDEN, skip_paperwork
from reticent.ingest.pairing.renditions import KnownText
from reticent.ingest.tables.row_documents import row_documents
from reticent.records.documents import Document
from reticent.runtime.errors import InputError
from reticent.settings.ingest import Ingest
from reticent.store.folder import FILE as ARCHIVE_FILE

Results = Iterator[Sourced | FileOutcome]
_DEEPEST = 100


def read_delivery(paths: Iterable[str | Path], settings: Ingest) -> Results:
    """Yield the documents in these files, folders and IIIF addresses, and an outcome for every file.

    Bad input raises nothing. Each row, page or file that cannot be read gets an outcome that is `failed`.
    """
    forget_folders()
    names = [os.fspath(path) for path in paths]
    local = (Path(name) for name in names if not is_remote(name))
    given = (File(path, path if path.is_dir() else path.parent, settings, named=True) for path in local)
    results = _read_all(given, "")
    if addresses := list(filter(is_remote, names)):
        from reticent.ingest.delivery.harvesting import harvest

        results = chain(results, harvest(addresses, settings, _read_all))
    for item in results:
        if isinstance(item, Sourced) and settings.id_prefix:
            document = replace(item.document, id=settings.id_prefix + item.document.id)
            item = replace(item, document=document, name=item.name and settings.id_prefix + item.name)
        yield item


def or_failure(delivery: Iterable[Sourced | FileOutcome], names: list[str]) -> Results:
    """Pass on the results of reading the paths in `names`, and add a failure if every file was skipped."""
    anything = False
    for item in delivery:
        anything |= isinstance(item, Sourced) or item.status == "failed"
        yield item
    if names and not anything:
        reason = f"No document was read from {', '.join(names[:3])}. Check the path."
        yield FileOutcome(names[0], "failed", reason)


def read_documents(path: str | Path, settings: Ingest) -> Iterator[Document]:
    """Yield each document under a path once, for callers such as the evaluator that need all or nothing.

    Raises InputError if any file fails, if one id names two texts, or if there is no document.
    """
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
    """Make `page_file` relative to the top of the delivery, so that it can be matched with a twin's id."""
    name = item.document.extra.get("page_file")
    if not isinstance(name, str):
        return item.document
    within = Path(item.path.removeprefix(str(delivery)).lstrip(os.sep)).parent
    return replace(item.document, extra={**item.document.extra, "page_file": (within / name).as_posix()})


def _read_all(given: Iterable[File], id_prefix: str) -> Results:
    """Make both passes over some files and folders: those that were named, or the contents of a package."""
    with closing(Inventory()) as inventory:
        for file in given:
            yield from _walk(file, inventory, 0)
        issue_text = lru_cache(1)(lambda folder: KnownText(_texts(inventory.issue_files(folder))))
        for file, format in inventory.files():
            if claim := inventory.owner(file.path):
                owner, failure = claim
                if not failure:
                    yield FileOutcome(str(file), "part", f"part of {owner}")
                continue
            file = replace(file, id=id_prefix + inventory.id_for(file), owner=inventory.owner)
            may_repeat = format.is_text and not (format.manifest or format.has_articles)
            folder = inventory.issue_folder(file) if may_repeat else None
            known = issue_text(folder) if folder else None
            try:
                yield from _read_file(file, _refined(file, format), inventory, known)
            except (InputError, OSError) as error:
                yield _unread(file, error)


def _walk(file: File, inventory: Inventory, depth: int) -> Iterator[FileOutcome]:
    """Add a file, or every file under a folder, to the inventory. Yield the outcomes of those left out."""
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
        unsupported = isinstance(error, UnsupportedFormat) and not file.named
        if unsupported and any(_has_pages(file.at(path)) for path in sidecars(file)):
            error = NoDocuments("another rendition of an item that is read")
        yield _unread(file, error)


def _has_pages(file: File) -> bool:
    """Say whether a file holds an item's text, and is not merely its record or the picture of its cover."""
    try:
        return bool(detect(file).pages) and not file.name.lower().endswith(("_meta.xml", ".jpg", ".png"))
    except InputError:
        return False


def _read_file(file: File, format: FileFormat, inventory: Inventory, issue_text: KnownText | None) -> Results:
    """Yield a file's documents and then its outcome, and record its claims on other files.

    If the file lies in an issue's folder, documents that only repeat the `issue_text` are left out.
    """
    any_read = any_failed = any_repeated = False
    details, records = sidecar_details(file) if format.is_text else ({}, [])
    for item in _results(file, format):
        if isinstance(item, Sourced) and format.is_text:
            if issue_text and issue_text.contains(item.document.text):
                any_repeated = True
                continue
            name = item.document.id.replace(file.id, file.id + file.suffix, 1)
            item = replace(item, document=with_details(item.document, file, details), name=name)
        if isinstance(item, Claim):
            inventory.claim(item.path, file, item.failure)
            if not item.failure:
                continue
            item = file.at(item.path).failed(item.failure)
        any_read |= isinstance(item, Sourced)
        any_failed |= isinstance(item, FileOutcome) and item.status == "failed"
        yield item
    if any_read:
        for record in records:
            inventory.claim(record, file)
        if format.manifest or format.has_articles:
            inventory.add_issue_file(file)
    if any_read or format.members or (format.manifest and any_failed):
        yield FileOutcome(str(file), "read")
    elif any_repeated and not any_failed:
        yield FileOutcome(str(file), "part", "another rendition of its issue")
    elif not any_failed:
        lacks = "it lists no page that is in the delivery" if format.manifest else "it holds no documents"
        raise NoDocuments(lacks)


def _texts(files: Iterable[tuple[File, FileFormat]]) -> Iterator[str]:
    """Read files again for their texts alone. Their failures have been reported already."""
    for file, format in files:
        with suppress(InputError, OSError):
            results = _results(file, _refined(file, format))
            yield from (item.document.text for item in results if isinstance(item, Sourced))


def _refined(file: File, format: FileFormat) -> FileFormat:
    while finer := format.refine(file):
        format = finer
    return format


def _results(file: File, format: FileFormat) -> Iterable[ReadResult]:
    """Read a file in the first way that its format offers: whole, by page, by row or by member."""
    if format.read:
        return format.read(file)
    if format.pages:
        return page_documents(file, format.pages(file))
    return row_documents(file, format) if format.rows else _read_package(file, format)


def _read_package(file: File, format: FileFormat) -> Results:
    """Read a package as if it were a folder of its name, unless all that it holds has that name already."""
    with tempfile.TemporaryDirectory(prefix="reticent-") as scratch:
        root = Path(scratch)
        package = yield from unpack(file, format, root)
        inside = {stem(path.name) for path in root.iterdir() if not HIDDEN.match(path.name)}
        prefix = file.id.removesuffix(stem(file.name)) if inside == {stem(file.name)} else f"{file.id}/"
        yield from _read_all([File(root, root, file.settings, package=package)], prefix)


def _unread(file: File, error: InputError | OSError) -> FileOutcome:
    """Return the outcome of a file that gave an error: skipped if it holds no documents, and else failed."""
    if isinstance(error, NoDocuments):
        return FileOutcome(str(file), "skipped", str(error))
    if isinstance(error, OSError):
        return file.failed(f"{file} cannot be read: {error.strerror or error}.")
    return file.failed(error)
