"""Settings for the reading room. `docs/settings.md` describes each."""

import re
from ipaddress import ip_network
from typing import Literal, TypeVar
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from reticent.settings.section import Section

Language = Literal["en", "de", "fr"]
T = TypeVar("T")


class Server(Section):
    """How the reading room looks, whom it serves, and how much work it takes on."""

    title: str | dict[Language, str] | None = None
    language: Language = "en"
    examples: tuple[str, ...] | dict[Language, tuple[str, ...]] = ()
    api_origins: tuple[str, ...] = ()
    frame_origins: tuple[str, ...] = ()
    public_url: str | None = None
    proxies: tuple[str, ...] = ()
    question_log: str | None = None
    metrics: bool = False
    workers: int = Field(2, ge=1, le=256)
    queue: int = Field(32, ge=0)
    search_queue: int = Field(512, ge=0)
    requests_per_minute: int = Field(600, ge=1)
    body_bytes: int = Field(262_144, ge=1024)

    def in_language(self, setting: T | dict[Language, T] | None, language: str) -> T | None:
        """Return a setting's form for that language, or else for the default language, or else its first."""
        if not isinstance(setting, dict):
            return setting
        forms: dict[str, T] = {**setting}  # type: ignore[dict-item]
        return forms.get(language) or forms.get(self.language) or next(iter(forms.values()), None)

    @field_validator("api_origins", "frame_origins")
    @classmethod
    def _origins(cls, origins: tuple[str, ...]) -> tuple[str, ...]:
        if not all(re.fullmatch(r"\*|https?://[A-Za-z0-9.-]+(:\d+)?/?", origin) for origin in origins):
            raise ValueError('give origins without a path, such as "https://example.org", or "*" for any')
        return tuple(origin.rstrip("/").lower() for origin in origins)

    @field_validator("public_url")
    @classmethod
    def _an_address(cls, address: str | None) -> str | None:
        if address is None:
            return None
        parts = urlsplit(address)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
            raise ValueError('give the address that readers see, such as "https://example.org/reading-room"')
        return address.rstrip("/")

    @field_validator("proxies")
    @classmethod
    def _networks(cls, proxies: tuple[str, ...]) -> tuple[str, ...]:
        for proxy in proxies:
            ip_network(proxy)
        return proxies
