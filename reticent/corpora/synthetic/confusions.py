"""Confusion tables: which characters OCR misreads as which, and how often."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from reticent.runtime.errors import InputError
from reticent.text.alignment import align
from reticent.text.views import readable

LONGEST = 2
"""The most characters on the printed side of a confusion."""
_LONGEST_READING = 3
_STRETCH = 500
_PRIOR = 20
"""Added to each count of occurrences, so that a letter seen once and misread is not always misread."""

_LOOKALIKES = (
    "e:c c:e e:o o:e a:o o:a n:u u:n h:b b:h l:i i:l l:1 i:1 t:l t:f f:t s:f s:a r:t v:y y:v g:q "
    "m:rn rn:m m:in in:m m:ni h:li li:h d:cl n:ii u:ii w:vv ll:U fi:h "
    "I:l O:0 C:G G:C E:F B:R R:K S:8 D:O H:II N:X M:N "
    "0:O 1:l 1:I 2:Z 3:8 5:S 5:6 6:8 7:1 8:3 9:0 4:1 ,:. .:, "
    "é:e è:é à:a ä:a ö:o ü:u ü:ii ß:B ñ:n á:a í:i ó:o ç:c "
    "и:н н:и п:н н:п ш:щ щ:ш е:с с:е о:с ь:ъ з:э л:д д:л й:и т:г ы:ьі в:з"
)


@dataclass(frozen=True, slots=True)
class Confusions:
    """A confusion table, from which OCR errors are simulated."""

    readings: Mapping[str, Mapping[str, float]]
    """The misreadings of one or two printed characters, each with its relative probability."""
    stray: float
    """The relative probability that any other letter is lost, or read as another letter of the text."""


def usual_confusions() -> Confusions:
    """Return look-alikes of Latin and Cyrillic print, and spaces lost or gained, with unfitted weights."""
    readings: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for pair in _LOOKALIKES.split():
        printed, read = pair.split(":")
        readings[printed][read] = 1.0
    for letter in "aeinorstаеиност":
        readings[letter] |= {"": 0.15, f"{letter} ": 0.15, f"{letter}.": 0.05}
    readings[" "] = {"": 0.3, " . ": 0.05, "-": 0.05}
    return Confusions(dict(readings), stray=0.3)


def learn_confusions(twins: Iterable[tuple[str, str]]) -> Confusions:
    """Count the misreadings in pairs of an OCR text and its clean twin. Lost lines are ignored."""
    misread: Counter[tuple[str, str]] = Counter()
    seen: Counter[str] = Counter()
    for ocr, clean in twins:
        for printed, read in _stretches(readable(clean), readable(ocr)):
            seen.update(
                printed[at : at + size] for size in (1, LONGEST) for at in range(len(printed) - size + 1)
            )
            misread.update(_misreadings(printed, read))
    if not misread:
        raise InputError("The twins do not differ, so there are no confusions to learn. Give real OCR text.")
    readings: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for (printed, read), count in sorted(misread.items()):
        readings[printed][read] = count / (seen[printed] + _PRIOR)
    characters = sum(count for printed, count in seen.items() if len(printed) == 1)
    # Letters that the twins never got wrong are probably among the safer ones.
    return Confusions(dict(readings), stray=misread.total() / characters / 4)


def _stretches(clean: str, ocr: str) -> Iterator[tuple[str, str]]:
    """Yield aligned stretches of the clean and the OCR text."""
    alignment = align(clean, ocr)
    for start in range(0, len(clean), _STRETCH):
        if there := alignment.forward((start, start + _STRETCH)):
            here = alignment.backward(there)
            if here:
                yield clean[here.start : here.end], ocr[there.start : there.end]


def _misreadings(printed: str, read: str) -> Iterator[tuple[str, str]]:
    """Yield each short difference, as printed and as read. An insertion joins the character before it."""
    a = b = 0
    for run in Levenshtein.editops(printed, read).as_matching_blocks():
        if a == run.a and b < run.b and a and b:
            a, b = a - 1, b - 1
        if 0 < run.a - a <= LONGEST and run.b - b <= _LONGEST_READING:
            yield printed[a : run.a], read[b : run.b]
        a, b = run.a + run.size, run.b + run.size
