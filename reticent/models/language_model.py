"""A language model, on a server or in this process, behind one cache and one count of tokens."""

import json
import threading
from collections import Counter
from collections.abc import Callable, Sequence

from reticent.core.hashing import key
from reticent.core.settings import Settings
from reticent.core.settings.chat import Chat, Format
from reticent.models import cache
from reticent.models.replies import Backend, Message, Reply, Schema

_CACHE = "replies"
_used = Counter(calls=0, cached_calls=0, prompt=0, completion=0)
_counting = threading.Lock()


class LanguageModel:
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
        """A reply for which `check` raises is not cached, so that the next call tries again."""
        chat = self._chat
        request = messages, schema, chat.temperature, chat.seed, chat.max_tokens, chat.context_tokens
        name = key(self._backend.identity, json.dumps(request))
        if chat.cache and (known := cache.get_many(_CACHE, [name])):
            _count(cached_calls=1)
            return Reply(json.loads(known[name])["text"])
        reply = self._backend.generate(messages, schema, chat)
        _count(calls=1, prompt=reply.prompt_tokens, completion=reply.completion_tokens)
        check(reply.text)
        if chat.cache:
            cache.put_many(_CACHE, {name: json.dumps({"text": reply.text}).encode()})
        return reply


def load_language_model(settings: Settings) -> LanguageModel:
    chat = settings.chat
    if settings.chat_is_local:
        from reticent.models.local import local_model

        return LanguageModel(local_model(chat.local_model, chat.precision), chat)

    from reticent.models.chat import ChatServer

    return LanguageModel(ChatServer(chat), chat)


def tokens_used() -> dict[str, int]:
    """The calls that this process has completed, and the tokens of those that the cache did not answer."""
    with _counting:
        return dict(_used)


def _count(**amounts: int) -> None:
    with _counting:
        _used.update(amounts)
