"""Parses XML and HTML without loading anything that they name, and reads values from their elements."""

import re
from typing import Any

from lxml import etree

from reticent.ingest.files.delivered import File, marked_encoding
from reticent.runtime.errors import InputError

Element = Any
LARGEST_NUMBER = 1e9
"""No position or size on a page is as large as this, so a larger number counts as missing."""

_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)""")
_META_CHARSET = re.compile(rb"""<meta[^>]*charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|span|div|p|a)\b([^<>]*)/>", re.IGNORECASE)
_STYLING = re.compile(r"</?(?:font|[biua]|em|strong|small|big|tt|nobr)(?:\s[^<>]*)?>", re.IGNORECASE)
_UNDECLARED = re.compile(r"Namespace prefix ([\w.-]+) ", re.ASCII)
_ROOT_NAME = re.compile(
    rb"(?>[^<]|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+<[\w.:-]+", re.DOTALL
)
_MOST_PASSES = 5
"""The parser reports only its first hundred errors, so one pass may not show every undeclared prefix."""


class _EmptyResolver(etree.Resolver):
    """Answers every request for a DTD with nothing. Some builds of libxml2 ask despite the options."""

    def resolve(self, url: str, id: str, context: Any) -> Any:
        return self.resolve_string(" ", context)


def safe_parser(*, keep_space: bool = False) -> Any:
    """Return an XML parser that loads no DTD or external entity, and drops comments."""
    parser = etree.XMLParser(
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        collect_ids=False,
        remove_comments=True,
        remove_pis=True,
        remove_blank_text=not keep_space,
    )
    parser.resolvers.add(_EmptyResolver())
    return parser


def parse_xml(file: File, *, keep_space: bool = True) -> Element:
    """Return a file's root element, or raise InputError with the line at which it is broken."""
    content = file.content()
    declared = marked_encoding(content) or _DECLARED.match(content)
    if not declared and file.settings.encoding:
        content = file.text().encode()
    content, passes = content.lstrip() if content[:1].isspace() else content, 0
    while True:
        parser = safe_parser(keep_space=keep_space)
        try:
            root = etree.fromstring(content, parser)
            break
        except etree.XMLSyntaxError as error:
            if (passes := passes + 1) < _MOST_PASSES and (mended := _with_prefixes(content, parser)):
                content = mended
                continue
            if not declared:
                file.text()  # Raises the better message if the encoding is at fault.
            raise _broken(file, "well-formed XML", error.lineno, error.msg) from error
    for fault in parser.error_log.filter_types([etree.ErrorTypes.WAR_UNDECLARED_ENTITY]):
        raise _broken(file, "complete without its DTD, which is never loaded", fault.line, fault.message)
    return root


def _with_prefixes(content: bytes, parser: Any) -> bytes | None:
    """Declare the namespace prefixes that the parser missed, as records cut from a harvest need."""
    faults = parser.error_log.filter_types([etree.ErrorTypes.NS_ERR_UNDEFINED_NAMESPACE])
    prefixes = {match[1] for fault in faults if (match := _UNDECLARED.match(fault.message))}
    if not prefixes or not (root := _ROOT_NAME.match(content)):
        return None
    declarations = "".join(f' xmlns:{prefix}="urn:undeclared:{prefix}"' for prefix in sorted(prefixes))
    return root[0] + declarations.encode() + content[root.end() :]


def parse_html(file: File, *, styling: bool = True) -> Element:
    """Return the root element of a web page or hOCR file.

    Without `styling`, tags such as `<font>` are removed first. Old pages leave hundreds of them open, which
    nests them past the parser's limit.
    """
    head = file.head()
    declared = _DECLARED.match(head) or _META_CHARSET.search(head)
    encoding = declared[1].decode().lower() if declared else None
    # Browsers read Latin-1 as Windows' superset of it, and pages rely on that.
    text = file.text("cp1252" if encoding in ("iso-8859-1", "latin1") else encoding)
    if text.lstrip().startswith("<?xml") and "</html" not in text[-2000:]:
        raise cut_off(file, text)
    text = text if styling else _STYLING.sub("", text)
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(_SELF_CLOSED.sub(r"<\1\2></\1>", text).encode() or b" ", parser)
    for fault in parser.error_log.filter_from_fatals():
        raise _broken(file, "readable HTML", fault.line, fault.message)
    if root is None:
        raise InputError(f"{file} is empty. Copy it again.")
    return root


def cut_off(file: File, text: str) -> InputError:
    """Return the error for an HTML file that ends too early."""
    return _broken(file, "complete", text.count("\n") + 1, "it ends before </html>")


def name_of(element: Element) -> str:
    """Return an element's tag without its namespace."""
    return element.tag.rpartition("}")[2]


def text_of(element: Element | None) -> str | None:
    """Return all the text within an element with its white space collapsed, or None if there is none."""
    return None if element is None else " ".join("".join(element.itertext()).split()) or None


def attribute(element: Element, name: str) -> str | None:
    """Return an attribute in any namespace, since that of XLink has changed over the years."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), None)


def number(text: str | None) -> float | None:
    """Read a number with a decimal point or comma. Return None if it is missing or implausibly large."""
    try:
        value = float((text or "").replace(",", "."))
    except ValueError:
        return None
    return value if abs(value) < LARGEST_NUMBER else None


def numbers(element: Element, *names: str) -> list[Any]:
    """Return these attributes of an element as numbers, with None for each that is missing or no number."""
    return [number(element.get(name)) for name in names]


def whole_number(text: str | None) -> int | None:
    value = number(text)
    return int(value) if value is not None and value.is_integer() else None


def _broken(file: File, state: str, line: int | None, cause: str | None) -> InputError:
    cause = re.sub(
        r", line \d+, column \d+$|,? (?:use|try) XML_PARSE_HUGE.*", "", (cause or "").strip(), flags=re.S
    )
    return InputError(
        f"{file}, line {line or 1}: the file is not {state} ({cause}). Repair it, or copy it again."
    )
