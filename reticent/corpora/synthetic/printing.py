"""Typesets text as a newspaper column, and makes the page look worn."""

import subprocess
from collections.abc import Iterator, Sequence
from functools import lru_cache
from shutil import which

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import gaussian_filter

from reticent.runtime.errors import UsageError

_WIDTH, _MARGIN, _LEADING = 720, 36, 34
Box = tuple[float, float, float, float]
Font = ImageFont.FreeTypeFont


def lines_of(text: str, font: Font) -> Iterator[list[str]]:
    """Break a text into lines, and yield each line's words. A word that is longer than a line is broken."""
    line: list[str] = []
    for word in text.split():
        while word:
            if line and font.getlength(" ".join([*line, word[:200]])) > _WIDTH - 2 * _MARGIN:
                yield line
                line = []
            size = min(len(word), 200)
            while size > 1 and font.getlength(word[:size]) > _WIDTH - 2 * _MARGIN:
                size -= 1
            line, word = [*line, word[:size]], word[size:]
    if line:
        yield line


def typeset(lines: Sequence[list[str]], font: Font, heading: str = "") -> tuple[Image.Image, list[Box]]:
    """Draw a justified column under a centred heading. Return the page, and the box of each word."""
    page = Image.new("L", (_WIDTH, 2 * _MARGIN + _LEADING * (len(lines) + 1) + 10), 255)
    pen, boxes = ImageDraw.Draw(page), []
    pen.text((_WIDTH / 2, _MARGIN), heading, font=font, anchor="ma")
    for number, line in enumerate(lines, 1):
        spare = _WIDTH - 2 * _MARGIN - sum(map(font.getlength, line))
        gap = spare / (len(line) - 1) if number < len(lines) and len(line) > 1 else font.getlength(" ")
        x, y = float(_MARGIN), _MARGIN + 10 + _LEADING * number
        for word in line:
            pen.text((x, y), word, font=font)
            boxes.append(pen.textbbox((x, y), word, font=font))
            x += font.getlength(word) + gap
    return page, boxes


@lru_cache(maxsize=256)
def font_file(characters: frozenset[str]) -> str:
    """Find an installed serif font that has those characters, or as many of them as any has."""
    if not which("fc-match"):
        raise UsageError("Printing needs fonts. Install some: `apt install fontconfig fonts-liberation`.")
    pattern = "Liberation Serif,serif:charset=" + " ".join(f"{ord(one):x}" for one in sorted(characters))
    return subprocess.run(["fc-match", "--format=%{file}", pattern], capture_output=True, text=True).stdout


def worn(page: Image.Image, blots: Sequence[Box], wear: float, seed: int) -> Image.Image:
    """Spread and fade the ink, add grain, stain the `blots`, and turn the page a little askew."""
    random = np.random.default_rng(seed)
    shape = page.height, page.width
    # Tesseract hardly errs below this much wear.
    wear = 0.7 + 0.7 * wear

    def mottle(size: float) -> np.ndarray:
        field = gaussian_filter(random.normal(size=shape), size)
        return field / field.std()

    stains = Image.new("L", page.size, 0)
    for left, top, right, bottom in blots:
        ImageDraw.Draw(stains).rounded_rectangle((left, top + 2, right, bottom), radius=8, fill=255)
    stain = gaussian_filter(np.asarray(stains) / 255, 3)
    ink = gaussian_filter(1 - np.asarray(page) / 255, 0.6 + 0.5 * wear)
    ink *= 1.45 + 0.22 * wear * mottle(30) + 0.34 * wear * mottle(1.4)
    ink += 0.055 * wear * mottle(0.8) + stain * (0.25 + 0.62 * mottle(1.8))
    paper = Image.fromarray((236 - 205 * ink.clip(0, 1)).astype(np.uint8))
    askew = paper.rotate(random.uniform(-0.7, 0.7) * wear, Image.Resampling.BICUBIC, fillcolor=232)
    return askew.point(lambda grey: grey // 16 * 17)
