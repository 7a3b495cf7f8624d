"""Fits the weights that choose between two readings of a word, and writes them into the package.

python -m scripts.fit_rereading DATA

It learns from the `train` pages of `benchmarks.rereading`, black letter and roman. A difference counts where
one of its readings has more right words, less wrong ones, than the other.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas
from sklearn.linear_model import LogisticRegression

from benchmarks.rereading import PrintedWords, Twins, scans, typeset_pages
from reticent import Settings
from reticent.ingest.rereading.choosing import WEIGHTS, Chooser
from reticent.ingest.rereading.combining import comparisons
from reticent.ingest.rereading.differences import Word
from reticent.ingest.rereading.regions import PageImages, Region, batches_of, on_page, regions_of
from reticent.models.ocr_engines import Reading, Tesseract
from reticent.records.documents import Document
from reticent.text.views import words


def second_reading(document: Document) -> Iterator[tuple[Region, Reading]]:
    images = PageImages(Settings().ingest)
    for batch in batches_of(regions_of(document)):
        cuttings, shown = zip(*map(images.cut, batch), strict=True)
        readings = Tesseract().read(cuttings, document.language)
        yield from zip(batch, map(on_page, readings, cuttings, shown), strict=True)


def examples(twins: Twins) -> Iterator[dict[str, float]]:
    vocabulary = Counter(word for old, _ in twins.values() for word in words(old.text))
    for old, truth in twins.values():
        printed = PrintedWords(truth)
        chooser = Chooser(comparisons(old, list(second_reading(old))), old.language, lambda _: vocabulary)
        for difference in chooser.differences:
            gain = worth(difference.second, printed) - worth(difference.first, printed)
            if difference.second and gain:
                yield chooser.features(difference) | {"better": gain > 0}


def worth(reading: Sequence[Word], printed: PrintedWords) -> int:
    """Return the right words less the wrong ones. A reading with none right is one error, however split."""
    right = sum(bool(word.box) and word.text in printed.near(word) for word in reading)
    return 2 * right - len(reading) if right else -1


def fitted(table: pandas.DataFrame) -> dict[str, float]:
    given = table.drop(columns="better")
    model = LogisticRegression(C=1, fit_intercept=False, max_iter=2000).fit(given, table["better"])
    return dict(zip(given.columns, model.coef_[0].round(2).tolist(), strict=True))


def main(data: Path) -> None:
    with TemporaryDirectory() as scratch:
        roman = (typeset_pages(data, "train", Path(scratch), perfect=perfect) for perfect in (False, True))
        table = pandas.DataFrame(row for twins in (scans(data, "train"), *roman) for row in examples(twins))
    table = table.astype(float)
    weights = {
        "with_confidence": fitted(table),
        "without_confidence": fitted(table.drop(columns=["confidence", "high_confidence"])),
    }
    WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n")
    print(f"Fitted on {len(table):,} differences.", pandas.DataFrame(weights), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
