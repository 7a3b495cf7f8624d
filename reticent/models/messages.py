"""The messages that a language model is given, its reply, and the protocol of its back ends."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NotRequired, Protocol, TypedDict

from reticent.runtime.errors import ModelError
from reticent.settings.chat import Chat, Format

SEND_LESS = "lower reading.tokens"
_END_OF_THOUGHTS = re.compile(r"</(?:think|thinking|thought)>|\[/THINK\]|<\|channel\|>final<\|message\|>")


class Message(TypedDict):
    """One message of a prompt."""

    role: Literal["system", "user"]
    content: str
    image: NotRequired[str]
    """A picture that goes with the text, as a `data:` address. Only a chat server takes one."""


Schema = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Reply:
    """What a language model wrote."""

    text: str


class PromptTooLong(ModelError):
    """The model could not read the whole prompt. A shorter one may succeed."""


class Backend(Protocol):
    """Where a language model runs: on a server, or in this process."""

    identity: str
    """A name that tells this model from others in the cache."""
    pinned: bool
    """Whether `identity` changes whenever the weights do."""
    format: Format
    """The form of reply that suits it, unless the settings choose one."""

    def generate(self, messages: Sequence[Message], schema: Schema | None, chat: Chat) -> Reply:
        """Return a whole reply to the whole prompt, or raise a `ModelError`. Either way, count the tokens."""


def without_thoughts(reply: str) -> str:
    """Remove a thinking model's notes, which some servers leave in front of its reply."""
    return _END_OF_THOUGHTS.split(reply)[-1].strip()
