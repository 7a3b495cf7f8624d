"""Whether two answers say the same."""

import regex
from rapidfuzz import fuzz

from reticent.text.views import fold

NUMBER = regex.compile(r"\d+")


def same_answer(one: str, other: str) -> bool:
    """Whether the shorter stands in the longer, give or take OCR noise. Numbers match exactly."""
    a, b = (set(NUMBER.findall(regex.sub(r"(?<=\d)[ ,.'’](?=\d{3})", "", text))) for text in (one, other))
    if a and b:
        return a <= b or b <= a
    return fuzz.partial_ratio(fold(one), fold(other)) >= 75
