"""Tells what a file is from how it begins. Its suffix only decides what its content leaves open."""

import re
import zipfile
from enum import StrEnum, auto

from reticent.core.errors import InputError
from reticent.ingest.files import File, marked_encoding
from reticent.ingest.outcomes import NotText


class Kind(StrEnum):
    """In the order of reading: a file comes before those that it may claim."""

    METS = auto()
    IIIF = auto()
    TICKET = auto()
    ALTO = auto()
    PAGE = auto()
    HOCR = auto()
    ABBYY = auto()
    TEI = auto()
    HTML = auto()
    XML = auto()
    TEXT = auto()
    PDF = auto()
    IMAGE = auto()
    JSON = auto()
    DELIMITED = auto()
    XLSX = auto()
    XLS = auto()
    PARQUET = auto()
    ZIP = auto()
    TAR = auto()


_SIGNATURES = {
    Kind.PDF: rb"\s*%PDF-",
    Kind.IMAGE: rb"\x89PNG|\xff\xd8\xff|II[*+]\x00|MM\x00[*+]|GIF8[79]a|RIFF....WEBP|BM....\x00{4}"
    rb"|\x00\x00\x00\x0cjP  |\xffO\xffQ|P[456]\n(?:#[^\n]*\n)*\d+ \d+\n",
    Kind.PARQUET: rb"PAR1\x15",
    Kind.ZIP: rb"PK(?:\x03\x04|\x05\x06)",
    Kind.TAR: rb".{257}ustar(?:\x00|  \x00)",
    Kind.XLS: rb"\xd0\xcf\x11\xe0",
}
_ROOTS = {
    "mets": Kind.METS,
    "oai-pmh": Kind.METS,
    "ticket": Kind.TICKET,
    "alto": Kind.ALTO,
    "pcgts": Kind.PAGE,
    "tei": Kind.TEI,
    "tei.2": Kind.TEI,
    "teicorpus": Kind.TEI,
    "html": Kind.HTML,
}
_ROOT = re.compile(
    r"(?>\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?([\w.-]+)", re.S | re.I
)
_HOCR = re.compile(r"""class\s*=\s*["']?[\w ]*\bocrx?_(?:page|carea|par|line|word)\b""")
_ABBYY = re.compile(r"abbyy\.com/FineReader|<block\b[^>]*blockType=|<page\b[^>]*\bresolution=")
_IIIF = re.compile(r"iiif\.io\\?/api\\?/presentation|\"@?type\"\s*:\s*\"(?:sc:)?Manifest\"")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"(?:[^"\n]*)"\s*:')
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_BY_SUFFIX = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), Kind.JSON),
    **dict.fromkeys((".csv", ".tsv", ".tab"), Kind.DELIMITED),
    **dict.fromkeys((".html", ".htm"), Kind.HTML),
    **dict.fromkeys((".xml", ".alto", ".mets", ".page", ".tei", ".abbyy", ".xhtml"), Kind.XML),
    **dict.fromkeys((".txt", ".text", ".md"), Kind.TEXT),
    ".hocr": Kind.HOCR,
}
_BINARY = re.compile(r"\.(?:pdf|zip|tar|tgz|xlsx?|parquet|png|jpe?g|jp2|tiff?)")
_OFFICE = re.compile(r"\.(?:docx?|od[tsp]|rtf|pptx?|xlsb|epub|pages|numbers|djvu|7z|rar|zst)")
_TECHNICAL = re.compile(
    r"\.(?:md5|sha\d*|sfv|log|css|js|py|sh|bat|ini|cfg|toml|ya?ml|dtd|xsd|xslt?|rng|svg|lock)"
)


def recognise(file: File) -> Kind:
    head = file.head()
    if _OFFICE.fullmatch(file.suffix):
        raise InputError(f"{file} is in a format that is not read. Save it as text, PDF, CSV, .xlsx or zip.")
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return Kind.XLSX if kind is Kind.ZIP and _is_workbook(file, head) else kind
    if file.suffix == ".pdf" and b"%PDF-" in head[:1024]:
        return Kind.PDF
    if _TECHNICAL.fullmatch(file.suffix):
        raise NotText(f"a {file.suffix} file holds no documents")
    return _of_text(file, opening(file, head))


def _is_workbook(file: File, head: bytes) -> bool:
    """A zip that holds a workbook may show the same names in its first bytes, so its own list decides."""
    if not re.search(rb"\0(?:xl/|docProps/|_rels/|\[Content_Types\])", head) and "xls" not in file.suffix:
        return False
    with file.open() as stream:
        try:
            with zipfile.ZipFile(stream) as packed:
                return "[Content_Types].xml" in packed.namelist()
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            return "xls" in file.suffix


def opening(file: File, head: bytes) -> str:
    # Markup is ASCII in every encoding but the wide ones, so that is all that is needed of it here.
    wide = marked_encoding(head) or (file.settings.encoding if b"\0" in head else None)
    return head.decode(wide or "utf-8", errors="replace")


def xml_kind(root: str, start: str) -> Kind:
    kind = _ROOTS.get(root.lower(), Kind.XML)
    if root in ("document", "page") and _ABBYY.search(start):
        return Kind.ABBYY
    return Kind.HOCR if kind in (Kind.HTML, Kind.XML) and _HOCR.search(start) else kind


def _of_text(file: File, start: str) -> Kind:
    by_suffix = _BY_SUFFIX.get(file.suffix)
    root = _ROOT.match(start)
    if root and (kind := xml_kind(root[1], start)) is not Kind.XML:
        return kind
    if re.match(r"\s*<!DOCTYPE html", start, re.IGNORECASE):
        return Kind.HTML
    if start.lstrip().startswith("<?xml"):
        return Kind.XML
    if _JSON.match(start):
        return (
            Kind.IIIF if _IIIF.search(start) and not re.search(r'(?m)^\{.*"text"\s*:', start) else Kind.JSON
        )
    if _BINARY.fullmatch(file.suffix):
        raise InputError(f"{file} is empty or damaged: it is no {file.suffix} file. Copy it again.")
    if ("\0" in start and not by_suffix) or len(_CONTROLS.findall(start)) > len(start) / 50 + 2:
        if by_suffix:
            raise file.misencoded()
        raise NotText("not text, nor any format that is read")
    if by_suffix not in (None, Kind.TEXT):
        return by_suffix
    if _has_header(file, start):
        return Kind.DELIMITED
    if not by_suffix and not start.strip():
        raise NotText("empty")
    return by_suffix or (Kind.XML if root else Kind.TEXT)


def _has_header(file: File, start: str) -> bool:
    wanted = {(file.settings.id_column or "id").casefold(), (file.settings.text_column or "text").casefold()}
    lines = start.casefold().splitlines()[:10]
    return any(wanted <= {cell.strip(' "') for cell in re.split(r"[,;\t|]", line)} for line in lines)
