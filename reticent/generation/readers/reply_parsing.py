"""Turns a language model's reply into a candidate. One in the wrong form is a failure, not a refusal."""

import json
from typing import Annotated, Any

import regex
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from reticent.generation.candidates import Candidate, Quote
from reticent.generation.readers.prompts import REFUSAL
from reticent.models.messages import without_thoughts
from reticent.runtime.errors import ModelError
from reticent.settings.chat import Format
from reticent.text.views import fold

_LINE = regex.compile(
    r"^[\W\d]{0,8}(quote|answer|confidence|gloss)[* \d]{0,4}:[* ]{0,3}(.*)$", regex.I | regex.M
)
_SHARE = regex.compile(
    r"[\s*\"~]*(?P<number>[0-9]{1,3}(?:[.,][0-9]+)?|\.[0-9]+)(?![.,]?\d|e-)"
    r"\s*(?:(?P<percent>%|per ?cent)|(?:/|out of)\s*(?P<whole>[1-9][0-9]{0,2}))?"
)
_PASSAGE_NUMBER = regex.compile(r"(?i)(?:passage)?\s*(-?[0-9]{1,9})(?:\.0)?")
_OBJECT = regex.compile(r'\{\s*"')
_OUR_TAGS = regex.compile(r"^\s*<text>|</text>\s*(?:</passage>\s*)?$")
_MOST_OBJECTS = 50
_MARKS = " \t\r\n\"'“”„«»"


def _share(given: object) -> float | None:
    """Read 0.9, "0,9", 90, "90%" or "9/10" as 0.9. Anything else is no confidence at all."""
    found = _SHARE.match(f"{given:f}" if isinstance(given, float) else str(given))
    if not found:
        return None
    number = float(found["number"].replace(",", "."))
    whole = int(found["whole"] or (100 if found["percent"] or number > 1 else 1))
    return number / whole if number <= whole else None


def _passage_number(given: object) -> int | None:
    found = _PASSAGE_NUMBER.fullmatch(str(given).strip())
    return int(found[1]) if found else None


class _Quote(BaseModel):
    """A quote as a model gives it, with the number of its passage if the model named one."""

    text: str
    passage: Annotated[int | None, BeforeValidator(_passage_number)] = None


class _Proposal(BaseModel):
    """A model's reply. Only the answer and the text of each quote can make it malformed."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    answer: str | None
    quotes: list[_Quote | str] | None = None
    confidence: Annotated[float | None, BeforeValidator(_share)] = None
    gloss: Annotated[str | None, BeforeValidator(lambda one: one if isinstance(one, str) else None)] = None


def parse(reply: str, format: Format) -> Candidate | None:
    """Give the reply's candidate, or None if the model declined. A `short` reply has no quotes."""
    reply = without_thoughts(reply)
    if fold(reply) == REFUSAL:
        return None
    try:
        proposal = _Proposal.model_validate(_FORMS[format](reply) if reply else None)
    except ValidationError:
        # The reply is not repeated: its words have not passed the gate.
        raise ModelError(
            f'The model did not reply in the form "{format}". Try another chat.format, or a larger model.'
        ) from None
    given = (_Quote(text=one) if isinstance(one, str) else one for one in proposal.quotes or ())
    quotes = tuple(
        Quote(_bare(quote.text), None if quote.passage is None else quote.passage - 1)
        for quote in given
        if fold(_bare(quote.text))
    )
    if proposal.answer is None or fold(proposal.answer) == REFUSAL:
        return None
    if not quotes and proposal.answer.strip() in ("", "null"):
        return None
    return Candidate(_bare(proposal.answer), quotes, gloss=proposal.gloss, stated=proposal.confidence)


def _bare(copied: str) -> str:
    """Strip the quotation marks, or the prompt's tags, that a model left around copied words."""
    return _OUR_TAGS.sub("", copied.strip(_MARKS)).strip(_MARKS)


def last_object(reply: str, field: str = "answer") -> dict[str, Any] | None:
    """Find the last JSON object that has that field. Models put prose, fences and drafts around it."""
    decoder, last, at = json.JSONDecoder(strict=False), None, 0
    for _ in range(_MOST_OBJECTS):
        if not (opening := _OBJECT.search(reply, at)):
            break
        try:
            found, at = decoder.raw_decode(reply, opening.start())
        except (ValueError, RecursionError):
            at = opening.end()
            continue
        if field in found:
            last = found
    return last


def _from_lines(reply: str) -> object:
    lines = [(name.lower(), text) for name, text in _LINE.findall(reply)]
    return dict(reversed(lines)) | {"quotes": [text for name, text in lines if name == "quote"]}


_FORMS = {"json": last_object, "lines": _from_lines, "short": lambda reply: {"answer": reply}}
