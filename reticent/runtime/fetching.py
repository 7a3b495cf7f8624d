"""Downloads files at a polite rate, within a limit of size, and only from the hosts that are allowed."""

import time
from collections.abc import Collection
from importlib.metadata import version

import httpx

from reticent.runtime.errors import InputError
from reticent.runtime.retries import BUSY, Transient, retried

_TRIES, _REDIRECTS = 4, 5
_LONGEST_WAIT = 300
_SLOWEST = 10
"""A reply may take this many time-outs in all, so that one that trickles ends too."""


class Fetcher:
    """Sends one request at a time, `pause` seconds apart.

    Each of `hosts` is a name, or a name and a port. `remedy` ends the error for any other host.
    """

    def __init__(self, hosts: Collection[str], remedy: str, *, pause: float = 0, timeout: float = 30) -> None:
        self._hosts, self._remedy = {host.lower() for host in hosts}, remedy
        self._pause, self._timeout, self._next = pause, timeout, 0.0
        self._client = httpx.Client(
            timeout=timeout, headers={"User-Agent": f"Reticent/{version('reticent')}"}
        )

    def close(self) -> None:
        self._client.close()

    def get(self, address: str, limit: int) -> bytes:
        """Download an address of at most `limit` bytes. Any failure is an `InputError`."""
        try:
            return retried(lambda: self._followed(address, limit), _TRIES - 1, self._pause, _LONGEST_WAIT)
        except Transient as failure:
            if (wait := failure.wait or 0) > _LONGEST_WAIT:
                said = f"and asks for a wait of {wait:,.0f} s. Try again then."
            else:
                said = f"in {_TRIES} tries. Try again later: what has arrived is kept."
            raise InputError(f"{address} {failure}, {said}") from None

    def _followed(self, address: str, limit: int) -> bytes:
        """Fetch an address once, following its redirects only to hosts that are allowed."""
        url = address
        for _ in range(_REDIRECTS + 1):
            self._check(url)
            time.sleep(max(self._next - time.monotonic(), 0))
            try:
                with self._client.stream("GET", url) as reply:
                    if not reply.next_request:
                        return self._body(reply, address, limit)
                    url = str(reply.next_request.url)
            except httpx.TimeoutException:
                raise Transient(f"sent nothing for {self._timeout:g} s") from None
            except httpx.HTTPError as error:
                raise Transient(f"could not be fetched whole ({error})") from None
            finally:
                self._next = time.monotonic() + self._pause
        raise InputError(f"{address} redirects more than {_REDIRECTS} times. Give its final address.")

    def _check(self, address: str) -> None:
        host = host_of(address)
        if self._hosts.isdisjoint({host, host.rpartition(":")[0]}):
            raise InputError(f"{address} is on {host}, which is not allowed. {self._remedy}")

    def _body(self, reply: httpx.Response, address: str, limit: int) -> bytes:
        if reply.status_code in BUSY:
            raise Transient(f"answered {reply.status_code}", reply.headers)
        if reply.status_code != 200:
            raise InputError(f"{address} answered {reply.status_code}. Check the address, and its access.")
        content, deadline = bytearray(), time.monotonic() + _SLOWEST * self._timeout
        for chunk in reply.iter_bytes():
            content += chunk
            if len(content) > limit:
                raise InputError(f"{address} is larger than the limit of {limit:,} bytes. Check the address.")
            if time.monotonic() > deadline:
                raise Transient("is sent too slowly")
        return bytes(content)


def host_of(address: str) -> str:
    """Return an address's host, with its port unless that is the usual one."""
    try:
        url = httpx.URL(address)
        if url.scheme in ("http", "https") and url.host:
            return url.host + (f":{url.port}" if url.port else "")
    except httpx.InvalidURL:
        pass
    raise InputError(f'"{address[:200]}" is no web address. It must begin with http:// or https://.')
