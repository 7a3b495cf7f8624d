"""Settings for the reading room. `docs/deployment.md` describes each."""

from ipaddress import ip_network
from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from reticent.core.settings.section import Section


class Server(Section):
    title: str | None = None
    language: Literal["en", "de", "fr"] = "en"
    examples: tuple[str, ...] = ()
    public_url: str | None = None
    proxies: tuple[str, ...] = ()
    question_log: str | None = None
    workers: int = Field(2, ge=1, le=256)
    queue: int = Field(32, ge=0)
    requests_per_minute: int = Field(600, ge=1)
    body_bytes: int = Field(262_144, ge=1024)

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
