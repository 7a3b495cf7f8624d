"""Builds a twin corpus from clean text alone, so that anyone can repeat an experiment."""

import json
import random
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from reticent.corpora.layouts.question_files import load_questions, read_dataset
from reticent.corpora.pairing import pair_documents
from reticent.corpora.questions import Question, write_questions
from reticent.corpora.synthetic.confusions import Confusions, learn_confusions
from reticent.corpora.synthetic.noise import check_rate, noisy_twins
from reticent.corpora.twins import assemble, load_texts
from reticent.records.documents import Document
from reticent.runtime.errors import InputError, UsageError
from reticent.runtime.files import write_atomically
from reticent.settings import Settings, given_settings
from reticent.text.alignment import align

_FORMAT = 1
_RECORD = "twins.json"
_FILES = "ocr.jsonl", "clean.jsonl", "questions.jsonl"
_SPLITS = "test", "calibration", "train"


@dataclass(frozen=True, slots=True)
class BuiltTwins:
    documents: int
    questions: int
    unanswerable: int
    error_rate: float
    """As measured on the result."""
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
    """Write `clean.jsonl`, a simulated `ocr.jsonl` and, where there are questions, `questions.jsonl`.

    `learn_from` is real OCR text and its clean twins. `leave_out` is the share of documents to withhold,
    which makes their questions unanswerable. With `scan`, nothing is simulated: the texts are printed,
    given that much `wear`, and read by Tesseract.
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
    write_atomically(out / _RECORD, json.dumps(record, indent=1) + "\n")
    # The old files go first, so that an interruption cannot leave twins of two different runs.
    for name in _FILES:
        (out / name).unlink(missing_ok=True)
    _write_documents(out / "clean.jsonl", clean.values())
    _write_documents(out / "ocr.jsonl", ocr.values())
    if asked:
        write_questions(out / "questions.jsonl", asked)
    return built


def _check_folder(out: Path, inputs: Sequence[Path]) -> None:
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
    evidence = tuple(gold for gold in question.evidence if gold.document not in gone)
    if question.evidence and not evidence:
        return replace(question, answers=(), evidence=(), kind="removed")
    return replace(question, evidence=evidence, document=None)


def _with_splits(questions: list[Question], seed: int) -> list[Question]:
    """Where no question has a split, whole groups are dealt to the three in turn."""
    if any(question.split for question in questions):
        return questions
    groups = sorted({question.group for question in questions})
    random.Random(seed).shuffle(groups)
    splits = {group: _SPLITS[at % len(_SPLITS)] for at, group in enumerate(groups)}
    return [replace(question, split=splits[question.group]) for question in questions]


def _write_documents(path: Path, documents: Iterable[Document]) -> None:
    lines = []
    for document in documents:
        own = {
            name: getattr(document, name)
            for name in ("id", "text", "language", "date", "publication", "title")
        }
        fields = {name: value for name, value in own.items() if value is not None}
        lines.append(json.dumps(fields | dict(document.extra) | fields, ensure_ascii=False) + "\n")
    write_atomically(path, "".join(lines))
