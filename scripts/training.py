"""What the fitting scripts share: the `train` questions of the evaluation data, and softmax regression."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from reticent import Archive, Settings
from reticent.corpora.questions import Question
from reticent.corpora.twins import load_corpus
from reticent.corpora.working import working_archive
from reticent.eval.scoring import Judge


class Training(NamedTuple):
    name: str
    archive: Archive
    questions: list[Question]
    judge: Judge


def corpora(data: Path) -> Iterator[Training]:
    """Each folder with `questions.jsonl`, `clean.jsonl`, and `ocr.jsonl` or `ocr-light.jsonl`."""
    for questions in sorted(data.rglob("questions.jsonl")):
        folder = questions.parent
        ocr = folder / "ocr.jsonl" if (folder / "ocr.jsonl").exists() else folder / "ocr-light.jsonl"
        corpus = load_corpus(ocr, folder / "clean.jsonl", questions)
        scans, twins = ({id: d.text for id, d in side.items()} for side in (corpus.ocr, corpus.clean))
        train = [question for question in corpus.questions if question.split == "train"]
        with working_archive(corpus.ocr.values(), Settings()) as archive:
            yield Training(str(folder.relative_to(data)), archive, train, Judge(scans, twins))


def fit_choice(
    choices: Sequence[np.ndarray],
    right: Sequence[np.ndarray],
    penalty: float,
    importance: np.ndarray | None = None,
    *,
    each: bool = False,
) -> np.ndarray:
    """Weights under which a softmax over each choice's rows falls on the right ones.

    Any right row will do, unless `each` asks for them all alike.
    """
    rows, good = np.concatenate(choices), np.concatenate(right).astype(float)
    sizes = [len(choice) for choice in choices]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    counts = np.ones(len(sizes)) if importance is None else importance

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = (rows @ weights.astype(rows.dtype)).astype(float)
        scores -= np.maximum.reduceat(scores, starts)[owner]
        scores -= np.log(np.add.reduceat(np.exp(scores), starts))[owner]
        wanted = good if each else good * np.exp(scores) + 1e-300
        total = np.add.reduceat(wanted, starts)
        wanted = wanted / total[owner]
        cost = -np.add.reduceat(wanted * scores, starts) if each else -np.log(total)
        slope = ((np.exp(scores) - wanted) * counts[owner]).astype(rows.dtype) @ rows
        return counts @ cost + penalty * weights @ weights, slope + 2 * penalty * weights

    return minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 150}).x


def table(signals: Mapping[str, Any], names: Sequence[str], size: int) -> np.ndarray:
    """A column for each name. A signal that is absent counts as zero."""
    return np.column_stack([np.broadcast_to(signals.get(name, 0), size) for name in names]).astype(np.float32)


def named(names: Sequence[str], weights: np.ndarray) -> dict[str, float]:
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}


def save(path: Path, coefficients: Mapping[str, Any]) -> None:
    lines = (f" {json.dumps(name)}: {json.dumps(value)}" for name, value in coefficients.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
