"""Fetches the OCR of IIIF manifests and collections. Images stay where they are.

What has arrived is kept in the cache until its address has been read without a failure, so a second run
fetches only what is missing.
"""

import json
import re
import shutil
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

from reticent.ingest.files import File, FileOutcome, Sourced
from reticent.ingest.files.delivered import MEGABYTE, Package, UnpackBudget
from reticent.ingest.formats import iiif_links
from reticent.ingest.formats.iiif_links import Resource, id_of, objects, text_links
from reticent.runtime.errors import InputError
from reticent.runtime.fetching import Fetcher, host_of
from reticent.runtime.files import write_atomically
from reticent.runtime.folders import cache_folder
from reticent.runtime.hashing import key
from reticent.settings.ingest import Ingest

Results = Iterator[Sourced | FileOutcome]
ReadFiles = Callable[[list[File], str], Results]
_KEPT_SECONDS = 7 * 24 * 3600
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_MEMBERS = "items", "manifests", "collections", "members", "first", "next"


def harvest(addresses: Sequence[str], settings: Ingest, read: ReadFiles) -> Results:
    """Fetch each address, and yield the documents and outcomes of its manifests.

    `read` is given a folder that holds one manifest with its OCR files, and a prefix for the documents' ids.
    """
    hosts = [*settings.hosts, *map(host_of, addresses)]
    remedy = "If you trust it, add it to ingest.hosts in the settings."
    fetcher = Fetcher(hosts, remedy, pause=settings.fetch_pause, timeout=settings.fetch_timeout)
    with closing(fetcher):
        for address in addresses:
            one, failed = _Harvest(address, fetcher, settings), False
            for item in one.items(read):
                failed |= isinstance(item, FileOutcome) and item.status == "failed"
                yield item
            if not failed:
                shutil.rmtree(one.downloads)


class _OverLimit(InputError):
    """Raised when an address needs too many files or bytes. It ends the harvest of that address."""


class _Harvest:
    """The harvest of one address, which counts its requests and bytes against the limits."""

    def __init__(self, address: str, fetcher: Fetcher, settings: Ingest) -> None:
        self._address, self._fetcher, self._settings = address, fetcher, settings
        self._requests, self._bytes = 0, 0
        self.downloads = cache_folder() / "fetched" / key(address)[:16]
        self.downloads.mkdir(parents=True, exist_ok=True)

    def items(self, read: ReadFiles) -> Results:
        """Read the manifest at the address, or every manifest in the collections under it."""
        waiting, seen = deque([self._address]), {self._address}
        while waiting:
            address = waiting.popleft()
            try:
                resource = self._json(address)
                kind = str(resource.get("type") or resource.get("@type"))
                if "Collection" in kind:
                    links = (urljoin(address, id_of(one)) for one in objects(resource, *_MEMBERS))
                    members = dict.fromkeys(links)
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

    def _manifest(self, address: str, manifest: Resource, read: ReadFiles) -> Results:
        """Fetch a manifest's OCR and read it. A page that does not arrive fails, and the rest is read."""
        with TemporaryDirectory(prefix="reticent-") as scratch:
            folder, local = Path(scratch), {}
            for canvas in iiif_links.canvases_of(manifest):
                try:
                    for link in text_links(canvas)[:1]:
                        # With `alto` in it, the name still counts as a link to OCR, of any format.
                        name = f"alto-{key(link)[:16]}"
                        shutil.copyfile(self._download(urljoin(address, link)), folder / name)
                        local[json.dumps(link)] = json.dumps(name)
                    if not text_links(canvas):
                        listed = iiif_links.annotation_pages(canvas)
                        pages = [one for page in listed for one in self._annotations(address, page)]
                        canvas |= {"annotations": pages, "otherContent": []}
                except _OverLimit:
                    raise
                except InputError as error:
                    yield FileOutcome(address, "failed", str(error))
            own = {"@context": "iiif.io/api/presentation", "id": id_of(manifest) or address}
            relinked = _STRING.sub(lambda text: local.get(text[0], text[0]), json.dumps(own | manifest | own))
            (folder / "manifest.json").write_text(relinked, "utf-8")
            package = Package(address, 0, UnpackBudget(self._bytes, self._settings))
            yield from read([File(folder, folder, self._settings, package=package)], f"{key(address)[:8]}/")

    def _annotations(self, address: str, page: Resource) -> Iterator[Resource]:
        """Yield an annotation page and those that follow it, fetching each that is only a link."""
        seen = set()
        while (link := urljoin(address, id_of(page))) not in seen:
            seen.add(link)
            yield (page := page if iiif_links.is_embedded(page) else self._json(link))
            if not (following := objects(page, "first", "next")):
                return
            page = following[0]

    def _json(self, address: str) -> Resource:
        try:
            if isinstance(resource := json.loads(self._download(address).read_bytes()), dict):
                return resource
        except (ValueError, RecursionError):
            pass
        raise self._not_iiif(address)

    def _not_iiif(self, address: str) -> InputError:
        """Forget a download that is not IIIF, so that it is fetched again, and return the error."""
        (self.downloads / key(address)).unlink(missing_ok=True)
        return InputError(f"{address} is not IIIF. Give the address of a manifest or a collection.")

    def _download(self, address: str) -> Path:
        """Return the path of a download, which is fetched unless a recent copy is in the cache."""
        path, settings = self.downloads / key(address), self._settings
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
