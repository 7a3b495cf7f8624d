"""Fits the estimate of OCR quality on half of a corpus's twins, and measures it on the other half.

python -m scripts.fit_quality OCR CLEAN

It prints the coefficients for `reticent/text/quality.py`. The truth is the share of a document's words that
stand in its twin.
"""

import sys
import zlib

import numpy as np
import pandas
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegression

from reticent.ingest.delivery import read_documents
from reticent.settings import Settings
from reticent.text.quality import quality, word_features
from reticent.text.views import WORD, fold, readable, words


def main(ocr: str, clean: str) -> None:
    twins = {twin.id: set(words(twin.text)) for twin in read_documents(clean, Settings().ingest)}
    rows, held_out = [], []
    for scan in read_documents(ocr, Settings().ingest):
        twin = twins[scan.id]
        if zlib.crc32(scan.id.encode()) % 2:
            truth = np.mean([word in twin for word in words(scan.text)])
            held_out.append((scan.language, truth, quality(scan.text, scan.language)))
            continue
        for token in readable(scan.text).split():
            for word, row in zip(WORD.findall(token), word_features(token, scan.language), strict=True):
                rows.append(row | {"document": scan.id, "right": fold(word) in twin})
    table = pandas.DataFrame(rows)
    given = table.drop(columns=["document", "right"]).astype(float)
    model = LogisticRegression(fit_intercept=False, max_iter=500).fit(given, table["right"])
    means = (
        table.assign(probability=model.predict_proba(given)[:, 1])
        .groupby("document")[["probability", "right"]]
        .mean()
    )
    print("_WEIGHTS =", dict(zip(given.columns, model.coef_[0].round(2).tolist(), strict=True)))
    print("_STRETCH =", tuple(np.polyfit(means["probability"], means["right"], 1).round(3).tolist()))
    print("\nWith the coefficients now in the package, on the other half:")
    for language, part in pandas.DataFrame(held_out, columns=["language", "truth", "estimate"]).groupby(
        "language"
    ):
        error, rank = (
            (part["truth"] - part["estimate"]).abs().mean(),
            spearmanr(part["truth"], part["estimate"])[0],
        )
        print(f"{language}: {len(part)} documents, mean error {error:.3f}, rank correlation {rank:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
