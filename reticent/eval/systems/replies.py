"""What an outside system returns, checked and placed in its documents."""

import json
import reprlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, TypeVar

import regex
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from reticent.eval.alignment.twin_passages import passage_of
from reticent.eval.judging.judge import holds
from reticent.generation.answering import Reading, refusal
from reticent.generation.candidates import Candidate, Quote
from reticent.generation.gate import Grounded, ground
from reticent.records.answers import MAX_QUOTED, Finding
from reticent.records.citations import Citation
from reticent.records.documents import Document, Passage
from reticent.runtime.errors import ModelError
from reticent.text.views import fold, folded_view

_Shape = TypeVar("_Shape", bound=BaseModel)
Holding = Callable[[str], Sequence[Passage]]
"""Gives the passages in which some words may stand."""


class Reply(BaseModel):
    """None, a string, or {"answer": a string, "confidence": a number, "quotes": a list of strings}"""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)
    answer: str | None
    confidence: Annotated[float, Field(allow_inf_nan=False)] | None = None
    quotes: list[str] | None = None
    contexts: Any = None


class Found(BaseModel):
    """a list of {"document": an id, "text": a string} or {"document": an id, "start": …, "end": …}"""

    document: str
    text: str | None = None
    start: int | None = None
    end: int | None = None


@dataclass(frozen=True, slots=True)
class Replied(Reading):
    """The reading of an outside system."""

    contexts: tuple[Passage, ...] | None = None
    """What a whole system says that it read."""
    details: dict[str, Any] = field(default_factory=dict)
    """Whether it has `real_quotes`, how many contexts are `unplaced`, and the reply's other `fields`."""


def reading(
    question: str, returned: Any, shown: Holding, documents: Mapping[str, Document] | None = None
) -> Replied:
    """The gate only observes. A whole system's contexts are placed in its `documents`."""
    reply = _shaped(Reply, {"answer": returned} if isinstance(returned, str | None) else returned)
    details, contexts = {"fields": _plain(reply.model_extra)} if reply.model_extra else {}, None
    if documents is not None and reply.contexts is not None:
        if not isinstance(reply.contexts, list | tuple):
            raise ModelError(f"The contexts are {reprlib.repr(reply.contexts)}. Expected a list of passages.")
        placed = [_context(one, shown, documents) for one in reply.contexts]
        contexts, details["unplaced"] = tuple(one for some in placed for one in some), placed.count([])
    if not (answer := (reply.answer or "").strip()):
        return Replied(refusal(question, "reader_declined"), contexts=contexts, details=details)

    def read(words: str) -> Sequence[Passage]:
        return shown(words) if contexts is None or details["unplaced"] else contexts

    found = Finding(answer, 0, 0, reply.confidence, ())  # type: ignore[arg-type]
    if quotes := [quote for quote in reply.quotes or () if quote.strip()]:
        span = ground(Candidate(answer, tuple(map(Quote, quotes))), read(quotes[0]))
        if isinstance(span, Grounded):
            found = replace(found, start=span.start, end=span.end, citations=span.citations)
        cited = [found.citations or _cited(quote, read(quote)) for quote in quotes]
        details["real_quotes"] = all(cited)
        found = replace(found, citations=tuple(dict.fromkeys(one for some in cited for one in some)))
    ungrounded = not details.get("real_quotes") and not any(holds(one.text, answer) for one in read(answer))
    withheld = replace(refusal(question, "low_confidence"), candidate=found)
    return Replied(withheld, answer, ungrounded, contexts=contexts, details=details)


def _cited(quote: str, shown: Sequence[Passage]) -> tuple[Citation, ...]:
    """The gate takes no long quotes, but an outside system may give them."""
    if len(quote) > MAX_QUOTED:
        return tuple(Citation.of(one, *span) for one in shown if (span := _place_of(quote, one.text)))[:1]
    found = ground(Candidate(quote, (Quote(quote),)), shown)
    return found.citations if isinstance(found, Grounded) else ()


def _context(given: Any, holding: Holding, documents: Mapping[str, Document]) -> list[Passage]:
    """Where a context stands, whatever became of its case, spacing and punctuation. It may be nowhere."""
    if isinstance(given, Mapping) and "document" in given and given.get("text") is None:
        return [_placed(_shaped(Found, given), documents)]
    text, named = (
        (given.get("text"), str(given.get("document"))) if isinstance(given, Mapping) else (given, "")
    )
    if not isinstance(text, str):
        raise ModelError(f"A context is {reprlib.repr(given)}. Expected strings, or {Found.__doc__}.")
    # A splitter may have cut its first and last words.
    ids = (
        [named]
        if named in documents
        else [one.document for one in holding(" ".join(text.split()[1:-1]) or text)]
    )
    return [passage_of(documents[id], *span) for id in ids if (span := _place_of(text, documents[id].text))]


def _place_of(words: str, text: str) -> tuple[int, int] | None:
    if not (wanted := fold(words)):
        return None
    if (at := text.find(words)) >= 0:
        return at, at + len(words)
    view = folded_view(text)
    return view.to_source(at, at + len(wanted)) if (at := view.text.find(wanted)) >= 0 else None


def _plain(value: Any) -> Any:
    """What JSON cannot hold is kept as text."""
    try:
        return json.loads(json.dumps(value, default=str), parse_constant=str)
    except (TypeError, ValueError):
        return str(value)


def passages(returned: Any, k: int, documents: Mapping[str, Document]) -> list[Passage]:
    """The first `k`, each with its exact place."""
    if not isinstance(returned, list | tuple):
        raise ModelError(f"The retriever returned {reprlib.repr(returned)}. Expected {Found.__doc__}.")
    return [_placed(_shaped(Found, found), documents) for found in returned[:k]]


def _placed(found: Found, documents: Mapping[str, Document]) -> Passage:
    if (document := documents.get(found.document)) is None:
        raise ModelError(f'The retriever named "{found.document}". Expected the "id" of a given document.')
    text, start, end = document.text, found.start, found.end
    if start is not None and end is not None:
        if 0 <= start < end <= len(text) and found.text in (None, text[start:end]):
            return passage_of(document, start, end)
    elif found.text and (words := found.text.split()):
        # Splitters commonly change white space, and nothing else.
        pattern = regex.escape(found.text) if found.text in text else r"\s*".join(map(regex.escape, words))
        if match := regex.search(pattern, text):
            return passage_of(document, *match.span())
    raise ModelError(
        f"The retriever's passage {reprlib.repr(found.model_dump(exclude_none=True, exclude={'document'}))} "
        f'is not in "{document.id}". Expected "text" exactly as that document has it, or "start" and "end" '
        f"within its {len(text):,} characters."
    )


def _shaped(shape: type[_Shape], value: Any) -> _Shape:
    try:
        return shape.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        problem = (
            "".join(f"{part}: " for part in first["loc"]) + first["msg"] if first["loc"] else "wrong type"
        )
        raise ModelError(f"Got {reprlib.repr(value)} ({problem}). Expected {shape.__doc__}.") from error
