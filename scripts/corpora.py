"""The corpora in the folder of evaluation data, which fit the built-in profile and measure it."""

import gzip
import json
from pathlib import Path

from reticent.corpora.layouts.question_rows import read_questions
from reticent.corpora.questions import Gold, Question
from reticent.corpora.synthetic.noise import noisy_twins
from reticent.corpora.twins import Corpus, assemble, load_corpus
from reticent.ingest.delivery import Sourced, read_delivery
from reticent.records.documents import Document
from reticent.settings import Settings
from scripts.reading.wikipedia import held_out

SCANNED = "en", "de", "fr", "es", "ru"
SQUAD_ERROR_RATE = 0.04


def corpus(data: Path, name: str) -> Corpus:
    """Load `pages`, `squad`, `scanned/LANGUAGE`, `scanned/LANGUAGE-heavy` or `newspapers/QUESTIONS`."""
    if name == "pages":
        return pages(data / "pages")
    if name == "squad":
        return squad(data / "reading")
    if name.startswith("scanned/"):
        folder, _, wear = name.partition("-")
        files = f"ocr-{wear or 'light'}", "clean", "questions"
        return load_corpus(*(data / folder / f"{file}.jsonl" for file in files))
    folder, questions = name.split("/")
    return load_corpus(*(data / folder / f"{file}.jsonl" for file in ("ocr", "clean", questions)))


def pages(folder: Path) -> Corpus:
    """Load the whole pages, which have no clean twins. One issue lacks pages that no question rests on."""
    delivered = read_delivery([folder / "deliveries"], Settings().ingest)
    documents = {one.document.id: one.document for one in delivered if isinstance(one, Sourced)}
    return assemble(documents, {}, list(read_questions(folder / "questions.jsonl")))


def squad(folder: Path) -> Corpus:
    """Load the SQuAD 2.0 articles that the reader never saw, with simulated OCR. Half of them are `test`."""
    splits = {article[0].title: ("train", "test")[at % 2] for at, article in enumerate(held_out(folder))}
    with gzip.open(folder / "squad2-dev.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if row["title"] in splits]
    clean = {str(id): Document(str(id), row["text"], "en") for id, row in enumerate(rows)}
    questions = [
        Question(
            asked["id"],
            asked["question"],
            "en",
            tuple(dict.fromkeys(answer["text"] for answer in asked["answers"])),
            tuple(Gold(id, one["start"], one["start"] + len(one["text"])) for one in asked["answers"][:1]),
            group=id,
            split=splits[row["title"]],
        )
        for id, row in zip(clean, rows, strict=True)
        for asked in row["questions"]
    ]
    return assemble(noisy_twins(clean, SQUAD_ERROR_RATE), clean, questions)
