"""What every language model is given, and gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypedDict

from reticent.core.errors import ModelError
from reticent.core.settings.chat import Chat, Format


class Message(TypedDict):
    role: Literal["system", "user"]
    content: str


Schema = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Backend(Protocol):
    identity: str
    """Changes if the weights or their precision would."""
    format: Format
    """The form of reply that suits it, unless the settings choose one."""

    def generate(self, messages: Sequence[Message], schema: Schema | None, chat: Chat) -> Reply:
        """A whole reply to the whole prompt, or a `ModelError`."""


def without_thoughts(reply: str) -> str:
    """Some servers leave a reasoning model's notes in front of its reply."""
    return reply.rpartition("</think>")[2].strip()


def cut_off(chat: Chat) -> ModelError:
    return ModelError(f"The model's reply was cut off at {chat.max_tokens} tokens. Raise chat.max_tokens.")


def overflow(tokens: int, chat: Chat, limit: int) -> ModelError:
    return ModelError(
        f"A prompt of about {tokens:,} tokens and a reply of {chat.max_tokens:,} do not fit a context of "
        f"{limit:,}. Lower reading.passages, or raise chat.context_tokens if the model takes more."
    )
