"""Finds the stories that open with headings on lines of their own.

A stack is a run of such lines. Its first is the headline, and the smaller ones below are called decks.
"""

from collections.abc import Iterator

from reticent.ingest.stories.heading_text import dateline, garbled_dateline, title_case
from reticent.ingest.stories.lines import LARGE, LONGEST_HEADING, Line
from reticent.ingest.stories.openings import Opening, Sign
from reticent.text.running_text import capitals

_TALLEST_STACK = 16
"""More lines of display type than this are an advertisement or a table."""


def headed_openings(lines: list[Line]) -> Iterator[Opening]:
    """Find each stack of headings and decks that has running text under it."""
    _mark_headings_over_datelines(lines)
    at, previous = 0, None
    while at < len(lines):
        first = lines[at]
        if first.kind != "heading" or first.text[0] in "([":
            previous = first if first.kind == "text" else None if first.kind == "masthead" else previous
            at += 1
            continue
        end = next((end for end in range(at + 1, len(lines)) if not _in_stack(lines, end)), None)
        if end is None:
            return
        stack = [line for line in lines[at:end] if line.kind in ("heading", "text")]
        if _heads_column(lines[end]):
            previous = None
        elif opening := _stack_opening(stack, lines[end : end + 2], previous):
            yield opening
        at = end


def _mark_headings_over_datelines(lines: list[Line]) -> None:
    """Take the lines just above a dateline for headings, where they are set apart or in title case."""
    for at, line in enumerate(lines):
        intact = dateline(line.text)
        if not (intact or (line.left > 0.4 and garbled_dateline(line.text))):
            continue
        above = lines[max(at - 3, 0) : at]
        gaps = [place for place, over in enumerate(above) if over.above > 0.7 and over.kind != "debris"]
        for place, over in reversed(list(enumerate(above))):
            if over.kind != "text":
                continue
            flush = over.right > 3 * over.left + 3 or over.left > 3 * over.right + 3
            if flush or len(over.text) > 60 or garbled_dateline(over.text) or over.announces:
                break
            set_apart = gaps and place >= gaps[-1] and line.above < 0.7
            titled = title_case(over.text) and not over.text[0].islower()
            if not (over.centred or set_apart or (intact and titled)):
                break
            over.kind = "heading"


def _heads_column(line: Line) -> bool:
    """Say whether a line is a large heading at the top of the next column."""
    return line.kind == "heading" and line.size > 2 and line.above < -30


def _in_stack(lines: list[Line], at: int) -> bool:
    """Say whether the line at this index continues a stack of headings, as a deck or a credit does."""
    line = lines[at]
    if line.kind != "text":
        return not _heads_column(line)
    if dateline(line.text) or len(line.text) > LONGEST_HEADING or at + 1 == len(lines):
        return False
    below = lines[at + 1]
    deck = title_case(line.text) and (below.kind == "heading" or title_case(below.text))
    credit = line.text[0] in "([" or bool(dateline(below.text))
    return line.size >= LARGE or min(line.left, line.right) > 1.7 or deck or credit


def _stack_opening(stack: list[Line], body: list[Line], previous: Line | None) -> Opening | None:
    """Return the opening that a stack makes, if its type and the lines around it speak for one."""
    first, size = stack[0], max(line.size for line in stack)
    dated = any(garbled_dateline(line.text) for line in [*stack[1:], *body])
    display = size >= LARGE and len(stack) > 2
    apart = first.above > 2 or (first.opens_block and (first.above > 0.8 or first.above < -10))
    major = apart and (capitals(first.text) > 0.7 or first.size >= LARGE)
    if body[0].text[0].islower() and not (dated or (display and (size > 1.8 or first.above > 1))):
        return None
    if previous and not (major or (size >= LARGE and (display or dated))):
        crowded = first.boxed and not first.opens_block and first.above <= 0.2
        ended = previous.closes or (dated and (first.centred or first.above > 0.7) and not previous.announces)
        if not ended or stack[-1].text[-1] == ":" or (crowded and not dated):
            return None
    sign: Sign = (
        "display" if display else "headed dateline" if dated else "block heading" if major else "heading"
    )
    whole = (first.opens_block and body[0].opens_block) or len(stack) > 2
    return Opening(first.start, body[0].start, sign, _first_phrase(stack, body[0]), dated, stack[-1], whole)


def _first_phrase(stack: list[Line], body: Line) -> str | None:
    """Join the first lines of a stack, as far as they are in one type and make one phrase.

    A banner or a caption may stand over a story's own headline, further from it than decks are.
    """
    tops = [at for at, line in enumerate(stack) if line.opens_block and line.above > 3 and line.size >= LARGE]
    first, *rest = stack[max(tops, default=0) :]
    text = first.text
    for line in [*rest, body]:
        alike = 0.8 < line.size / first.size < 1.25 and (capitals(line.text) > 0.6) == (capitals(text) > 0.6)
        apart = line.above > 1.5 * first.size or (line.opens_block and not line.boxed)
        if apart or not alike or text[-1] in ".!":
            break
        if line is body or len(text) + len(line.text) >= LONGEST_HEADING:
            return None if line.text[0].islower() else text
        text += f"\n{line.text}"
    return text if len(rest) < _TALLEST_STACK else None
