"""Chooses where stories begin. A false cut parts a name from its verdict, so doubt means no cut."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from reticent.core.documents import Document, Story
from reticent.ingest.stories.lines import LARGE, LONGEST_HEADING, Line, capitals, lines, title_case

_SHORTEST = 80
"""A story has at least this many characters after its heading."""
_SHARED = {
    "display": 1.0,
    "headed dateline": 0.4,
    "dateline": 0.12,
    "heading": 0.12,
    "run-in": 0.2,
    "dash": 0.1,
}
"""For each sign, the largest share of its long words that a new story may have in common with the last."""

_LONG_WORD = re.compile(r"([^\W\d_]{6})[^\W\d_]*")
_WORDS = re.compile(r"[^\W\d_]{3,}")
_BROKEN = re.compile(r"[-¬⸗\xad]\n+")
_CLOSED = re.compile(r"[.!?。؟][\W_]{0,5}(?: \S)?$")
_DAY = r"(?:[^\W\d_]{3,10} ?[.,]? ?\d\w?|\d\d?(?:\.| ?er)? [^\W\d_]{3,10})"
_DATELINE = re.compile(
    rf"(?:[—–] ?)?(?P<place>\w[^\s,]+(?: [^\s,]+){{0,2}}) ?[,.] (?:[^\s,]{{1,8}}(?: \w[.,]?)? ?[,.]{{1,2}} )?{_DAY} ?[.?—(\[]"
)
_PLACE = re.compile(r"\S*[A-ZÀ-Þ]{3}\S*(?: [A-Z]\S+)? ?[,.] [A-Z][^\n]{2,16}\b\d\d?\b")
_DASH = r"(?:[.,]? ?(?:[—–]|--)[-—]*|\. ?-| ?\.? ?\?(?=\w)|\. ?\?) ?"
_RUN_IN = re.compile(rf"(?P<head>\w[^—–?\n]{{4,60}}?){_DASH}(?P<next>[\"“]?\w)")
_SPEAKER = re.compile(r"\w{1,4}\. ")
_WITHIN_LINE = re.compile(r"(?<=[^\W\d_]{3}\.)(?: ?[—–] ?| )(?=\w)")


class _Opening(NamedTuple):
    """A place where a story may begin, with the sign of it and the start of its running text."""

    start: int
    body: int
    sign: str
    headline: str | None = None
    heading: Line | None = None
    """The last line of the headings, whose type shows what a heading of the same rank looks like."""


def stories(document: Document) -> list[Story]:
    """Divide a document's text into stories, which follow each other without gaps."""
    text = document.text
    found = lines(document)
    _mark_headings_over_datelines(found)
    openings = sorted([*_headed(found), *_unheaded(found, text)], key=lambda opening: opening[:2])
    kept = [_Opening(0, 0, "start")]
    for opening in openings:
        last = kept[-1]
        if opening.start - last.body < _SHORTEST:
            if last.sign == "start":
                kept[-1] = opening._replace(start=0)
        elif len(text) - opening.body >= _SHORTEST and _begins_story(opening, last, text):
            kept.append(opening)
    ends = [*(opening.start for opening in kept[1:]), len(text)]
    return [Story(one.start, end, one.headline) for one, end in zip(kept, ends, strict=True) if text]


def goes_on(first: Document, second: Document) -> bool:
    """Say whether `first` breaks off in the middle of a sentence that `second` takes up."""
    before = [line for line in first.text[-400:].splitlines() if len(_WORDS.findall(line)) >= 2]
    after = [line for line in second.text[:400].splitlines() if len(_WORDS.findall(line)) >= 2]
    after = [line for line in after[:3] if capitals(line) < 0.4]
    if len(first.text) < _SHORTEST or not before or not after:
        return False
    end, start = before[-1].strip(), after[0].strip()
    broken = end[-1].islower() or end[-1] in ",;-¬⸗\xad"
    return broken and start[0].islower() and _is_prose(end) and _is_prose(start)


def _is_prose(line: str) -> bool:
    return len(line) >= 20 and capitals(line) < 0.35 and sum(map(str.isalpha, line)) > 0.65 * len(line)


def _begins_story(opening: _Opening, last: _Opening, text: str) -> bool:
    if opening.sign == "heading" and _is_subheading(opening, last):
        return False
    if opening.sign != "display" and not _is_prose(text[opening.body : opening.body + 200]):
        return False
    before = _long_words(text[max(last.start, opening.start - 1500) : opening.start])
    after = _long_words(text[opening.start : opening.body + 400])
    return len(before & after) < _SHARED[opening.sign] * len(after)


def _is_subheading(opening: _Opening, last: _Opening) -> bool:
    """Say whether a heading is of lower rank than the one that opened the story."""
    own, other = opening.heading, last.heading
    if (
        own is None
        or other is None
        or own.size >= LARGE
        or (last.sign != "display" and own.opens_block and capitals(own.text) > 0.7)
    ):
        return False
    return (
        last.sign == "display"
        or other.size > 1.25 * own.size
        or capitals(other.text) > capitals(own.text) + 0.5
    )


def _long_words(text: str) -> set[str]:
    return set(_LONG_WORD.findall(_BROKEN.sub("", text).lower()))


def _closes(line: Line) -> bool:
    """Say whether a story could end with this line."""
    return not line.text.rstrip("—–- ").endswith((":", ";")) and bool(
        line.right > 3 or _CLOSED.search(line.text[-12:])
    )


def _dateline(text: str) -> bool:
    match = _DATELINE.match(text)
    return bool(match and not match["place"].split()[-1].islower() and not match["place"][0].isdigit())


def _mark_headings_over_datelines(found: list[Line]) -> None:
    """Take a line in title case just above a dateline for a heading, wherever it stands in its column."""
    for at, line in enumerate(found):
        if at and _dateline(line.text):
            for over in reversed(found[max(at - 3, 0) : at]):
                if over.kind != "text":
                    continue
                if len(over.text) > 60 or over.right > 3 * over.left + 3 or not title_case(over.text):
                    break
                if over.text[0].islower() or _dateline(over.text):
                    break
                over.kind = "heading"


def _headed(found: list[Line]) -> Iterator[_Opening]:
    """Find each stack of headings and decks that has running text under it."""
    at, previous = 0, None
    while at < len(found):
        first = found[at]
        if first.kind != "heading" or first.text[0] in "([":
            previous = first if first.kind == "text" else None if first.kind == "masthead" else previous
            at += 1
            continue
        end = at + 1
        while end < len(found) and _in_stack(found, end):
            end += 1
        stack = [line for line in found[at:end] if line.kind in ("heading", "text")]
        at = end
        if end == len(found):
            return
        body = found[end]
        size = max(line.size for line in stack)
        dated = any(_dateline(line.text) for line in [*stack[1:], *found[end : end + 2]])
        display = size >= LARGE and len(stack) > 2
        dated |= bool(_PLACE.match(body.text))
        closed = previous is None or _closes(previous)
        if body.text[0].islower() and not (dated or (display and size > 1.8)):
            continue
        if previous and not (display or dated or first.opens_block or first.above > 0.2 or not first.boxed):
            continue
        if (closed and stack[-1].text[-1] != ":") or (size >= LARGE and (display or dated)):
            sign = "display" if display else "headed dateline" if dated else "heading"
            yield _Opening(first.start, body.start, sign, _headline(stack), stack[-1])


def _in_stack(found: list[Line], at: int) -> bool:
    line = found[at]
    if line.kind != "text":
        return True
    if _dateline(line.text) or len(line.text) > LONGEST_HEADING:
        return False
    inset = min(line.left, line.right) > 1.7
    deck = title_case(line.text) and any(
        other.kind == "heading" or title_case(other.text) for other in found[at + 1 : at + 2]
    )
    credit = line.text[0] in "([" or any(_dateline(other.text) for other in found[at + 1 : at + 2])
    return line.size >= LARGE or inset or deck or credit


def _unheaded(found: list[Line], text: str) -> Iterator[_Opening]:
    """Find the items that open with a dateline, with a heading run into the line, or with a dash."""
    starts, previous = [], None
    for line in found:
        if line.kind == "debris":
            continue
        if previous is None or previous.kind != "text" or _closes(previous):
            starts.append((line.start, True))
        if len(line.text) > LONGEST_HEADING:
            starts += [(line.start + match.end(), False) for match in _WITHIN_LINE.finditer(line.text)]
        previous = line
    run_in = []
    for start, new_line in starts:
        opening = text[start : start + 90].replace("\n", " ")
        if new_line and _dateline(opening):
            yield _Opening(start, start, "dateline")
        elif (match := _RUN_IN.match(opening)) and _is_run_in(match, new_line):
            run_in.append(_Opening(start, start + match.end("head"), "run-in", _readable(match["head"])))
        elif new_line and opening[0] in "—–" and _is_item(text, start):
            yield _Opening(start, start, "dash")
    # A heading that comes again is the name of a speaker.
    heads = Counter(text[opening.start : opening.body] for opening in run_in)
    yield from (opening for opening in run_in if heads[text[opening.start : opening.body]] == 1)


def _is_run_in(match: re.Match[str], new_line: bool) -> bool:
    head = match["head"]
    if match["next"][-1].islower() or head[0].islower() or _SPEAKER.match(head) or ". " in head:
        return False
    if not match.string[match.end("head") : match.start("next")].strip(" ?") and capitals(head) > 0.8:
        return False
    if not new_line:
        return capitals(head) > 0.8 and " " in head
    return capitals(head) > 0.45 or (title_case(head) and len(_WORDS.findall(head)) > 1)


def _is_item(text: str, start: int) -> bool:
    """Tell a dash before an item of news from one before speech, which has questions and cries around it."""
    around = text[max(start - 500, 0) : start + 500]
    opening = text[start + 1 : start + 150].lstrip()
    return (
        opening[:1].isupper()
        and not re.search("[!?]", around)
        and not re.search("\n[—–]|\n\n", opening[:100])
    )


def _headline(stack: list[Line]) -> str | None:
    """Join the first lines of a stack, as far as they are in one type and make one phrase."""
    first = last = stack[0]
    text = first.text
    for line in stack[1:]:
        alike = 0.8 < line.size / first.size < 1.25 and (capitals(line.text) > 0.6) == (capitals(text) > 0.6)
        if not alike or last.text[-1] in ".!" or len(text) + len(line.text) >= LONGEST_HEADING:
            break
        if line.above > 1.5 * first.size or (line.opens_block and not line.boxed):
            break
        text, last = f"{text}\n{line.text}", line
    return _readable(text)


def _readable(heading: str) -> str | None:
    """Tidy a heading, or return None where too much of it is not words."""
    heading = re.sub(r"^[\W_]+(?<![\"“«(])|[\s.,;:*_|—-]+$", "", " ".join(_BROKEN.sub("", heading).split()))
    words = [word for word in re.split(r"[-\s'’—.,:;!\"“”«»()&$£]+|\?$", heading) if word]
    sound = [
        word
        for word in words
        if word.isdigit() or (word.isalpha() and (word.isupper() or word[1:] == word[1:].lower()))
    ]
    long = sum(len(word) for word in sound if len(word) > 2 and word.isalpha())
    total = sum(map(len, words))
    return heading if long >= max(4, total / 2) and sum(map(len, sound)) >= 0.85 * total else None
