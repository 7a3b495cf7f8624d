"""Chooses how much of the evidence a language model is sent."""

from collections.abc import Sequence
from dataclasses import replace

from reticent.generation.story_text import joined
from reticent.records.documents import SURROUNDINGS, Passage, Span
from reticent.text.spans import widened

CHARACTERS_A_TOKEN = 2.6
"""OCR errors and other languages than English break words into more tokens than usual."""


def within_budget(evidence: Sequence[Passage], tokens: int) -> list[Passage]:
    """Give the stories of the best hits, as many as fit. The lower a hit's rank, the less surrounds it.

    The first hit is always given.
    """
    room, taken = int(tokens * CHARACTERS_A_TOKEN), list[Passage]()
    for rank, passage in enumerate(evidence):
        grown = _with_reach(passage, min(SURROUNDINGS, room // 8) // (1 + rank))
        if taken and sum(len(story.text) + len(story.lead) for story in joined([*taken, grown])) > room:
            break
        taken.append(grown)
    return joined(taken)


def _with_reach(passage: Passage, reach: int) -> Passage:
    """Cut its surroundings down to about `reach` characters on each side, between sentences if possible."""
    text, own = passage.before + passage.text + passage.after, len(passage.before)
    span = Span(own, own + len(passage.text))
    start, end = widened(text, span, len(passage.text) + 2 * reach)
    lead = passage.lead[len(passage.lead) - reach :] if reach < len(passage.lead) else passage.lead
    return replace(passage, before=text[start : span.start], after=text[span.end : end], lead=lead)
