"""What reading a scan again wins back, how many of the remaining errors it marks, and what it costs.

python -m benchmarks.rereading DATA [--split train]

The black-letter pages are those of `scans/` without `train` questions, which tuned nothing. The roman pages
are typeset from `newspapers/`, worn, and first read by Tesseract, or given their true text as first reading.
Words are counted as a bag, page by page, with their case, and joined over line ends. A capitalised word or a
number is wrong unless the transcription has it in that place, so the transcription's slips count as errors.

The time is that of two black-letter pages with default settings and an empty cache, in processor seconds.
Tesseract's includes the few lines on which it tries roman type, and the whole includes the new embeddings.
"""

import argparse
import json
import os
import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from lxml import etree
from PIL import ImageFont

from benchmarks.tables import print_table
from reticent import Archive, Settings
from reticent.corpora.synthetic.printing import font_file, lines_of, typeset, worn
from reticent.ingest.delivery import read_documents
from reticent.ingest.formats import hocr
from reticent.ingest.pages.page_text import LINE, PageText, compose
from reticent.ingest.rereading.differences import Word, words_of
from reticent.models import tesseract
from reticent.records.documents import Document, Span
from reticent.text.disputed_words import disputed_words
from reticent.text.views import WORD, readable

Twins = dict[str, tuple[Document, Document]]
"""By id, each page as it was first read and as it was printed."""


class PrintedWords:
    """The true words of a page, by their place on it."""

    def __init__(self, truth: Document) -> None:
        self._words = [word for word in words_in_page(truth) if word.box]
        self._boxes = np.array([word.box[2:6] for word in self._words])

    def near(self, word: Word) -> set[str]:
        """Return the true words on the line of that word, and at most two letters away from it."""
        x, y, width, height = word.box[2:6]
        left, top, across, down = self._boxes.T
        level = (top < y + height) & (y < top + down)
        beside = level & (left < x + width + down) & (x - down < left + across)
        return {self._words[at].text for at in np.flatnonzero(beside)}


def words_in_page(document: Document) -> list[Word]:
    return words_of(document.text, Span(0, len(document.text)), document.words)


def scans(data: Path, split: str) -> Twins:
    """Return the black-letter pages that have `train` questions, or with `test` all the others."""
    questions = map(json.loads, (data / "scans/questions.jsonl").read_text().splitlines())
    train = {question["group"].split()[0] for question in questions if question["split"] == "train"}
    old, true = (
        {one.id: one for one in read_documents(data / "scans" / name, Settings().ingest)}
        for name in ("ocr", "truth")
    )
    return {
        id: (replace(old[id], language="de"), true[id]) for id in old if (id in train) == (split == "train")
    }


def typeset_pages(data: Path, split: str, folder: Path, *, perfect: bool = False) -> Twins:
    """Print a page in each language at three degrees of wear, and leave their images in the folder."""
    rows = list(map(json.loads, (data / "newspapers/clean.jsonl").read_text().split("\n")[:-1]))
    rows = [
        row
        for row in rows
        if zlib.crc32(row["id"].encode()) % 2 == (split == "train") and len(row["text"]) > 1200
    ]
    font, twins = ImageFont.truetype(font_file(frozenset("äéß")), 26), {}
    for language in "en", "fr", "de":
        for wear, row in zip(
            (0.3, 0.8, 1.2), (row for row in rows if row["language"] == language), strict=False
        ):
            lines = list(lines_of(readable(row["text"]), font))[:20]
            page, boxes = typeset(lines, font)
            image, id = worn(page, (), wear, zlib.crc32(row["id"].encode())), f"{language}-{wear}-{perfect}"
            image.save(folder / f"{id}.png")
            true, corners = PageText(1, *image.size), iter(boxes)
            for line in lines:
                for word, (left, top, right, bottom) in zip(line, corners, strict=False):
                    true.add(word, (left - 3, top - 3, right - left + 6, bottom - top + 6, None))
                true.gap(LINE)
            read = tesseract.recognise([image], tesseract.model_of(language), "--psm", "6")
            first = true if perfect else hocr.pages_in(etree.HTML(read.decode().partition("?>")[2]))[0]
            first.image = str(folder / f"{id}.png")
            old, truth = (
                compose(id, [(one, 0, len(one.words))], {}, language=language) for one in (first, true)
            )
            twins[id] = old, truth
    return twins


def counts(old: Document, new: Document, truth: Document) -> Counter[str]:
    """Count one page's right words before and after, and its wrong names and numbers."""
    before, after, true = (Counter(WORD.findall(readable(one.text))) for one in (old, new, truth))
    found = Counter(pages=1, true=true.total(), before=before.total(), after=after.total())
    found.update(right_before=(before & true).total(), right_after=(after & true).total())
    disputed, shown = (
        {at for one in disputes for at in range(one.start, one.end)}
        for disputes in (new.disputes, disputed_words(new))
    )
    printed = PrintedWords(truth)
    for word in words_in_page(new):
        found.update(words=1, disputed=word.start in disputed)
        kind = "numbers" if any(map(str.isdigit, word.text)) else "names" if word.text[0].isupper() else None
        if kind and not (word.box and word.text in printed.near(word)):
            found.update({f"wrong {kind}": 1, f"marked {kind}": word.start in disputed})
            found.update(shown=word.start in shown)
    return found


def figures(found: Mapping[str, int]) -> dict[str, object]:
    def shares(before: str, after: str) -> str:
        return f"{found['right_before'] / found[before]:.3f}, {found['right_after'] / found[after]:.3f}"

    lost, won = found["true"] - found["right_before"], found["right_after"] - found["right_before"]
    marked, wrong = (found[f"{what} names"] + found[f"{what} numbers"] for what in ("marked", "wrong"))
    return {
        "Pages": found["pages"],
        "Printed words": found["true"],
        "Recall before, after": shares("true", "true"),
        "Precision before, after": shares("before", "after"),
        "Lost words won back, net": f"{won} of {lost}" + (f" ({won / lost:.2f})" if lost else ""),
        "Words disputed": f"{found['disputed'] / found['words']:.2f}",
        "Wrong capitalised words and numbers marked": f"{marked} of {wrong} ({marked / max(wrong, 1):.3f})",
        "Wrong numbers alone": f"{found['marked numbers']} of {found['wrong numbers']}",
        "Marked, and shown in an answer": f"{found['shown']} of {wrong}",
    }


def measured(twins: Twins, folder: Path) -> dict[str, object]:
    with Archive(folder, Settings().changed({"retrieval.dense": False}), create=True) as archive:
        archive.add(old for old, _ in twins.values())
        assert not (failed := archive.reread().failed), failed
        pages = (counts(old, archive.document(id), truth) for id, (old, truth) in twins.items())
        return figures(sum(pages, Counter()))


def timed(twins: Twins, folder: Path) -> dict[str, object]:
    empty_cache = patch.dict(os.environ, RETICENT_CACHE=str(folder / "cache"))
    with empty_cache, Archive(folder / "timed", create=True) as archive:
        archive.add(old for old, _ in list(twins.values())[:2])
        before = os.times()
        report = archive.reread()
        own, engine = (sum(np.subtract(os.times(), before)[at : at + 2]) for at in (0, 2))
    assert not report.failed, report.failed
    return {
        "Seconds in Tesseract": f"{engine:.1f}",
        "Seconds in all": f"{own + engine:.1f}",
        "Ratio": f"{(own + engine) / engine:.2f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("train", "test"), default="test")
    data, split = vars(parser.parse_args()).values()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        sets = {
            "Black letter": scans(data, split),
            "Roman": typeset_pages(data, split, folder),
            "Roman, first reading perfect": typeset_pages(data, split, folder, perfect=True),
        }
        # Timed first, so that it pays for whatever a rereading loads only once.
        time = timed(sets["Black letter"], folder)
        print_table({name: measured(twins, folder / name) for name, twins in sets.items()})
        print_table({"Two black-letter pages": time})


if __name__ == "__main__":
    main()
