"""The placebo: a change to the text that repairs nothing. If it cures a failure, that failure was luck."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

from reticent.records.documents import Passage, Span
from reticent.text.quality import quality
from reticent.text.sentences import sentences

_ONE_IN = 100


def placebo(passage: Passage, answers: Sequence[Span], seed: int) -> Passage:
    """Replace 1% of the letters in and around a passage, except in the sentences that touch `answers`.

    `answers` are spans of the passage's document. All offsets stay as they are.
    """
    whole, first = passage.before + passage.text + passage.after, passage.start - len(passage.before)
    letters = list(whole)
    for start, end in sentences(whole):
        if any(span.start < first + end and span.end > first + start for span in answers):
            continue
        for place in range(start, end):
            # By place, so that passages that overlap still agree.
            draw = zlib.crc32(f"{place + first}/{passage.document}/{seed}".encode())
            if (old := letters[place]).isalpha() and draw % _ONE_IN == 0:
                letters[place] = _another(old, draw // _ONE_IN)
    changed, start, end = "".join(letters), len(passage.before), len(whole) - len(passage.after)
    text = changed[start:end]
    passage = replace(passage, before=changed[:start], after=changed[end:])
    return (
        passage
        if text == passage.text
        else replace(passage, text=text, quality=quality(text, passage.language))
    )


def _another(letter: str, draw: int) -> str:
    """Pick a letter of the same case that is near this one in its alphabet."""
    near = (chr(code) for code in range(max(ord(letter) - 12, 0), ord(letter) + 13))
    others = [new for new in near if new != letter and new.isalpha() and new.isupper() == letter.isupper()]
    return others[draw % len(others)] if others else letter
