"""Page images, read by Tesseract."""

import hashlib
import io
import os
import shutil
import subprocess
from collections.abc import Iterator
from functools import cache, partial

from lxml import etree
from PIL import Image, ImageOps, ImageSequence

from reticent.ingest.files import Claim, File, NoDocuments, ReadResult
from reticent.ingest.formats import hocr
from reticent.ingest.formats.registry import FileFormat
from reticent.ingest.pages.articles import Issue, issue_documents
from reticent.ingest.pages.orientation import read_upright
from reticent.ingest.pages.page_text import PageText
from reticent.ingest.pairing.page_files import copies
from reticent.ingest.pairing.references import image_location
from reticent.runtime.errors import InputError
from reticent.runtime.files import write_atomically
from reticent.runtime.folders import cache_folder

_SECONDS = 900
_LANGUAGES_AT_ONCE = 4
_REDUCED = 254
"""The TIFF tag whose lowest bit marks a smaller copy of another frame."""
_DAMAGED = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)


def _read(file: File) -> Iterator[ReadResult]:
    pages = _pages(file)
    if not any(page.words for page in pages):
        raise NoDocuments("an image in which Tesseract found no text")
    yield from map(Claim, copies(file, pages))
    yield from issue_documents(file, Issue(file.id), pages, alone=True)


def _pages(file: File) -> list[PageText]:
    pages: list[PageText] = []
    reporting = file.reporting("cannot be read as an image: {}. Save it again, or smaller.", *_DAMAGED)
    with file.open() as stream, reporting, Image.open(stream) as image:
        for frame in ImageSequence.Iterator(image) if image.format == "TIFF" else [image]:
            if not (pages and getattr(frame, "tag_v2", {}).get(_REDUCED, 0) & 1):
                pages.append(ocr(ImageOps.exif_transpose(frame), file))
                pages[-1].number = len(pages)
    pages[0].image, pages[0].image_name = image_location(file, [file.path]), file.name
    return pages


def ocr(image: Image.Image, file: File, *, column: bool = False) -> PageText:
    """Reads a page whichever way up it lies. A `column` is upright, and has no layout."""
    read = partial(_recognised, file=file, column=column)
    return read(image) if column else read_upright(image, read)


def _recognised(image: Image.Image, file: File, column: bool) -> PageText:
    """What Tesseract made of the same pixels before is taken from the cache."""
    program = shutil.which("tesseract")
    if not program:
        raise InputError(
            f"{file} has a page without text, and Tesseract is not installed to read it. Install it "
            "(`apt install tesseract-ocr` or `brew install tesseract`), and run this again."
        )
    version, installed = _installed(program)
    default = installed if len(installed) <= _LANGUAGES_AT_ONCE else ["eng"]
    languages = file.settings.ocr_languages or "+".join(default) or "eng"
    if absent := [language for language in languages.split("+") if language not in installed]:
        raise InputError(
            f'{file} needs Tesseract, which lacks the language "{absent[0]}". Install it '
            f"(`apt install tesseract-ocr-{absent[0]}`), or choose among {', '.join(installed)} "
            "with --ocr-languages."
        )
    picture, options = _png(image), [languages, *(["--psm", "6"] if column else [])]
    kept = (
        cache_folder()
        / "tesseract"
        / hashlib.sha256(" ".join([version, *options]).encode() + picture).hexdigest()
    )
    if not kept.exists():
        kept.parent.mkdir(exist_ok=True)
        command = [program, "stdin", "stdout", "-l", *options, "-c", "tessedit_create_hocr=1"]
        write_atomically(kept, _run(command, picture, file))
    page = hocr.pages_in(etree.fromstring(kept.read_bytes(), etree.HTMLParser(encoding="utf-8")))[0]
    page.image_name = None
    return page


def _png(image: Image.Image) -> bytes:
    resolution = image.info.get("dpi")
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda grey: grey / 256)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    encoded = io.BytesIO()
    image.convert("L").save(encoded, "PNG", compress_level=1, dpi=resolution)
    return encoded.getvalue()


def _run(command: list[str], picture: bytes, file: File) -> bytes:
    # Tesseract's threads wait for each other, and make it slower on a busy machine.
    environment = {"OMP_THREAD_LIMIT": "1", **os.environ}
    try:
        done = subprocess.run(command, input=picture, capture_output=True, timeout=_SECONDS, env=environment)
    except subprocess.TimeoutExpired as error:
        raise InputError(f"{file}: Tesseract took over {_SECONDS} s on one page. Scan it smaller.") from error
    if done.returncode or not done.stdout:
        said = " ".join(done.stderr.decode(errors="replace").split())[-200:]
        raise InputError(f"{file}: Tesseract failed ({said}). Check the image, and that Tesseract runs.")
    return done.stdout


@cache
def _installed(program: str) -> tuple[str, list[str]]:
    version, listed = (
        subprocess.run([program, flag], capture_output=True, text=True, errors="replace").stdout.splitlines()
        for flag in ("--version", "--list-langs")
    )
    return "".join(version[:1]), [name for name in listed[1:] if name not in ("osd", "equ", "snum")]


FORMAT = FileFormat(
    signature=rb"\x89PNG|\xff\xd8\xff|II[*+]\x00|MM\x00[*+]|GIF8[79]a|RIFF....WEBP|BM....\x00{4}"
    rb"|\x00\x00\x00\x0cjP  |\xffO\xffQ|P[456]\n(?:#[^\n]*\n)*\d+ \d+\n",
    suffixes=(".png", ".jpg", ".jpeg", ".jp2", ".tif", ".tiff"),
    suffix_match=None,
    other_suffixes=(".gif", ".bmp", ".webp", ".pbm", ".pgm", ".ppm"),
    read=_read,
    pages=_pages,
)
