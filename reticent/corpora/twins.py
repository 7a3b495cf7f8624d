"""A corpus: OCR documents, their clean twins and labelled questions."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from reticent.corpora.layouts.datasets import Dataset
from reticent.corpora.layouts.question_files import read_dataset
from reticent.corpora.layouts.question_rows import read_questions
from reticent.corpora.locating import Locator
from reticent.corpora.pairing import pair, pair_documents
from reticent.corpora.questions import Question, distinct
from reticent.ingest.delivery import read_documents
from reticent.records.documents import Document
from reticent.runtime.errors import InputError
from reticent.settings import Settings


@dataclass(frozen=True, slots=True)
class Corpus:
    ocr: dict[str, Document]
    clean: dict[str, Document]
    """By the id of the OCR twin. Empty where there is no clean text."""
    questions: list[Question]
    """Each answerable one has answers and evidence."""
    problems: list[str] = field(default_factory=list)
    """What was doubtful or left out, in full sentences."""
    grades: dict[str, dict[str, int]] = field(default_factory=dict)
    """In a BEIR corpus: each question's relevant documents, in place of answers and evidence."""
    corrected: dict[str, dict[str, Document]] = field(default_factory=dict)
    """Corrected or rescanned texts of some documents, by their arm and the id of the OCR twin."""


def load_corpus(
    ocr: str | Path, clean: str | Path | None, questions: str | Path, settings: Settings | None = None
) -> Corpus:
    """Pair the twins, check the evidence, and locate answers that have no offsets."""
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
    """The documents of any file or folder. `clean` chooses the side, where a file holds both."""
    return _texts(Path(path), read_dataset(Path(path)), settings, clean=clean)


def assemble(ocr: dict[str, Document], clean: dict[str, Document], questions: Sequence[Question]) -> Corpus:
    if unlabelled := next((question for question in questions if not question.labelled), None):
        raise InputError(
            f'{unlabelled.place}: question "{unlabelled.id}" has no "answers", so it cannot be scored. '
            "Give its answers, or an empty list if the archive holds none."
        )
    ids = pair_documents(ocr, clean)
    clean = {ids.get(id, id): replace(twin, id=ids.get(id, id)) for id, twin in clean.items()}
    problems = []
    if clean and (alone := ocr.keys() - clean.keys()):
        problems.append(f"OCR documents without a clean twin: {_some(alone)}.")
    if lost := clean.keys() - ocr.keys():
        problems.append(f"Clean documents without an OCR twin: {_some(lost)}.")
    ids |= pair({**ocr, **clean}, _named(questions) - ids.keys())
    locator = Locator(ocr, clean)
    placed = [found for question in questions if (found := locator.place(_renamed(question, ids)))]
    return Corpus(ocr, clean, placed, problems + locator.problems)


def _texts(
    path: Path, dataset: Dataset | None, settings: Settings | None, *, clean: bool
) -> dict[str, Document]:
    if dataset:
        return dataset.clean if clean else dataset.ocr or dataset.clean
    return {document.id: document for document in read_documents(path, (settings or Settings()).ingest)}


def _named(questions: Sequence[Question]) -> set[str]:
    named = {gold.document for question in questions for gold in question.evidence}
    return named | {question.document for question in questions if question.document}


def _renamed(question: Question, ids: Mapping[str, str]) -> Question:
    evidence = tuple(
        gold._replace(document=ids.get(gold.document, gold.document)) for gold in question.evidence
    )
    return replace(question, evidence=evidence, document=ids.get(question.document or "", question.document))


def _some(ids: Collection[str]) -> str:
    shown = ", ".join(f'"{id}"' for id in sorted(ids)[:3])
    return f"{len(ids):,} ({shown}{', ...' if len(ids) > 3 else ''})"
