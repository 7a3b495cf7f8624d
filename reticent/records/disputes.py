"""A disputed name or number, as answers and staff are shown it."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class DisputedWord:
    """A name or number that two OCR engines read differently. `text` is `document.text[start:end]`."""

    start: int
    """Where the word starts in its document's text, in code points."""
    end: int
    """The offset just after the word."""
    text: str
    """The reading that was taken, which stands in the document."""
    other: str
    """The reading that was not taken. It is empty if the other engine read nothing there."""
    doubt: float
    """The estimated probability that the other reading is the better of the two."""
    link: str = ""
    """The reading room's page that shows the word on its scan. It starts with `server.public_url`, if set."""

    @property
    def has_digits(self) -> bool:
        """Whether the reading in the text has a digit."""
        return any(map(str.isdigit, self.text))

    def both_readings(self) -> str:
        """Name both readings in a sentence."""
        text, other = (" ".join(reading.split()) for reading in (self.text, self.other))
        return f"One OCR engine read “{text}”, and another " + (
            f"“{other}”." if other else "read nothing there."
        )


def overlapping(words: Iterable[DisputedWord], start: int, end: int) -> tuple[DisputedWord, ...]:
    """Select the words that overlap a span of their document."""
    return tuple(word for word in words if word.start < end and start < word.end)
