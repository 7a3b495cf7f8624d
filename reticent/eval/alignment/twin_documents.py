"""Makes the documents that the clean arms search: the twins' text, cut where the OCR text was cut."""

import json
from dataclasses import dataclass, replace

from reticent.corpora.twins import Corpus
from reticent.eval.alignment.twin_passages import carried
from reticent.generation.fingerprint import source_hash
from reticent.ingest.passages import cut, cut_stories, stories_of
from reticent.models import cache
from reticent.models.embedder import load_embedder
from reticent.records.documents import Document, Span, Story, moved
from reticent.runtime.hashing import key
from reticent.runtime.progress import progress
from reticent.settings import Settings
from reticent.text.alignment import Alignment, align

_BATCH = 100


@dataclass(frozen=True, slots=True)
class Aligned:
    """How well a document aligns with its twin: its character error rate, and three counts of characters."""

    error_rate: float
    clean_characters: int
    only_in_clean: int
    only_in_ocr: int


def clean_documents(corpus: Corpus, settings: Settings) -> tuple[list[Document], dict[str, Aligned]]:
    """Return every OCR document with its twin's text, and by id how well each pair aligns.

    A document without a twin stays as it is, so that both archives hold the same distractors. A corpus
    without any twin gives no documents.
    """
    if not corpus.clean:
        return [], {}
    documents = {
        id: replace(document, pages=(), words=(), stories=tuple(stories_of(document, settings)))
        for id, document in corpus.ocr.items()
    }
    twinned = [id for id in corpus.ocr if id in corpus.clean]
    aligned = {}
    with progress("Aligning twins", len(twinned)) as advance:
        for first in range(0, len(twinned), _BATCH):
            ids = twinned[first : first + _BATCH]
            pairs = [(documents[id], corpus.clean[id].text) for id in ids]
            for id, stored in zip(ids, _align_through_cache(pairs, settings), strict=True):
                cuts, stories, *figures = json.loads(stored)
                documents[id] = replace(
                    documents[id],
                    text=corpus.clean[id].text,
                    disputes=corpus.clean[id].disputes,
                    cuts=tuple(Span(*span) for span in cuts),
                    stories=tuple(Story(*story) for story in stories),
                )
                aligned[id] = Aligned(*figures)
            advance(len(ids))
    return list(documents.values()), aligned


def clean_cuts(alignment: Alignment, cuts: list[Span], settings: Settings) -> list[Span]:
    """Carry the bounds of OCR passages to the clean text, and add passages for lines that OCR lost."""
    if alignment.a == alignment.b:
        return cuts
    text = alignment.b
    twins = sorted(piece for span in cuts for piece in carried(alignment, span))
    spans: list[Span] = []
    covered = 0
    for twin in [*twins, Span(len(text), len(text))]:
        if lost := text[covered : twin.start].rstrip():
            if spans and covered + len(lost) - spans[-1].start <= settings.passages.characters:
                spans[-1] = Span(spans[-1].start, covered + len(lost))
            else:
                spans += [Span(covered + start, covered + end) for start, end in cut(lost, settings)]
        if twin.end > covered and twin.end > twin.start:
            spans.append(twin)
        covered = max(covered, twin.end)
    return spans


def _align_through_cache(pairs: list[tuple[Document, str]], settings: Settings) -> list[bytes]:
    """Return what `_align` gives for each pair, from the cache where possible."""
    cutter = source_hash(), settings.fingerprint("passages"), load_embedder(settings.models).identity
    keys = [key(*cutter, ocr.text, repr(ocr.stories), clean) for ocr, clean in pairs]
    return cache.through("twins", keys, lambda missing: [_align(*pairs[at], settings) for at in missing])


def _align(ocr: Document, clean: str, settings: Settings) -> bytes:
    """Return the twin's passage bounds and stories, and then the fields of `Aligned`, as a JSON list."""
    alignment, stories = align(ocr.text, clean), ocr.stories or ()
    lost = (sum(end - start for start, end in side.lost()) for side in (alignment.reversed(), alignment))
    cuts = clean_cuts(alignment, cut_stories(ocr.text, stories, settings), settings)
    twins = (carried(alignment, Span(story.start, story.end)) for story in stories)
    starts = [
        max(pieces, key=lambda piece: piece.end - piece.start).start if pieces else 0 for pieces in twins
    ]
    carried_stories = moved(stories, starts, clean) if stories else [Story(0, len(clean))] * bool(clean)
    return json.dumps([cuts, carried_stories, alignment.error_rate(), len(clean), *lost]).encode()
