"""What every language model is given, and gives back."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NotRequired, Protocol, TypedDict

from reticent.runtime.errors import ModelError
from reticent.settings.chat import Chat, Format

SEND_LESS = "lower reading.tokens"
_END_OF_THOUGHTS = re.compile(r"</(?:think|thinking|thought)>|\[/THINK\]|<\|channel\|>final<\|message\|>")


class Message(TypedDict):
    role: Literal["system", "user"]
    content: str
    image: NotRequired[str]
    """A picture that goes with the text, as a `data:` address. Only a chat server takes one."""


Schema = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Reply:
    text: str


class PromptTooLong(ModelError):
    """The model could not read the whole prompt. A shorter one may succeed."""


class Backend(Protocol):
    identity: str
    """Tells this model from others in the cache."""
    pinned: bool
    """Whether `identity` changes whenever the weights do."""
    format: Format
    """The form of reply that suits it, unless the settings choose one."""

    def generate(self, messages: Sequence[Message], schema: Schema | None, chat: Chat) -> Reply:
        """A whole reply to the whole prompt, or a `ModelError`. Either way, it counts the tokens used."""


def without_thoughts(reply: str) -> str:
    """The reply without the notes of a thinking model, which some servers leave in front of it."""
    return _END_OF_THOUGHTS.split(reply)[-1].strip()
