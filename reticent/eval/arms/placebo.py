"""A change that repairs nothing. If it cures a failure, the failure was a matter of luck."""

import random
from collections.abc import Sequence
from dataclasses import replace

from reticent.core.documents import Passage, Span
from reticent.text.quality import quality
from reticent.text.sentences import sentences

_RATE = 0.01


def placebo(passage: Passage, answers: Sequence[Span], seed: int) -> Passage:
    """Change 1% of letters for others of the passage, outside the sentences that touch `answers`.

    Offsets stay as they are. `answers` count in the passage's document.
    """
    chance = random.Random(f"{seed}/{passage.document}/{passage.start}")
    letters = list(passage.text)
    for start, end in sentences(passage.text):
        if any(span.start < passage.start + end and span.end > passage.start + start for span in answers):
            continue
        for place in range(start, end):
            if (old := letters[place]).isalpha() and chance.random() < _RATE:
                others = {new for new in passage.text if new.isalpha() and new.isupper() == old.isupper()}
                letters[place] = chance.choice(sorted(others - {old}) or [old])
    text = "".join(letters)
    return passage if text == passage.text else replace(passage, text=text, quality=quality(text))
