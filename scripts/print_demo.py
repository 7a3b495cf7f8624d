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

from PIL import Image, ImageFont

from reticent.corpora.questions import Gold, Question, write_questions
from reticent.corpora.synthetic.noise import error_rate
from reticent.corpora.synthetic.printing import lines_of, typeset, worn

OUT = Path(__file__).parents[1] / "reticent/corpora/demo"
FONTS = {"en": "OldStandard-Regular.ttf", "de": "DejaVuSerif.ttf", "fr": "LiberationSerif-Regular.ttf"}
TESSERACT = {"en": "eng", "de": "deu", "fr": "fra"}
SIZES = {"en": 26, "de": 22, "fr": 26}

Item = dict[str, Any]


def printed(item: Item) -> Image.Image:
    """Typeset an item and wear its page. The words under its `blot`, if it has one, are inked over."""
    font = ImageFont.truetype(FONTS[item["language"]], SIZES[item["language"]])
    heading, body = item["text"].split("\n")
    page, boxes = typeset(list(lines_of(body, font)), font, heading)
    before, blot, _ = body.partition(item["blot"]) if "blot" in item else ("", "", "")
    blots = boxes[len(before.split()) :][: len(blot.split())]
    return worn(page, blots, item["wear"], zlib.crc32(item["id"].encode()))


def recognise(item: Item, folder: Path) -> str:
    """Leave the page and its hOCR in the folder, and return the text."""
    name = item["id"]
    printed(item).save(folder / f"{name}.png", optimize=True)
    options = ["-l", TESSERACT[item["language"]], "--psm", "6", "--dpi", "200", "hocr", "txt"]
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    subprocess.run(["tesseract", f"{name}.png", name, *options], cwd=folder, env=environment, check=True)
    return (folder / f"{name}.txt").read_text(encoding="utf-8").strip()


def questions(item: Item) -> list[Question]:
    """Make an item's questions, with each answer's place in the clean text as their evidence."""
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
