"""Turns a language model's reply into a candidate. One in the wrong form is a failure, not a refusal."""

import regex
from pydantic import BaseModel, ConfigDict, ValidationError

from reticent.core.errors import ModelError
from reticent.core.settings.chat import Format
from reticent.generation.candidates import Candidate, Quote
from reticent.generation.readers.prompts import REFUSAL
from reticent.models.replies import without_thoughts
from reticent.text.views import fold

_LINE = regex.compile(r"^[\W\d]{0,8}(quote|answer|gloss)[* ]{0,3}:[* ]{0,3}(.*)$", regex.I | regex.M)
_ELLIPSIS = regex.compile(r"\[?(?:\.\.\.|…)\]?")
_MARKS = " \t\r\n\"'“”„«»"


class _Quote(BaseModel):
    text: str
    passage: int | None = None


class _Proposal(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    answer: str | None
    quotes: list[_Quote | str] | None = None
    gloss: str | None = None


def parse(reply: str, format: Format) -> Candidate | None:
    """None is an explicit refusal. A `short` reply gives a candidate without quotes."""
    reply = without_thoughts(reply)
    if fold(reply) == REFUSAL:
        return None
    proposal = _FORMS[format](reply) if reply else None
    if proposal is None:
        # The reply is not repeated: its words have not passed the gate.
        raise ModelError(
            f'The model did not reply in the form "{format}". Try another chat.format, or a larger model.'
        )
    if proposal.answer is None or fold(proposal.answer) == REFUSAL:
        return None
    quotes = tuple(
        Quote(part.strip(_MARKS), None if quote.passage is None else quote.passage - 1)
        for quote in (_Quote(text=one) if isinstance(one, str) else one for one in proposal.quotes or ())
        for part in _ELLIPSIS.split(quote.text)
        if fold(part)
    )
    return Candidate(proposal.answer.strip(_MARKS), quotes, gloss=proposal.gloss)


def _from_json(reply: str) -> _Proposal | None:
    try:
        return _Proposal.model_validate_json(reply[reply.find("{") : reply.rfind("}") + 1])
    except ValidationError:
        return None


def _from_lines(reply: str) -> _Proposal | None:
    lines = [(name.lower(), text) for name, text in _LINE.findall(reply)]
    first = dict(reversed(lines))
    quotes: list[_Quote | str] = [text for name, text in lines if name == "quote"]
    if "answer" not in first:
        return None
    return _Proposal(answer=first["answer"], quotes=quotes, gloss=first.get("gloss"))


_FORMS = {"json": _from_json, "lines": _from_lines, "short": lambda reply: _Proposal(answer=reply)}
