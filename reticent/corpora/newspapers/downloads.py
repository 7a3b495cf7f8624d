"""Fetches the benchmark's source files, each at a pinned commit and with a known hash."""

import hashlib
from contextlib import closing
from pathlib import Path

from reticent.runtime.errors import InputError
from reticent.runtime.fetching import Fetcher, host_of
from reticent.runtime.files import write_atomically
from reticent.runtime.folders import cache_folder
from reticent.runtime.progress import progress

FOLDER = Path(__file__).parent
_HOST = "https://raw.githubusercontent.com"
_REPOSITORIES = {
    "hipe-ocrepair-llm": "tmdeptrai/hipe-ocrepair-llm/6353d4893149d74dc0f560bd2a77c7bf965db59e",
    "llms_post-ocr_correction": "Shef-AIRE/llms_post-ocr_correction/86baadbd20eb0abe4b7ac9ae3252d67f20a84e53",
}
_LARGEST = 8_000_000


def source_files(copy: str | Path | None) -> dict[str, bytes]:
    """Return each source file's content, by its path.

    `copy` is a folder or a web address that holds each repository under its name. Without it, they come from
    GitHub.
    """
    lines = (FOLDER / "SHA256SUMS").read_text("utf-8").splitlines()
    hashes = {path: digest for digest, path in map(str.split, lines)}
    if copy is None or str(copy).startswith(("http://", "https://")):
        return _downloaded(hashes, str(copy).rstrip("/") if copy else None)
    if missing := next((path for path in hashes if not Path(copy, path).is_file()), None):
        raise InputError(
            f"{Path(copy, missing)} does not exist. Name the folder that holds {' and '.join(_REPOSITORIES)}."
        )
    return {path: _checked(Path(copy, path).read_bytes(), hashes[path], Path(copy, path)) for path in hashes}


def _downloaded(hashes: dict[str, str], mirror: str | None) -> dict[str, bytes]:
    """Download the files that the cache lacks, and return all of them."""
    files, kept = {}, cache_folder() / "sources"
    kept.mkdir(exist_ok=True)
    fetcher = Fetcher([host_of(mirror or _HOST)], "Download the files, and give them with --from.", pause=0.1)
    with closing(fetcher), progress("Downloading", len(hashes)) as advance:
        for path, digest in hashes.items():
            name, _, rest = path.partition("/")
            address = f"{mirror}/{path}" if mirror else f"{_HOST}/{_REPOSITORIES[name]}/{rest}"
            if not (kept / digest).is_file() or _sha256((kept / digest).read_bytes()) != digest:
                write_atomically(kept / digest, _checked(fetcher.get(address, _LARGEST), digest, address))
            files[path] = (kept / digest).read_bytes()
            advance(1)
    return files


def _checked(content: bytes, digest: str, origin: object) -> bytes:
    if (found := _sha256(content)) != digest:
        raise InputError(
            f"{origin} is cut short or changed: its SHA-256 begins {found[:12]}, and should begin "
            f"{digest[:12]}. Nothing was built. Fetch it again."
        )
    return content


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
