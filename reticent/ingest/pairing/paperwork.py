"""Recognises files that are about a delivery and hold no documents, such as READMEs and checksums."""

import re
from pathlib import Path

from reticent.ingest.files import NoDocuments
from reticent.ingest.files.delivered import MEGABYTE

HIDDEN = re.compile(r"\.|~\$|(?:__MACOSX|Thumbs\.db|desktop\.ini)$", re.IGNORECASE)
DSPACE_RECORD = "dublin_core.xml"
_NOTES = re.compile(
    r"(?:readme|licen[cs]e|copying|changelog|bagit|bag-info|(?:tag)?manifest-(?:md5|sha\d+)|checksums?"
    r"|(?:md5|sha\d*)(?:sums?)?|stylegallery|font(?:s|_?list)|(?:.*[-_])?(?:manifest|file_?list|lieferschein)"
    r")(?:\.(?:txt|md|rst))|readme|licen[cs]e|copying|changelog|checksums?|(?:md5|sha\d*)(?:sums?)?"
    r"|__ia_thumb\.jpg|.*_(?:hocr_pageindex|page_numbers|exif)\.json(?:\.gz)?",
    re.IGNORECASE,
)
_OF_DSPACE = re.compile(r"contents|handle|collections|relationships|dublin_core\.xml|metadata_\w+\.xml")
_UNREAD_BUNDLES = re.compile(r"(?m)^(.+?)\t+bundle:(?:(?:CC-)?LICENSE|THUMBNAIL|BRANDED_PREVIEW|SWORD|ORE)\b")


def skip_paperwork(path: Path) -> None:
    """Raise NoDocuments with the reason if a file that was found in a folder should not be read."""
    if HIDDEN.match(path.name):
        raise NoDocuments("hidden, or left by a program")
    if path.is_symlink():
        raise NoDocuments("a link, which is followed only when named by itself")
    if _NOTES.fullmatch(path.name):
        raise NoDocuments("notes on the delivery, which are read only when named by themselves")
    if is_dspace_item(path.parent) and not path.is_dir() and _is_about_item(path):
        raise NoDocuments("DSpace's notes on the item in this folder")


def is_note(name: str) -> bool:
    """Say whether a name is that of a hidden file, or of notes such as a README or a list of checksums."""
    return bool(HIDDEN.match(name) or _NOTES.fullmatch(name))


def is_dspace_item(folder: Path) -> bool:
    """Say whether a folder is an item in DSpace's Simple Archive Format, with a record and a list."""
    return (folder / DSPACE_RECORD).is_file() and (folder / "contents").is_file()


def _is_about_item(path: Path) -> bool:
    """Say whether a file is one of DSpace's own, or is listed as a licence, thumbnail or the like."""
    with (path.parent / "contents").open(encoding="utf-8-sig", errors="replace") as contents:
        return bool(_OF_DSPACE.fullmatch(path.name)) or path.name in _UNREAD_BUNDLES.findall(
            contents.read(MEGABYTE)
        )
