"""Finds the stories that have no heading above them: dispatches, news in brief and court cases."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean

from reticent.ingest.stories.heading_text import dateline, title_case
from reticent.ingest.stories.lines import LONGEST_HEADING, Line
from reticent.ingest.stories.openings import Opening
from reticent.text.running_text import capitals, is_prose, shared

_SAME = 0.2
"""Paragraphs of one report share about this many of their long words."""
# Some engines write a question mark for every dash.
_DASH = r"(?P<dash>[.,]? ?(?:[—–]|--)[-—]*|\. ?-|\. ?\?| ?\?(?=\w))"
_ANY_DASH = re.compile(r"[—–?]|[-.] ?-")
_RUN_IN = re.compile(rf"(?P<head>\w[^—–?]{{4,60}}?){_DASH} ?[\"“]?(?P<next>\w)")
_NAME = re.compile(r"(?:[^\W\d_],?|\b[A-Z]\w?\.)\s([A-ZÀ-ÞА-Я][^\W\d_]{2,5})")
_SPEAKER = re.compile(r"\w{1,4}\. ")
_SENTENCE = re.compile(r"(?<=[^\W\d_]{3}\.)(?: ?[—–] ?| )(?=\w)")
_ACCUSED = re.compile(r"[A-ZÀ-Þ][^\W\d_]+ (?:[A-Z]\.? )?(?P<surname>[A-ZÀ-Þ][^\W\d_]{2,})")
_CHARGE = re.compile(
    r"\b(?:(?:was|were|stood)\s(?:\w+\s)?(?:indicted|charged|summoned)|pleaded\sguilty\sto"
    r"|(?:prévenu|inculpé|poursuivi)e?s?\s(?:d[e'’]|pour)|angeklagt)"
)
_VERDICT = re.compile(
    r"\b(?:guilty|sentenced|acquitted|fined|discharged|remanded|committed|imprisonment|hard\slabou?r"
    r"|condamn|acquitt|verurt|freigespr)",
    re.IGNORECASE,
)


def unheaded_openings(lines: list[Line], text: str) -> Iterator[Opening]:
    """Find the items that open with a dateline, a heading run into the line, a dash or a new defendant."""
    run_in = []
    for start, line in _sentence_starts(lines):
        words = text[start : start + 90].replace("\n", " ")
        if line and (dated := dateline(words)):
            # A place and date that fill their line may as well close a letter or a decree.
            if len(line.text) > dated.end() + 8 or line.text[-1] in "—?":
                yield Opening(start, start, "dateline", dated=True)
        elif _ANY_DASH.search(words) and (match := _RUN_IN.match(words)) and _is_run_in(match, line):
            run_in.append(
                Opening(start, start + match.end("head"), "run-in", text[start : start + match.end("head")])
            )
        elif line and words[0] in "—–" and _is_item(text, start):
            yield Opening(start, start, "dash")
        elif _is_next_case(text, start):
            yield Opening(start, start, "case")
    # A heading that comes again is the name of a speaker.
    heads = Counter(opening.headline for opening in run_in)
    yield from (opening for opening in run_in if heads[opening.headline] == 1)


def spaced_openings(lines: list[Line], text: str) -> Iterator[Opening]:
    """Find columns of news in brief: runs of paragraphs, set apart, with next to no words in common."""
    printed = (line for line in lines if line.kind != "debris")
    starts = [line.start for previous, line in pairwise(printed) if _is_set_apart(line, previous)]
    common = [
        _in_common(text[max(start - 1000, 0) : start], text[start : min(end, start + 500)])
        for start, end in pairwise([*starts, len(text)])
    ]
    rubrics = [line.start for line in lines if line.kind == "heading" and line.size > 2]
    for at, start in enumerate(starts):
        run = [
            common[other]
            for other in range(max(at - 3, 0), min(at + 4, len(starts)))
            if abs(starts[other] - start) < 2000 and bisect(rubrics, starts[other]) == bisect(rubrics, start)
        ]
        if len(run) > 3 and common[at] < _SAME and fmean(run) < _SAME / 2:
            yield Opening(start, start, "space")


def _sentence_starts(lines: list[Line]) -> Iterator[tuple[int, Line | None]]:
    """Give the lines that follow a full stop, and the sentences within lines that hold a whole paragraph."""
    previous = None
    for line in lines:
        if line.kind != "debris":
            ended = previous is None or previous.kind != "text" or previous.closes
            if ended or (line.spaced and previous and not previous.announces):
                yield line.start, line
            if len(line.text) > LONGEST_HEADING:
                yield from ((line.start + match.end(), None) for match in _SENTENCE.finditer(line.text))
            previous = line


def _is_run_in(match: re.Match[str], line: Line | None) -> bool:
    """Say whether the words before a dash are a heading that is run into its first line."""
    head = match["head"]
    if match["next"].islower() or _SPEAKER.match(head):
        return False
    if line and line.spaced and line.above > 0.5 and "," not in head:
        return True  # OCR garbles small capitals, so the white space must stand in for them.
    if head[0].islower() or ". " in head:
        return False
    if not line:
        return capitals(head) > 0.7 and " " in head
    if match["dash"].strip() == "?" and capitals(head) > 0.8:
        return False
    return capitals(head) > 0.45 or (title_case(head) and " " in head.strip() and "," not in head)


def _is_item(text: str, start: int) -> bool:
    """Tell a dash before an item of news from one before speech, which has questions and cries around it."""
    words = text[start + 1 : start + 100].lstrip()
    lively = re.search("[!?]", text[max(start - 500, 0) : start + 500])
    dated = dateline(text[max(start - 80, 0) : start].rstrip().rpartition("\n")[2])
    return words[:1].isupper() and not (lively or dated) and not re.search("\n[—–]|\n\n", words)


def _is_next_case(text: str, start: int) -> bool:
    """Say whether somebody not yet named is charged here, straight after a verdict."""
    accused = _ACCUSED.match(text, start, start + 60)
    if not (accused and _CHARGE.search(text, start, start + 150)):
        return False
    known = accused["surname"].lower() in text[max(start - 3000, 0) : start].lower()
    return not known and bool(_VERDICT.search(text, max(start - 150, 0), start))


def _is_set_apart(line: Line, previous: Line) -> bool:
    """Say whether a line begins a spaced paragraph that is no speech and no sequel to the last."""
    if line.kind != "text" or not line.spaced or line.text[0] in '"“”„«»—–':
        return False
    leads_on = previous.announces or previous.text[-1] in "-¬⸗" or dateline(previous.text)
    return not leads_on and (previous.closes or line.above > 0.5)


def _in_common(before: str, paragraph: str) -> float:
    """Return the share of a paragraph's words that came before it, and `_SAME` where it is not news.

    News is prose that brings new names. A paragraph of opinion or of a tale names nobody, or the same people.
    """
    new = [name not in before for name in _NAME.findall(paragraph)]
    news = len(paragraph) > 60 and is_prose(paragraph) and sum(new) > 0.6 * len(new)
    return shared(before, paragraph) if news else _SAME
