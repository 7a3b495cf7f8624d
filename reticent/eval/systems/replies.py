"""Validates what an outside system returns, and finds its quotes and passages in the documents.

The docstrings of `Reply` and `Found` are shown in error messages, after the word "Expected".
"""

import json
import reprlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, TypeVar

import regex
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from reticent.eval.alignment.twin_passages import passage_of
from reticent.generation.answering import Reading, refusal
from reticent.generation.candidates import Candidate, Quote
from reticent.generation.gate import Grounded, ground
from reticent.records.answers import MAX_QUOTED, Finding
from reticent.records.citations import Citation
from reticent.records.documents import Document, Passage
from reticent.runtime.errors import ModelError
from reticent.text.views import fold, folded_view, holds_words

_Shape = TypeVar("_Shape", bound=BaseModel)
Holding = Callable[[str], Sequence[Passage]]
"""Takes some words, and gives the passages in which they may stand."""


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
class OutsideReading(Reading):
    """An outside system's reading, with what else its reply told."""

    contexts: tuple[Passage, ...] | None = None
    """The passages that a whole system says it read, or None if it does not say."""
    details: dict[str, Any] = field(default_factory=dict)
    """Whether its quotes are real (`real_quotes`), how many contexts are `unplaced`, and its other `fields`.
    """


def as_reading(
    question: str, returned: Any, shown: Holding, documents: Mapping[str, Document] | None = None
) -> OutsideReading:
    """Turn what an outside reader or system `returned` into a reading.

    The gate only observes here: an answer that it would reject is kept, and marked as ungrounded. `documents`
    are given for a whole system, whose contexts are looked for in them.
    """
    reply = _validated(Reply, {"answer": returned} if isinstance(returned, str | None) else returned)
    details, contexts = {"fields": _as_json(reply.model_extra)} if reply.model_extra else {}, None
    if documents is not None and reply.contexts is not None:
        if not isinstance(reply.contexts, list | tuple):
            raise ModelError(f"The contexts are {reprlib.repr(reply.contexts)}. Expected a list of passages.")
        placed = [_context(one, shown, documents) for one in reply.contexts]
        contexts, details["unplaced"] = tuple(one for some in placed for one in some), placed.count([])
    if not (answer := (reply.answer or "").strip()):
        return OutsideReading(refusal(question, "reader_declined"), contexts=contexts, details=details)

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
    in_evidence = fold(answer) and any(holds_words(one.text, answer) for one in read(answer))
    ungrounded = not details.get("real_quotes") and not in_evidence
    withheld = replace(refusal(question, "low_confidence"), candidate=found)
    return OutsideReading(withheld, answer, ungrounded, contexts=contexts, details=details)


def _cited(quote: str, shown: Sequence[Passage]) -> tuple[Citation, ...]:
    """Find a quote in the passages. Unlike the gate, this accepts one of any length."""
    if len(quote) > MAX_QUOTED:
        return tuple(Citation.of(one, *span) for one in shown if (span := _place_of(quote, one.text)))[:1]
    found = ground(Candidate(quote, (Quote(quote),)), shown)
    return found.citations if isinstance(found, Grounded) else ()


def _context(given: Any, holding: Holding, documents: Mapping[str, Document]) -> list[Passage]:
    """Find a context in the documents, ignoring case, spacing and punctuation. It may be in none."""
    if isinstance(given, Mapping) and "document" in given and given.get("text") is None:
        return [_placed(_validated(Found, given), documents)]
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
    """Return where the words first stand in the text, exactly or else once both are folded."""
    if not (wanted := fold(words)):
        return None
    if (at := text.find(words)) >= 0:
        return at, at + len(words)
    view = folded_view(text)
    return view.to_source(at, at + len(wanted)) if (at := view.text.find(wanted)) >= 0 else None


def _as_json(value: Any) -> Any:
    """Return the value as JSON would give it back. What JSON cannot hold becomes text."""
    try:
        return json.loads(json.dumps(value, default=str), parse_constant=str)
    except (TypeError, ValueError):
        return str(value)


def as_passages(returned: Any, k: int, documents: Mapping[str, Document]) -> list[Passage]:
    """Turn the first `k` results that an outside retriever `returned` into passages with exact offsets."""
    if not isinstance(returned, list | tuple):
        raise ModelError(f"The retriever returned {reprlib.repr(returned)}. Expected {Found.__doc__}.")
    return [_placed(_validated(Found, found), documents) for found in returned[:k]]


def _placed(found: Found, documents: Mapping[str, Document]) -> Passage:
    """Make a passage of one result, or raise `ModelError` if its document does not hold it."""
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


def _validated(shape: type[_Shape], value: Any) -> _Shape:
    try:
        return shape.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        problem = (
            "".join(f"{part}: " for part in first["loc"]) + first["msg"] if first["loc"] else "wrong type"
        )
        raise ModelError(f"Got {reprlib.repr(value)} ({problem}). Expected {shape.__doc__}.") from error
