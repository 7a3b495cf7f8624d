"""Simulates OCR errors, with a seed and at a chosen character error rate."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from reticent.corpora.synthetic.confusions import LONGEST, Confusions, usual_confusions
from reticent.records.documents import Document
from reticent.runtime.errors import UsageError
from reticent.text.alignment import align

MAX_RATE = 0.5
_PATCH = 12
"""The number of characters that share one degree of wear, since real errors come in clusters."""


def error_rate(ocr: str, clean: str) -> float:
    return align(ocr, clean).error_rate()


def noisy_twins(
    clean: Mapping[str, Document], rate: float, seed: int = 0, confusions: Confusions | None = None
) -> dict[str, Document]:
    """Add noise to each document. Its errors depend on the seed and its id, not on the other documents."""
    confusions = confusions or usual_confusions()
    return {
        id: replace(
            document,
            text=add_noise(document.text, rate, f"{seed} {id}", confusions),
            pages=(),
            words=(),
            cuts=None,
            stories=None,
        )
        for id, document in clean.items()
    }


def add_noise(text: str, rate: float, seed: int | str = 0, confusions: Confusions | None = None) -> str:
    """Misread `rate` of the characters. With one seed, a higher rate keeps the errors of a lower one."""
    check_rate(rate)
    rng = random.Random(seed)
    # Rounding at random keeps the rate true over many short texts.
    left = int(rate * len(text) + rng.random())
    characters = list(text)
    touched: set[int] = set()
    for _, at, printed, read in sorted(_possible(text, confusions or usual_confusions(), rng)):
        places = range(at, at + len(printed))
        if left <= 0:
            break
        if touched.isdisjoint(places):
            touched.update(places)
            characters[at : places.stop] = [read, *[""] * (len(printed) - 1)]
            left -= Levenshtein.distance(printed, read)
    return "".join(characters)


def check_rate(rate: float) -> None:
    if not 0 <= rate <= MAX_RATE:
        raise UsageError(f"The error rate is {rate}. Give a share from 0 to {MAX_RATE}, such as 0.05 for 5%.")


def _possible(text: str, confusions: Confusions, rng: random.Random) -> Iterator[tuple[float, int, str, str]]:
    """Yield a misreading for each place: a random waiting time, the offset, what is printed, what is read.

    Likely misreadings in worn patches have short waiting times, and the shortest are the ones made.
    """
    letters = [character for character in text if character.isalpha()]
    wear = 1.0
    for at, character in enumerate(text):
        if at % _PATCH == 0:
            wear = rng.expovariate(1) + 0.01
        for printed in dict.fromkeys((character, text[at : at + LONGEST])):
            if readings := confusions.readings.get(printed):
                (read,) = rng.choices(list(readings), list(readings.values()))
                yield rng.expovariate(wear * sum(readings.values())), at, printed, read
        if character.isalpha() and character not in confusions.readings:
            read = rng.choice(letters)
            yield rng.expovariate(wear * confusions.stray), at, character, "" if read == character else read
