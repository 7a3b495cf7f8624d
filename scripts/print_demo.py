"""Make the demo corpus: print each item of demo_items.toml, wear the page, and read it with Tesseract.

    python scripts/print_demo.py

Needs Tesseract with eng, deu and fra, and the fonts below (on Debian: tesseract-ocr-deu,
tesseract-ocr-fra, fonts-oldstandard, fonts-liberation, fonts-dejavu-core). The wear is seeded, but
another Tesseract or FreeType reads it differently, which is why the result is kept in the repository.
"""

import json
import os
import shutil
import subprocess
import tempfile
import tomllib
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import gaussian_filter

from reticent.corpora.noise import error_rate
from reticent.corpora.questions import Gold, Question, write_questions

OUT = Path(__file__).parents[1] / "reticent/corpora/demo"
FONTS = {"en": "OldStandard-Regular.ttf", "de": "DejaVuSerif.ttf", "fr": "LiberationSerif-Regular.ttf"}
TESSERACT = {"en": "eng", "de": "deu", "fr": "fra"}
WIDTH, MARGIN, LEADING = 720, 36, 34
SIZES = {"en": 26, "de": 22, "fr": 26}

Item = dict[str, Any]
Box = tuple[float, float, float, float]


def typeset(item: Item) -> tuple[Image.Image, list[Box]]:
    """A justified column under a centred heading, and the boxes of the words to be blotted."""
    font = ImageFont.truetype(FONTS[item["language"]], SIZES[item["language"]])
    heading, body = item["text"].split("\n")
    lines: list[list[str]] = [[]]
    for word in body.split():
        if font.getlength(" ".join([*lines[-1], word])) > WIDTH - 2 * MARGIN:
            lines.append([])
        lines[-1].append(word)
    page = Image.new("L", (WIDTH, 2 * MARGIN + LEADING * (len(lines) + 1) + 10), 255)
    pen = ImageDraw.Draw(page)
    pen.text((WIDTH / 2, MARGIN), heading, font=font, anchor="ma")
    before, blot, _ = body.partition(item["blot"]) if "blot" in item else ("", "", "")
    boxes = []
    for number, line in enumerate(lines, 1):
        spare = WIDTH - 2 * MARGIN - sum(map(font.getlength, line))
        gap = spare / (len(line) - 1) if number < len(lines) else font.getlength(" ")
        x, y = float(MARGIN), MARGIN + 10 + LEADING * number
        for word in line:
            pen.text((x, y), word, font=font)
            boxes.append(pen.textbbox((x, y), word, font=font))
            x += font.getlength(word) + gap
    return page, boxes[len(before.split()) :][: len(blot.split())]


def worn(page: Image.Image, blots: list[Box], wear: float, seed: int) -> Image.Image:
    """Spread and faded ink, grain, stains, and a page that lay askew on the scanner."""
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


def recognise(item: Item, folder: Path) -> str:
    """Leave the page and its hOCR in the folder, and return the text."""
    name = item["id"]
    worn(*typeset(item), item["wear"], zlib.crc32(name.encode())).save(folder / f"{name}.png", optimize=True)
    options = ["-l", TESSERACT[item["language"]], "--psm", "6", "--dpi", "200", "hocr", "txt"]
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    subprocess.run(["tesseract", f"{name}.png", name, *options], cwd=folder, env=environment, check=True)
    return (folder / f"{name}.txt").read_text(encoding="utf-8").strip()


def questions(item: Item) -> list[Question]:
    asked = []
    for number, (kind, language, question, *answers) in enumerate(item["questions"], 1):
        starts = [item["text"].index(answer) for answer in answers]
        evidence = [
            Gold(item["id"], at, at + len(answer)) for at, answer in zip(starts, answers, strict=True)
        ]
        labels = tuple(answers), tuple(evidence), item["id"], kind, item["split"]
        asked.append(Question(f"{item['id']}-{number}", question, language, *labels))
    return asked


def main() -> None:
    items = tomllib.loads(Path(__file__).with_name("demo_items.toml").read_text(encoding="utf-8"))["item"]
    (OUT / "pages").mkdir(parents=True, exist_ok=True)
    lines: dict[str, list[str]] = {"ocr": [], "clean": []}
    with tempfile.TemporaryDirectory() as scratch:
        for item in items:
            read = recognise(item, Path(scratch))
            print(f"{item['id']}: {error_rate(read, item['text']):.1%} of characters wrong")
            fields = {name: item[name] for name in ("id", "language", "date", "publication")}
            for name, text in ("ocr", read), ("clean", item["text"]):
                lines[name].append(json.dumps(fields | {"text": text}, ensure_ascii=False) + "\n")
            if item.get("page"):
                for suffix in "png", "hocr":
                    shutil.copy(Path(scratch, f"{item['id']}.{suffix}"), OUT / "pages")
    for name, written in lines.items():
        (OUT / f"{name}.jsonl").write_text("".join(written), encoding="utf-8")
    write_questions(OUT / "questions.jsonl", (question for item in items for question in questions(item)))


if __name__ == "__main__":
    main()
