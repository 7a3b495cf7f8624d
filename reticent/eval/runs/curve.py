"""Yield against the character error rate, under simulated noise and under real OCR."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pandas import DataFrame

from reticent.corpora.synthetic.confusions import Confusions, learn_confusions
from reticent.corpora.synthetic.noise import MAX_RATE, check_rate, error_rate, noisy_twins
from reticent.corpora.twins import Corpus, load_corpus
from reticent.eval.report.drawing import COLOURS, figure_of, new_axes, svg
from reticent.eval.running.plan import Plan
from reticent.eval.running.provenance import origin
from reticent.eval.runs.comparison import compare
from reticent.eval.runs.evaluation import evaluate_corpus
from reticent.eval.runs.run_folder import Evaluation
from reticent.eval.systems.outside import system_of
from reticent.records.documents import Document
from reticent.runtime.errors import UsageError
from reticent.runtime.files import write_atomically
from reticent.runtime.spreadsheets import write_csv
from reticent.runtime.targets import Given
from reticent.settings import Settings, given_settings

RATES = (0.0, 0.02, 0.05, 0.1, 0.2)
_MEASURES = ("yield", "yield_no_threshold")
_LOOKS = {
    "simulated": ("Simulated noise", "o-", COLOURS[1]),
    "real": ("Real OCR", "s", COLOURS[0]),
    "matched": ("Simulated, at each real document's rate", "D", COLOURS[2]),
}


def noise_curve(
    clean: str | Path,
    questions: str | Path,
    out: str | Path,
    *,
    ocr: Sequence[str | Path] = (),
    rates: Sequence[float] = RATES,
    settings: Settings | str | Path | None = None,
    split: str | None = None,
    min_confidence: float | None = None,
    sample: int | None = None,
    seed: int = 0,
    overwrite: bool = False,
    risk: float | None = None,
    reader: Given | None = None,
    retriever: Given | None = None,
    system: Given | None = None,
    judge: Given | None = None,
) -> DataFrame:
    """Evaluate the arm `ocr` at each simulated rate, and on each real `ocr` beside noise of the same rate.

    Confusions are learnt from the real twins where there are any. Each point is a run in a folder of `out`,
    beside `curve.csv` and `curve.svg`. The table has a row for each point and measure; in a `matched` row,
    `difference` is simulated minus real, paired by question. A `risk` is certified at each point.
    """
    for rate in rates:
        check_rate(rate)
    if not rates and not ocr:
        raise UsageError("There is nothing to plot. Give error rates, or real OCR text.")
    settings = given_settings(settings)
    judged = system_of(settings, reader=reader, retriever=retriever, system=system)
    plan = Plan(
        ("ocr",),
        split,
        risk,
        min_confidence=min_confidence,
        sample=sample,
        seed=seed,
        overwrite=overwrite,
        judge=judge,
    )
    scans = [load_corpus(path, clean, questions, settings) for path in ocr]
    # Every point searches the same documents, so that only the noise differs.
    base = load_corpus(clean, clean, questions, settings)
    for path, corpus in zip(ocr, scans, strict=True):
        if corpus.ocr.keys() != corpus.clean.keys():
            raise UsageError(f"{path} and {clean} do not hold the same documents. Give each one its twin.")
    twins = [(corpus.ocr[id].text, corpus.clean[id].text) for corpus in scans for id in corpus.ocr]
    confusions = learn_confusions(twins) if twins else None
    files = {"clean": origin(clean), "questions": origin(questions)}

    def run(name: str, corpus: Corpus, path: str | Path | None = None) -> Evaluation:
        text = origin(path) if path else {"name": "simulated noise", "sha256": None, "simulated": "yes"}
        return evaluate_corpus(
            corpus, Path(out) / name, judged, plan.fitting(judged, None), {"ocr": text} | files
        )

    rows: list[dict[str, Any]] = []
    for rate in sorted(set(rates)):
        noisy = replace(base, ocr=noisy_twins(base.clean, rate, seed, confusions))
        rows += _rows("simulated", run(f"simulated-{rate:g}", noisy))
    for number, (path, corpus) in enumerate(zip(ocr, scans, strict=True), 1):
        real = run(f"real-{number}", corpus, path)
        matched = run(f"matched-{number}", replace(corpus, ocr=_as_noisy(corpus, seed, confusions)))
        rows += [*_rows("real", real), *_rows("matched", matched, compare(real, matched).measures)]
    table = DataFrame(rows)
    write_csv(Path(out) / "curve.csv", table)
    write_atomically(Path(out) / "curve.svg", _plot(table))
    return table


def _as_noisy(corpus: Corpus, seed: int, confusions: Confusions | None) -> dict[str, Document]:
    noisy: dict[str, Document] = {}
    for id, scan in corpus.ocr.items():
        rate = min(error_rate(scan.text, corpus.clean[id].text), MAX_RATE)
        noisy |= noisy_twins({id: replace(scan, text=corpus.clean[id].text)}, rate, seed, confusions)
    return noisy


def _rows(noise: str, run: Evaluation, against: Mapping[str, Any] | None = None) -> Iterator[dict[str, Any]]:
    point = {"noise": noise, "run": run.folder.name, "error_rate": run.summary["alignment"]["error_rate"]}
    for measure in _MEASURES:
        paired = against[measure]["difference"] if against else {}
        yield point | {
            "measure": measure,
            **run.summary["arms"]["ocr"][measure],
            "difference": paired.get("value"),
            "difference_low": paired.get("low"),
            "difference_high": paired.get("high"),
            "errors": run.summary["errors"]["total"],
        }


def _plot(table: DataFrame) -> str:
    axes = new_axes("Character error rate (%)", "Yield, with 95% interval", (7, 4.4))
    for (noise, measure), points in table.groupby(["noise", "measure"], sort=False):
        label, style, colour = _LOOKS[noise]
        rates, delivered = 100 * points["error_rate"], measure == "yield"
        face = {"label": label} if delivered else {"markerfacecolor": "white", "linewidth": 0.8}
        axes.plot(rates, points["value"].astype(float), style, color=colour, **face)
        axes.vlines(
            rates, points["low"].astype(float), points["high"].astype(float), color=colour, alpha=0.35
        )
    axes.set_ylim(0, 1.02)
    axes.legend(title="Filled: at the threshold. Hollow: with none.", alignment="left", frameon=False)
    return svg(figure_of(axes))
