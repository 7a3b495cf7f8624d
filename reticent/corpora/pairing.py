"""Finds which clean text is the twin of which OCR document, by id or by file name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from unicodedata import normalize

from reticent.records.documents import Document

_ROLES = "gt", "ocr", "clean", "corrected", "alto", "page", "hocr", "xml", "txt", "html", "pdf"
# The engine's name may stand beside ".ocr", and a part of the file, such as ":p2", after everything.
_ENGINE = r"\.[a-z][\w-]{0,40}"
_ENDINGS = re.compile(
    rf"(?:{_ENGINE}(?=\.ocr))?(?:[._ -](?:{'|'.join(_ROLES)})|(?<=\.ocr){_ENGINE}){{1,4}}(?=$|:)"
)


def pair(ocr: Iterable[str], clean: Iterable[str]) -> dict[str, str]:
    """Return the OCR id for each clean id that has a twin: the same id, or else the same file name.

    A name pairs two documents only if it fits no others. `p1` fits `1887/p1`, but `1888/p1` does not.
    """
    scans, twins = set(ocr), list(clean)
    pairs = {id: id for id in twins if id in scans}
    named: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    ending: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for id in scans:
        named[parts := _parts(id)].append(id)
        for at in range(1, len(parts)):
            ending[parts[at:]].append(id)
    fitting = {}
    for twin in twins:
        parts = _parts(twin)
        shorter = (id for at in range(1, len(parts)) for id in named.get(parts[at:], ()))
        found = named.get(parts) or [*ending.get(parts, ())[:2], *shorter]
        if twin not in pairs and len(found) == 1 and found[0] not in pairs:
            fitting[twin] = found[0]
    claims = Counter(fitting.values())
    return pairs | {twin: scan for twin, scan in fitting.items() if claims[scan] == 1}


def pair_documents(ocr: Mapping[str, Document], clean: Mapping[str, Document]) -> dict[str, str]:
    """Pair documents as `pair` does. A page of an issue also goes by the name of its own file."""
    pairs = pair(ocr, clean)
    taken = set(pairs.values())
    scans, twins = _by_file(ocr), _by_file({id: twin for id, twin in clean.items() if id not in pairs})
    found = {twins[twin]: scans[scan] for twin, scan in pair(scans, twins).items()}
    return pairs | {twin: scan for twin, scan in found.items() if scan not in taken}


def _by_file(documents: Mapping[str, Document]) -> dict[str, str]:
    """Return the ids by file name. A name that several documents share is left out."""
    names = {id: str(document.extra.get("page_file", id)) for id, document in documents.items()}
    uses = Counter(names.values())
    return {name: id for id, name in names.items() if uses[name] == 1}


def _parts(id: str) -> tuple[str, ...]:
    """Reduce an id to what twins share: `gt/1887/P1.gt.txt` and `1887/alto/p1_ocr.xml` give `1887`, `p1`."""
    *folders, name = re.split(r"[/\\]", normalize("NFC", id).casefold())
    return *(folder for folder in folders if folder not in _ROLES), _ENDINGS.sub("", name)
