"""Measures what a corrected text wins back of the scans' cost, and what it spoils."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from reticent.eval.judging.scores import ANSWERED, Case
from reticent.eval.statistics.bootstrap import Estimate
from reticent.eval.summary.formatting import bounded
from reticent.eval.summary.measures import Scores

_MISLEADING = "wrong", "false_answer"


def correction(arms: Mapping[str, Scores], arm: str) -> dict[str, Any]:
    """Compare a corrected text's arm with `ocr` and `clean`.

    Yields are over the answerable questions about the documents that the corrected text covers.
    """
    ocr, corrected, clean = arms["ocr"], arms[arm], arms.get("clean")
    cases, resamples = ocr.cases, ocr.resamples
    among = ocr.answerable & (corrected.column("covered") == 1)
    if clean:
        among &= [case["twinned"] for case in cases]

    def gains(counted: str) -> dict[str, Any]:
        before, after = (getattr(scores, counted) for scores in (ocr, corrected))
        figures = {"ocr": resamples.mean(before, among), "gain": resamples.difference(before, after, among)}
        if clean:
            best = getattr(clean, counted)
            figures["cost"] = resamples.difference(before, best, among)
            figures["won_back"] = share_of(after * 1.0 - before, best * 1.0 - before, figures["cost"])
        return {name: asdict(figure) for name, figure in figures.items()}

    def share_of(gain: np.ndarray, cost: np.ndarray, known: Estimate) -> Estimate:
        """Estimate gain ÷ cost. The ratio has no interval while the cost may be zero."""
        if not known.value or known.value < 0:
            return Estimate(None, None, None, known.n)
        share = resamples.of(lambda weights: (weights @ gain) / (weights @ cost), among)
        return share if (known.low or 0) > 0 else replace(share, low=None, high=None)

    def changed(case: Case, old: str, new: str) -> bool:
        before, after = (case["scores"][name]["outcome"] for name in (old, new))
        return after in _MISLEADING and before not in (*_MISLEADING, "error")

    return {
        "questions": int(among.sum()),
        "yield": gains("right"),
        "yield_no_threshold": gains("knows"),
        "made_wrong": [case["id"] for case in cases if changed(case, "ocr", arm)],
        "no_longer_wrong": [case["id"] for case in cases if changed(case, arm, "ocr")],
        "invented_answers": [
            {"id": case["id"], "outcome": score["outcome"], "words": score["invented"]}
            for case in cases
            if (score := case["scores"][arm])["invented"]
        ],
    }


def sentences(arm: str, row: Mapping[str, Any]) -> Iterator[str]:
    """State in sentences what `correction` found."""
    figures = row["yield"]
    if not row["questions"]:
        yield f"The arm {arm} covers no answerable question's document, so its gain is not measured."
    else:
        yield (
            f"On the {row['questions']:,} answerable questions that it covers, the arm {arm} changes the "
            f"yield by {bounded(figures['gain'], signed=True)}."
        )
    if row["questions"] and (share := figures.get("won_back")):
        cost = f"Clean text changes it by {bounded(figures['cost'], signed=True)}"
        if share["value"] is None:
            yield f"{cost}, so there is no cost to win back."
        else:
            doubt = ", without bounds, as that cost may be zero" if share["low"] is None else ""
            yield f"{cost}, so the share of the scans' cost won back is {bounded(share)}{doubt}."
    delivered = sum(answer["outcome"] in ANSWERED for answer in row["invented_answers"])
    yield f"Answers that it makes wrong: {len(row['made_wrong']):,}."
    if row["twinned"]:
        yield f"Answers given with a name or number that the corrector invented: {delivered:,}."
