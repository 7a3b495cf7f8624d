"""Addresses of page images on other servers. They ask only for what the server's IIIF level promises."""

import re
from typing import Any
from urllib.parse import urlsplit

from reticent.records.documents import ImageService, Page, Shares

# The host goes into a header, so it may hold nothing but what hosts are made of.
_REMOTE = re.compile(r"(https?://[A-Za-z0-9.-]+(?::\d+)?)/")
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)$", re.IGNORECASE)


def origin_of(image: str) -> str | None:
    """The server that holds an image, unless it is a local file."""
    remote = _REMOTE.match(image)
    return remote[1] if remote else None


class RemoteImage:
    def __init__(self, page: Page) -> None:
        self._address = page.image or ""
        parts = urlsplit(self._address)
        # Where the delivery did not say, a bare address is taken for a service that promises nothing.
        guess = ImageService() if parts.query or _PICTURE.search(parts.path) else ImageService(3)
        self.service = page.service or guess
        self.base = self._address.removesuffix("/info.json").rstrip("/")
        self.can_cut = self.service.level > 0 and bool(self.service.width and self.service.height)

    def address(self, widest: int, shares: Shares | None = None) -> str:
        """Of that part if it `can_cut`, and never of more pixels than there are."""
        version, _, width, height = self.service
        if not version:
            return self._address
        if not (self.can_cut and width and height):
            return f"{self.base}/full/{'max' if version == 3 else 'full'}/0/default.jpg"
        left, top, right, bottom = shares or (0, 0, 1, 1)
        x, y = int(left * width), int(top * height)
        across, down = max(round(right * width) - x, 1), max(round(bottom * height) - y, 1)
        region = f"{x},{y},{across},{down}" if shares else "full"
        return f"{self.base}/{region}/{min(across, widest)},/0/default.jpg"

    def tiles(self) -> dict[str, Any] | None:
        """What a viewer needs to ask for tiles, so that it need not be let to fetch `info.json`."""
        width, height = self.service.width, self.service.height
        return {"service": self.base, "width": width, "height": height} if self.can_cut else None
