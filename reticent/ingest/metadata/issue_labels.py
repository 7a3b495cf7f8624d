"""Interprets what a delivery says of an issue: its label, its identifiers and the types of its parts."""

import hashlib
import re
from collections.abc import Iterable

from reticent.ingest.files import File
from reticent.ingest.formats.registry import stem
from reticent.ingest.metadata.stated_dates import date_or_none, names_one_day
from reticent.records.dates import date_parts

_DATE = re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d\d?\.\d\d?\.\d{4})(?!\d)")
_NUMBERED = re.compile(r"[\s,]+n[or°º]\.? ?\d+$", re.IGNORECASE)
_ARTICLE = re.compile(
    r"(?:\w+:)?(?:article|artikel|(?:free)?ad|advert\w*|announcement|obituary|(?:death|family)[-_ ]?notice"
    r"|notice|news|editorial|review|letter|chapter|contribution|poem|story)s?"
)
_GENERIC = re.compile(r"[-_. ]?(?:mets|manifest|mit)$", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"[\[(]?(?:\W*|\w*placeholder\w*|unknown|undefined|untitled(?:[ -](?:article|document|item|ad|\d+))?"
    r"|no title|none|null|n/a|sans titre|ohne titel|unbenannt|zonder titel"
    r"|(?:numéro|nummer|number|n[or°º]\.?) ?\d+)[\])]?"
    r"|\{\{.*\}\}|\$\{.*\}|Microsoft Word - .*",
    re.IGNORECASE,
)
_NUMBERING = r"(?:année|numéro|n[or°º]|tome|série|vol(?:ume)?|[ée]d(?:ition)?|jahrgang|jg|heft|issue|[anst])"
_DESIGNATION = re.compile(
    rf"(?:\b\d{{4}}(?:/\d\d){{0,2}} ?)?\((?:{_NUMBERING}\.? ?\d[^,()]*,? ?)++\)"
    r"|\b\d{4}/\d\d/\d\d\b|^[\d/ -]+$",
    re.IGNORECASE,
)
"""The date and numbering that Gallica and others put in an issue's title."""
_LONGEST_TITLE = 500


def unless_placeholder(value: str | None) -> str | None:
    """Return a title or name, or None if it is only a program's filler, such as "Untitled"."""
    return None if value is None or _PLACEHOLDER.fullmatch(value.strip()) else value


def publication_in(label: str | None) -> str | None:
    """Remove the date and number from a title. Of "1898/02/14 (Année 2, Numéro 68)" nothing is left."""
    name = _DESIGNATION.sub("", (label or "")[:_LONGEST_TITLE]) + (label or "")[_LONGEST_TITLE:]
    return unless_placeholder(name.strip(" ,:;-–")) if name != label else unless_placeholder(label)


def is_article(kind: str | None) -> bool:
    """Say whether a division's type marks an item of its own, such as an article or an obituary."""
    return bool(_ARTICLE.fullmatch((kind or "").lower()))


def sole_language(codes: Iterable[str | None]) -> str | None:
    """Return the language code that all the codes agree on, or None."""
    distinct = set(codes)
    return distinct.pop() if len(distinct) == 1 else None


def split_label(label: str | None) -> tuple[str | None, str | None]:
    """Return the publication and the date in a label such as `Evening star, 1916-08-26`."""
    match = _DATE.search(label or "")
    if not (label and match):
        return label or None, None
    name = label[: match.start()].rstrip(" ,:;(-–") or label[match.end() :].lstrip(" ,:;)-–")
    return _NUMBERED.sub("", name) or None, match[0]


def issue_id(file: File, publication: str | None, date: str | None, identifiers: Iterable[str | None]) -> str:
    """Make an issue's id from what it says of itself, since deliveries reuse the same file names.

    The id holds a hash of the identifiers and the date. An issue that has no identifiers, and lacks a
    publication or a day, takes its file's id.
    """
    names = sorted(set(filter(None, identifiers)))
    first, last, _ = date_parts(date_or_none(date) or "")
    day = first if first == last else None
    if not names and not (publication and names_one_day(date)):
        return file.id
    name = _GENERIC.sub("", stem(file.name)) or day or "issue"
    digest = hashlib.sha256("\n".join([*(names or [publication or ""]), day or ""]).encode()).hexdigest()
    return f"{name}-{digest[:8]}"
