"""Page images, read by Tesseract."""

import hashlib
import io
import os
import shutil
import subprocess
from functools import cache

from lxml import etree
from PIL import Image, ImageOps, ImageSequence

from reticent.core.errors import InputError
from reticent.core.files import write_atomically
from reticent.core.folders import cache_folder
from reticent.ingest.files import File
from reticent.ingest.formats import hocr
from reticent.ingest.references import address
from reticent.ingest.sheets import Sheet

_SECONDS = 900
_LANGUAGES_AT_ONCE = 4
_REDUCED = 254
"""The TIFF tag whose lowest bit marks a smaller copy of another frame."""


def read(file: File) -> list[Sheet]:
    sheets: list[Sheet] = []
    with file.open() as stream:
        try:
            with Image.open(stream) as image:
                for frame in ImageSequence.Iterator(image) if image.format == "TIFF" else [image]:
                    if not (sheets and getattr(frame, "tag_v2", {}).get(_REDUCED, 0) & 1):
                        sheets.append(recognise(ImageOps.exif_transpose(frame), file))
                        sheets[-1].number = len(sheets)
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            raise InputError(
                f"{file} cannot be read as an image: {error}. Save it again, or smaller."
            ) from error
    sheets[0].image, sheets[0].image_name = address(file, file.path), file.name
    return sheets


def recognise(image: Image.Image, file: File) -> Sheet:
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
    picture = _png(image)
    kept = (
        cache_folder() / "tesseract" / hashlib.sha256(f"{version} {languages}".encode() + picture).hexdigest()
    )
    if not kept.exists():
        kept.parent.mkdir(exist_ok=True)
        command = [program, "stdin", "stdout", "-l", languages, "-c", "tessedit_create_hocr=1"]
        write_atomically(kept, _run(command, picture, file))
    sheet = hocr.sheets_in(etree.fromstring(kept.read_bytes(), etree.HTMLParser(encoding="utf-8")))[0]
    sheet.image_name = None
    return sheet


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
