"""Fetches the OCR of IIIF manifests and collections. Images stay where they are.

What has arrived is kept in the cache until its address has been read without a failure, so a second run
fetches only what is missing.
"""

import json
import shutil
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urljoin

from reticent.ingest.files.delivered import MEGABYTE, File, FileOutcome, Package, Sourced, UnpackBudget
from reticent.ingest.formats.iiif_links import (
    Resource,
    annotation_pages,
    canvases_of,
    id_of,
    is_held,
    objects,
    text_links,
)
from reticent.runtime.errors import InputError
from reticent.runtime.fetching import Fetcher, host_of
from reticent.runtime.files import write_atomically
from reticent.runtime.folders import cache_folder
from reticent.runtime.hashing import key
from reticent.settings.ingest import Ingest

Items = Iterator[Sourced | FileOutcome]
_KEPT_SECONDS = 7 * 24 * 3600
_MEMBERS = "items", "manifests", "collections", "members", "first", "next"


def harvest(addresses: Sequence[str], settings: Ingest, read: Callable[[File, str], Items]) -> Items:
    """`read` takes a folder that holds one manifest and its files, and a prefix for ids."""
    hosts = [*settings.hosts, *map(host_of, addresses)]
    remedy = "If you trust it, add it to ingest.hosts in the settings."
    with closing(
        Fetcher(hosts, remedy, pause=settings.fetch_pause, timeout=settings.fetch_timeout)
    ) as fetcher:
        for address in addresses:
            one, failed = _Harvest(address, fetcher, settings), False
            for item in one.items(read):
                failed |= isinstance(item, FileOutcome) and item.status == "failed"
                yield item
            if not failed:
                shutil.rmtree(one.kept)


class _OverLimit(InputError):
    """Ends the whole harvest."""


class _Harvest:
    def __init__(self, address: str, fetcher: Fetcher, settings: Ingest) -> None:
        self._address, self._fetcher, self._settings = address, fetcher, settings
        self._requests, self._bytes = 0, 0
        self.kept = cache_folder() / "fetched" / key(address)[:16]
        self.kept.mkdir(parents=True, exist_ok=True)

    def items(self, read: Callable[[File, str], Items]) -> Items:
        waiting, seen = deque([self._address]), {self._address}
        while waiting:
            address = waiting.popleft()
            try:
                resource = self._json(address)
                kind = str(resource.get("type") or resource.get("@type"))
                if "Collection" in kind:
                    members = dict.fromkeys(
                        urljoin(address, id_of(one)) for one in objects(resource, *_MEMBERS)
                    )
                    waiting += [member for member in members if member not in seen]
                    seen |= members.keys()
                elif "Manifest" in kind:
                    yield from self._manifest(address, resource, read)
                else:
                    raise self._not_iiif(address)
            except InputError as error:
                yield FileOutcome(address, "failed", str(error))
                if isinstance(error, _OverLimit):
                    return

    def _manifest(self, address: str, manifest: Resource, read: Callable[[File, str], Items]) -> Items:
        """An issue with a page that did not arrive is read without it, and says so."""
        with TemporaryDirectory(prefix="reticent-") as scratch:
            folder, local = Path(scratch), {}
            for canvas in canvases_of(manifest):
                try:
                    for link in text_links(canvas)[:1]:
                        # The name must still pass for a page's, whose content then tells its format.
                        name = f"alto-{key(link)[:16]}"
                        shutil.copyfile(self._file(urljoin(address, link)), folder / name)
                        local[link] = name
                    if not text_links(canvas):
                        pages = [
                            one
                            for page in annotation_pages(canvas)
                            for one in self._annotations(address, page)
                        ]
                        canvas |= {"annotations": pages, "otherContent": []}
                except _OverLimit:
                    raise
                except InputError as error:
                    yield FileOutcome(address, "failed", str(error))
            own = {"@context": "iiif.io/api/presentation", "id": id_of(manifest) or address}
            (folder / "manifest.json").write_text(json.dumps(own | _relinked(manifest, local) | own), "utf-8")
            package = Package(address, 0, UnpackBudget(self._bytes, self._settings))
            yield from read(File(folder, folder, self._settings, package=package), f"{key(address)[:8]}/")

    def _annotations(self, address: str, page: Resource) -> Iterator[Resource]:
        seen = set()
        while (link := urljoin(address, id_of(page))) not in seen:
            seen.add(link)
            yield (page := page if is_held(page) else self._json(link))
            if not (following := objects(page, "first", "next")):
                return
            page = following[0]

    def _json(self, address: str) -> Resource:
        try:
            if isinstance(resource := json.loads(self._file(address).read_bytes()), dict):
                return resource
        except (ValueError, RecursionError):
            pass
        raise self._not_iiif(address)

    def _not_iiif(self, address: str) -> InputError:
        (self.kept / key(address)).unlink(missing_ok=True)
        return InputError(f"{address} is not IIIF. Give the address of a manifest or a collection.")

    def _file(self, address: str) -> Path:
        path, settings = self.kept / key(address), self._settings
        if not path.exists() or time.time() - path.stat().st_mtime > _KEPT_SECONDS:
            if (requests := self._requests + 1) > settings.max_fetched_files:
                raise _OverLimit(
                    f"{self._address} needs more than {settings.max_fetched_files:,} files. Run this "
                    "again to go on, or raise ingest.max_fetched_files."
                )
            self._requests = requests
            write_atomically(path, self._fetcher.get(address, settings.max_file_megabytes * MEGABYTE))
        self._bytes += path.stat().st_size
        if self._bytes > settings.max_unpacked_gigabytes * 1024 * MEGABYTE:
            raise _OverLimit(f"{self._address} is over its limit. Raise ingest.max_unpacked_gigabytes.")
        return path


def _relinked(value: Any, local: dict[str, str], depth: int = 0) -> Any:
    """With each fetched address replaced by its file's name."""
    if isinstance(value, str):
        return local.get(value, value)
    if isinstance(value, dict) and depth < 50:
        return {name: _relinked(inner, local, depth + 1) for name, inner in value.items()}
    return (
        [_relinked(inner, local, depth + 1) for inner in value]
        if isinstance(value, list) and depth < 50
        else value
    )
