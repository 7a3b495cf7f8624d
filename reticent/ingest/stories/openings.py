"""Finds the places that look like the start of a story."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from reticent.ingest.stories.lines import LARGE, LONGEST_HEADING, Line
from reticent.ingest.stories.wording import capitals, is_prose, readable, shared, title_case

Sign = Literal[
    "start", "display", "headed dateline", "block heading", "heading", "dateline", "run-in", "dash", "space"
]

_CLOSED = re.compile(r"[.!?。؟][\W_]{0,5}(?: \S)?$")
_PLACE = r"(?P<place>\w[^\s,]{1,24}(?: [^\s,]{1,24}){0,2}) ?[,.] (?:[^\s,]{1,8}(?: \w[.,]?)? ?[,.]{1,2} )?"
_DAY = r"(?:[^\W\d_]{3,10} ?[.,]? ?\d\w?|\d\d?(?:\.| ?er)? [^\W\d_]{3,10})"
_DATELINE = re.compile(rf"(?:[—–] ?)?{_PLACE}{_DAY} ?[.?—(\[]")
_WORN_DATELINE = re.compile(
    r"\S{0,9}[A-ZÀ-Þ]{3}\S{0,15}(?: [A-Z]\S+)? ?[,.] [A-Z](?:.{2,16}\b\d\d?\b|[a-z]{3})"
)
# Some engines write a question mark for every dash.
_DASH = r"(?P<dash>[.,]? ?(?:[—–]|--)[-—]*|\. ?-|\. ?\?| ?\?(?=\w))"
_RUN_IN = re.compile(rf"(?P<head>\w[^—–?]{{4,60}}?){_DASH} ?[\"“]?(?P<next>\w)")
_NAME = re.compile(r"[^\W\d_],?\s[A-ZÀ-ÞА-Я]")
_DIGIT = re.compile(r"\d")
_SPEAKER = re.compile(r"\w{1,4}\. ")
_SENTENCE = re.compile(r"(?<=[^\W\d_]{3}\.)(?: ?[—–] ?| )(?=\w)")


class Opening(NamedTuple):
    """A place where a story may begin, with the sign of it and the start of its running text."""

    start: int
    body: int
    sign: Sign
    headline: str | None = None
    dated: bool = False
    heading: Line | None = None
    """The last line of the headings, whose type shows what a heading of the same rank looks like."""
    apart: bool = False
    """Whether the headings are a block of their own or have decks, as a subheading seldom has."""


def openings(found: list[Line], text: str) -> list[Opening]:
    """Return every opening, in the order of the text."""
    _mark_headings_over_datelines(found)
    every = [*_headed(found), *_unheaded(found, text), *_spaced(found, text)]
    return sorted(every, key=lambda opening: opening.start)


def _closes(line: Line) -> bool:
    """Say whether a story could end with this line."""
    announces = line.text.rstrip("—–- ").endswith((":", ";"))
    return not announces and bool(
        (line.right > 3 and line.text[-1] != ",") or _CLOSED.search(line.text[-12:])
    )


def _dateline(text: str) -> re.Match[str] | None:
    match = _DATELINE.match(text) if _DIGIT.search(text, 0, 100) else None
    named = match and not match["place"].split()[-1].islower() and not match["place"][0].isdigit()
    return match if named else None


def _mark_headings_over_datelines(found: list[Line]) -> None:
    """Take a line in title case just above a dateline for a heading, wherever it stands in its column."""
    for at, line in enumerate(found):
        for over in reversed(found[max(at - 3, 0) : at]) if _dateline(line.text) else ():
            if over.kind == "text":
                flush_left = over.right > 3 * over.left + 3
                if flush_left or len(over.text) > 60 or over.text[0].islower():
                    break
                if not title_case(over.text) or _dateline(over.text):
                    break
                over.kind = "heading"


def _headed(found: list[Line]) -> Iterator[Opening]:
    """Find each stack of headings and decks that has running text under it."""
    at, previous = 0, None
    while at < len(found):
        first = found[at]
        if first.kind != "heading" or first.text[0] in "([":
            previous = first if first.kind == "text" else None if first.kind == "masthead" else previous
            at += 1
            continue
        end = next((end for end in range(at + 1, len(found)) if not _in_stack(found, end)), None)
        if end is None:
            return
        stack = [line for line in found[at:end] if line.kind in ("heading", "text")]
        if opening := _under(stack, found[end : end + 2], previous):
            yield opening
        at = end


def _in_stack(found: list[Line], at: int) -> bool:
    line = found[at]
    if line.kind != "text":
        return True
    if _dateline(line.text) or len(line.text) > LONGEST_HEADING or at + 1 == len(found):
        return False
    below = found[at + 1]
    deck = title_case(line.text) and (below.kind == "heading" or title_case(below.text))
    credit = line.text[0] in "([" or bool(_dateline(below.text))
    return line.size >= LARGE or min(line.left, line.right) > 1.7 or deck or credit


def _under(stack: list[Line], body: list[Line], previous: Line | None) -> Opening | None:
    """Weigh a stack of headings by its type, the text that follows it and the line before it."""
    first, size = stack[0], max(line.size for line in stack)
    dated = any(_dateline(line.text) or _WORN_DATELINE.match(line.text) for line in [*stack[1:], *body])
    display = size >= LARGE and len(stack) > 2
    apart = first.opens_block and (first.above > 0.8 or first.above < -10)
    major = apart and (capitals(first.text) > 0.7 or first.size >= LARGE)
    if body[0].text[0].islower() and not (dated or (display and size > 1.8)):
        return None
    if previous and not (major or (size >= LARGE and (display or dated))):
        crowded = first.boxed and not first.opens_block and first.above <= 0.2
        if not _closes(previous) or stack[-1].text[-1] == ":" or (crowded and not dated):
            return None
    sign: Sign = (
        "display" if display else "headed dateline" if dated else "block heading" if major else "heading"
    )
    whole = (first.opens_block and body[0].opens_block) or len(stack) > 2
    return Opening(first.start, body[0].start, sign, _headline(stack), dated, stack[-1], whole)


def _headline(stack: list[Line]) -> str | None:
    """Join the first lines of a stack, as far as they are in one type and make one phrase."""
    first, text = stack[0], stack[0].text
    for line in stack[1:]:
        alike = 0.8 < line.size / first.size < 1.25 and (capitals(line.text) > 0.6) == (capitals(text) > 0.6)
        apart = line.above > 1.5 * first.size or (line.opens_block and not line.boxed)
        if apart or not alike or text[-1] in ".!" or len(text) + len(line.text) >= LONGEST_HEADING:
            break
        text += f"\n{line.text}"
    return None if _dateline(text) else readable(text)


def _unheaded(found: list[Line], text: str) -> Iterator[Opening]:
    """Find the items that open with a dateline, with a heading run into the line, or with a dash."""
    run_in = []
    for start, line in _sentence_starts(found):
        words = text[start : start + 90].replace("\n", " ")
        if line and (dateline := _dateline(words)):
            # A place and date that fill their line may as well close a letter or a decree.
            if len(line.text) > dateline.end() + 8 or line.text[-1] in "—?":
                yield Opening(start, start, "dateline", dated=True)
        elif (match := _RUN_IN.match(words)) and _is_run_in(match, line is not None):
            run_in.append(Opening(start, start + match.end("head"), "run-in", readable(match["head"])))
        elif line and words[0] in "—–" and _is_item(text, start):
            yield Opening(start, start, "dash")
    # A heading that comes again is the name of a speaker.
    heads = Counter(text[opening.start : opening.body] for opening in run_in)
    yield from (opening for opening in run_in if heads[text[opening.start : opening.body]] == 1)


def _sentence_starts(found: list[Line]) -> Iterator[tuple[int, Line | None]]:
    """Give the lines that follow a full stop, and the sentences within lines that hold a whole paragraph."""
    previous = None
    for line in found:
        if line.kind != "debris":
            if previous is None or previous.kind != "text" or _closes(previous):
                yield line.start, line
            if len(line.text) > LONGEST_HEADING:
                yield from ((line.start + match.end(), None) for match in _SENTENCE.finditer(line.text))
            previous = line


def _is_run_in(match: re.Match[str], opens_line: bool) -> bool:
    head = match["head"]
    if match["next"].islower() or head[0].islower() or _SPEAKER.match(head) or ". " in head:
        return False
    if not opens_line:
        return capitals(head) > 0.7 and " " in head
    if match["dash"].strip() == "?" and capitals(head) > 0.8:
        return False
    return capitals(head) > 0.45 or (title_case(head) and " " in head.strip() and "," not in head)


def _is_item(text: str, start: int) -> bool:
    """Tell a dash before an item of news from one before speech, which has questions and cries around it."""
    words = text[start + 1 : start + 100].lstrip()
    lively = re.search("[!?]", text[max(start - 500, 0) : start + 500])
    dated = _dateline(text[max(start - 80, 0) : start].rstrip().rpartition("\n")[2])
    return words[:1].isupper() and not (lively or dated) and not re.search("\n[—–]|\n\n", words)


def _is_brief(paragraph: str) -> bool:
    """Tell news in brief from a paragraph of opinion, which names nobody, and from a table."""
    return 60 < len(paragraph) < 900 and is_prose(paragraph) and bool(_NAME.search(paragraph))


def _spaced(found: list[Line], text: str) -> Iterator[Opening]:
    """Find columns of news in brief: runs of short paragraphs, set apart, with next to no words in common."""
    starts = [
        line.start
        for previous, line in pairwise(found)
        if line.kind == "text" and 0.25 < line.above < 3 and line.left > 0.4 and _closes(previous)
    ]
    common = [
        shared(text[max(start - 1000, 0) : start], text[start:end]) if _is_brief(text[start:end]) else 0.2
        for start, end in pairwise(starts)
    ]
    for at in range(2, len(common) - 2):
        start = starts[at]
        if common[at] < 0.1 and sum(common[at - 2 : at + 3]) < 0.3 and text[start] not in '"“„«»—–':
            yield Opening(start, start, "space")
