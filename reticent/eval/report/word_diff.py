"""Finds the words in which an OCR passage differs from its twin."""

import regex
from rapidfuzz.distance import Indel

Parts = list[tuple[str, bool]]
_WORD_OR_SPACE = regex.compile(r"\s+|\S+")


def differences(ocr: str, clean: str) -> tuple[Parts, Parts]:
    """Cut each text into parts, and say of each part whether it differs. All white space counts as equal."""
    sides = _WORD_OR_SPACE.findall(ocr), _WORD_OR_SPACE.findall(clean)
    parts: tuple[Parts, Parts] = [], []
    for edit in Indel.opcodes(*([token.strip() for token in side] for side in sides)):
        bounds = (edit.src_start, edit.src_end), (edit.dest_start, edit.dest_end)
        for tokens, (start, end), side in zip(sides, bounds, parts, strict=True):
            if start < end:
                side.append(("".join(tokens[start:end]), edit.tag != "equal"))
    return parts
