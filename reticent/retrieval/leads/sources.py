"""Finds where a gathering starts: the hits of a wide search, and the mentions of a subject."""

from collections.abc import Callable
from dataclasses import replace

import regex

from reticent.index.index import Index
from reticent.models.embedder import load_embedder
from reticent.query.entities import months
from reticent.query.question import parse_question
from reticent.query.requests import is_query
from reticent.records.documents import Passage, Span
from reticent.records.evidence import Filters, Hit
from reticent.records.mentions import Mentions
from reticent.retrieval.search import search
from reticent.settings import Settings
from reticent.text.quality import frequencies
from reticent.text.views import WORD, fold, words

# Set on the `train` lists.
_HITS, _RERANKED = 60, 24
_BY_MEANING, _MIDDLING = 20, 3.0
"""So many passages are taken for their meaning alone. Vectors miss names, so if the request has one, the
first of them scores only as a middling hit of search does."""
_COMMON_NAME = 1e-5
"""The frequency in the language from which a name, such as Smith or Grant, does not say who is meant."""


def wide_search(index: Index, settings: Settings, request: str, filters: Filters) -> tuple[str, list[Hit]]:
    """Give the request's topic and its hits. The first is the best.

    "At Liverpool in November 1832" is true of everything in a Liverpool paper of that month, and only draws
    search to its datelines. So the topic lacks such words, and is searched for in that paper and year too.
    """
    hits = _hits(index, settings, request, filters)
    if not hits:
        return request, hits
    topic, narrower = _in_paper(request, hits[0].passage, filters)
    if topic == request or not words(topic):
        return request, hits
    more = _hits(index, settings, topic, narrower)
    return topic, hits + [replace(hit, score=hit.score - more[0].score + hits[0].score) for hit in more]


def _hits(index: Index, settings: Settings, request: str, filters: Filters) -> list[Hit]:
    """Search favours the request's own words, but a column of deaths says "died", so meaning counts apart."""
    if settings.retrieval.rerank:
        settings = settings.changed({"retrieval.rerank": _RERANKED, "retrieval.rounds": 1})
    hits = list(search(index, settings, request, _HITS, filters).hits)
    if hits and settings.retrieval.dense:
        asked = parse_question(request)
        [vector] = load_embedder(settings.models).questions([asked.text])
        nearest = index.passages(id for id, _ in index.dense(vector, _BY_MEANING, filters))
        first = min(_MIDDLING, hits[0].score) if asked.names else hits[0].score
        hits += [Hit(passage, first - rank / 10) for rank, passage in enumerate(nearest)]
    return hits


def _in_paper(request: str, paper: Passage, filters: Filters) -> tuple[str, Filters]:
    """Turn the words of a request that a passage's publication and year supply into filters."""
    asked, typed = parse_question(request), WORD.findall(request)
    supplied = [word for word in typed[1:] if word.istitle() and fold(word) in words(paper.publication or "")]
    if supplied and paper.publication:
        filters = replace(filters, publications=(paper.publication,))
    if (year := (paper.date or "")[:4]) in map(str, asked.years):
        supplied += [year, *(word for word in typed if months(word, asked.language))]
        if not (filters.date_from or filters.date_to):
            filters = replace(filters, date_from=year, date_to=year)
    if not supplied:
        return request, filters
    return regex.sub(r"(?:,| \p{Ll}{1,4})? \L<supplied>\b", "", request, supplied=supplied), filters


def mentions_of(
    subject: str, index: Index, find: Callable[[str], Mentions]
) -> tuple[dict[str, list[Span]], Mentions]:
    """Give the places that name a subject, by document, and the result of `find` for it.

    A rare last word is looked for alone, since other stories and languages give a name other titles. Other
    words must stand together as they were typed.
    """
    if not (typed := WORD.findall(subject)):
        return {}, Mentions(subject, 0)
    last, languages = typed[-1], index.searched(None).languages[:3]
    rare = all(frequencies(one, "small").get(last.lower(), 0) < _COMMON_NAME for one in languages)
    alone = rare and last.isalpha() and (last[0].isupper() or subject.islower())
    found = find(subject if is_query(subject) else last.lower() if alone else f'"{" ".join(typed).lower()}"')
    places = {one.document: list(one.matches) for one in found.documents}
    if len(typed) == 1 and last[0].isupper() and not rare:
        # Grant is not "grant".
        for one in found.documents:
            text = index.text(one.document, one.citation.version)
            places[one.document] = [span for span in one.matches if not text[span.start].islower()]
    return places, found
