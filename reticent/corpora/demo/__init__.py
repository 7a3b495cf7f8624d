"""A small corpus that ships with the package: model-written fiction, printed, worn and read by Tesseract."""

from dataclasses import replace
from pathlib import Path

from reticent.archive import Archive
from reticent.corpora.twins import Corpus, load_corpus
from reticent.corpora.working import filled_archive
from reticent.ingest.delivery import read_documents
from reticent.settings import Settings

FOLDER = Path(__file__).parent
OCR, CLEAN, QUESTIONS = (FOLDER / f"{name}.jsonl" for name in ("ocr", "clean", "questions"))
RECORDING = FOLDER / "recording.jsonl"


def load() -> Corpus:
    return load_corpus(OCR, CLEAN, QUESTIONS)


def build_archive(folder: Path, settings: Settings | None = None) -> Archive:
    """Build and open an archive of the OCR text, in which a few documents have word boxes and an image."""
    documents = load().ocr
    for path in sorted(FOLDER.glob("pages/*.hocr")):
        (scan,) = read_documents(path, Settings().ingest)
        documents[path.stem] = replace(
            documents[path.stem], text=scan.text, pages=scan.pages, words=scan.words
        )
    archive = filled_archive(folder, documents.values(), settings)
    # An earlier run of the demo may have read the scans again.
    archive.undo_rereading()
    return archive
