"""Recognises folders that split a delivery by format, such as `alto/` and `images/`, and pairs them."""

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


def batch_label(name: str) -> str:
    """Return what a folder's name says besides a format: `box1` for `box1_ocr`, and "" for `images`."""
    return " ".join(word for word in re.split(r"[-_ ]", name.casefold()) if not _NO_LABEL.fullmatch(word))


def belong_together(one: str, other: str, labels: Iterable[str]) -> bool:
    """Say whether format folders with the batch labels `one` and `other` hold the same items.

    A folder without a label goes with a labelled one only if that is the sole label among the `labels` of all
    the folders there.
    """
    return one == other or (not (one and other) and len(set(labels) - {""}) == 1)
