"""A language model, on a server or in this process, behind one cache."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from reticent.models import cache, usage
from reticent.models.messages import Backend, Message, Reply, Schema
from reticent.runtime.hashing import key
from reticent.settings import Settings
from reticent.settings.chat import Chat, Format

_CACHE = "replies"
_reusing = ContextVar("reusing", default=False)


@contextmanager
def reusing_replies() -> Iterator[None]:
    """Cache a server's replies within this block.

    Evaluating and marking use it, as they ask the same thing twice. Elsewhere each question goes to the
    server, because the weights behind a model's name can change.
    """
    token = _reusing.set(True)
    try:
        yield
    finally:
        _reusing.reset(token)


class LanguageModel:
    """A back end with its settings. Its replies are cached where that is safe."""

    def __init__(self, backend: Backend, chat: Chat) -> None:
        self._backend = backend
        self._chat = chat
        self.format: Format = backend.format if chat.format == "auto" else chat.format

    def complete(
        self,
        messages: Sequence[Message],
        schema: Schema | None = None,
        *,
        check: Callable[[str], object] = str,
    ) -> Reply:
        """Return the model's reply. If `check` raises for it, it is not cached."""
        chat = self._chat
        cached = chat.cache and (self._backend.pinned or _reusing.get())
        sampling = chat.temperature, chat.seed, chat.max_tokens, chat.context_tokens, chat.reasoning_effort
        name = key(self._backend.identity, json.dumps([messages, schema, sampling, chat.omit]))
        if cached and (known := cache.get_many(_CACHE, [name])):
            usage.count(cached_calls=1)
            return Reply(json.loads(known[name])["text"])
        reply = self._backend.generate(messages, schema, chat)
        check(reply.text)
        if cached:
            cache.put_many(_CACHE, {name: json.dumps({"text": reply.text}).encode()})
        return reply


def load_language_model(settings: Settings) -> LanguageModel:
    """Return the language model that the settings name."""
    chat = settings.chat
    if settings.chat_is_local:
        from reticent.models.local import local_model

        return LanguageModel(local_model(chat.local_model, chat.precision), chat)

    from reticent.models.chat import ChatServer

    return LanguageModel(ChatServer(chat), chat)
