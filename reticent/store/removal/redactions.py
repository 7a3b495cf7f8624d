"""Erases a name, a story or a span from all versions of a document."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reticent.records.documents import Document, Span, Story
from reticent.runtime.errors import UsageError
from reticent.store.folder import Store
from reticent.store.removal.blanks import details_text, in_either_reading, occurrences, without
from reticent.store.removal.copies import follow_into_copies
from reticent.store.removal.register import Removal, Signature
from reticent.store.removal.taking_out import Places, in_every_version, take_words
from reticent.text.letters import count_letters, letters, whole_words
from reticent.text.recognition.sketches import sketches_of_parts

Stories = Callable[[Document], list[Story]]
"""Divides a document into the stories that the index knows."""


@dataclass(frozen=True, slots=True)
class Redacted:
    """What a redaction took out of one document."""

    document: str
    """The id of the document."""
    removal: str
    """The id by which it can be lifted. It is empty after a dry run."""
    words: tuple[str, ...]
    """The words that stood in each redacted place of the latest version."""
    copies: tuple[str, ...] = ()
    """The other documents that hold those words, and stay as they are. A dry run does not look for them."""


class Part(NamedTuple):
    """What to redact: `words` wherever they stand, the story that holds the words `story`, or a span."""

    words: str | None = None
    story: str | None = None
    start: int | None = None
    end: int | None = None
    version: int | None = None
    """The version that `start` and `end` count in, if not the latest."""


def preview(store: Store, ids: Sequence[str], part: Part, stories: Stories) -> list[Redacted]:
    """Return what `redact` would take out of each document."""
    places = _places(store, ids, part, stories)
    return [Redacted(id, "", _latest_words(store, id, places[id])) for id in ids]


def redact(store: Store, ids: Sequence[str], part: Part, stories: Stories) -> list[Redacted]:
    """Erase that part from all of those documents, or from none."""
    made = {}
    with store.removing():
        for id, places in _places(store, ids, part, stories).items():
            removal = Removal("redaction", id)
            made[id] = removal, _latest_words(store, id, places)
            store.removals.put(removal, _signature(store, id, places, part.words or ""))
            take_words(store, removal, id, places, [part.words] if part.words else [])
    copies = follow_into_copies(store, [removal for removal, _ in made.values()])
    mentioning = _mentioning(store, part.words) if part.words else []
    return [
        Redacted(id, removal.id, words, tuple(sorted({*copies[removal], *mentioning})))
        for id, (removal, words) in made.items()
    ]


def _places(store: Store, ids: Sequence[str], part: Part, stories: Stories) -> dict[str, Places]:
    """Return where the part stands in each version of each document."""
    match part:
        case (str(words), None, None, None, None):
            found = {id: _places_of_words(store, id, words) for id in ids}
        case (None, str(story), None, None, None):
            found = {id: _place_of_story(store, id, story, stories) for id in ids}
        case (None, None, int(start), int(end), version):
            if len(ids) > 1:
                raise UsageError("A start and an end count in one document. Name only that one.")
            found = {id: _place_of_span(store, id, start, end, version) for id in ids}
        case _:
            raise UsageError("Name what to redact in one way: by words, by a story, or by start and end.")
    return {id: in_every_version(store, id, places) for id, places in found.items()}


def _places_of_words(store: Store, id: str, words: str) -> Places:
    """Return every place in every version, by either reading.

    Words that stand only in its details have none.
    """
    versions = store.versions
    if not count_letters(words):
        raise UsageError("There are no words to redact. Give them as they are printed.")
    texts = versions.stored_texts(versions.require(id).id)
    found = {number: occurrences(text, words) for number, text in texts.items()}
    sources = [versions.stored(id, number) for number in versions.sources(id)]
    found |= {source.version: in_either_reading(source, words) for source in sources}
    details = ([one.title, dict(one.extra)] for one in sources)
    if not any(found.values()) and all(without(one, [words]) == one for one in details):
        raise UsageError(f'"{words}" is not in "{id}". Type it as it was read. Nothing was changed.')
    return found


def _place_of_story(store: Store, id: str, words: str, stories: Stories) -> Places:
    """Return the one story of the latest version that holds those words."""
    version = store.versions.require(id).version
    places = occurrences(store.versions.stored_text(id, version), words)
    every = stories(store.versions.document(id, version))
    holding = [one for one in every if any(one.start <= place.start < one.end for place in places)]
    if len(holding) != 1:
        raise UsageError(
            f'"{words}" stands in {len(holding) or "none"} of the stories of "{id}". '
            "Give words that only the one story has. Nothing was changed."
        )
    return _place_of_span(store, id, holding[0].start, holding[0].end, version)


def _place_of_span(store: Store, id: str, start: int, end: int, version: int | None) -> Places:
    """Return the whole words that the span touches, in that version or the latest."""
    head = store.versions.require(id, version)
    text = store.versions.stored_text(id, version or head.version)
    if not 0 <= start < end <= len(text):
        raise UsageError(f'{start} to {end} is not within "{id}", which has {len(text)} characters.')
    if not (count_letters(text[start:end]) and (span := whole_words(text, Span(start, end)))):
        raise UsageError(f'"{id}" has no words from {start} to {end}. They may be redacted already.')
    return {version or head.version: [span]}


def _signature(store: Store, id: str, places: Places, words: str) -> Signature:
    """Return what lets a later ingest, or a restored backup, find the redacted places again."""
    texts, sources = store.versions.stored_texts(id), store.versions.sources(id)
    details = {n: details_text(store.versions.stored(id, n)) for n in sources}
    sketches = (one for n in {*sources, max(texts)} for one in sketches_of_parts(texts[n], places[n]))
    return Signature(
        list(dict.fromkeys(sketches)),
        places=[(n, len(texts[n]), *span) for n in places for span in places[n]],
        places_in_details=[
            (n, len(one), *span) for n, one in details.items() for span in occurrences(one, words)
        ],
    )


def _latest_words(store: Store, id: str, places: Places) -> tuple[str, ...]:
    text = store.versions.stored_text(id, max(places))
    return tuple(text[slice(*span)] for span in places[max(places)])


def _mentioning(store: Store, words: str) -> list[str]:
    """Return the documents that hold those words, in their text or in the other reading of a dispute."""
    wanted = letters(words).string
    return [
        one.id
        for one in store.versions.all_sources()
        if (one.disputes or wanted in letters(one.text).string) and in_either_reading(one, words)
    ]
