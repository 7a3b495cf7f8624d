"""Closes a connection that never finishes its headers, which uvicorn would keep for ever."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

SECONDS_FOR_HEADERS = 15


class ImpatientProtocol(H11Protocol):
    """HTTP/1.1 that gives each request a deadline for its headers."""

    _deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._watch()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self._watch()

    def _watch(self) -> None:
        idle = self.cycle is None or self.cycle.response_complete
        if idle and not self._deadline:
            self._deadline = self.loop.call_later(SECONDS_FOR_HEADERS, self.transport.close)
        elif not idle and self._deadline:
            self._deadline.cancel()
            self._deadline = None
