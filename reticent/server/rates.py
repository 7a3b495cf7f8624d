"""How often one client may call."""

import math
import time
from collections import OrderedDict
from collections.abc import Callable
from ipaddress import IPv6Address, ip_address, ip_network

from starlette.requests import Request

from reticent.server.problems import Problem

_MAX_CLIENTS = 50_000


class Rate:
    """A token bucket for each client, which holds one minute's calls. It is for the event loop alone."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute = per_minute
        self._clock = clock
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def spend(self, client: str) -> None:
        """Count one call, or raise a `Problem` that says how long to wait."""
        now, per_second = self._clock(), self._per_minute / 60
        left, then = self._buckets.pop(client, (self._per_minute, now))
        left = min(self._per_minute, left + (now - then) * per_second)
        self._buckets[client] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > _MAX_CLIENTS:
            self._buckets.popitem(last=False)
        if left < 1:
            wait = math.ceil((1 - left) / per_second)
            raise Problem(429, "too_often", retry_after=wait, limit=self._per_minute)


def client_of(request: Request) -> str:
    """Return the client's address, or in IPv6 its /64 network, since one household holds all of that."""
    host = request.client.host if request.client else ""
    try:
        address = ip_address(host)
    except ValueError:
        return host
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return host
