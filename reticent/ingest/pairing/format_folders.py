"""Folders that part a delivery by format, such as `alto/` and `images/`, and which belong together."""

import re
from collections.abc import Iterable

_TEXT = "alto|page|pagexml|hocr|abbyy|ocr|xml|te?xt|fulltext|gt"
_IMAGE = "images?|imgs?|scans?|jpe?g|jp2|tiff?|png|masters?|pdf"
_QUALITY = (
    r"out(?:put)?|results?|files?|pages|raw|final|clean|corrected|orig(?:inals?)?|access|web|hi(?:gh)?|low?"
    r"|(?:hi|high|lo|low)?res|small|large|full|colou?r|gr[ae]y|bw|\d+dpi|v\d+"
)
_TEXT_FOLDER, _FORMAT_FOLDER = (
    re.compile(rf"(?i)(?:.*[-_ ])?(?:{words})(?:[-_ ].*)?") for words in (_TEXT, f"{_TEXT}|{_IMAGE}")
)
_NO_LABEL = re.compile(f"{_TEXT}|{_IMAGE}|{_QUALITY}|")


def is_text_folder(name: str) -> bool:
    return bool(_TEXT_FOLDER.fullmatch(name))


def is_format_folder(name: str) -> bool:
    return bool(_FORMAT_FOLDER.fullmatch(name))


def label(name: str) -> str:
    """What a folder's name says beside a format: `box1` of `box1_ocr`, and nothing of `images_hires`."""
    return " ".join(word for word in re.split(r"[-_ ]", name.casefold()) if not _NO_LABEL.fullmatch(word))


def belong_together(one: str, other: str, labels: Iterable[str]) -> bool:
    """Whether folders with these labels do. One without a label goes with any, unless it has a choice."""
    return one == other or (not (one and other) and len(set(labels) - {""}) == 1)
