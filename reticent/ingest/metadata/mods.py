"""Reads the catalogue records within or beside a METS, which are in MODS or Dublin Core."""

from collections.abc import Iterator
from dataclasses import dataclass

from reticent.ingest.files.markup import Element, text_of, whole_number
from reticent.records.languages import language_code


@dataclass(frozen=True, slots=True)
class Description:
    """What one record says of a newspaper, issue, page or article. Its dates are as written."""

    title: str | None
    host: str | None
    """The title of the newspaper that it belongs to."""
    dates: tuple[str, ...]
    languages: tuple[str, ...]
    identifiers: tuple[str, ...]
    """Its identifiers, and also the numbers of its volume, issue and edition."""
    page: int | None


def describe(section: Element) -> Description:
    """Read the MODS record within an element, or else its Dublin Core fields."""
    record = next(section.iter("{*}mods"), None)
    if record is None:
        title, dates, languages, identifiers = (
            tuple(_texts(section, f".//{{*}}{name}")) for name in ("title", "date", "language", "identifier")
        )
        return Description(next(iter(title), None), None, dates, _codes(languages), identifiers, None)
    hosts = [item for item in record.iterfind("{*}relatedItem") if item.get("type") == "host"]
    numbered = (
        ".//{*}part/{*}detail/{*}number",
        "{*}titleInfo/{*}partNumber",
        "{*}recordInfo/{*}recordIdentifier",
    )
    return Description(
        _title(record),
        next(filter(None, map(_title, hosts)), None),
        tuple(_dates(record, hosts)),
        _codes(tuple(_texts(record, "{*}language/{*}languageTerm"))),
        (
            *_texts(record, *numbered),
            *(name for item in (record, *hosts) for name in _texts(item, "{*}identifier")),
        ),
        whole_number(record.findtext("{*}part/{*}extent/{*}start")),
    )


def _title(record: Element) -> str | None:
    """Return the main title with its leading article, preferring one that is not an alternative title."""
    titles = sorted(record.iterfind("{*}titleInfo"), key=lambda title: "type" in title.attrib)
    for title in titles:
        if main := text_of(title.find("{*}title")):
            article = text_of(title.find("{*}nonSort")) or ""
            return article + (" " if article and article[-1] not in "'’-" else "") + main
    return None


def _dates(record: Element, hosts: list[Element]) -> Iterator[str]:
    """Yield the dates of publication with the key date first, and leave out those of digitisation."""
    for origin in record.iterfind("{*}originInfo"):
        scanned = "digit" in origin.get("eventType", "") or "lectronic" in (
            origin.findtext("{*}edition") or ""
        )
        dates = [date for date in origin.iterfind("{*}dateIssued") if date.get("point") != "end"]
        if not scanned:
            yield from filter(
                None, map(text_of, sorted(dates, key=lambda date: date.get("keyDate") != "yes"))
            )
    for item in (record, *hosts):
        yield from _texts(item, "{*}part/{*}date")


def _codes(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(language_code, names))))


def _texts(element: Element, *paths: str) -> Iterator[str]:
    return (text for path in paths for found in element.iterfind(path) if (text := text_of(found)))
