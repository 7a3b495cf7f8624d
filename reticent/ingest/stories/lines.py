"""Tells headings from running text, line by line, by their letters and by where they stand.

The limits were set by reading American, British, French and German newspaper pages of 1821 to 1918.
"""

import re
from dataclasses import dataclass
from operator import itemgetter
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from reticent.ingest.stories.heading_text import name_similarity, title_case
from reticent.records.dates import listed_year
from reticent.records.documents import Document

LARGE = 1.35
"""Type this much larger than the running text is a heading's."""
LONGEST_HEADING = 120
_NEIGHBOURS = 8
_CLOSED = re.compile(r"[.!?。؟][\W_]{0,5}(?: \S)?$")
_LINE = re.compile(r"\S(?:.*\S)?")


@dataclass(slots=True)
class Line:
    """A line of text. Its measures are in heights of the running text, and neutral where it has no boxes."""

    start: int
    text: str
    opens_block: bool
    boxed: bool = False
    size: float = 1
    left: float = 0
    """The white space between the line and the left edge of its column."""
    right: float = 0
    above: float = 0
    """How much further than usual the line stands below the one before it."""
    top: float = 1
    """How far down its page the line stands, from 0 to 1."""
    kind: Literal["text", "heading", "debris", "masthead"] = "text"

    @property
    def announces(self) -> bool:
        """Whether the line leads on to a quotation or a list."""
        return self.text.rstrip("—–- ").endswith((":", ";"))

    @property
    def closes(self) -> bool:
        """Whether a story could end with this line."""
        short = self.right > 3 and self.text[-1] != ","
        return not self.announces and bool(short or _CLOSED.search(self.text[-12:]))

    @property
    def centred(self) -> bool:
        """Whether the line has wide and roughly equal margins in its column."""
        return min(self.left, self.right) > max(1.7, 0.55 * max(self.left, self.right))

    @property
    def spaced(self) -> bool:
        """Whether the line begins a paragraph that has white space above it."""
        return 0.25 < self.above < 4 and 0.4 < self.left < 3 and self.right < 2


def measured_lines(document: Document) -> list[Line]:
    """Return the lines that are not blank, measured and classed."""
    text = document.text
    lines = [
        Line(at := match.start(), match[0], at == 0 or text[max(at - 2, 0) : at] == "\n\n")
        for match in _LINE.finditer(text)
    ]
    if lines and document.words:
        _measure(lines, document)
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        line.kind = _kind(line, alone=line.opens_block and (following is None or following.opens_block))
    _mark_masthead(lines, document)
    return lines


def _kind(line: Line, alone: bool) -> Literal["text", "heading", "debris"]:
    """Class a line by its capitals, size and margins. `alone` says that it makes a block by itself."""
    text = line.text
    letters = sum(map(str.isalpha, text))
    if letters < 4 or line.size < 0.55:
        return "text" if text[0].islower() and text[-1] == "." else "debris"
    if len(text) > LONGEST_HEADING or letters < len(text) / 2:
        return "text"
    if line.left > 4 and line.right < line.left / 3 and line.size < LARGE:
        return "text"  # A signature.
    if not text.islower() and sum(map(str.isupper, text)) > 0.7 * letters:
        return "heading"
    if next(filter(str.isalpha, text)).islower():
        return "text"
    if line.boxed:
        apart = line.above > 0.5 and min(line.left, line.right) > 0.7 and title_case(text)
        return "heading" if line.centred or apart or line.size >= LARGE else "text"
    short = len(text) < 50 and text[-1] not in ',:;-!?"»' and text[0].isalpha()
    return "heading" if short and alone and (text[-1] != "." or len(text.split()) < 5) else "text"


def _measure(lines: list[Line], document: Document) -> None:
    """Set each line's type size, margins and spacing from its word boxes, relative to nearby lines."""
    starts, x, y, width, height = (
        np.fromiter(map(itemgetter(field), document.words), float) for field in (0, 2, 3, 4, 5)
    )
    owner = np.maximum(np.searchsorted([line.start for line in lines], starts, "right") - 1, 0)
    order = np.lexsort((height, owner))
    boxed, first, count = np.unique(owner[order], return_index=True, return_counts=True)
    middle = order[first + (count - 1) // 2]
    left = np.minimum.reduceat(x[order], first)
    right = np.maximum.reduceat((x + width)[order], first)
    letters = np.array([len(lines[at].text) for at in boxed])
    body = np.median(np.repeat(height[middle], np.minimum(letters, 80)))
    pitch = np.median(np.repeat((right - left) / letters, np.minimum(letters, 80)))
    if not (body > 0 and pitch > 0):
        return
    # A speck makes a box tall, so large type must also be wide or be very tall.
    size = height[middle] / body
    size = np.where(size < 1.9, np.minimum(size, 1.15 * (right - left) / letters / pitch), size)

    def near(values: np.ndarray) -> np.ndarray:
        return sliding_window_view(np.pad(values, _NEIGHBOURS, "reflect"), 2 * _NEIGHBOURS + 1)

    centre = ((left + right) / 2)[:, None]
    lefts, rights = near(left), near(right)
    column = (lefts <= right[:, None]) & (rights >= left[:, None]) & (rights - lefts < 60 * body)
    column &= abs((lefts + rights) / 2 - centre) < 12 * body
    # The third line from the outside marks an edge, since specks stand in the margins.
    left_edge = np.sort(np.where(column, lefts, left[:, None]))[:, 2]
    right_edge = np.sort(np.where(column, rights, right[:, None]))[:, -3]
    step = np.diff(y[middle] + height[middle], prepend=0)
    above = step - np.median(near(step), axis=1)
    pages = document.pages
    page = np.maximum(np.searchsorted([page.start for page in pages], starts[middle], "right") - 1, 0)
    top = y[middle] / np.array([page.height or np.nan for page in pages] or [np.nan])[page]
    measures = np.c_[
        size, np.c_[left - left_edge, right_edge - right, above] / body, np.nan_to_num(top, nan=1)
    ]
    for at, row in zip(boxed.tolist(), measures.tolist(), strict=True):
        line = lines[at]
        line.boxed = True
        line.size, line.left, line.right, line.above, line.top = row


def _mark_masthead(lines: list[Line], document: Document) -> None:
    """Mark the paper's name, and the headings that stand no lower on the page than its date."""
    paper, year = document.publication, listed_year(document.date)
    high = [line for at, line in enumerate(lines) if (line.top < 0.15 if line.boxed else at < 4)]
    dated = [line.top for line in high if year and year in line.text and line.boxed and line.size >= LARGE]
    floor = min(dated, default=-1) + 0.005
    for line in high:
        giant = line.size > 4 and line.top < 0.07
        names_paper = line.kind == "heading" and name_similarity(line.text, paper) > 0.65
        if line.top < floor or giant or names_paper:
            line.kind = "masthead"
    for line in lines if paper else ():
        if line.kind == "heading" and name_similarity(line.text, paper) > 0.85:
            line.kind = "masthead"
