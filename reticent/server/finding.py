"""The search box, and the concordance that shows every mention of some words."""

from typing import NamedTuple

from fastapi import APIRouter
from fastapi.responses import Response

from reticent.archive import Archive
from reticent.query.intent import words_to_find
from reticent.records.documents import Document
from reticent.records.evidence import Filters
from reticent.records.mentions import Mention, Mentions
from reticent.server.enquiries import MAX_CHOICES, SPELLINGS
from reticent.server.problems import Problem
from reticent.server.responses import TheVisit, download
from reticent.server.scans import Scan, scan_of
from reticent.text.bibliography import MEDIA_TYPES, Format, saved_mentions
from reticent.text.views import fold

_LINES = 200
"""The occurrences that the page shows of one document. Its text and the saved files have all."""

router = APIRouter(include_in_schema=False)


class Listed(NamedTuple):
    """A document of a result, with the scan of the page on which it first matches."""

    mention: Mention
    document: Document
    scan: Scan | None


@router.get("/go")
async def go(visit: TheVisit, was: str = "") -> Response:
    """Lead from the box to the page that suits what was typed.

    If that is still what the box `was` filled with, the reader stays with the same kind of result.
    """
    room = visit.room

    def reply(typed: str, filters: Filters) -> Response:
        titles = [title for part in filters.publications for title in _publications(room.archive, part)]
        if len(titles) > MAX_CHOICES:
            raise Problem(422, "many_publications", limit=MAX_CHOICES)
        if typed == was:
            return visit.redirect(f"/{visit.search.view}", publication=titles)
        words = words_to_find(typed, room.has_matches)
        return visit.redirect("/search" if words else "/ask", q=words or typed, publication=titles, also=None)

    return await visit.queued(room.finding, reply)


@router.get("/publications")
def suggest_publications(visit: TheVisit, title: str) -> list[str]:
    """List titles for the filter to offer while a reader types."""
    return _titles_like(visit.room.archive, title)[:MAX_CHOICES]


@router.get("/search")
async def search(visit: TheVisit, format: Format | None = None) -> Response:
    """Show one page of the documents that hold the words, or save all their occurrences."""
    room, state = visit.room, visit.search
    rows = range((state.page - 1) * state.k, state.page * state.k)

    def reply(query: str, filters: Filters) -> Response:
        found, finder = room.find(
            query, filters, rows, state.sort, _LINES, **state.model_dump(include=SPELLINGS)
        )
        if format:
            every = finder.mentions(state.sort, visit.home)
            # A long download must not outlast a withdrawal.
            held = (one for one in every if room.archive.store.document(one.document, boxes=False))
            pieces = saved_mentions(format, found, held, visit.title, visit.home)
            return download(f"reticent.{format}", pieces, MEDIA_TYPES[format])
        listed, searched = with_thumbnails(room.archive, found), room.archive.searched(filters)
        return visit.page("search", found=found, listed=listed, rows=rows, searched=searched)

    return await visit.queued(room.finding, reply)


def with_thumbnails(archive: Archive, found: Mentions) -> list[Listed]:
    """Return a result's documents with their scans, less any that was withdrawn since the search."""
    listed = []
    for mention in found.documents:
        if not (document := archive.store.document(mention.document, mention.citation.version, boxes=False)):
            continue
        first = mention.matches[0].start if mention.matches else 0
        page = next((page for page in document.pages if first < page.end), None)
        # Word boxes are costly to read, and only a page with an image needs them.
        boxed = page and page.image and archive.document(document.id, document.version)
        scan = scan_of(boxed, page, mention.matches) if page and boxed else None
        listed.append(Listed(mention, document, scan))
    return listed


def _publications(archive: Archive, typed: str) -> list[str]:
    """Return the publication of that title, or else all whose titles hold those words."""
    if typed in archive.statistics().publications:
        return [typed]
    if not (titles := _titles_like(archive, typed)):
        raise Problem(422, "no_publication", text=typed[:200])
    return [title for title in titles if fold(title) == fold(typed)] or titles


def _titles_like(archive: Archive, typed: str) -> list[str]:
    words = fold(typed).split()
    folded = ((title, fold(title)) for title in archive.statistics().publications)
    return sorted(title for title, text in folded if all(word in text for word in words))
