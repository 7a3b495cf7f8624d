"""Reads a chat completion as servers send it, and explains their errors."""

import re
from collections.abc import Collection

from pydantic import BaseModel, Field

from reticent.models.messages import SEND_LESS, PromptTooLong
from reticent.runtime.errors import ModelError
from reticent.settings.chat import Chat

BAD_REQUEST = 400, 413, 422

_TOO_LONG = re.compile(
    r"(?i)context[ _](length|size|window)|maximum model length|prompt is too long|input token count"
)
_FILTERED = re.compile(r"(?i)content[ _](filter|management policy)")
_FILTER_REMEDY = "Its content filter stopped this question or its passages. Relax it, or use another model."
_BAD_KEY = re.compile(r"(?i)api[ _-]key")
# The parts of a request that a model can do without, and how a server's error names them.
_DISPENSABLE = {
    "temperature": r"\btemperature\b",
    "seed": r"\bseed\b",
    "max_tokens": r"\bmax_tokens\b",
    "reasoning_effort": r"reasoning.effort|support thinking",
    "strict": r"\bstrict\b",
    "response_format": r"response_format|schema|grammar",
    "system": r"system (role|message)|support 'system'|developer instruction|user and assistant roles",
}
_REMEDIES = {
    404: "Check the model's name, and that the address ends as the server expects, usually in /v1.",
    429: "Try again later, lower chat.concurrency, or check the account's quota.",
    503: "Wait until it has loaded its model, or raise chat.retries.",
}


class _Usage(BaseModel):
    """The counts of tokens that a server reports."""

    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None


class _Part(BaseModel):
    """One part of a message whose content is a list."""

    type: str
    text: str = ""


class _Message(BaseModel):
    """The model's message. Servers put its thoughts in either of two fields."""

    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning_content: object = None
    reasoning: object = None


class _Choice(BaseModel):
    """One reply, with the reason why it ended."""

    message: _Message = _Message()
    finish_reason: str | None = None


class Completion(BaseModel):
    """The fields of a chat completion that Reticent reads. The client library checks none of them."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None
    system_fingerprint: str | None = None

    @property
    def tokens(self) -> tuple[int, int]:
        """The numbers of tokens read and written. Google counts a model's thoughts only in the total."""
        usage = self.usage or _Usage()
        read = usage.prompt_tokens or 0
        return read, max(usage.completion_tokens or 0, (usage.total_tokens or 0) - read)

    def text(self, chat: Chat, *, structured: bool) -> str:
        """Return the whole reply, or raise a `ModelError`. `structured` says that a schema was asked for."""
        (choice, *_), written = self.choices, self.tokens[1]
        message, content = choice.message, choice.message.content or ""
        if choice.finish_reason == "length":
            remedy = (
                "Raise chat.max_tokens, or leave it out"
                if chat.max_tokens
                else "If the model thinks at length, give it a larger context or lower "
                "chat.reasoning_effort. If it is very small, it may have repeated itself: use a larger one"
            )
            raise ModelError(f"The model's reply was cut off after {written:,} tokens. {remedy}.")
        if choice.finish_reason == "content_filter" or message.refusal:
            raise ModelError(f"{chat.url} withheld its reply. {_FILTER_REMEDY}")
        if not isinstance(content, str):
            content = "".join(part.text for part in content if part.type == "text")
        thoughts = message.reasoning_content or message.reasoning
        # LM Studio applies a schema from the first token, and then takes the JSON for the model's thoughts.
        if not content.strip() and structured and isinstance(thoughts, str) and thoughts.rstrip()[-1:] == "}":
            return thoughts
        if not content.strip():
            raise ModelError(f"{chat.url} sent an empty reply. Check its log, or use another model.")
        return content


def rejected_part(said: str, sent: Collection[str]) -> str | None:
    """Return the part of a request that a server's error names, if the request can do without it."""
    if _TOO_LONG.search(said) or _FILTERED.search(said):
        return None
    named = (part for part, pattern in _DISPENSABLE.items() if re.search(pattern, said, re.IGNORECASE))
    return next((part for part in named if part in sent), None)


def failure(chat: Chat, status: int, said: str) -> ModelError:
    """Make the error for a status other than success, with the server's own words and a remedy."""
    opening = f"{chat.url} answered {status}: {' '.join(said[:300].split())}"
    if status == 413 or (status != 429 and _TOO_LONG.search(said)):
        return PromptTooLong(f"{opening} Give the model a larger context, or {SEND_LESS}.")
    if _FILTERED.search(said):
        return ModelError(f"{opening} {_FILTER_REMEDY}")
    if status in (401, 403) or (status in BAD_REQUEST and _BAD_KEY.search(said)):
        return ModelError(f"{opening} Put a valid key in ${chat.key_variable}.")
    remedy = _REMEDIES.get(status, "Check the address, the model's name and the server's log.")
    return ModelError(f"{opening} {remedy}")
