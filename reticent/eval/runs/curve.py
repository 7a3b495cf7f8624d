"""`curve`: measures yield against the character error rate, under simulated noise and under real OCR."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pandas import DataFrame

from reticent.corpora.synthetic.confusions import Confusions, learn_confusions
from reticent.corpora.synthetic.noise import MAX_RATE, check_rate, error_rate, noisy_twins
from reticent.corpora.twins import Corpus
from reticent.eval.report.drawing import svg
from reticent.eval.report.plots import yield_against_noise
from reticent.eval.running.experiment import Experiment
from reticent.eval.runs.comparison import compare
from reticent.eval.runs.evaluation import run_experiment
from reticent.eval.runs.run_folder import Evaluation
from reticent.records.documents import Document
from reticent.runtime.errors import UsageError
from reticent.runtime.files import write_atomically
from reticent.runtime.spreadsheets import write_csv
from reticent.runtime.targets import Given
from reticent.settings import Settings

RATES = (0.0, 0.02, 0.05, 0.1, 0.2)
_MEASURES = ("yield", "yield_no_threshold")
_SIMULATED = {"name": "simulated noise", "sha256": None, "simulated": "yes"}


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
    """Evaluate the arm `ocr` at several levels of noise, and plot its yield against the error rate.

    Each of the `rates` is simulated on the `clean` documents. Each path in `ocr` is real OCR of the same
    documents, which is evaluated beside simulated noise of the same rate, and teaches the simulation its
    confusions. The other arguments are as in `evaluate`. A `risk` is certified anew at each point.

    Each point is a run in a folder of `out`, beside `curve.csv` and `curve.svg`. The table that is returned
    has a row for each point and measure. In a `matched` row, `difference` is simulated minus real.
    """
    options = {name: value for name, value in locals().items() if name not in ("out", "ocr", "rates")}
    for rate in rates:
        check_rate(rate)
    if not rates and not ocr:
        raise UsageError("There is nothing to plot. Give error rates, or real OCR text.")
    scans = [Experiment.of(path, arms=(), **options) for path in ocr]
    # Every point searches the same documents, so that only the noise differs.
    for path, real in zip(ocr, scans, strict=True):
        if real.corpus.ocr.keys() != real.corpus.clean.keys():
            raise UsageError(f"{path} and {clean} do not hold the same documents. Give each one its twin.")
    twins = [(scan.text, one.corpus.clean[id].text) for one in scans for id, scan in one.corpus.ocr.items()]
    confusions = learn_confusions(twins) if twins else None

    def simulate(name: str, like: Experiment, noisy: dict[str, Document]) -> Evaluation:
        corpus, files = replace(like.corpus, ocr=noisy), {**like.files, "ocr": _SIMULATED}
        return run_experiment(replace(like, corpus=corpus, files=files), Path(out) / name)

    base = Experiment.of(clean, arms=(), **options)
    rows: list[dict[str, Any]] = []
    for rate in sorted(set(rates)):
        noisy = noisy_twins(base.corpus.clean, rate, seed, confusions)
        rows += _rows("simulated", simulate(f"simulated-{rate:g}", base, noisy))
    for number, scan in enumerate(scans, 1):
        run = run_experiment(scan, Path(out) / f"real-{number}")
        matched = simulate(f"matched-{number}", scan, _as_noisy(scan.corpus, seed, confusions))
        rows += [*_rows("real", run), *_rows("matched", matched, compare(run, matched).measures)]
    table = DataFrame(rows)
    write_csv(Path(out) / "curve.csv", table)
    write_atomically(Path(out) / "curve.svg", svg(yield_against_noise(table)))
    return table


def _as_noisy(corpus: Corpus, seed: int, confusions: Confusions | None) -> dict[str, Document]:
    """Simulate noise on each clean twin, at the error rate of its own OCR text."""
    noisy: dict[str, Document] = {}
    for id, scan in corpus.ocr.items():
        rate = min(error_rate(scan.text, corpus.clean[id].text), MAX_RATE)
        noisy |= noisy_twins({id: replace(scan, text=corpus.clean[id].text)}, rate, seed, confusions)
    return noisy


def _rows(noise: str, run: Evaluation, against: Mapping[str, Any] | None = None) -> Iterator[dict[str, Any]]:
    """Yield a run's rows of the table. `against` has its differences from the real OCR, if it is matched."""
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
