"""Builds the addresses of page images on other servers, asking only what their IIIF level promises."""

import re
from urllib.parse import urlsplit

from reticent.records.documents import ImageService, Page, Shares

# The host goes into a header, so it may hold nothing but what hosts are made of.
_REMOTE = re.compile(r"(https?://[A-Za-z0-9.-]+(?::\d+)?)/")
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)$", re.IGNORECASE)


class RemoteImage:
    """A plain picture or a IIIF image service on the server `origin`."""

    def __init__(self, origin: str, address: str, service: ImageService | None) -> None:
        parts = urlsplit(address)
        # Where the delivery did not say, a bare address is taken for a service that promises nothing.
        guess = ImageService() if parts.query or _PICTURE.search(parts.path) else ImageService(3)
        self.origin, self._address, self.service = origin, address, service or guess
        self.base = address.removesuffix("/info.json").rstrip("/")
        self.can_cut = self.service.level > 0 and bool(self.service.width and self.service.height)
        # A IIIF image that cannot be scaled comes at its full size, which is too large for a list.
        self.has_thumbnail = self.can_cut or not self.address(0).endswith("/0/default.jpg")

    def address(self, widest: int, shares: Shares | None = None) -> str:
        """Return the address of a part of the image, scaled to at most `widest` pixels.

        If the server cannot cut images, the address is that of the whole image.
        """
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


def remote_image(page: Page) -> RemoteImage | None:
    """Return a page's image if it is on another server, and None if it is a local file."""
    found = _REMOTE.match(page.image or "")
    return found and RemoteImage(found[1], found.string, page.service)
