"""Loads a corpus: pairs OCR documents with their clean twins, and places each question's answer."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from reticent.corpora.layouts.datasets import Dataset
from reticent.corpora.layouts.question_files import read_dataset
from reticent.corpora.layouts.question_rows import read_questions
from reticent.corpora.locating import Locator
from reticent.corpora.pairing import pair, pair_documents
from reticent.corpora.questions import Question, distinct, require_labels
from reticent.ingest.delivery import read_documents
from reticent.records.documents import Document
from reticent.runtime.errors import InputError
from reticent.settings import Settings


@dataclass(frozen=True, slots=True)
class Corpus:
    """OCR documents by id, with their clean twins and the questions about them."""

    ocr: dict[str, Document]
    clean: dict[str, Document]
    """The clean twins, each under the id of its OCR document. There may be few, or none."""
    questions: list[Question]
    """The questions. Each answerable one has both answers and evidence."""
    problems: list[str] = field(default_factory=list)
    """What was doubtful or left out, in full sentences."""
    grades: dict[str, dict[str, int]] = field(default_factory=dict)
    """Each question's relevant documents, which a BEIR corpus has in place of answers and evidence."""
    corrected: dict[str, dict[str, Document]] = field(default_factory=dict)
    """Corrected or rescanned texts of some documents, by their arm and then by the OCR document's id."""


def load_corpus(
    ocr: str | Path, clean: str | Path | None, questions: str | Path, settings: Settings | None = None
) -> Corpus:
    """Read a corpus from files of any format. The same file may be given for several of the three."""
    dataset = cache(read_dataset)
    path = Path(questions)
    source = dataset(path)
    asked = distinct(source.questions if source else read_questions(path), path)
    scans = _texts(Path(ocr), dataset(Path(ocr)), settings, clean=False)
    twins = _texts(Path(clean), dataset(Path(clean)), settings, clean=True) if clean else {}
    if twins and not pair_documents(scans, twins):
        raise InputError(
            f'No text in {clean}, such as "{min(twins)}", has a twin in {ocr}, such as "{min(scans)}". '
            "Give twins the same id or the same file name."
        )
    if source and source.ocr and not twins:
        # Its answers are spelt as in the clean text, and OCR may have destroyed them. Leaving those
        # questions out would flatter the system.
        raise InputError(f"The answers in {path} refer to its clean text. Name it as the clean twins too.")
    return assemble(scans, twins, asked)


def with_corrected(corpus: Corpus, arm: str, path: str | Path, settings: Settings) -> Corpus:
    """Return the corpus with the corrected texts at `path`, as the arm of that name."""
    texts = load_texts(path, settings, clean=False)
    if not (ids := pair_documents(corpus.ocr, texts)):
        raise InputError(
            f'No text in {path} belongs to an OCR document, such as "{min(corpus.ocr)}". '
            "Give a corrected text the id or the file name of its OCR text."
        )
    stray = texts.keys() - ids.keys()
    problems = [f"Texts in {Path(path).name} without an OCR twin: {_some(stray)}."] if stray else []
    corrected = corpus.corrected | {arm: {scan: replace(texts[id], id=scan) for id, scan in ids.items()}}
    return replace(corpus, corrected=corrected, problems=corpus.problems + problems)


def load_texts(path: str | Path, settings: Settings | None = None, *, clean: bool) -> dict[str, Document]:
    """Read the documents of a file or folder, by id. If a file holds both twins, `clean` chooses."""
    return _texts(Path(path), read_dataset(Path(path)), settings, clean=clean)


def assemble(ocr: dict[str, Document], clean: dict[str, Document], questions: Sequence[Question]) -> Corpus:
    """Make a corpus: pair the twins, check the evidence, and locate answers that have no offsets."""
    require_labels(questions)
    ids = pair_documents(ocr, clean)
    clean = {ids.get(id, id): replace(twin, id=ids.get(id, id)) for id, twin in clean.items()}
    problems = []
    if clean and (alone := ocr.keys() - clean.keys()):
        problems.append(f"OCR documents without a clean twin: {_some(alone)}.")
    if lost := clean.keys() - ocr.keys():
        problems.append(f"Clean documents without an OCR twin: {_some(lost)}.")
    ids |= pair({**ocr, **clean}, {id for question in questions for id in question.documents} - ids.keys())
    locator = Locator(ocr, clean)
    placed = [found for question in questions if (found := locator.place(_renamed(question, ids)))]
    return Corpus(ocr, clean, placed, problems + locator.problems)


def _texts(
    path: Path, dataset: Dataset | None, settings: Settings | None, *, clean: bool
) -> dict[str, Document]:
    if dataset:
        return dataset.clean if clean else dataset.ocr or dataset.clean
    return {document.id: document for document in read_documents(path, (settings or Settings()).ingest)}


def _renamed(question: Question, ids: Mapping[str, str]) -> Question:
    """Make a question's labels name each document by the id of its OCR twin."""
    evidence = tuple(
        gold._replace(document=ids.get(gold.document, gold.document)) for gold in question.evidence
    )
    return replace(question, evidence=evidence, document=ids.get(question.document or "", question.document))


def _some(ids: Collection[str]) -> str:
    """Write the number of these ids, and the first three."""
    shown = ", ".join(f'"{id}"' for id in sorted(ids)[:3])
    return f"{len(ids):,} ({shown}{', ...' if len(ids) > 3 else ''})"
