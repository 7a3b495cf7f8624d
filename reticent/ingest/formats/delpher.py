"""An article's text as Delpher, of the Dutch national library, delivers it."""

import re
from collections.abc import Iterator

from reticent.ingest.files.delivered import File, ReadResult
from reticent.ingest.files.markup import Element, parse_xml, text_of
from reticent.ingest.formats.registry import FileFormat, FileHead, Match
from reticent.records.documents import Document
from reticent.text.language import may_be_in

_SIGN = re.compile(r"<text\b[^>]*>\s*<(?:title|p)\b")


def _probe(head: FileHead) -> Match | None:
    return Match.ROOT if head.root == "text" and _SIGN.search(head.text) else None


def _read(file: File) -> Iterator[ReadResult]:
    root = parse_xml(file)
    text, title = _text(root), text_of(root.find("{*}title"))
    extra = {"kind": "article", "source": file.name}
    yield file.found(Document(file.id, text, language_of(text), title=title, extra=extra))


def article_text(file: File) -> str:
    return _text(parse_xml(file))


def language_of(text: str) -> str | None:
    """An article states no language, and short Dutch is easily taken for Afrikaans."""
    return "nl" if may_be_in(text, "nl") else None


def _text(root: Element) -> str:
    return "\n\n".join(filter(None, map(text_of, root)))


FORMAT = FileFormat(probe=_probe, read=_read, covers=True)
