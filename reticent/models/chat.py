"""A client for any OpenAI-compatible server."""

import logging
import os
import re
from collections.abc import Sequence
from typing import Any

import openai
from pydantic import BaseModel, Field, ValidationError

from reticent.core.errors import ModelError, UsageError
from reticent.core.settings.chat import Chat, Format
from reticent.models.replies import Message, Reply, Schema, cut_off, overflow

# The server's tokeniser is unknown. These bracket real ones: OCR text is near the first.
_FEWEST_BYTES_PER_TOKEN = 3
_MOST_CHARACTERS_PER_TOKEN = 7
_SMALLEST_CONTEXT, _NEARLY = 512, 16
_UNSUPPORTED = re.compile(r"(?i)unsupported|not support|unknown|unrecognized|not permitted|extra|not allowed")
_PADDING = "\n" + "0 1 " * 32
_log = logging.getLogger(__name__)
_rejected_by: dict[str, set[str]] = {}
"""The parameters that each model has refused."""
_REMEDIES = {
    400: 'For a prompt too long, lower reading.passages; for a schema refused, set chat.format = "lines".',
    401: "Put a valid key in ${key}.",
    403: "Put a valid key in ${key}.",
    404: "Check chat.model, and that chat.url ends as the server expects, usually in /v1.",
    429: "Try again later, or raise chat.retries.",
    503: "Wait until it has loaded its model, or raise chat.retries.",
}


class _Usage(BaseModel):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    """The client checks nothing of what a server sends."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def _own_headers(key: str) -> dict[str, Any]:
    """The client would add an OpenAI account's headers from the environment, for whichever server."""
    custom = (line.partition(":")[0].strip() for line in os.getenv("OPENAI_CUSTOM_HEADERS", "").splitlines())
    names = ["OpenAI-Organization", "OpenAI-Project", *custom]
    omitted = {name: openai.Omit() for name in names if name and name.lower() != "authorization"}
    return omitted | {"Authorization": f"Bearer {key}"}


class ChatServer:
    format: Format = "json"

    def __init__(self, chat: Chat) -> None:
        if not chat.url or not chat.model:
            raise UsageError(
                "A chat model needs chat.url and chat.model in the settings, such as "
                'url = "http://127.0.0.1:11434/v1" and model = "llama3.1". No server is assumed.'
            )
        self.identity = f"{chat.url.rstrip('/')} {chat.model}"
        self._rejected = _rejected_by.setdefault(self.identity, set())
        self._key = os.environ.get(chat.key_variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise UsageError(f"${chat.key_variable} holds characters that no key has. Set it again.")
        # The client backs off on 429 and 5xx. Without a key of ours it would send $OPENAI_API_KEY,
        # and a redirect would take the evidence to an address that the user never set.
        self._client = openai.OpenAI(
            base_url=chat.url,
            api_key=self._key or "none",
            timeout=chat.timeout,
            max_retries=chat.retries,
            default_headers=_own_headers(self._key or "none"),
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def generate(self, messages: Sequence[Message], schema: Schema | None, chat: Chat) -> Reply:
        prompt = "".join(message["content"] for message in messages)
        estimate = len(prompt.encode()) // _FEWEST_BYTES_PER_TOKEN
        if estimate + chat.max_tokens > chat.context_tokens:
            raise overflow(estimate, chat, chat.context_tokens)
        completion = self._request(messages, schema, chat)
        choice, usage = completion.choices[0], completion.usage or _Usage()
        # Ollama cuts a long prompt without a word. Only its count of tokens gives that away.
        if usage.prompt_tokens + usage.completion_tokens >= chat.context_tokens:
            raise overflow(usage.prompt_tokens, chat, chat.context_tokens)
        if _SMALLEST_CONTEXT <= usage.prompt_tokens < len(
            prompt
        ) / _MOST_CHARACTERS_PER_TOKEN or self._was_halved(messages, usage.prompt_tokens, chat):
            raise ModelError(
                f"{chat.url} read only {usage.prompt_tokens:,} tokens of a prompt of {len(prompt):,} "
                "characters. Give the server a larger context, or lower reading.passages."
            )
        if choice.finish_reason == "length":
            raise cut_off(chat)
        if choice.finish_reason == "content_filter" or not choice.message.content:
            raise ModelError(
                f"{chat.url} sent an empty or filtered reply. Check its log, or use another model."
            )
        return Reply(choice.message.content, usage.prompt_tokens, usage.completion_tokens)

    def _was_halved(self, messages: Sequence[Message], read: int, chat: Chat) -> bool:
        """Ollama cuts to half its context. A count near that is chance, if a longer prompt counts more."""
        halves = {chat.context_tokens // 2, *(1 << power for power in range(10, 18))}
        if not any(abs(read - half) <= _NEARLY for half in halves):
            return False
        longer = [*messages[:-1], Message(role="user", content=messages[-1]["content"] + _PADDING)]
        usage = self._request(longer, None, chat.model_copy(update={"max_tokens": 16})).usage
        return usage is not None and usage.prompt_tokens <= read + _NEARLY

    def _request(self, messages: Sequence[Message], schema: Schema | None, chat: Chat) -> _Completion:
        left_out = {*chat.omit, *self._rejected}
        optional = {"temperature": chat.temperature, "seed": chat.seed, "max_tokens": chat.max_tokens}
        request: dict[str, Any] = {"model": chat.model, "messages": messages}
        request |= {name: value for name, value in optional.items() if name not in left_out}
        if "max_tokens" in self._rejected:
            request["max_completion_tokens"] = chat.max_tokens
        if schema:
            described = {"name": "reply", "schema": schema} | (
                {} if "strict" in left_out else {"strict": True}
            )
            request["response_format"] = {"type": "json_schema", "json_schema": described}
        # The causes are not chained: a server may echo the key, and a traceback would print it.
        try:
            response = self._client.chat.completions.with_raw_response.create(**request)
            return _Completion.model_validate_json(response.content)
        except openai.APIStatusError as error:
            said = error.response.text if error.status_code in (400, 422) else ""
            named = {name for name in (*optional, "strict") if re.search(rf"\b{name}\b", said)} - left_out
            if named and _UNSUPPORTED.search(said):
                _log.warning("%s does not take %s, so it is left out.", chat.url, " or ".join(sorted(named)))
                self._rejected |= named
                return self._request(messages, schema, chat)
            remedy = _REMEDIES.get(error.status_code, "Check chat.url and the server's log.")
            raise ModelError(
                f"{chat.url} answered {error.status_code}: {self._excerpt(error.response.text)} "
                + remedy.format(key=chat.key_variable)
            ) from None
        except openai.APITimeoutError:
            raise ModelError(f"{chat.url} did not reply in {chat.timeout:g} s. Raise chat.timeout.") from None
        except openai.APIConnectionError:
            raise ModelError(
                f"{chat.url} cannot be reached. Start the server, or correct chat.url."
            ) from None
        except ValidationError:
            raise ModelError(f"{chat.url} did not send a chat completion. Check chat.url.") from None

    def _excerpt(self, text: str) -> str:
        hidden = text.replace(self._key, "[key]") if self._key else text
        return " ".join(hidden[:300].split())
