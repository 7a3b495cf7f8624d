"""Pages from a file of any format, whether it stands alone or an issue names it."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from reticent.core.errors import InputError
from reticent.ingest.files import File, printable
from reticent.ingest.inventory import Inventory
from reticent.ingest.issues import Issue, documents
from reticent.ingest.kinds import Kind, recognise
from reticent.ingest.outcomes import Claim, Finding, NotText
from reticent.ingest.references import address, is_image, is_remote, is_scan, last_name, namesakes, resolve
from reticent.ingest.sheets import Sheet

_MODULES = {
    Kind.ALTO: "alto",
    Kind.PAGE: "page",
    Kind.HOCR: "hocr",
    Kind.ABBYY: "abbyy",
    Kind.IMAGE: "images",
}


@dataclass(frozen=True, slots=True)
class Leaf:
    """A page as an issue's table of contents gives it."""

    number: int
    texts: Sequence[str]
    """References to its text, the best first."""
    images: Sequence[str] = ()
    others: Sequence[str] = ()


@dataclass(slots=True)
class Gathered:
    sheets: list[Sheet] = field(default_factory=list)
    by_leaf: dict[int, Sheet] = field(default_factory=dict)
    """By position among the leaves."""
    by_reference: dict[str, list[Sheet]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    """Claims on the files, and failures."""


def read_alone(file: File, kind: Kind) -> Iterator[Finding]:
    sheets = sheets_of(file, kind)
    if kind is Kind.IMAGE and not any(sheet.words for sheet in sheets):
        raise NotText("an image in which Tesseract found no text")
    copies = _copies(file, sheets)
    for sheet in sheets if kind is not Kind.IMAGE else ():
        alike = [path for path in copies if is_image(path.name)] if len(sheets) == 1 else []
        yield from _attach_image(file, sheet, [sheet.image_name] if sheet.image_name else [], alike)
    yield from map(Claim, copies)
    yield from map(file.found, documents(file, Issue(file.id), sheets, alone=True))


def sheets_of(file: File, kind: Kind) -> list[Sheet]:
    if kind is Kind.TEXT:
        sheet = Sheet()
        sheet.add(file.text())
        return [sheet]
    if kind is Kind.PDF:
        from reticent.ingest.formats import pdf

        return pdf.sheets_of(file)
    if kind is Kind.XML:
        from reticent.ingest.formats.markup import parse_xml

        parse_xml(file)  # Says where it is broken, if that is why it was not recognised.
    if kind not in _MODULES:
        raise NotText(f"{file} is not a page in a format that is read. Deliver it as ALTO, PAGE or hOCR.")
    read: Callable[[File], list[Sheet]] = import_module(f"{__package__}.{_MODULES[kind]}").read
    return read(file)


def gather(file: File, leaves: Sequence[Leaf], inventory: Inventory) -> Gathered:
    """Read each leaf from the best of its files that is there. The others are claimed, and not read."""
    result = Gathered()
    paths = {
        name: resolve(file, name) for leaf in leaves for name in (*leaf.texts, *leaf.images, *leaf.others)
    }
    texts = [path for leaf in leaves for name in leaf.texts if (path := paths[name])]
    owners = [inventory.owner(path) for path in texts]
    if owners and all(owners):
        raise NotText(f"its pages were already read with {owners[0][0]}")  # type: ignore[index]
    waiting: dict[str, deque[Sheet]] = {}
    has_text = any(leaf.texts for leaf in leaves)
    has_scans = any(paths[name] for leaf in leaves for name in leaf.images)
    for position, leaf in enumerate(leaves):
        # A page that has no text among pages that have is a plate or a blank.
        choices = leaf.texts if has_text else [*leaf.others, *leaf.images]
        there = [(name, path) for name in choices if (path := paths[name])]
        if choices and not there and (has_text or has_scans):
            result.findings.append(file.failed(_missing(file, leaf.number, choices[0])))
        name = next((name for name, _ in there if name in waiting), None) or _load(file, there, result)
        if name and (queue := waiting.setdefault(name, deque(result.by_reference[name]))):
            sheet = result.by_leaf[position] = queue.popleft()
            for offset, page in enumerate([sheet, *queue]):
                page.number = leaf.number + offset
            own, single = file.at(dict(there)[name]), len(result.by_reference[name]) == 1
            copies = _copies(own, result.by_reference[name]) if sheet is result.by_reference[name][0] else []
            alike = [path for path in copies if is_image(path.name)] if single else []
            result.findings += [*_attach_image(file, sheet, leaf.images, alike), *map(Claim, copies)]
            if single and not is_scan(own.name):
                sheet.source = printable(Path(os.path.relpath(own.path, file.path.parent)).as_posix())
    if result.sheets or has_text:
        result.findings += [Claim(path) for path in paths.values() if path]
    return result


def _load(file: File, choices: Sequence[tuple[str, Path]], result: Gathered) -> str | None:
    """The first with words, or else the first that is blank. A broken file is reported, not passed over."""
    blank = None
    for name, path in choices:
        try:
            sheets = sheets_of(file.at(path), recognise(file.at(path)))
        except NotText as error:
            if name == choices[-1][0] and not blank:
                result.findings.append(Claim(path, f"{file.at(path)}, which {file.name} names: {error}"))
            continue
        except InputError as error:
            result.findings.append(Claim(path, str(error)))
            return None
        if any(sheet.words for sheet in sheets):
            blank = name, sheets
            break
        blank = blank or (name, sheets)
    if not blank:
        return None
    result.by_reference[blank[0]] = blank[1]
    result.sheets += blank[1]
    return blank[0]


def _copies(file: File, sheets: Sequence[Sheet]) -> list[Path]:
    """The page again under the same name: as a scan, or with the very same letters in another format."""

    def repeats(other: File) -> bool:
        try:
            return _letters(sheets_of(other, recognise(other))) == _letters(sheets) != ""
        except InputError:
            return False  # It is reported when its own turn comes.

    return [path for path in namesakes(file) if is_scan(path.name) or repeats(file.at(path))]


def _letters(sheets: Sequence[Sheet]) -> str:
    return "".join(filter(str.isalnum, "".join(word[1] for sheet in sheets for word in sheet.words)))


def _attach_image(file: File, sheet: Sheet, names: Sequence[str], alike: Sequence[Path]) -> Iterator[Claim]:
    named = [path for name in names if (path := resolve(file, name)) and is_image(path.name)]
    local = [*named, *alike]
    sheet.image = (address(file, local[0]) if local else None) or next(filter(is_remote, names), None)
    sheet.image_name = last_name(names[0]) if names else local[0].name if local else None
    yield from map(Claim, named)


def _missing(file: File, number: int, name: str) -> str:
    remedy = "Nothing is fetched: download it into the same folder" if is_remote(name) else "Add it"
    return (
        f"{file}: page {number} is missing, as {name} is not in the delivery. {remedy}, and run this again."
    )
