"""Finds the words that staff name for a redaction: a name, a story or a span."""

from collections.abc import Callable
from typing import NamedTuple

from reticent.records.documents import Document, Span, Story
from reticent.runtime.errors import UsageError
from reticent.store.folder import Store
from reticent.store.removal.blanks import disputed_occurrences, occurrences, without
from reticent.store.removal.hiding import in_every_version
from reticent.text.letters import count_letters, whole_words

Places = dict[int, list[Span]]
Stories = Callable[[Document], list[Story]]


class Part(NamedTuple):
    """Words wherever they stand, or the story that holds the words `story`, or a span of a version."""

    words: str | None = None
    story: str | None = None
    start: int | None = None
    end: int | None = None
    version: int | None = None

    def places(self, store: Store, stories_in: Stories, id: str) -> Places:
        """Where it stands in each version of that document."""
        match self:
            case (str(words), None, None, None, None):
                found = _places_of_words(store, id, words)
            case (None, str(story), None, None, None):
                found = _place_of_story(store, stories_in, id, story)
            case (None, None, int(start), int(end), version):
                found = _place_of_span(store, id, start, end, version)
            case _:
                raise UsageError("Name what to redact in one way: by words, by a story, or by start and end.")
        return in_every_version(store, id, found)


def latest_words(store: Store, id: str, places: Places) -> tuple[str, ...]:
    """What stands in those places of the latest version."""
    text = store.versions.stored_text(id, max(places))
    return tuple(text[slice(*span)] for span in places[max(places)])


def _places_of_words(store: Store, id: str, words: str) -> Places:
    """Every place in every version, by either reading. Words that stand only in its details have none."""
    versions = store.versions
    if not count_letters(words):
        raise UsageError("There are no words to redact. Give them as they are printed.")
    found = {number: occurrences(versions.stored_text(id, number), words) for number in _numbers(store, id)}
    sources = [versions.stored(id, number) for number in versions.sources(id)]
    for source in sources:
        found[source.version] += disputed_occurrences(source, words)
    details = ([one.title, dict(one.extra)] for one in sources)
    if not any(found.values()) and all(without(one, [words]) == one for one in details):
        raise UsageError(f'"{words}" is not in "{id}". Type it as it was read. Nothing was changed.')
    return found


def _place_of_story(store: Store, stories_in: Stories, id: str, words: str) -> Places:
    """The one story of the latest version that holds those words."""
    version = _numbers(store, id)[-1]
    places = occurrences(store.versions.stored_text(id, version), words)
    stories = stories_in(store.versions.document(id, version))
    holding = [one for one in stories if any(one.start <= place.start < one.end for place in places)]
    if len(holding) != 1:
        raise UsageError(
            f'"{words}" stands in {len(holding) or "none"} of the stories of "{id}". '
            "Give words that only the one story has. Nothing was changed."
        )
    return _place_of_span(store, id, holding[0].start, holding[0].end, version)


def _place_of_span(store: Store, id: str, start: int, end: int, version: int | None) -> Places:
    """The words that the span touches, in that version or the latest."""
    numbers = _numbers(store, id)
    version = numbers[-1] if version is None else version
    if version not in numbers:
        raise UsageError(f'"{id}" has no version {version}. Its latest is {numbers[-1]}.')
    text = store.versions.stored_text(id, version)
    if not 0 <= start < end <= len(text):
        raise UsageError(f'{start} to {end} is not within "{id}", which has {len(text)} characters.')
    if not (count_letters(text[start:end]) and (span := whole_words(text, Span(start, end)))):
        raise UsageError(f'"{id}" has no words from {start} to {end}. They may be redacted already.')
    return {version: [span]}


def _numbers(store: Store, id: str) -> list[int]:
    if not store.versions.head(id):
        raise UsageError(f'The archive has no document "{id}". Check the id. Nothing was changed.')
    return store.versions.numbers(id)
