"""Settings for language models. `docs/settings.md` describes each."""

import re
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, model_validator

from reticent.settings.section import Section

Format = Literal["json", "lines", "short"]


class Chat(Section):
    """The language model, and how it is called."""

    url: str | None = None
    model: str | None = None
    key_variable: str = "RETICENT_CHAT_KEY"
    format: Literal["auto", Format] = "auto"
    gloss: bool = False
    believed: bool | None = None
    temperature: float | None = Field(None, ge=0, le=2)
    seed: int | None = Field(None, ge=0, lt=2**31)
    max_tokens: int | None = Field(None, ge=1)
    reasoning_effort: str | None = Field(None, pattern="^[a-z]+$")
    omit: tuple[Literal["temperature", "seed", "max_tokens", "strict"], ...] = ()
    context_tokens: int | None = Field(None, ge=16)
    precision: Literal["auto", "fp32", "bf16"] = "auto"
    timeout: float = Field(300, gt=0)
    retries: int = Field(4, ge=0, le=20)
    concurrency: int = Field(4, ge=1, le=256)
    cache: bool = True

    @property
    def local_model(self) -> str:
        """The name of the model to run in this process, if no server is named."""
        return self.model or "google/flan-t5-base"

    @property
    def identity(self) -> dict[str, Any]:
        """The settings that can change a reply."""
        return self.model_dump(exclude={"key_variable", "timeout", "retries", "concurrency", "cache"})

    # Checked here and not on the fields, whose errors would repeat a value that may hold a key.
    @model_validator(mode="after")
    def _holds_no_key(self) -> Self:
        if not re.fullmatch("[A-Z_][A-Z0-9_]*", self.key_variable):
            raise ValueError("key_variable must be the name of an environment variable, not the key itself")
        if self.url is not None:
            parts = urlsplit(self.url)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
                raise ValueError("url must be an address such as http://127.0.0.1:8080/v1")
            if "@" in parts.netloc or not re.fullmatch("(api-version=[a-z0-9-]{1,24})?", parts.query):
                raise ValueError(
                    "url must hold no password, and no query but Azure's api-version; "
                    f"put the key in ${self.key_variable}"
                )
        return self
