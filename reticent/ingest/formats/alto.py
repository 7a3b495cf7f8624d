"""ALTO 1 to 4."""

from collections.abc import Iterator

from reticent.core.errors import InputError
from reticent.ingest.files import File
from reticent.ingest.formats.markup import Element, name_of, parse_xml, text_of
from reticent.ingest.sheets import BLOCK, LINE, SPACE, Box, Sheet, number, share, whole_number

_HYPHENS = ("-", "¬", "⸗", "\u00ad", "‐", "‑", "=")


class _Numbers(dict[str | None, float | None]):
    """A page has few distinct coordinates, and looking one up is faster than checking it again."""

    def __missing__(self, text: str | None) -> float | None:
        value = self[text] = number(text)
        return value


class _Confidences(dict[str | None, float | None]):
    def __missing__(self, text: str | None) -> float | None:
        value = number(text)
        # The standard says 0 to 1, and some engines write per cent.
        value = self[text] = share(value, 100 if value and value > 1 else 1)
        return value


def read(file: File) -> list[Sheet]:
    root = parse_xml(file, keep_space=False)
    space = root.tag.removesuffix(name_of(root))
    unit = (text_of(root.find("{*}Description/{*}MeasurementUnit")) or "").lower()
    if unit not in ("pixel", "mm10", "inch1200"):
        unit = "mm10" if not unit and ("ns-v2" in space or "ccs-gmbh" in space) else "pixel"
    pages = root.findall("{*}Layout/{*}Page") or root.findall(".//{*}Page")
    if not pages and root.find(".//{*}String") is not None:
        pages = [root]
    if not pages:
        raise InputError(f"{file} is ALTO without a Page. Export it again.")
    image = text_of(root.find("{*}Description/{*}sourceImageInformation/{*}fileName"))
    sheets = []
    for position, page in enumerate(pages, 1):
        sheet = Sheet(position, number(page.get("WIDTH")), number(page.get("HEIGHT")), unit)  # type: ignore[arg-type]
        sheet.image_name = image if len(pages) == 1 else None
        reader = _Reader(sheet, page.tag.removesuffix(name_of(page)))
        reader.block(page)
        ids = [element.get("REF", "") for element in root.iterfind("{*}ReadingOrder//{*}ElementRef")]
        order = " ".join(ids).split() or _chained(reader.following)
        sheet.order = [sheet.spans[id] for id in order if id in sheet.spans]
        sheets.append(sheet)
    stated = [whole_number(page.get("PHYSICAL_IMG_NR")) or 0 for page in pages]
    if min(stated) > 0 and len(set(stated)) == len(stated):
        for sheet, position in zip(sheets, stated, strict=True):
            sheet.number = position
    return sheets


class _Reader:
    def __init__(self, sheet: Sheet, space: str) -> None:
        self._words, self._spans = sheet.words, sheet.spans
        self._block, self._line, self._string, self._hyphen = (
            space + name for name in ("TextBlock", "TextLine", "String", "HYP")
        )
        self._numbers, self._confidences = _Numbers(), _Confidences()
        self._gap = BLOCK
        self._whole: str | None = None
        self.following: dict[str, str | None] = {}

    def block(self, element: Element) -> None:
        start = len(self._words)
        if element.tag == self._block:
            self.following[element.get("ID")] = element.get("IDNEXT")
        for child in element:
            if child.tag == self._line:
                self._read_line(child)
            elif child.tag == self._string:
                self._read_line(element)
                break
            else:
                self._gap = BLOCK
                self.block(child)
        self._spans[element.get("ID")] = start, len(self._words)

    def _read_line(self, line: Element) -> None:
        words, spans, numbers, confidences = self._words, self._spans, self._numbers, self._confidences
        start = count = len(words)
        gap = self._gap
        for element in line.iterchildren(self._string, self._hyphen):
            get = element.get
            text = get("CONTENT", "").strip()
            if element.tag == self._hyphen:
                if count > start:
                    self._hyphenate(text)
                continue
            if (half := get("SUBS_TYPE")) or not text:
                text = self._half(text, half, get("SUBS_CONTENT"), element)
            first = count
            if text:
                box = (
                    numbers[get("HPOS")],
                    numbers[get("VPOS")],
                    numbers[get("WIDTH")],
                    numbers[get("HEIGHT")],
                )
                if "\u3000" <= text < "\ua000" and gap == SPACE and _unspaced(element, words[-1][1]):
                    gap = ""
                words.append((gap, text, self._box(line) if None in box else (*box, confidences[get("WC")])))  # type: ignore[arg-type]
                gap = SPACE
                count += 1
            spans[get("ID")] = first, count
        spans[line.get("ID")] = start, count
        if count > start:
            self._gap = LINE

    def _half(self, text: str, half: str | None, whole: str | None, element: Element) -> str:
        """Each half stays as printed, so that the word is there once."""
        if half == "HypPart1" and text:
            self._whole = whole if text == whole else None
            mark = element.getnext()
            marked = text.endswith(_HYPHENS) or (mark is not None and mark.tag == self._hyphen)
            return text if marked or self._whole else f"{text}-"
        if half == "HypPart2":
            repeated, self._whole = text == self._whole, None
            return "" if repeated else text
        return text or "".join(glyph.get("CONTENT", "") for glyph in element.iterchildren("{*}Glyph")).strip()

    def _hyphenate(self, mark: str) -> None:
        gap, text, box = self._words[-1]
        if not text.endswith(_HYPHENS) and text != self._whole:
            self._words[-1] = gap, text + (mark if mark in _HYPHENS else "-"), box

    def _box(self, line: Element) -> Box | None:
        box = tuple(self._numbers[line.get(name)] for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT"))
        return None if None in box else (*box, None)  # type: ignore[return-value]


def _unspaced(string: Element, before: str) -> bool:
    """Chinese and Japanese come a character to a String, and SP is the only sign of a space."""
    return "\u3000" <= before[-1] < "\ua000" and name_of(string.getprevious()) != "SP"


def _chained(following: dict[str, str | None]) -> Iterator[str]:
    """Blocks in the order that IDNEXT gives."""
    later = set(following.values())
    for first in [id for id in following if id not in later] if later - {None} else []:
        id: str | None = first
        while id is not None and id in following:
            yield id
            id = following.pop(id)
