"""Chooses the stretches of stories that a gathering reads, and their order.

The items of a list seldom repeat the words of the request: they follow a heading that does, or fill the rest
of a column. So the text around a hit shares that hit's score, less the further away it stands.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from reticent.index.index import Index
from reticent.query.question import parse_question
from reticent.query.requests import kind_wanted, subject_of
from reticent.records.answers import MAX_NEAREST
from reticent.records.documents import Passage, Span
from reticent.records.evidence import Filters, Hit
from reticent.records.gathering import Lead, ReadingPlan
from reticent.records.mentions import Mentions
from reticent.retrieval.leads.sources import mentions_of, wide_search
from reticent.settings import Settings
from reticent.text.sentences import clauses, sentences, tokens

# Set on the `train` lists.
_AFTER, _BEFORE = 900, 600
"""The characters after a hit, and before it, over which its score falls by one."""
_OTHER_STORY = 2.0
"""What it loses besides in a neighbouring story, which may be the rest of its column."""
_REACH = 6000
_OPENING = 250
"""The characters of a story's beginning that go with a later stretch, to say what it is about."""


def plan_reading(
    index: Index,
    settings: Settings,
    request: str,
    filters: Filters,
    find: Callable[[str], Mentions],
    budget: int,
    longest: int,
) -> ReadingPlan:
    """Choose about `budget` characters, in leads of at most `longest`. Mentions come before all else."""
    asked = parse_question(request).text
    kind = kind_wanted(asked)
    subject = None if kind else subject_of(asked)
    mentions, concordance = mentions_of(subject or "", index, find)
    topic, found = wide_search(index, settings, kind or subject or asked, filters)
    hits: dict[str, list[Hit]] = defaultdict(list)
    for hit in found:
        hits[hit.passage.document].append(hit)
    ranked, wanted, best = [], set(), found[0].score if found else 0
    for document, ids in index.passages_of([*mentions, *hits]).items():
        for passage in index.passages(ids):
            named = _within(passage, mentions.get(document, ()))
            if named or any(
                _within(one.passage, [Span(passage.start, passage.end)]) for one in hits[document]
            ):
                wanted.add(passage)
            score = _score(passage, hits[document])
            ranked.append(Hit(passage, best + 1 + math.exp(score - best) if named else score))
    taken = _best(ranked, budget)
    leads = []
    for run in sorted(_runs(taken, longest), key=lambda run: -max(hit.score for hit in run)):
        text = _joined(index, run[0].passage, run[-1].passage)
        pieces = tuple(Hit(piece, _score(piece, hits[text.document])) for piece in _pieces(text))
        leads.append(Lead(text, pieces, _within(text, mentions.get(text.document, ()))))
        wanted -= {
            one for one in wanted if one.document == text.document and text.start <= one.start < text.end
        }
    unread = sum(map(len, mentions.values())) - sum(len(lead.mentions) for lead in leads)
    stories = {(one.document, one.story) for one in wanted}
    unlisted = concordance.total - len(concordance.documents)
    offered = tuple(dict.fromkeys(one.spelling for one in concordance.offered))
    return ReadingPlan(topic, subject, leads, stories, unlisted, unread + unlisted, offered)


def _score(passage: Passage, hits: Sequence[Hit]) -> float:
    """Give the best score that any hit in the same document lends to a passage."""
    middle, scores = (passage.start + passage.end) / 2, [-math.inf]
    for hit in hits:
        after, before = middle - hit.passage.end, hit.passage.start - middle
        if max(after, before) < _REACH:
            loss = max(after / _AFTER, before / _BEFORE, 0)
            scores.append(hit.score - loss - _OTHER_STORY * (passage.story != hit.passage.story))
    return max(scores)


def _within(passage: Passage, spans: Sequence[Span]) -> tuple[Span, ...]:
    return tuple(span for span in spans if passage.start <= span.start < passage.end)


def _best(hits: Sequence[Hit], budget: int) -> list[Hit]:
    taken = []
    for hit in sorted(hits, key=lambda hit: (-hit.score, hit.passage.document, hit.passage.start)):
        if budget <= 0 or hit.score == -math.inf:
            break
        taken.append(hit)
        budget -= len(hit.passage.text)
    return taken


def _runs(hits: Sequence[Hit], longest: int) -> list[list[Hit]]:
    """Group the passages that follow each other in a story."""
    runs: list[list[Hit]] = []
    for hit in sorted(hits, key=lambda hit: (hit.passage.document, hit.passage.start)):
        fits = runs and hit.passage.end - runs[-1][0].passage.start <= longest
        if fits and _continues(runs[-1][-1].passage, hit.passage):
            runs[-1].append(hit)
        else:
            runs.append([hit])
    return runs


def _continues(earlier: Passage, later: Passage) -> bool:
    same_story = (earlier.document, earlier.story) == (later.document, later.story)
    return same_story and later.start - earlier.end < _OPENING


def _joined(index: Index, first: Passage, last: Passage) -> Passage:
    """Make one passage of a run. If it starts in mid-story, its `lead` is that story's beginning."""
    text, opens = index.text(first.document, first.version), first.story.start if first.story else 0
    lead = text[opens : min(opens + _OPENING, first.start)].strip()
    return index.with_disputes(replace(first, end=last.end, text=text[first.start : last.end], lead=lead))


def _pieces(whole: Passage) -> Iterator[Passage]:
    """Cut a passage into rows, each at the end of a sentence, clause or word that leaves it nearly full."""
    rest = whole.text.rstrip()
    end = whole.start + len(rest)
    while rest := rest.lstrip():
        start, size = end - len(rest), len(rest)
        if size > MAX_NEAREST:
            head = rest[: 2 * MAX_NEAREST]
            ends = (span.end for split in (sentences, clauses, tokens) for span in reversed(split(head)))
            size = next((at for at in ends if 0.7 * MAX_NEAREST <= at <= MAX_NEAREST), MAX_NEAREST)
        yield replace(whole, start=start, end=start + size, text=rest[:size])
        rest = rest[size:]
