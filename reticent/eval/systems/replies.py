"""What an outside system returns, checked and placed in its documents."""

import reprlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, TypeVar

import regex
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from reticent.core.answers import Finding
from reticent.core.documents import Document, Passage
from reticent.core.errors import ModelError
from reticent.eval.arms.twins import passage_of
from reticent.eval.scoring import holds
from reticent.generation.answering import Reading, refusal
from reticent.generation.candidates import Candidate, Quote
from reticent.generation.gate import Grounded, ground

_Shape = TypeVar("_Shape", bound=BaseModel)


class Reply(BaseModel):
    """None, a string, or {"answer": a string, "confidence": a number, "quotes": a list of strings}"""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    answer: str | None
    confidence: Annotated[float, Field(allow_inf_nan=False)] | None = None
    quotes: list[str] | None = None


class Found(BaseModel):
    """a list of {"document": an id, "text": a string} or {"document": an id, "start": …, "end": …}"""

    document: str
    text: str | None = None
    start: int | None = None
    end: int | None = None


def reading(question: str, returned: Any, shown: Callable[[str], Sequence[Passage]]) -> Reading:
    """The gate only observes. `shown` gives the passages in which some words may stand."""
    reply = _shaped(Reply, {"answer": returned} if isinstance(returned, str | None) else returned)
    if not (answer := (reply.answer or "").strip()):
        return Reading(refusal(question, "reader_declined"))
    found = Finding(answer, 0, 0, reply.confidence, ())  # type: ignore[arg-type]
    if reply.quotes:
        quoted = ground(Candidate(answer, tuple(map(Quote, reply.quotes))), shown(reply.quotes[0]))
        if isinstance(quoted, Grounded):
            found = replace(found, start=quoted.start, end=quoted.end, citations=quoted.citations)
    ungrounded = not found.citations and not any(holds(passage.text, answer) for passage in shown(answer))
    return Reading(replace(refusal(question, "low_confidence"), candidate=found), answer, ungrounded)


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
