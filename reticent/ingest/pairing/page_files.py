"""Reads pages from files of any format, and pairs each page with its scan and its other renditions."""

import os
import re
from collections import deque
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from reticent.ingest.files import Claim, File, NoDocuments, ReadResult
from reticent.ingest.files.delivered import printable
from reticent.ingest.formats.registry import detect
from reticent.ingest.pages.articles import Issue, issue_documents
from reticent.ingest.pages.page_text import PageText
from reticent.ingest.pairing import linked_files
from reticent.ingest.pairing.linked_files import is_image, is_remote, is_scan, present, resolve, sidecars
from reticent.ingest.pairing.renditions import KnownText, is_unrelated_pdf, letters
from reticent.records.documents import ImageService
from reticent.runtime.errors import InputError


@dataclass(frozen=True, slots=True)
class PageEntry:
    """A page as a manifest lists it: its number, and references to its files with the best of each first."""

    number: int
    texts: Sequence[str]
    images: Sequence[str] = ()
    others: Sequence[str] = ()
    services: Mapping[str, ImageService] = field(default_factory=dict)
    """The IIIF image service behind each image reference, where the manifest describes one."""


@dataclass(slots=True)
class LoadedPages:
    """The pages that were read for a manifest, also by the position of their entry and by their file."""

    pages: list[PageText] = field(default_factory=list)
    by_entry: dict[int, PageText] = field(default_factory=dict)
    by_reference: dict[str, list[PageText]] = field(default_factory=dict)
    results: list[ReadResult] = field(default_factory=list)
    """Claims on the pages' files, and failures. The manifest's reader must yield these."""
    unassigned: dict[str, deque[PageText]] = field(default_factory=dict)
    """The pages of each file that no entry has taken yet. Several entries may name one file of many pages."""

    def add(self, reference: str, pages: list[PageText]) -> None:
        self.pages += pages
        self.by_reference[reference], self.unassigned[reference] = pages, deque(pages)


def page_documents(file: File, pages: list[PageText]) -> Iterator[ReadResult]:
    """Yield a document for each page of a file that no manifest lists, and claim its scans and copies."""
    renditions = copies(file, pages)
    for page in pages:
        names = [page.image_name] if page.image_name else []
        yield from _attach_image(file, page, names, renditions if len(pages) == 1 else [])
    yield from map(Claim, renditions)
    yield from issue_documents(file, Issue(file.id), pages, alone=True)


def load_pages(
    file: File,
    entries: Sequence[PageEntry],
    whole_issue: Iterable[str] = (),
    embedded: Mapping[str, list[PageText]] | None = None,
) -> LoadedPages:
    """Read each page that a manifest lists from the best of its files that was delivered.

    The page's other files are claimed and not read, as are the files of the `whole_issue`, such as its PDF.
    `embedded` has the pages that the manifest itself holds, under references that no file can have.
    """
    loaded, embedded = LoadedPages(), embedded or {}
    entries = _with_renamed_texts(file, entries, embedded)
    paths = {name: resolve(file, name) for one in entries for name in (*one.texts, *one.images, *one.others)}
    owners = [file.owner(path) for entry in entries for name in entry.texts if (path := paths[name])]
    if owners and owners[0] and all(owners):
        raise NoDocuments(f"its pages were already read with {owners[0][0]}")
    listed = set(paths.values())
    has_text = any(entry.texts for entry in entries)
    has_scans = any(paths[name] for entry in entries for name in entry.images)
    for position, entry in enumerate(entries):
        # Among pages that have text, one without is a plate or a blank, so its scan is not read.
        choices = entry.texts if has_text else [*entry.others, *entry.images]
        if delivered := {name: path for name in choices if (path := paths[name])}:
            page = _page_from_files(file, entry, delivered, listed, loaded)
        elif name := next((name for name in choices if name in embedded), None):
            if name not in loaded.unassigned:
                loaded.add(name, embedded[name])
            page = loaded.unassigned[name].popleft() if loaded.unassigned[name] else PageText()
            page.number = entry.number
            loaded.results += _attach_image(file, page, entry.images, [])
        else:
            page = None
            if choices and (has_text or has_scans):
                loaded.results.append(file.failed(_missing(file, entry.number, choices[0])))
        if page:
            page.service, loaded.by_entry[position] = entry.services.get(page.image or ""), page
    if loaded.pages or has_text:
        loaded.results += [Claim(path) for path in paths.values() if path]
    if loaded.pages:
        loaded.results += map(Claim, present(file, whole_issue))
    return loaded


def _page_from_files(
    file: File, entry: PageEntry, choices: dict[str, Path], listed: set[Path | None], loaded: LoadedPages
) -> PageText | None:
    """Take the next page of the best of an entry's files, which is read unless an earlier entry named it."""
    name = next((name for name in choices if name in loaded.unassigned), None)
    if not (name := name or _load_best(file, choices, loaded)) or not loaded.unassigned[name]:
        return None
    source, pages = file.at(choices[name]), loaded.by_reference[name]
    for number, later in enumerate(loaded.unassigned[name], entry.number):
        later.number = number
    page = loaded.unassigned[name].popleft()
    renditions = copies(source, pages, listed) if page is pages[0] else []
    loaded.results += _attach_image(file, page, entry.images, renditions if len(pages) == 1 else [])
    loaded.results += map(Claim, renditions)
    if len(pages) == 1 and not is_scan(source.name):
        page.source = printable(_relative(source.path, file))
    return page


def _load_best(file: File, choices: dict[str, Path], loaded: LoadedPages) -> str | None:
    """Load the first file that has words, or else the first blank one, and return its reference.

    A broken file is reported and ends the search, so that a poorer file never takes its place unnoticed.
    """
    best = None
    for name, path in choices.items():
        try:
            pages = _pages_of(file.at(path))
        except NoDocuments as error:
            if name == list(choices)[-1] and not best:
                loaded.results.append(Claim(path, f"{file.at(path)}, which {file.name} names: {error}"))
            continue
        except InputError as error:
            loaded.results.append(Claim(path, str(error)))
            return None
        if any(page.words for page in pages):
            best = name, pages
            break
        best = best or (name, pages)
    if best:
        loaded.add(*best)
    return best and best[0]


def _with_renamed_texts(
    file: File, entries: Sequence[PageEntry], embedded: Container[str]
) -> list[PageEntry]:
    """Give each page whose text is not under its listed name the XML files that are named after its image.

    Transkribus lists addresses on its own server, and names the exported files after the images.
    """
    delivered = [present(file, entry.texts) for entry in entries]
    taken, result = {path for paths in delivered for path in paths}, []
    for entry, paths in zip(entries, delivered, strict=True):
        is_lost = entry.texts and not paths and not any(name in embedded for name in entry.texts)
        if is_lost and entry.images and is_image(image := _last_part(entry.images[0])):
            namesakes = sidecars(file.at(file.path.parent / image))
            texts = [path for path in namesakes if path not in taken and ".xml" in path.suffixes]
            taken.update(texts)
            entry = replace(entry, texts=[*entry.texts, *(_relative(path, file) for path in texts)])
        result.append(entry)
    return result


def copies(file: File, pages: Sequence[PageText], listed: Container[Path | None] = ()) -> list[Path]:
    """Return the unclaimed files of the same name that are scans of these pages, or only repeat their text.

    A scan is taken on trust if a manifest has `listed` it, or unless it is a PDF with another text.
    """
    own_text = cache(lambda: "\n".join(page.text() for page in pages))

    def is_copy(other: File) -> bool:
        if is_scan(other.name) and other.suffix != file.suffix:
            return other.path in listed or not is_unrelated_pdf(other, own_text)
        try:
            text = "\n".join(page.text() for page in _pages_of(other))
        except InputError:
            return False  # It is reported when its own turn comes.
        return letters(text) == letters(own_text()) != "" or KnownText([own_text()]).contains(text)

    return [path for path in sidecars(file) if not file.owner(path) and is_copy(file.at(path))]


def not_a_page(file: File) -> NoDocuments:
    return NoDocuments(f"{file} is not a page in a format that is read. Deliver it as ALTO, PAGE or hOCR.")


def _pages_of(file: File) -> list[PageText]:
    if not (read := detect(file).pages):
        raise not_a_page(file)
    return read(file)


def _attach_image(file: File, page: PageText, names: Sequence[str], renditions: list[Path]) -> list[Claim]:
    """Give a page the first image among `names` or its renditions, and claim the named ones."""
    named = [path for path in present(file, names) if is_image(path.name)]
    local = named + [path for path in renditions if is_image(path.name)]
    page.image = linked_files.image_location(file, local, names)
    page.image_name = _last_part(names[0]) if names else local[0].name if local else None
    return list(map(Claim, named))


def _last_part(reference: str) -> str:
    return re.split(r"[/\\]", reference.strip())[-1]


def _relative(path: Path, manifest: File) -> str:
    return Path(os.path.relpath(path, manifest.path.parent)).as_posix()


def _missing(file: File, number: int, name: str) -> str:
    download = "Download it into the same folder, or give the manifest's address"
    remedy = f"{download if is_remote(name) else 'Add it'}, and run this again"
    return f"{file}: page {number} is missing, as {name} is not in the delivery. {remedy}."
