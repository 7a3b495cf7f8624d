"""A client for any OpenAI-compatible server. It sends no parameter that the operator did not set."""

import json
import logging
import os
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import openai
from pydantic import ValidationError

from reticent.models import usage
from reticent.models.completions import BAD_REQUEST, Completion, failure, rejected_part
from reticent.models.messages import SEND_LESS, Message, PromptTooLong, Reply, Schema
from reticent.models.truncation import OLLAMA_CONTEXT, fewest_tokens, was_cut
from reticent.runtime.errors import ModelError, UsageError
from reticent.runtime.retries import BUSY, Transient, retried
from reticent.settings.chat import Chat, Format

_TIMED_OUT = 408, 504
_QUICK_SECONDS = 10
_log = logging.getLogger(__name__)
_rejected_by: dict[str, frozenset[str]] = {}
"""The parts of a request that each model has refused."""


class ChatServer:
    """A language model behind a chat-completions address. It implements `Backend`."""

    format: Format = "json"
    pinned = False

    def __init__(self, chat: Chat) -> None:
        if not chat.url or not chat.model:
            raise UsageError(
                "A chat model needs an address and a name, such as --url http://127.0.0.1:11434/v1 "
                "--model llama3.1, or chat.url and chat.model in the settings. No server is assumed."
            )
        self._key = os.environ.get(chat.key_variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise UsageError(f"${chat.key_variable} holds characters that no key has. Set it again.")
        parts = urlsplit(chat.url)
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._base = f"{parts.scheme}://{parts.netloc}{path}"
        self.identity = f"{self._base} {chat.model}"
        # Only Azure's dated interface has a query, and it takes the key in a header of its own.
        azure = {"api-key": self._key} if parts.query and self._key else {}
        # Without a key of ours the client would send $OPENAI_API_KEY, its own retries would repeat a
        # time-out, and a redirect would take the evidence to an address that the user never set.
        self._client = openai.OpenAI(
            base_url=self._base,
            api_key=self._key or "none",
            timeout=chat.timeout,
            max_retries=0,
            default_headers=_own_headers(self._key or "none") | azure,
            default_query=dict(parse_qsl(parts.query)),
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def generate(self, messages: Sequence[Message], schema: Schema | None, chat: Chat) -> Reply:
        """Ask the server for a reply. Raise `PromptTooLong` if it could not read the whole prompt."""
        prompt = "\n".join(message["content"] for message in messages)
        if chat.context_tokens and (fewest := fewest_tokens(prompt)) >= chat.context_tokens:
            raise PromptTooLong(
                f"A prompt of at least {fewest:,} tokens does not fit a context of {chat.context_tokens:,}. "
                f"Raise chat.context_tokens if the model takes more, or {SEND_LESS}."
            )
        completion = self._complete(messages, schema, chat)
        read, written = completion.tokens
        usage.count(calls=1, prompt=read, completion=written)
        ollama = completion.system_fingerprint == "fp_ollama"
        if was_cut(prompt, read, self._ollama_context(chat) if ollama else chat.context_tokens):
            raise PromptTooLong(
                f"{chat.url} read only {read:,} tokens of a prompt of {len(prompt):,} characters. Give the "
                f"model a larger context (start Ollama with OLLAMA_CONTEXT_LENGTH=16384), or {SEND_LESS}."
            )
        return Reply(completion.text(chat, structured=bool(schema)))

    def _complete(self, messages: Sequence[Message], schema: Schema | None, chat: Chat) -> Completion:
        """Send the request, and again without any dispensable part that the server's error names."""
        rejected = _rejected_by.get(self.identity, frozenset())
        while True:
            request, sent = _request(messages, schema, chat, rejected)
            status, body = self._post(request, chat)
            if status == 200:
                break
            if status not in BAD_REQUEST or not (part := rejected_part(body, sent)):
                raise failure(chat, status, body.replace(self._key, "[key]") if self._key else body)
            rejected |= {part}
        known = _rejected_by.get(self.identity, frozenset())
        if new := sorted(rejected - known):
            _rejected_by[self.identity] = known | rejected
            _log.warning(
                "%s refused a part of the request, so Reticent asks without it: %s.", chat.url, ", ".join(new)
            )
        try:
            return Completion.model_validate_json(body)
        except ValidationError:
            raise ModelError(
                f"{chat.url} did not send a chat completion. Check the address, which usually ends in /v1."
            ) from None

    def _post(self, request: Mapping[str, Any], chat: Chat) -> tuple[int, str]:
        """Return the status and body of the reply. A busy server is tried again, and a slow one is not."""

        # The causes are not chained: a server may echo the key, and a traceback would print it.
        def send() -> tuple[int, str]:
            try:
                return 200, self._client.chat.completions.with_raw_response.create(**request).text
            except openai.APIStatusError as error:
                if error.status_code in BUSY and error.status_code not in _TIMED_OUT:
                    raise Transient(error.response.text, error.response.headers, error.status_code) from None
                return error.status_code, error.response.text
            except openai.APITimeoutError:
                raise ModelError(
                    f"{chat.url} did not reply in {chat.timeout:g} s. Raise chat.timeout, "
                    "or lower chat.concurrency or chat.reasoning_effort."
                ) from None
            except openai.APIConnectionError:
                raise Transient("no connection") from None

        try:
            return retried(send, chat.retries)
        except Transient as busy:
            if busy.status:
                return busy.status, str(busy)
        raise ModelError(f"{chat.url} cannot be reached. Start the server, or correct the address.")

    def _ollama_context(self, chat: Chat) -> int:
        """Ask Ollama, by its own interface, what context it loaded the model with."""
        names = {f"{chat.model}{tag}".lower() for tag in ("", ":latest")}
        with suppress(openai.OpenAIError, ValueError, LookupError, TypeError, AttributeError):
            address = f"{self._base.removesuffix('/v1')}/api/ps"
            listing = self._client.get(address, cast_to=bytes, options={"timeout": _QUICK_SECONDS})
            for loaded in json.loads(listing)["models"]:
                if loaded["name"].lower() in names:
                    return int(loaded["context_length"])
        return chat.context_tokens or OLLAMA_CONTEXT


def _request(
    messages: Sequence[Message], schema: Schema | None, chat: Chat, rejected: Collection[str]
) -> tuple[dict[str, Any], set[str]]:
    """Build the body of a request. Return it with the names of its parts that a model could do without."""
    left_out = {*chat.omit, *rejected}
    given = chat.model_dump(
        include={"temperature", "seed", "max_tokens", "reasoning_effort"}, exclude_none=True
    )
    options = {name: value for name, value in given.items() if name not in left_out}
    sent = set(options)
    if chat.max_tokens and "max_tokens" in rejected:
        options["max_completion_tokens"] = chat.max_tokens
    if schema and "response_format" not in left_out:
        strict = {} if "strict" in left_out else {"strict": True}
        described = {"name": "reply", "schema": schema, **strict}
        options["response_format"] = {"type": "json_schema", "json_schema": described}
        sent |= {"response_format", *strict}
    if "system" in left_out and len(messages) > 1:
        messages = [Message(role="user", content="\n\n".join(one["content"] for one in messages))]
    sent |= {one["role"] for one in messages} & {"system"}
    return {"model": chat.model, "messages": list(map(_with_image, messages))} | options, sent


def _with_image(message: Message) -> Mapping[str, Any]:
    """Put a message in the form that servers take. With a picture, its content is a list of parts."""
    if "image" not in message:
        return message
    picture = {"type": "image_url", "image_url": {"url": message["image"]}}
    return {"role": message["role"], "content": [{"type": "text", "text": message["content"]}, picture]}


def _own_headers(key: str) -> dict[str, Any]:
    """Return headers that stop the client from sending an OpenAI account's details to another server."""
    custom = (line.partition(":")[0].strip() for line in os.getenv("OPENAI_CUSTOM_HEADERS", "").splitlines())
    names = ["OpenAI-Organization", "OpenAI-Project", *custom]
    omitted = {name: openai.Omit() for name in names if name and name.lower() != "authorization"}
    return omitted | {"Authorization": f"Bearer {key}"}
