"""A small corpus that ships with the package: model-written fiction, printed, worn and read by Tesseract."""

from dataclasses import replace
from pathlib import Path

from reticent.archive import Archive
from reticent.core.settings import Settings
from reticent.corpora.twins import Corpus, load_corpus
from reticent.ingest.delivery import read_documents

FOLDER = Path(__file__).parent


def load() -> Corpus:
    return load_corpus(FOLDER / "ocr.jsonl", FOLDER / "clean.jsonl", FOLDER / "questions.jsonl")


def build_archive(folder: Path, settings: Settings | None = None) -> Archive:
    """An open archive of the OCR text, in which a few documents have word boxes and a page image."""
    settings = settings or Settings()
    documents = load().ocr
    for path in sorted(FOLDER.glob("pages/*.hocr")):
        (scan,) = read_documents(path, settings.ingest)
        documents[path.stem] = replace(
            documents[path.stem], text=scan.text, pages=scan.pages, words=scan.words
        )
    archive = Archive(folder, settings, create=True)
    archive.add(documents.values())
    return archive
