"""Builds a twin corpus from clean text alone, so that anyone can repeat an experiment."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from reticent.corpora.layouts.question_files import load_questions, read_dataset
from reticent.corpora.pairing import pair_documents
from reticent.corpora.questions import Question, write_questions
from reticent.corpora.synthetic.confusions import Confusions, learn_confusions
from reticent.corpora.synthetic.noise import check_rate, noisy_twins
from reticent.corpora.twins import assemble, load_texts
from reticent.records.documents import Document
from reticent.runtime.errors import InputError, UsageError
from reticent.runtime.files import json_lines, write_atomically, write_json
from reticent.settings import Settings, given_settings
from reticent.text.alignment import align

_FORMAT = 1
_RECORD = "twins.json"
_FILES = "ocr.jsonl", "clean.jsonl", "questions.jsonl"
_SPLITS = "test", "calibration", "train"


@dataclass(frozen=True, slots=True)
class BuiltTwins:
    """What `build_twins` wrote: its counts, and in `problems` what was doubtful or left out."""

    documents: int
    questions: int
    unanswerable: int
    error_rate: float
    """The character error rate, as measured on the result."""
    problems: list[str]


def build_twins(
    source: str | Path,
    out: str | Path,
    *,
    questions: str | Path | None = None,
    error_rate: float = 0.05,
    seed: int = 0,
    learn_from: tuple[str | Path, str | Path] | None = None,
    leave_out: float = 0,
    settings: Settings | str | Path | None = None,
    scan: bool = False,
    wear: float = 0.5,
) -> BuiltTwins:
    """Make OCR twins for the clean documents or the SQuAD file at `source`, and write a corpus into `out`.

    It writes `clean.jsonl`, `ocr.jsonl` and, if there are `questions` or `source` holds some,
    `questions.jsonl`. Questions without splits are dealt into three. `leave_out` is the share of documents to
    withhold, which makes their questions unanswerable.

    Errors are simulated at the character `error_rate`, with the confusions of `learn_from` (real OCR text and
    its clean twins) if that is given. With `scan`, the texts are instead printed, given that much `wear` (0
    to 2), and read by Tesseract. The same `seed` gives the same corpus.
    """
    check_rate(error_rate)
    if scan and (learn_from or error_rate != 0.05):
        raise UsageError("A scan's errors are Tesseract's own. Set their number with --wear alone.")
    if not scan and wear != 0.5:
        raise UsageError("Only printed pages wear. Add --scan, or give --error-rate.")
    if not 0 <= leave_out < 1:
        raise UsageError(f"The share to leave out is {leave_out}. Give one from 0 to below 1, such as 0.2.")
    settings = given_settings(settings)
    source, out = Path(source), Path(out)
    _check_folder(out, [source, *map(Path, filter(None, [questions, *(learn_from or ())]))])
    clean = load_texts(source, settings, clean=True)
    questions = questions or (source if read_dataset(source) else None)
    corpus = assemble(clean, clean, load_questions(questions) if questions else [])
    gone = set(random.Random(seed).sample(sorted(clean), int(leave_out * len(clean))))
    clean = {id: document for id, document in clean.items() if id not in gone}
    asked = _with_splits([_without(question, gone) for question in corpus.questions], seed)
    if scan:
        from reticent.corpora.synthetic.scanning import scanned_twins

        ocr = scanned_twins(clean, wear, seed, source, settings.ingest)
    else:
        ocr = noisy_twins(clean, error_rate, seed, _learnt(*learn_from, settings) if learn_from else None)
    errors = sum(align(ocr[id].text, twin.text).error_rate() * len(twin.text) for id, twin in clean.items())
    rate = errors / max(sum(len(twin.text) for twin in clean.values()), 1)
    unanswerable = sum(not question.answerable for question in asked)
    built = BuiltTwins(len(clean), len(asked), unanswerable, rate, corpus.problems)

    recipe = {"source": source.name, "error_rate": error_rate, "seed": seed, "leave_out": leave_out}
    recipe |= {"error_rate": None, "wear": wear} if scan else {}
    taught = [Path(path).name for path in learn_from] if learn_from else None
    record = {"format": _FORMAT, "recipe": recipe | {"learn_from": taught}, "result": asdict(built)}
    out.mkdir(parents=True, exist_ok=True)
    write_json(out / _RECORD, record)
    # The old files go first, so that an interruption cannot leave twins of two different runs.
    for name in _FILES:
        (out / name).unlink(missing_ok=True)
    write_atomically(out / "clean.jsonl", json_lines(map(_record, clean.values())))
    write_atomically(out / "ocr.jsonl", json_lines(map(_record, ocr.values())))
    if asked:
        write_questions(out / "questions.jsonl", asked)
    return built


def _check_folder(out: Path, inputs: Sequence[Path]) -> None:
    """Refuse to overwrite an input, or any file that an earlier call did not write."""
    ours = (out / _RECORD).exists()
    for path in (out / name for name in _FILES):
        if path.exists() and (not ours or path.resolve() in {given.resolve() for given in inputs}):
            raise UsageError(f"{path} would be overwritten. Choose another folder for the twins.")


def _learnt(ocr: str | Path, clean: str | Path, settings: Settings) -> Confusions:
    scans, twins = load_texts(ocr, settings, clean=False), load_texts(clean, settings, clean=True)
    if not (ids := pair_documents(scans, twins)):
        raise InputError(f"No text in {clean} has a twin in {ocr}. Give twins the same id or file name.")
    return learn_confusions((scans[scan].text, twins[twin].text) for twin, scan in ids.items())


def _without(question: Question, gone: set[str]) -> Question:
    """Remove the evidence in documents that are `gone`. A question that loses all becomes unanswerable."""
    evidence = tuple(gold for gold in question.evidence if gold.document not in gone)
    if question.evidence and not evidence:
        return replace(question, answers=(), evidence=(), kind="removed")
    return replace(question, evidence=evidence, document=None)


def _with_splits(questions: list[Question], seed: int) -> list[Question]:
    """If no question has a split, deal whole groups to the three splits in turn."""
    if any(question.split for question in questions):
        return questions
    groups = sorted({question.group for question in questions})
    random.Random(seed).shuffle(groups)
    splits = {group: _SPLITS[at % len(_SPLITS)] for at, group in enumerate(groups)}
    return [replace(question, split=splits[question.group]) for question in questions]


def _record(document: Document) -> dict[str, Any]:
    """Return a document's own fields, followed by those extra ones that do not clash with them."""
    names = "id", "text", "language", "date", "publication", "title"
    fields = {name: value for name in names if (value := getattr(document, name)) is not None}
    return fields | dict(document.extra) | fields
