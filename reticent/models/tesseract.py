"""Runs Tesseract. What it made of the same pixels before is taken from the cache."""

import hashlib
import io
import os
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache

from PIL import Image

from reticent.runtime.errors import ModelError
from reticent.runtime.files import write_atomically
from reticent.runtime.folders import cache_folder

BLACK_LETTER = "Fraktur"
"""The model for black letter. It reads roman type too, and every language that is written in either."""
_SECONDS = 900
_OTHER_NAMES = {"zh": "chi_sim", "nb": "nor", "no": "nor"}


def is_installed() -> bool:
    """Say whether the program is on the PATH."""
    return bool(shutil.which("tesseract"))


def installed_models() -> list[str]:
    """Return the names of the language models that Tesseract has."""
    return _version_and_models(_program())[1]


@cache
def model_of(language: str) -> str:
    """Return Tesseract's name for a language, which is mostly its ISO 639-2/T code."""
    from langcodes import Language

    try:
        return _OTHER_NAMES.get(language) or Language.get(language).to_alpha3()
    except (LookupError, ValueError):
        return language


def require(models: str) -> None:
    """Raise a `ModelError` that names the package to install, unless all of `deu+fra` are installed."""
    installed = installed_models()
    if absent := next((model for model in models.split("+") if model not in installed), None):
        name = absent.rpartition("/")[2]
        package = f"script-{name[:4].lower()}" if name[:1].isupper() else name.replace("_", "-")
        raise ModelError(
            f'Tesseract lacks the language "{absent}". Install it (`apt install tesseract-ocr-{package}` or '
            f"`brew install tesseract-lang`), or choose among {', '.join(installed)} with --ocr-languages."
        )


def recognise(images: Sequence[Image.Image], models: str, *options: str, output: str = "hocr") -> bytes:
    """Read images as the pages of one file, with models such as `deu+fra`. `output` is `hocr` or `tsv`."""
    require(models)
    encoded, (first, *rest) = io.BytesIO(), map(greyscale, images)
    if rest:
        first.save(encoded, "TIFF", save_all=True, append_images=rest)
    else:
        first.save(encoded, "PNG", compress_level=1, dpi=images[0].info.get("dpi"))
    program, picture = _program(), encoded.getvalue()
    asked = " ".join([_version_and_models(program)[0], models, *options])
    kept = cache_folder() / "tesseract" / hashlib.sha256(asked.encode() + picture).hexdigest()
    kept = kept if output == "hocr" else kept.with_suffix(f".{output}")
    if not kept.exists():
        command = [program, "stdin", "stdout", "-l", models, *options, "-c", f"tessedit_create_{output}=1"]
        kept.parent.mkdir(exist_ok=True)
        write_atomically(kept, _run(command, picture))
    return kept.read_bytes()


def greyscale(image: Image.Image) -> Image.Image:
    """Convert an image to 256 greys, with white paper behind what is transparent."""
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda grey: grey / 256)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("L")


def _program() -> str:
    if not (program := shutil.which("tesseract")):
        raise ModelError(
            "Tesseract is not installed. Install it (`apt install tesseract-ocr` or "
            "`brew install tesseract`), and run this again."
        )
    return program


def _run(command: list[str], picture: bytes) -> bytes:
    # Tesseract's threads wait for each other, and make it slower on a busy machine.
    environment = {"OMP_THREAD_LIMIT": "1", **os.environ}
    try:
        done = subprocess.run(command, input=picture, capture_output=True, timeout=_SECONDS, env=environment)
    except subprocess.TimeoutExpired as error:
        raise ModelError(f"Tesseract took over {_SECONDS} s on one page. Scan it smaller.") from error
    if done.returncode or not done.stdout:
        said = " ".join(done.stderr.decode(errors="replace").split())[-200:]
        raise ModelError(f"Tesseract failed ({said}). Check the image, and that Tesseract runs.")
    return done.stdout


@cache
def _version_and_models(program: str) -> tuple[str, list[str]]:
    version, listed = (
        subprocess.run([program, flag], capture_output=True, text=True, errors="replace").stdout.splitlines()
        for flag in ("--version", "--list-langs")
    )
    return "".join(version[:1]), [name for name in listed[1:] if name not in ("osd", "equ", "snum")]
