"""Relates the rows of different stories: reprints become one row, and differing accounts form a group."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from rapidfuzz import fuzz

from reticent.generation.quotes import in_order
from reticent.models.embedder import load_embedder
from reticent.records.dates import date_range
from reticent.records.gathering import Item, StoryKey
from reticent.settings import Settings
from reticent.text.agreement import same_answer
from reticent.text.letters import figures
from reticent.text.negations import denials
from reticent.text.resemblance import Resemblance, resemblance
from reticent.text.views import readable, words

_SHARED_PAIRS = 0.4
"""A quote is compared closely with a story only if that has this share of its pairs of words."""
_ALIKE = 0.7
"""The cosine from which two quotes are taken to tell of the same thing."""
_MONTHS = 2
"""How far apart two reports of one event may be printed."""


def story_of(item: Item) -> StoryKey:
    return item.citations[0].document, item.story


def by_date(item: Item) -> tuple[object, ...]:
    """Sort by date, with undated rows last, and within a day as printed."""
    first = item.citations[0]
    day = date_range(first.date)[0] if first.date else 0
    return not first.date, day, first.publication or "", first.page or 0, first.document, item.marked[0].start


def without_reprints(items: Sequence[Item]) -> list[Item]:
    """List each row that only repeats an earlier story's rows among the reprints of one of those.

    The rows are in order of date. One that differs in a name, a number or a denial is no reprint.
    """
    kept: list[Item] = []
    stories: dict[StoryKey, list[int]] = {}
    pairs: list[set[tuple[str, str]]] = []
    for item in items:
        own = set(pairwise(words(_quoted(item))))
        for story, places in stories.items():
            if story == story_of(item) or not (rows := [at for at in places if _same_item(kept[at], item)]):
                continue
            shared = {at: own & pairs[at] for at in rows}
            close = len(set().union(*shared.values())) > _SHARED_PAIRS * len(own)
            if close and _repeats(_quoted(item), " ".join(_quoted(kept[at]) for at in rows if shared[at])):
                at = max(rows, key=lambda at: len(shared[at]))
                kept[at] = replace(kept[at], reprints=kept[at].reprints + item.citations)
                break
        else:
            stories.setdefault(story_of(item), []).append(len(kept))
            kept.append(item)
            pairs.append(own)
    return kept


def _same_item(one: Item, other: Item) -> bool:
    return (
        same_answer(one.answer, other.answer) if one.answer and other.answer else one.answer == other.answer
    )


def _repeats(quote: str, earlier: str) -> bool:
    """Say whether all of a quote stands in an earlier text, but for misread letters."""
    found = fuzz.partial_ratio_alignment(quote, earlier)
    if not found or len(earlier) < 0.9 * len(quote):
        return False
    end = found.dest_end + len(earlier[found.dest_end :].partition(" ")[0])
    there = earlier[earlier.rfind(" ", 0, found.dest_start + 1) + 1 : end]
    same_facts = figures(quote) == figures(there) and len(denials(quote)) == len(denials(there))
    return same_facts and resemblance(quote, there) == Resemblance.RESCANNED


def in_groups(items: Sequence[Item], settings: Settings, *, of_subject: bool) -> list[Item]:
    """Give one `group` to rows of different stories that seem to tell of the same thing.

    Items of a list do if they have the same answer. Other rows do if they mean much the same, in any
    language, and stand in different issues of about the same time. A group has at most one row of each story.
    """
    if len(set(map(story_of, items))) < 2:
        return list(items)
    if of_subject or not any(item.answer for item in items):
        vectors = load_embedder(settings.models).passages([_quoted(item) for item in items])
        likeness = vectors @ vectors.T * _may_be_one_event(items)
    else:
        likeness = np.array([[bool(a.answer) and _same_item(a, b) for b in items] for a in items], float)
    members = [[at] for at in range(len(items))]
    for a, b in sorted(
        np.argwhere(np.triu(likeness >= _ALIKE, 1)).tolist(), key=lambda pair: -likeness[*pair]
    ):
        both = members[a] + members[b]
        if len({story_of(items[at]) for at in both}) == len(both):
            for at in both:
                members[at] = both
    firsts = sorted({min(group) for group in members if len(group) > 1})
    return [
        replace(item, group=firsts.index(min(group)) + 1) if len(group) > 1 else item
        for item, group in zip(items, members, strict=True)
    ]


def _may_be_one_event(items: Sequence[Item]) -> np.ndarray:
    """Say of each pair of rows whether they are from different issues, and not known to be months apart."""
    sources = [item.citations[0] for item in items]
    issues = np.array([f"{one.publication or one.document} {one.date}" for one in sources])
    days = np.array([date_range(one.date) if one.date else (0, 99991231) for one in sources])
    first, last = (days // 10000 * 12 + days // 100 % 100).T
    apart = first[:, None] - last
    return (issues[:, None] != issues) & (np.maximum(apart, apart.T) <= _MONTHS)


def _quoted(item: Item) -> str:
    return " ".join(readable(in_order(item.citations)).split())
