"""Fits each step in turn, on what the steps before it give, and writes the profile."""

import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.metrics import roc_auc_score

from reticent.corpora.twins import load_corpus
from reticent.corpora.working import working_archive
from reticent.eval.judging.judge import Judge
from reticent.eval.running.certificates import question_hash
from reticent.fitting.examples import Example, reading_choice, search_choice
from reticent.fitting.regression import Choice, Weights, fit_choice, logits
from reticent.generation.readers.lookup import load_reader
from reticent.generation.signals import SIGNS
from reticent.runtime.cores import core_count
from reticent.runtime.errors import InputError, UsageError
from reticent.runtime.files import write_json
from reticent.runtime.progress import progress
from reticent.settings import Settings, given_settings
from reticent.settings.fitted import profile_of, value_of
from reticent.settings.profile import FORMAT, SEARCH_STEPS

_FEWEST, _FEWEST_OF_EACH, _FOLDS = 50, 10, 5
_PENALTIES = {"confidence": 2.0, "proposal": 2.0} | dict.fromkeys(SEARCH_STEPS, 0.5)
_NAMED = "models.embedder", "models.reranker", "reading.span_models"


def fit(
    ocr: str | Path,
    clean: str | Path | None,
    questions: str | Path,
    out: str | Path,
    *,
    settings: Settings | str | Path | None = None,
) -> dict[str, Any]:
    """Fit the weights of search and confidence to the models of `settings`, and write a profile to `out`.

    The profile is a `.json` file that serves as settings. `ocr`, `clean` and `questions` are as in
    `evaluate`. The split `train` is used, or all questions if none has a split, and 50 of them must have
    evidence.

    The result has the number of `questions`, the `steps` that were fitted, and the confidence's
    cross-validated `roc_area`.
    """
    if Path(out).suffix.lower() != ".json" or not Path(out).absolute().parent.is_dir():
        raise UsageError(f"A profile cannot be written to {out}. Name a .json file in a folder that exists.")
    chosen = given_settings(settings)
    corpus = load_corpus(ocr, clean, questions, chosen)
    split = any(question.split for question in corpus.questions)
    train = [question for question in corpus.questions if question.split == "train" or not split]
    if (count := sum(bool(question.evidence) for question in train)) < _FEWEST:
        raise InputError(
            f'{questions} has {count} questions to fit on: with evidence, and of the split "train" if it has '
            f"splits. Give {_FEWEST} at least, better several hundred, and some that have no answer."
        )
    with draft(chosen) as drafted, working_archive(corpus.ocr.values(), drafted) as archive:
        judge = Judge.of(corpus, "ocr")
        return fit_steps([Example(question, archive, judge) for question in train], steps(chosen), Path(out))


def steps(settings: Settings) -> tuple[str, ...]:
    """Name the steps whose fitted weights these settings use, in the order of the pipeline."""
    retrieval = settings.retrieval
    searching = SEARCH_STEPS[: 3 if retrieval.rerank else 2] if retrieval.fusion == "scores" else ()
    if not (used := (*searching, *load_reader(settings).steps)):
        raise UsageError("These settings use no fitted weights, so there is nothing to fit.")
    return used


@contextmanager
def draft(settings: Settings) -> Iterator[Settings]:
    """Give the settings with a temporary profile, which starts with their weights and can be rewritten."""
    defaults = Settings().model_dump(mode="json")
    values = settings.model_dump(mode="json", exclude={"server"})
    named = {
        f"{part}.{name}": x
        for part in values
        for name, x in values[part].items()
        if x != defaults[part][name]
    }
    named |= {name: value_of(settings, name) for name in _NAMED}
    named.pop("models.profile", None)
    weights = profile_of(settings).weights
    with tempfile.TemporaryDirectory() as folder:
        write_json(
            path := Path(folder) / "draft.json", {"format": FORMAT, "settings": named, "weights": weights}
        )
        yield settings.changed({"models.profile": str(path)})


def fit_steps(examples: Sequence[Example], chosen: Iterable[str], out: Path) -> dict[str, Any]:
    """Fit the chosen steps in turn, write the profile to `out`, and return what `fit` does.

    The examples' archives must be open with the settings of one `draft`, through which each step sees the new
    weights of the steps before it.
    """
    settings, area = examples[0].archive.settings, None
    profile = profile_of(settings).model_dump()
    for step in chosen:
        probability = step not in SEARCH_STEPS
        taken = [example for example in examples if probability or example.question.evidence]
        choices = observed(step, taken)
        if probability:
            _check_mixed(choices)
            area = _roc_area(step, choices, taken)
        if weights := _fitted(step, choices):
            profile["weights"][step] = _emphasised(step, weights, choices, taken) if probability else weights
        write_json(Path(settings.models.profile or ""), profile)
    marks = {question_hash(example.question.question) for example in examples}
    write_json(out, profile | {"questions": " ".join(sorted(marks))})
    return {"questions": len(examples), "steps": list(chosen), "roc_area": area}


def observed(step: str, examples: Sequence[Example]) -> list[Choice]:
    """Run the pipeline up to this step on every example, and return the choice that it faces."""
    work, choices = partial(search_choice if step in SEARCH_STEPS else reading_choice, step), []
    pool = ThreadPoolExecutor(min(core_count(), 4))
    try:
        with progress(f"Fitting {step}", len(examples)) as advance:
            for choice in pool.map(work, examples):
                choices.append(choice)
                advance(1)
    finally:
        pool.shutdown(cancel_futures=True)
    return choices


def _fitted(step: str, choices: Sequence[Choice]) -> Weights:
    signs = {} if step in SEARCH_STEPS else SIGNS
    return fit_choice([choice for choice in choices if len(choice.right)], _PENALTIES[step], signs)


def _emphasised(
    step: str, weights: Weights, choices: Sequence[Choice], examples: Sequence[Example]
) -> Weights:
    """Fit again the signals that some examples emphasise, while all other weights stay."""
    heavier, named = [], set[str]()
    for choice, example in zip(choices, examples, strict=True):
        emphasis = example.emphasis or {}
        named |= emphasis.keys()
        more = sum(extra * choice.features.get(name, [0])[0] for name, extra in emphasis.items())
        heavier.append(choice._replace(weight=choice.weight + more))
    fixed = {name: weight for name, weight in weights.items() if name not in named}
    return fit_choice(heavier, _PENALTIES[step], SIGNS, fixed) if named else weights


def _check_mixed(choices: Sequence[Choice]) -> None:
    """Raise `InputError` unless there are enough right and wrong candidates to fit a confidence."""
    right, wrong = (
        sum(bool((choice.right[:-1] == kind).any()) for choice in choices) for kind in (True, False)
    )
    if min(right, wrong) < _FEWEST_OF_EACH:
        raise InputError(
            f"The reader was right on {right} questions and wrong on {wrong}. A confidence needs "
            f"{_FEWEST_OF_EACH} of each. Give more questions, and some that have no answer."
        )


def _roc_area(step: str, choices: Sequence[Choice], examples: Sequence[Example]) -> float | None:
    """Cross-validate the confidence by group, and return its ROC area over each question's best candidate."""
    folds = [zlib.crc32(example.question.group.encode()) % _FOLDS for example in examples]
    best = []
    for fold in set(folds):
        rest = [choice for choice, its in zip(choices, folds, strict=True) if its != fold]
        if len({bool(right) for choice in rest for right in choice.right[:-1]}) < 2:
            return None
        weights = _fitted(step, rest)
        for choice, its in zip(choices, folds, strict=True):
            if its == fold and len(probabilities := softmax(logits(weights, choice))[:-1]):
                best.append((choice.right[probabilities.argmax()], probabilities.max()))
    right, scores = np.array(best).T
    return round(float(roc_auc_score(right, scores)), 3) if 0 < right.mean() < 1 else None
