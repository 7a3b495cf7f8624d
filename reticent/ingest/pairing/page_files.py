"""Pages from a file of any format, whether it stands alone or an issue names it."""

import os
import re
from collections import deque
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from reticent.ingest.files.delivered import Claim, File, NoDocuments, ReadResult, printable
from reticent.ingest.formats.registry import detect
from reticent.ingest.pages.articles import Issue, issue_documents
from reticent.ingest.pages.page_text import PageText
from reticent.ingest.pairing.references import image_location, is_image, is_remote, is_scan, resolve, sidecars
from reticent.ingest.pairing.renditions import KnownText, says_otherwise
from reticent.records.documents import ImageService
from reticent.runtime.errors import InputError


@dataclass(frozen=True, slots=True)
class PageEntry:
    """A page as an issue's table of contents gives it."""

    number: int
    texts: Sequence[str]
    """References to its text, the best first."""
    images: Sequence[str] = ()
    others: Sequence[str] = ()
    services: Mapping[str, ImageService] = field(default_factory=dict)
    """What kind of image each reference is, where the delivery says."""


@dataclass(slots=True)
class LoadedPages:
    pages: list[PageText] = field(default_factory=list)
    by_entry: dict[int, PageText] = field(default_factory=dict)
    """By position among the entries."""
    by_reference: dict[str, list[PageText]] = field(default_factory=dict)
    items: list[ReadResult] = field(default_factory=list)
    """Claims on the files, and failures."""


def page_documents(file: File, pages: list[PageText]) -> Iterator[ReadResult]:
    """Of a file that no manifest names."""
    again = copies(file, pages)
    for page in pages:
        yield from _attach_image(file, page, [page.image_name] if page.image_name else [], pages, again)
    yield from map(Claim, again)
    yield from issue_documents(file, Issue(file.id), pages, alone=True)


def no_page(file: File) -> NoDocuments:
    return NoDocuments(f"{file} is not a page in a format that is read. Deliver it as ALTO, PAGE or hOCR.")


def _pages_of(file: File) -> list[PageText]:
    if not (read := detect(file).pages):
        raise no_page(file)
    return read(file)


def load_pages(
    file: File,
    entries: Sequence[PageEntry],
    whole: Iterable[str] = (),
    embedded: Mapping[str, list[PageText]] | None = None,
) -> LoadedPages:
    """Read each page from the best of its files that is there.

    Its other files are claimed and not read, as are those of the `whole` issue, such as its PDF.
    `embedded` has the texts that the file holds itself, under references of their own.
    """
    result = LoadedPages()
    entries = _with_renamed_texts(file, entries, embedded or {})
    paths = {
        name: resolve(file, name)
        for entry in entries
        for name in (*entry.texts, *entry.images, *entry.others)
    }
    texts = [path for entry in entries for name in entry.texts if (path := paths[name])]
    owners = [file.owner(path) for path in texts]
    if owners and all(owners):
        raise NoDocuments(f"its pages were already read with {owners[0][0]}")  # type: ignore[index]
    listed = set(paths.values())
    waiting: dict[str, deque[PageText]] = {}
    has_text = any(entry.texts for entry in entries)
    has_scans = any(paths[name] for entry in entries for name in entry.images)
    for position, entry in enumerate(entries):
        # A page that has no text among pages that have is a plate or a blank.
        choices = entry.texts if has_text else [*entry.others, *entry.images]
        there = [(name, path) for name in choices if (path := paths[name])]
        if not there and (own_text := next((name for name in choices if name in (embedded or ())), None)):
            page = result.by_entry[position] = _embedded(own_text, embedded or {}, result, waiting)
            page.number = entry.number
            result.items += _attach_image(file, page, entry.images, [page], [])
            page.service = entry.services.get(page.image or "")
            continue
        if choices and not there and (has_text or has_scans):
            result.items.append(file.failed(_missing(file, entry.number, choices[0])))
        name = next((name for name, _ in there if name in waiting), None) or _load(file, there, result)
        if name and (queue := waiting.setdefault(name, deque(result.by_reference[name]))):
            own, its_pages = file.at(dict(there)[name]), result.by_reference[name]
            for number, later in enumerate(queue, entry.number):
                later.number = number
            page = result.by_entry[position] = queue.popleft()
            again = copies(own, its_pages, listed) if page is its_pages[0] else []
            result.items += [*_attach_image(file, page, entry.images, its_pages, again), *map(Claim, again)]
            page.service = entry.services.get(page.image or "")
            if len(its_pages) == 1 and not is_scan(own.name):
                page.source = printable(Path(os.path.relpath(own.path, file.path.parent)).as_posix())
    if result.pages or has_text:
        result.items += [Claim(path) for path in paths.values() if path]
    if result.pages:
        result.items += [Claim(path) for name in whole if (path := resolve(file, name))]
    return result


def _with_renamed_texts(
    file: File, entries: Sequence[PageEntry], embedded: Container[str]
) -> list[PageEntry]:
    """Where a page's text is not under the name that is given, one that is named after its image serves.

    Transkribus lists addresses on its server, and names the exported files so.
    """
    found = [[resolve(file, name) for name in entry.texts] for entry in entries]
    taken = {path for paths in found for path in paths}

    def renamed(entry: PageEntry) -> PageEntry:
        image = re.split(r"[/\\]", entry.images[0].strip())[-1]
        namesakes = sidecars(file.at(file.path.parent / image)) if is_image(image) else []
        texts = [path for path in namesakes if path not in taken and ".xml" in path.suffixes]
        taken.update(texts)
        names = [Path(os.path.relpath(path, file.path.parent)).as_posix() for path in texts]
        return replace(entry, texts=[*entry.texts, *names])

    def is_lost(entry: PageEntry, paths: list[Path | None]) -> bool:
        return (
            bool(paths and entry.images)
            and not any(paths)
            and not any(map(embedded.__contains__, entry.texts))
        )

    return [renamed(one) if is_lost(one, paths) else one for one, paths in zip(entries, found, strict=True)]


def _embedded(
    name: str,
    embedded: Mapping[str, list[PageText]],
    result: LoadedPages,
    waiting: dict[str, deque[PageText]],
) -> PageText:
    """The next page of that text."""
    if name not in waiting:
        result.by_reference[name], waiting[name] = embedded[name], deque(embedded[name])
        result.pages += embedded[name]
    return waiting[name].popleft() if waiting[name] else PageText()


def _load(file: File, choices: Sequence[tuple[str, Path]], result: LoadedPages) -> str | None:
    """The first with words, or else the first that is blank. A broken file is reported, not passed over."""
    blank = None
    for name, path in choices:
        try:
            pages = _pages_of(file.at(path))
        except NoDocuments as error:
            if name == choices[-1][0] and not blank:
                result.items.append(Claim(path, f"{file.at(path)}, which {file.name} names: {error}"))
            continue
        except InputError as error:
            result.items.append(Claim(path, str(error)))
            return None
        if any(page.words for page in pages):
            blank = name, pages
            break
        blank = blank or (name, pages)
    if not blank:
        return None
    result.by_reference[blank[0]] = blank[1]
    result.pages += blank[1]
    return blank[0]


def copies(file: File, pages: Sequence[PageText], listed: Container[Path | None] = ()) -> list[Path]:
    """Other renditions under the same name: scans, and texts that add nothing to these pages.

    A scan is taken on trust if a manifest has `listed` it, or if nothing speaks against it.
    """
    own = cache(lambda: _text(pages))

    def repeats(other: File) -> bool:
        try:
            text = _text(_pages_of(other))
        except InputError:
            return False  # It is reported when its own turn comes.
        return _letters(text) == _letters(own()) != "" or KnownText([own()]).holds(text)

    def is_copy(other: File) -> bool:
        if not is_scan(other.name) or other.suffix == file.suffix:
            return repeats(other)
        return other.path in listed or not says_otherwise(other, own)

    return [path for path in sidecars(file) if not file.owner(path) and is_copy(file.at(path))]


def _text(pages: Sequence[PageText]) -> str:
    return "\n".join(page.text() for page in pages)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _attach_image(
    file: File, page: PageText, names: Sequence[str], pages: Sequence[PageText], again: Sequence[Path]
) -> Iterator[Claim]:
    """An image among the copies of a file stands for its page if it has only one."""
    named = [path for name in names if (path := resolve(file, name)) and is_image(path.name)]
    local = named + [path for path in again if is_image(path.name) and len(pages) == 1]
    page.image = image_location(file, local, names)
    page.image_name = re.split(r"[/\\]", names[0].strip())[-1] if names else local[0].name if local else None
    yield from map(Claim, named)


def _missing(file: File, number: int, name: str) -> str:
    remedy = (
        "Download it into the same folder, or give the manifest's address" if is_remote(name) else "Add it"
    )
    return (
        f"{file}: page {number} is missing, as {name} is not in the delivery. {remedy}, and run this again."
    )
